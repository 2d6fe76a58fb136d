import * as native from "./native.g.js";
import { type Files, listOf, Resource } from "./resource.js";

/** A kind of character: a rig, its clips and its settings. Its characters outlive it. */
export class CharacterDef extends Resource {
  /** In the order of a pose's. */
  readonly joints: readonly native.Joint[] = native.defJoints(this.handle);
  /** Events and states tell a clip by its index among these. */
  readonly clips: readonly native.Clip[] = native.defClips(this.handle);
  /** The parts of locomotion and of moves that have a clip. */
  readonly roles: readonly native.Role[] = native.defRoles(this.handle);
  /** The main settings that its characters start with. */
  readonly body: Readonly<native.BodySettings> = native.defBodySettings(this.handle);
  /** What was guessed about its model. */
  readonly guesses: readonly native.Guess[] = native.defGuesses(this.handle);
  /** What was left out of its files, or is off for want of a bone or a clip. */
  readonly notes: readonly string[] = native.defNotes(this.handle);

  /** @internal */
  constructor(handle: bigint) {
    super(handle, native.defFree);
  }

  /** The built-in character. */
  static mannequin(): CharacterDef {
    return new CharacterDef(native.defMannequin());
  }

  /** Reads one of the `files`: a model, or a character file that has its settings and names the others. */
  static load(path: string, files: Files): CharacterDef {
    return new CharacterDef(native.defLoad(path, listOf(files)));
  }
}
