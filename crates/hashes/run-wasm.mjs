// Runs the program of `src/wasm.rs`, and prints the report that it leaves in its memory.
//
//     node run-wasm.mjs FILE.wasm
import { readFileSync } from "node:fs";

const heading = "SUREFOOT REPORT:";
const file = process.argv[2];
const { main, memory } = (await WebAssembly.instantiate(readFileSync(file))).instance.exports;

let status = 1;
try {
  status = main(0, 0);
} catch (trap) {
  console.error(trap);
}

const bytes = Buffer.from(memory.buffer);
const start = bytes.indexOf(heading);
if (start < 0) throw new Error(`${file} left no report: build surefoot-wasm-hashes`);
const report = bytes.toString("utf8", start + heading.length, bytes.indexOf(0, start));
(status === 0 ? process.stdout : process.stderr).write(report);
process.exitCode = status;
