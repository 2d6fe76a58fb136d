// The tunnel's roof, which is dragged in the picture or by its slider.

import { Plane, type Vector2, Vector3 } from "three";

import type { Drag } from "../input/gestures.js";
import { ROOF_HEIGHTS } from "../play/course.js";
import type { Session } from "../play/session.js";
import type { OrbitCamera } from "../view/camera.js";
import type { CourseView } from "../view/course-view.js";
import { byId, setText } from "./dom.js";

/** Metres from the camera within which its handle is shown. */
const HANDLE_RANGE = 14;

export class RoofControl {
  readonly #slider = byId<HTMLInputElement>("roof");
  readonly #handle = byId("roof-handle");

  constructor(
    private readonly course: CourseView,
    private readonly camera: OrbitCamera,
    private readonly setHeight: (metres: number) => void,
  ) {
    Object.assign(this.#slider, { min: ROOF_HEIGHTS.least, max: ROOF_HEIGHTS.most });
    this.#slider.oninput = () => setHeight(this.#slider.valueAsNumber);
  }

  /** The drag that moves it, if it or its handle is at the pixel. */
  grab(pixel: Vector2): Drag | undefined {
    const { course, camera } = this;
    if (!course.visible) return undefined;
    const { left, right, top, bottom } = this.#handle.getBoundingClientRect();
    const isOnHandle = pixel.x > left && pixel.x < right && pixel.y > top && pixel.y < bottom;
    const held = isOnHandle ? course.roofHandle() : camera.rayThrough(pixel).intersectObject(course.roof)[0]?.point;
    if (!held) return undefined;

    const ahead = new Vector3(Math.sin(camera.yaw), 0, Math.cos(camera.yaw));
    const upright = new Plane().setFromNormalAndCoplanarPoint(ahead, held);
    const heightAt = (at: Vector2): number =>
      (camera.rayThrough(at).ray.intersectPlane(upright, new Vector3()) ?? held).y;
    const offset = course.roof.position.y - heightAt(pixel);
    return (at) => {
      // The slider keeps it in range, and in whole centimetres.
      this.#slider.valueAsNumber = heightAt(at) + offset;
      this.setHeight(this.#slider.valueAsNumber);
    };
  }

  show(session: Session): void {
    const place = this.course.roofHandle();
    const isNear = this.course.visible && place.distanceTo(this.camera.position) < HANDLE_RANGE;
    const pixel = isNear ? this.camera.pixelOf(place) : undefined;
    this.#handle.hidden = !pixel;
    if (pixel) this.#handle.style.translate = `${pixel.x}px ${pixel.y}px`;
    byId("roof-row").hidden = !this.course.visible;
    const height = `${session.roofHeight.toFixed(2)} m`;
    setText("roof-handle", `↕ ${height}`);
    setText("roof-height", height);
    this.#slider.valueAsNumber = session.roofWanted;
  }
}
