import type { CharacterDef } from "./def.js";
import * as native from "./native.g.js";
import type { World } from "./world.js";

/** What a level check has found. */
export interface Survey {
  /** Leaks, then traps, then near misses; and of each, the largest first. */
  findings: native.Finding[];
  /** Each place that can be reached. */
  patches: native.Patch[];
}

/** @internal */
export function survey(world: World, def: CharacterDef, from: native.Vec3): Survey {
  const handle = native.surveyNew(world.handle, def.handle, from);
  try {
    return { findings: native.surveyFindings(handle), patches: native.surveyPatches(handle) };
  } finally {
    native.surveyFree(handle);
  }
}
