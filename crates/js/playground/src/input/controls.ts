// The keyboard, a gamepad and the touch controls, as one.

import type { Wishes } from "../play/session.js";
import { byId } from "../ui/dom.js";

type Button = "jump" | "crouch" | "act";
/** To the right, and ahead or up. */
type Stick = [number, number];

const BUTTON_KEYS: Record<Button, string> = { jump: "Space", crouch: "KeyC", act: "KeyF" };
/** Of the standard layout. */
const PAD_BUTTONS: Record<Button, number> = { jump: 0, crouch: 1, act: 2 };
const DEAD_ZONE = 0.15;
/** The share of a stick's travel up to which it walks. */
const WALK_ZONE = 0.7;

export class Controls {
  readonly #down = new Set<string>();
  /** Those pressed since the last tick, so that a tap is not lost. */
  readonly #tapped = new Set<string>();
  #touchStick: Stick = [0, 0];

  /** `shortcuts` are by the code of their key. */
  constructor(shortcuts: Record<string, () => void>) {
    addEventListener("keydown", (event) => {
      const isWidgetKey = event.code === "Space" || event.code.startsWith("Arrow");
      if (event.ctrlKey || event.metaKey || event.altKey || (isWidgetKey && event.target !== document.body)) return;
      if (isWidgetKey) event.preventDefault();
      if (event.repeat) return;
      shortcuts[event.code]?.();
      this.#press(event.code);
    });
    addEventListener("keyup", (event) => this.#down.delete(event.code));
    addEventListener("blur", () => this.#down.clear());
    // Or else Space would press again the button that was last clicked.
    addEventListener("click", (event) => event.detail > 0 && (document.activeElement as HTMLElement | null)?.blur());

    this.#listenToStick(byId("stick"));
    for (const [button, key] of Object.entries(BUTTON_KEYS)) {
      const element = byId(`touch-${button}`);
      element.onpointerdown = () => this.#press(key);
      element.onpointerup = element.onpointerleave = element.onpointercancel = () => this.#down.delete(key);
    }
  }

  /** For one tick, with the camera at a `yaw`. */
  takeWishes(yaw: number): Wishes {
    const pad = gamepad();
    const isHeld = (button: Button): boolean =>
      this.#isHeld(BUTTON_KEYS[button]) || (pad?.buttons[PAD_BUTTONS[button]]?.pressed ?? false);
    const [right, ahead] = this.#effort(pad);
    const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
    const way: Wishes["way"] = [ahead * sin - right * cos, ahead * cos + right * sin];
    const wishes = { way, jump: isHeld("jump"), crouch: isHeld("crouch"), act: isHeld("act") };
    this.#tapped.clear();
    return wishes;
  }

  /** For as long as time stands still. */
  dropTaps(): void {
    this.#tapped.clear();
  }

  /** How the camera is being turned. */
  look(): Stick {
    const [x, y] = padStick(gamepad(), 2);
    const axis = (plus: string, minus: string): number => Number(this.#down.has(plus)) - Number(this.#down.has(minus));
    return [x + axis("ArrowRight", "ArrowLeft"), y + axis("ArrowUp", "ArrowDown")];
  }

  #press(key: string): void {
    this.#down.add(key);
    this.#tapped.add(key);
  }

  #isHeld(key: string): boolean {
    return this.#down.has(key) || this.#tapped.has(key);
  }

  /** Its length is as that of `Wishes.way`. */
  #effort(pad: Gamepad | undefined): Stick {
    const axis = (plus: string, minus: string): number => Number(this.#isHeld(plus)) - Number(this.#isHeld(minus));
    const keys: Stick = [axis("KeyD", "KeyA"), axis("KeyW", "KeyS")];
    if (keys.some(Boolean)) return withLength(keys, this.#isHeld("ShiftLeft") || this.#isHeld("ShiftRight") ? 2 : 1);
    const stick = this.#touchStick.some(Boolean) ? this.#touchStick : padStick(pad, 0);
    const travel = Math.min(Math.hypot(...stick), 1);
    return withLength(stick, travel < WALK_ZONE ? travel / WALK_ZONE : 1 + (travel - WALK_ZONE) / (1 - WALK_ZONE));
  }

  #listenToStick(base: HTMLElement): void {
    const set = (stick: Stick): void => {
      this.#touchStick = stick;
      base.style.setProperty("--x", String(stick[0]));
      base.style.setProperty("--y", String(-stick[1]));
    };
    const follow = (event: PointerEvent): void => {
      if (!base.hasPointerCapture(event.pointerId)) return;
      const { left, top, width } = base.getBoundingClientRect();
      const radius = width / 2;
      const stick: Stick = [(event.clientX - left) / radius - 1, 1 - (event.clientY - top) / radius];
      const travel = Math.hypot(...stick);
      set(withLength(stick, travel < DEAD_ZONE ? 0 : Math.min(travel, 1)));
    };
    base.onpointerdown = (event) => {
      base.setPointerCapture(event.pointerId);
      follow(event);
    };
    base.onpointermove = follow;
    base.onlostpointercapture = () => set([0, 0]);
  }
}

function gamepad(): Gamepad | undefined {
  // A page that is served without TLS has no such method.
  return navigator.getGamepads?.().find((pad) => pad !== null) ?? undefined;
}

function padStick(pad: Gamepad | undefined, firstAxis: number): Stick {
  const stick: Stick = [pad?.axes[firstAxis] ?? 0, -(pad?.axes[firstAxis + 1] ?? 0)];
  return Math.hypot(...stick) < DEAD_ZONE ? [0, 0] : stick;
}

function withLength([x, y]: Stick, length: number): Stick {
  const scale = length / (Math.hypot(x, y) || 1);
  return [x * scale, y * scale];
}
