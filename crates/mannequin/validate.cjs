// Runs the Khronos glTF validator on one file, and fails on any error or warning.
// Usage: NODE_PATH=DIR/node_modules node validate.cjs FILE.glb
const fs = require("node:fs");
const validator = require("gltf-validator");

const SEVERITIES = ["error", "warning", "info", "hint"];

async function main(path) {
  if (!path) throw new Error("usage: node validate.cjs FILE.glb");
  const bytes = new Uint8Array(fs.readFileSync(path));
  const { issues } = await validator.validateBytes(bytes, { uri: path, maxIssues: 0 });
  for (const { severity, code, pointer, message } of issues.messages) {
    console.log(`${SEVERITIES[severity]} ${code} ${pointer ?? ""}: ${message}`);
  }
  const { numErrors, numWarnings, numInfos } = issues;
  console.log(`${path}: ${numErrors} errors, ${numWarnings} warnings, ${numInfos} infos`);
  if (numErrors + numWarnings > 0) process.exitCode = 1;
}

main(process.argv[2]).catch((error) => {
  console.error(error.message ?? error);
  process.exitCode = 2;
});
