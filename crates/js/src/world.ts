import { Character } from "./character.js";
import type { CharacterDef } from "./def.js";
import { Mover, type Shape } from "./level.js";
import { library, listener } from "./memory.js";
import * as native from "./native.g.js";
import type { Box, Impact, ObjectOptions, Placement, Targets, Vec3 } from "./native.g.js";
import { type Files, listOf, Resource } from "./resource.js";
import { Snapshot } from "./snapshot.js";
import { type Survey, survey } from "./survey.js";

/** A level, and all that is in it. */
export class World extends Resource {
  private constructor(handle: bigint) {
    super(handle, native.worldFree);
  }

  /** One with nothing in it. */
  static empty(): World {
    return new World(native.worldNew());
  }

  /** That of the scenario among the `files`. Only `stepScenario` changes it. */
  static startScenario(path: string, files: Files): World {
    return new World(native.scenarioStart(path, listOf(files)));
  }

  /** Runs its scenario's next tick. Returns false if that is over. */
  stepScenario(): boolean {
    return native.scenarioStep(this.handle);
  }

  /**
   * Advances it by `dt` seconds. `hear` gets each event inside the tick, and may give orders to that event's character.
   * If it throws, the tick is still finished and all its events heard; then the first exception is thrown again.
   */
  tick(dt: number, hear?: (event: native.Event) => void): void {
    const outer = listener.hear;
    const thrown: unknown[] = [];
    listener.hear = (address) => {
      try {
        hear?.(native.Event.read(address));
      } catch (error) {
        // It must not unwind through the library.
        thrown.push(error);
      }
    };
    try {
      native.worldTick(this.handle, dt, hear ? library().sf_wasm_listener() : 0, 0);
    } finally {
      listener.hear = outer;
    }
    if (thrown.length > 0) throw thrown[0];
  }

  /** The events of its last tick. */
  events(): native.Event[] {
    return native.worldEvents(this.handle);
  }

  /** Adds a character, with its feet at a `position`. */
  spawn(def: CharacterDef, position: Vec3): Character {
    return this.character(native.characterSpawn(this.handle, def.handle, position));
  }

  /** The one that an event or a cast names. */
  character(id: native.CharacterId): Character {
    return new Character(this, id);
  }

  /** All its characters. */
  characters(): Character[] {
    return native.worldCharacters(this.handle).map((id) => this.character(id));
  }

  /** Puts a shape in the level. */
  addObject(shape: Shape, options: ObjectOptions = {}): native.ObjectId {
    return native.objectAdd(this.handle, shape.handle, options);
  }

  /** Takes it out again. */
  removeObject(id: native.ObjectId): void {
    native.objectRemove(this.handle, id);
  }

  /** Replaces its terrain. The `heights` are in rows of so many `columns` along X, which follow each other along Z. */
  setTerrain(origin: Vec3, tile: number, heights: ArrayLike<number>, columns: number): void {
    native.worldSetTerrain(this.handle, origin, tile, heights, columns);
  }

  /** Sets how well feet hold on a `surface`: 1 is as usual, and ice has about 0.1. */
  setGrip(surface: number, grip: number): void {
    native.worldSetGrip(this.handle, surface, grip);
  }

  /** Adds a ladder or water. */
  addZone(zone: native.Zone): native.ZoneId {
    return native.zoneAdd(this.handle, zone);
  }

  /** Takes it out again. */
  removeZone(id: native.ZoneId): void {
    native.zoneRemove(this.handle, id);
  }

  /** Adds a mover. It follows its `path`; with none, it waits for orders. */
  addMover(
    shape: Shape,
    path: native.PathKey[] = [],
    options: native.MoverOptions = {},
    solid: ObjectOptions = {},
  ): Mover {
    return new Mover(this, native.moverAdd(this.handle, shape.handle, solid, options, path));
  }

  /** All its movers. Those of a scenario are in the order of its file. */
  movers(): Mover[] {
    return native.worldMovers(this.handle).map((id) => new Mover(this, id));
  }

  /** Adds a box that sends events as cores on the layers of a `mask` enter and leave it. 0 stands for all. */
  addBoxTrigger(bounds: Box, placement: Placement = {}, mask = 0): native.TriggerId {
    return native.triggerAddBox(this.handle, bounds, placement, mask);
  }

  /** The same for a sphere. */
  addSphereTrigger(center: Vec3, radius: number, mask = 0): native.TriggerId {
    return native.triggerAddSphere(this.handle, center, radius, mask);
  }

  /** Those who are in it leave it. */
  removeTrigger(id: native.TriggerId): void {
    native.triggerRemove(this.handle, id);
  }

  /** The first thing from `origin` to `origin + motion`. It can pass between a character's legs. */
  castRay(origin: Vec3, motion: Vec3, targets: Targets = {}): Impact | undefined {
    const impact = native.castRay(this.handle, origin, motion, targets);
    return impact.isHit ? impact : undefined;
  }

  /** The first thing that a moving box meets. */
  castBox(bounds: Box, motion: Vec3, targets: Targets = {}): Impact | undefined {
    const impact = native.castBox(this.handle, bounds, motion, targets);
    return impact.isHit ? impact : undefined;
  }

  /** The bones that a sphere touches, nearest first. */
  bonesInSphere(center: Vec3, radius: number, targets: Targets = {}): native.BoneHit[] {
    return native.bonesInSphere(this.handle, center, radius, targets);
  }

  /** A route that a kind of character can take. If there is none, it throws with the reason. */
  findRoute(def: CharacterDef, from: Vec3, to: Vec3): native.Waypoint[] {
    return native.routeFind(this.handle, def.handle, from, to);
  }

  /** Checks the level for a kind of character that starts at a place. On a large level that takes seconds. */
  survey(def: CharacterDef, from: Vec3): Survey {
    return survey(this, def, from);
  }

  /** A place on the level's largest floor where the mannequin can stand. */
  findStandingPlace(): Vec3 {
    return native.worldFindStandingPlace(this.handle);
  }

  /** Writes it over a snapshot, whose memory is used again; or to a new one. */
  save(into: Snapshot = Snapshot.empty()): Snapshot {
    native.worldSave(this.handle, into.handle);
    return into;
  }

  /** Makes it what it, or any other world, was. */
  restore(snapshot: Snapshot): void {
    native.worldRestore(this.handle, snapshot.handle);
  }

  /** A hash of all its state, which is the same on every machine and in every language. */
  stateHash(): bigint {
    return native.worldHash(this.handle);
  }
}
