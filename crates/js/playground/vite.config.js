export default {
  // So that the files work from any folder of any server.
  base: "./",
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 1024 },
  worker: { format: "es" },
};
