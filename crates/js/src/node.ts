import { readFile } from "node:fs/promises";

import { instantiate, isReady } from "./memory.js";

export * from "./index.js";

/** Loads the library, from the package's own file unless it is given the `bytes`. Await it before all else. */
export async function init(bytes?: BufferSource): Promise<void> {
  if (!isReady()) await instantiate(bytes ?? (await readFile(new URL("./surefoot.wasm", import.meta.url))));
}
