import { CharacterDef } from "./def.js";
import * as native from "./native.g.js";
import type { CharacterId, CharacterState, PlayOptions, Progress, Vec3 } from "./native.g.js";
import { Resource } from "./resource.js";
import type { World } from "./world.js";

/** One order, by its name in the manual: `"dash"`, or `{ face: 1.57 }`. */
export type Command = string | Record<string, unknown>;

/** A character of a world. Its input holds until it is changed. */
export class Character {
  constructor(
    readonly world: World,
    readonly id: CharacterId,
  ) {}

  /** As the last tick left it. */
  state(): CharacterState {
    return native.characterState(this.world.handle, this.id);
  }

  /** Its kind, as a new object. */
  def(): CharacterDef {
    return new CharacterDef(native.characterDef(this.world.handle, this.id));
  }

  /** Those of its feet that are planted. */
  footprints(): native.Footprint[] {
    return native.characterFootprints(this.world.handle, this.id);
  }

  /** Whether it has the room to stand up. */
  canStand(): boolean {
    return native.characterCanStand(this.world.handle, this.id);
  }

  /** Sets its wished velocity along X and Z, in m/s. */
  move(x: number, z: number): void {
    native.characterMove(this.world.handle, this.id, x, z);
  }

  /** Holds or releases crouch. It stands up only where it has the room. */
  crouch(isHeld = true): void {
    native.characterCrouch(this.world.handle, this.id, isHeld);
  }

  /** Presses jump, or releases it to cut the jump short. */
  jump(isPressed = true): void {
    native.characterJump(this.world.handle, this.id, isPressed);
  }

  /** Gives it any input. If one command is wrong, none is taken. */
  input(...commands: Command[]): void {
    const json = JSON.stringify(commands, (key, value: unknown) => {
      // JSON would make that a null, which lets go of a facing or a target.
      if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`\`${key}\` is ${value}`);
      return value;
    });
    native.characterInput(this.world.handle, this.id, json);
  }

  /** Plays the clip of that name. It ends with one event that says so. */
  play(clip: string, options: PlayOptions = {}): void {
    native.characterPlay(this.world.handle, this.id, clip, options);
  }

  /** Fades out what plays on a `layer`. With none, locomotion resumes. */
  stop(layer?: string, seconds = 0.2): void {
    native.characterStop(this.world.handle, this.id, layer, seconds);
  }

  /** Sets the collision `layers` that it is on, and the `mask` of those that it meets: a bit for each. */
  setLayers(layers: number, mask: number): void {
    native.characterSetLayers(this.world.handle, this.id, layers, mask);
  }

  /** Removes it. */
  despawn(): void {
    native.characterDespawn(this.world.handle, this.id);
  }
}

/** Steers one character to a goal. It is no part of a snapshot: to roll it back, keep a clone beside that. */
export class Follower extends Resource {
  /** `speed` is in m/s; 0 stands for the character's own. Given another follower, it is a clone of that. */
  constructor(goal: Vec3 | Follower, speed = 0) {
    const handle = goal instanceof Follower ? native.followerClone(goal.handle) : native.followerNew(goal, speed);
    super(handle, native.followerFree);
  }

  /** This may be done in every tick, to chase something. */
  setGoal(goal: Vec3): void {
    native.followerSetGoal(this.handle, goal);
  }

  /** Gives a character its input for the next tick, of `dt` seconds. */
  steer(character: Character, dt: number): Progress {
    return native.followerSteer(this.handle, character.world.handle, character.id, dt);
  }

  /** Stops its character on the way, and gives that back the stance that it had. */
  stop(character: Character): void {
    native.followerStop(this.handle, character.world.handle, character.id);
  }
}
