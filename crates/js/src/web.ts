import { instantiate, isReady } from "./memory.js";

export * from "./index.js";

/** Loads the library, from the package's own file unless it is given the `bytes`. Await it before all else. */
export async function init(bytes?: BufferSource): Promise<void> {
  if (!isReady()) await instantiate(bytes ?? (await download(new URL("./surefoot.wasm", import.meta.url))));
}

async function download(url: URL): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href}: status ${response.status}; serve it, or give \`init\` its bytes`);
  return response.arrayBuffer();
}
