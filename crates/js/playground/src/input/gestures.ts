// Clicks, drags, pinches and the wheel, on the picture.

import { Vector2 } from "three";

/** Pixels that a click may stray. */
const CLICK_SLOP = 6;

export type Drag = (at: Vector2, moved: Vector2) => void;

export interface Gestures {
  /** What a drag from there does. */
  grab(at: Vector2): Drag;
  click(at: Vector2): void;
  /** Over 1, it is further away. */
  zoom(factor: number): void;
  hover(at: Vector2): void;
}

export function listenToGestures(canvas: HTMLElement, gestures: Gestures): void {
  const pointers = new Map<number, Vector2>();
  let press: { from: Vector2; drag: Drag; isClick: boolean } | undefined;
  const placeOf = (event: PointerEvent): Vector2 => new Vector2(event.clientX, event.clientY);

  canvas.onpointerdown = (event) => {
    const at = placeOf(event);
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, at);
    press = pointers.size === 1 ? { from: at, drag: gestures.grab(at), isClick: event.button === 0 } : undefined;
  };
  canvas.onpointermove = (event) => {
    const [at, before] = [placeOf(event), pointers.get(event.pointerId)];
    if (!before) return gestures.hover(at);
    pointers.set(event.pointerId, at);
    const other = [...pointers.values()].find((place) => place !== at);
    if (other) return gestures.zoom(before.distanceTo(other) / Math.max(at.distanceTo(other), 1));
    if (!press) return;
    press.isClick &&= at.distanceTo(press.from) < CLICK_SLOP;
    if (!press.isClick) press.drag(at, at.clone().sub(before));
  };
  canvas.onpointerup = (event) => press?.isClick && gestures.click(placeOf(event));
  canvas.onlostpointercapture = (event) => {
    pointers.delete(event.pointerId);
    press = undefined;
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.addEventListener("wheel", (event) => gestures.zoom(event.deltaY > 0 ? 1.1 : 1 / 1.1), { passive: true });
}
