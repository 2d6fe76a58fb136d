// What the player did, and the scenario that does it again.

import { stringify } from "smol-toml";
import type { CharacterState } from "surefoot";

import type { Triple } from "./course.js";
import { HZ, scenarioTable, type Setup, toTriple } from "./setup.js";

/** But for `roof`, each is written as a scenario's input is. */
export type Order =
  | { move: [number, number] }
  | { crouch: boolean }
  | { jump: boolean }
  | { play: string }
  | { teleport: Triple }
  | { go_to: Triple; speed: number }
  | { roof: number };

export interface Cue {
  /** The ticks that came before it. */
  tick: number;
  order: Order;
}

/** It lasts so many `ticks`, and expects the `end` that the play came to. */
export function scenarioFile(setup: Setup, cues: Cue[], ticks: number, end: CharacterState): string {
  const heroInput = [];
  const roofInput = [];
  for (const { tick, order } of cues.filter((cue) => cue.tick < ticks)) {
    // Rounded down, to read well and still fall in the same tick.
    const time = Math.floor((1000 * tick) / HZ) / 1000;
    if ("roof" in order) roofInput.push({ time, at: [0, order.roof, 0] });
    else heroInput.push({ time, ...order });
  }
  const scenario = scenarioTable(setup);
  Object.assign(scenario.character[0], { input: heroInput });
  Object.assign(scenario.level.mover?.[0] ?? {}, { input: roofInput });
  const play = stringify({ seconds: ticks / HZ, ...scenario });
  const ending = stringify({ expect: [{ position: toTriple(end.position), within: 0, stance: end.stance }] });
  return `${play}\n# Where it ended. Put what should have happened in its place.\n${ending}`;
}
