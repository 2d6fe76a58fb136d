// One play, from its start: its world, the orders that it was given, and its recent past.

import { type Character, type CharacterDef, type Event, Follower, type Mover, type Snapshot } from "surefoot";
import type { Vec3, World } from "surefoot";

import type { Triple } from "./course.js";
import { type Cue, type Order, scenarioFile } from "./recording.js";
import { HZ, loadWorld, rounded, type Setup, toTriple, toVec3 } from "./setup.js";

const KEPT_TICKS = 30 * HZ;
const KEPT_EVENTS = 1000;
/** In m/s. */
const ROOF_SPEED = 2.5;
/** Metres under the level at which a falling character is put back. */
const ABYSS = 15;

/** What the player wants in a tick. */
export interface Wishes {
  /** In the world's X and Z. Its length is 1 for a walk, and 2 for a run. */
  way: [number, number];
  crouch: boolean;
  jump: boolean;
  act: boolean;
}

/** What goes back with the world. */
interface Progress {
  move: [number, number];
  crouch: boolean;
  jump: boolean;
  act: boolean;
  roofOrdered: number;
  route: Vec3[];
}

interface Moment {
  snapshot: Snapshot;
  progress: Progress;
  follower?: Follower;
}

export class Session {
  readonly world: World;
  readonly hero: Character;
  readonly def: CharacterDef;
  /** On the course, the roof and then the lift. */
  readonly movers: Mover[];
  /** The clip that the action button plays. */
  readonly action: string | undefined;
  /** Where the roof is on its way to. */
  roofWanted: number;
  /** The ticks that have led to the moment that is shown. */
  tick = 0;

  #progress: Progress;
  #follower: Follower | undefined;
  #cues: Cue[] = [];
  #events: { tick: number; event: Event }[] = [];
  #moments: Moment[] = [];
  /** That of the first moment. A scenario with no ticks could test nothing. */
  #firstTick = 1;

  constructor(readonly setup: Setup) {
    this.world = loadWorld(setup);
    this.hero = this.world.characters()[0] as Character;
    this.def = this.hero.def();
    this.movers = this.world.movers();
    this.action = actionOf(this.def);
    this.roofWanted = setup.roofHeight;
    const released = { crouch: false, jump: false, act: false };
    this.#progress = { ...released, move: [0, 0], roofOrdered: setup.roofHeight, route: [] };
  }

  /** The first and the last tick that it can go to. */
  get span(): [number, number] {
    return [this.#firstTick, this.#firstTick + this.#moments.length - 1];
  }

  /** The corners of the route that it follows, if any. */
  get route(): Vec3[] {
    return this.#progress.route;
  }

  get roofHeight(): number {
    return this.movers[0]?.placement().position.y ?? this.setup.roofHeight;
  }

  /** The last so many, up to the moment that is shown. */
  recentEvents(count: number): { tick: number; event: Event }[] {
    return this.#events.filter(({ tick }) => tick <= this.tick).slice(-count);
  }

  step(wishes: Wishes): void {
    this.#forgetTheFuture();
    this.#obey(wishes);
    this.#moveRoof();
    if (this.hero.state().position.y < this.setup.bottom - ABYSS) this.#give({ teleport: this.setup.home });
    if (this.route.length > 0 && this.#follower?.steer(this.hero, 1 / HZ) !== "going") this.#progress.route = [];
    this.world.tick(1 / HZ);
    this.tick++;
    for (const event of this.world.events()) {
      if (event.kind !== "footstep" && event.kind !== "clip_looped") this.#events.push({ tick: this.tick, event });
    }
    this.#events.splice(0, this.#events.length - KEPT_EVENTS);
    this.#remember();
  }

  /** Throws, with the reason, if no route leads there. */
  goTo(place: Vec3): void {
    const [start, goal] = [this.hero.state().position, toTriple(place).map(rounded) as Triple];
    const waypoints = this.world.findRoute(this.def, start, toVec3(goal));
    this.#forgetTheFuture();
    this.#give({ go_to: goal, speed: this.#pace("run", 2.6) });
    this.#progress.move = [0, 0];
    this.#progress.route = [start, ...waypoints.map((waypoint) => waypoint.position)];
  }

  /** Shows an earlier moment, or a later one again. The next step goes on from there. */
  scrubTo(tick: number): void {
    const moment = this.#moments[tick - this.#firstTick];
    if (!moment) return;
    // An order that no tick has taken yet is in no snapshot.
    this.#cues = this.#cues.filter((cue) => cue.tick < this.span[1]);
    this.world.restore(moment.snapshot);
    this.#follower?.free();
    this.#follower = moment.follower && new Follower(moment.follower);
    this.#progress = { ...moment.progress };
    this.roofWanted = moment.progress.roofOrdered;
    this.tick = tick;
  }

  /** The same setup, but from where all is now. */
  setupFromHere(): Setup {
    const { position, facing } = this.hero.state();
    const at = toTriple(position).map(rounded) as Triple;
    return { ...this.setup, at, facing: rounded((facing * 180) / Math.PI), roofHeight: rounded(this.roofHeight) };
  }

  /** All that was played up to the moment that is shown. */
  scenarioFile(): string {
    return scenarioFile(this.setup, this.#cues, this.tick, this.hero.state());
  }

  free(): void {
    this.#moments.forEach(free);
    for (const resource of [this.#follower, this.def, this.world]) resource?.free();
  }

  #obey({ way, crouch, jump, act }: Wishes): void {
    const held = this.#progress;
    const effort = Math.hypot(...way);
    const scale = effort > 0 ? this.#speedFor(effort, crouch) / effort : 0;
    const move: [number, number] = [rounded(way[0] * scale), rounded(way[1] * scale)];
    if (move[0] !== held.move[0] || move[1] !== held.move[1]) this.#give({ move });
    if (crouch !== held.crouch) this.#give({ crouch });
    if (jump !== held.jump) this.#give({ jump });
    if (act && !held.act && this.action) this.#give({ play: this.action });
    Object.assign(held, { move, crouch, jump, act });
  }

  #speedFor(effort: number, crouches: boolean): number {
    const { stance, mode } = this.hero.state();
    const isLow = crouches || stance === "crouch";
    if (isLow && mode === "walk") return this.#pace("crouch_walk", 1.1) * Math.min(effort, 1);
    const [walk, run] = [this.#pace("walk", 1.5), this.#pace("run", 4.5)];
    return effort <= 1 ? walk * effort : walk + (run - walk) * (effort - 1);
  }

  /** A person's pace at its size, as far as its own gait can keep up. */
  #pace(gait: string, usual: number): number {
    const own = this.def.roles.find((role) => role.name === gait)?.speed || Infinity;
    return rounded(Math.min((usual * this.def.body.height) / 1.8, 2.2 * own));
  }

  #moveRoof(): void {
    const ordered = this.#progress.roofOrdered;
    const most = ROOF_SPEED / HZ;
    const roof = rounded(Math.min(Math.max(this.roofWanted, ordered - most), ordered + most));
    if (roof !== ordered) this.#give({ roof });
    this.#progress.roofOrdered = roof;
  }

  /** Each does what it does in a scenario. */
  #give(order: Order): void {
    this.#cues.push({ tick: this.tick, order });
    if ("move" in order || "go_to" in order) {
      this.#follower?.stop(this.hero);
      this.#follower?.free();
      this.#follower = undefined;
    }
    if ("go_to" in order) this.#follower = new Follower(toVec3(order.go_to), order.speed);
    else if ("roof" in order) this.movers[0]?.moveTo({ position: { x: 0, y: order.roof, z: 0 } });
    else this.hero.input(order);
  }

  #remember(): void {
    const follower = this.#follower && new Follower(this.#follower);
    this.#moments.push({ snapshot: this.world.save(), progress: { ...this.#progress }, follower });
    if (this.#moments.length <= KEPT_TICKS) return;
    free(this.#moments.shift() as Moment);
    this.#firstTick++;
  }

  #forgetTheFuture(): void {
    const future = this.#moments.splice(this.tick - this.#firstTick + 1);
    if (future.length === 0) return;
    future.forEach(free);
    this.#cues = this.#cues.filter((cue) => cue.tick < this.tick);
    this.#events = this.#events.filter(({ tick }) => tick <= this.tick);
  }
}

function free(moment: Moment): void {
  moment.snapshot.free();
  moment.follower?.free();
}

/** A clip with no role. A punch comes first, since it shows a limb pushing off a wall. */
function actionOf(def: CharacterDef): string | undefined {
  const spare = def.clips.filter((_, index) => def.roles.every((role) => role.clip !== index));
  return (spare.find((clip) => /punch|attack/i.test(clip.name)) ?? spare[0])?.name;
}
