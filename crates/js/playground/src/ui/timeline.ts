// Time: how fast it runs, and the bar that scrubs it.

import type { Session } from "../play/session.js";
import { HZ } from "../play/setup.js";
import { byId, setText } from "./dom.js";

const RATES = [1, 0.25, 0.1];
/** Seconds. After a longer stall, time is dropped. */
const LONGEST_FRAME = 0.5;

export class Timeline {
  isPaused = false;
  #rate = 1;
  /** Ticks that are due, of which the whole ones are run at once. */
  #due = 0;
  readonly #bar = byId<HTMLInputElement>("scrub");

  constructor(scrubTo: (tick: number) => void) {
    byId("pause").onclick = () => this.togglePause();
    byId("rate").onclick = () => this.nextRate();
    this.#bar.onpointerdown = () => (this.isPaused = true);
    this.#bar.oninput = () => {
      [this.isPaused, this.#due] = [true, 0.999];
      scrubTo(this.#bar.valueAsNumber);
    };
  }

  /** How far to draw between the last two ticks. */
  get alpha(): number {
    return this.#due;
  }

  togglePause(): void {
    this.isPaused = !this.isPaused;
  }

  nextRate(): void {
    this.#rate = RATES[RATES.indexOf(this.#rate) + 1] ?? 1;
  }

  /** Returns the ticks to run. */
  advance(seconds: number): number {
    if (this.isPaused) return 0;
    const due = this.#due + Math.min(seconds, LONGEST_FRAME) * this.#rate * HZ;
    this.#due = due % 1;
    return Math.floor(due);
  }

  show({ span, tick }: Session): void {
    Object.assign(this.#bar, { min: span[0], max: span[1], value: tick });
    byId("pause").ariaPressed = String(this.isPaused);
    setText("rate", `${this.#rate}×`);
    setText("clock", `${(tick / HZ).toFixed(2)} s`);
  }
}
