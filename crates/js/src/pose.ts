import type { Character } from "./character.js";
import type { CharacterDef } from "./def.js";
import { memory } from "./memory.js";
import * as native from "./native.g.js";
import { Resource } from "./resource.js";

/** A character as it is drawn. One can serve any number in turn. */
export class Pose extends Resource {
  #view: native.PoseView = { position: { x: 0, y: 0, z: 0 }, yaw: 0, matrices: 0, jointCount: 0 };

  constructor() {
    super(native.poseNew(), native.poseFree);
  }

  /** Becomes a character's, a share `alpha` of the way from the tick before its last to its last. */
  write(character: Character, alpha = 1): this {
    this.#view = native.characterPose(character.world.handle, character.id, alpha, this.handle);
    return this;
  }

  /** Where its model goes. */
  get position(): native.Vec3 {
    return this.#view.position;
  }

  /** The radians about Y that its model is turned by. */
  get yaw(): number {
    return this.#view.yaw;
  }

  /**
   * Sixteen numbers for each joint, column by column: from the joint's space to the model's.
   * It is the library's own memory, which any call may move. So ask for it anew, and do not keep it.
   */
  get matrices(): Float32Array {
    const count = this.handle === 0n ? 0 : this.#view.jointCount;
    return new Float32Array(memory().buffer, this.#view.matrices, 16 * count);
  }

  /** Each joint of its definition in its parent's space, for an engine with bones of its own. */
  locals(def: CharacterDef): native.Transform[] {
    return native.poseLocals(this.handle, def.handle);
  }
}
