import type { CharacterDef } from "./def.js";
import * as native from "./native.g.js";
import { Resource } from "./resource.js";

/** A whole world, as it was. It shares the level, so it is quick to take. */
export class Snapshot extends Resource {
  private constructor(handle: bigint) {
    super(handle, native.snapshotFree);
  }

  /** That of an empty world. */
  static empty(): Snapshot {
    return new Snapshot(native.snapshotNew());
  }

  /** Reads a saved game. It holds no rigs, so give the `defs` of its characters. */
  static fromBytes(bytes: Uint8Array, defs: CharacterDef[]): Snapshot {
    const handles = defs.map((def) => def.handle);
    return new Snapshot(native.snapshotFromBytes(bytes, handles));
  }

  /** As a saved game, which later releases read. */
  toBytes(): Uint8Array {
    return native.snapshotToBytes(this.handle);
  }

  /** What its bytes named that today's definitions lack, and what was done about that. */
  notes(): string[] {
    return native.snapshotNotes(this.handle);
  }
}
