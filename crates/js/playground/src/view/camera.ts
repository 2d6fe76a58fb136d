// A camera that circles a target, and keeps out of walls.

import type { World } from "surefoot";
import { MathUtils, PerspectiveCamera, Raycaster, Vector2, Vector3 } from "three";

/** Shares of the way that are made up in a second, as exponents. */
const FOLLOW_RATE = 12;
const RISE_RATE = 6;
const RETREAT_RATE = 3;

/** For a cast that goes through all characters. */
export const SCENERY = { ignoredLayers: 0xffff_ffff };

export class OrbitCamera extends PerspectiveCamera {
  /** The way that it looks, as a character's facing is. */
  yaw = 0;
  readonly target = new Vector3();
  #pitch = 0;
  /** In heights of the character. */
  #distance = 0;
  /** The share of that which is clear. */
  #clear = 1;
  readonly #screen = new Vector2(1, 1);

  reset(target: Vector3): void {
    this.target.copy(target);
    [this.yaw, this.#pitch, this.#distance, this.#clear] = [0, 0.33, 3.7, 1];
  }

  /** By radians to the right, and down. */
  turn(right: number, down: number): void {
    this.yaw -= right;
    this.#pitch = MathUtils.clamp(this.#pitch + down, -0.5, 1.45);
  }

  zoomBy(factor: number): void {
    this.#distance = MathUtils.clamp(this.#distance * factor, 0.8, 16);
  }

  /** The target is in the middle of what is left by a panel, which has `covered` so many pixels. */
  fit(screen: Vector2, covered: Vector2): void {
    this.#screen.copy(screen);
    this.fov = screen.x < screen.y ? 62 : 46;
    this.setViewOffset(screen.x, screen.y, covered.x / 2, covered.y / 2, screen.x, screen.y);
  }

  /** Turns as little as it must to see a point from afar: from higher up, or else round it. */
  findClearView(point: Vector3, size: number, world: World): void {
    const turns = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => this.yaw + (eighths * Math.PI) / 4);
    const views = turns.flatMap((yaw) => [0.45, 0.8, 0.15, 1.4].map((pitch) => ({ yaw, pitch })));
    const shares = views.map(({ yaw, pitch }) =>
      clearShare(world, point, boomOf(this.#distance * size, yaw, pitch), size),
    );
    const best = views[shares.indexOf(Math.max(...shares))] as (typeof views)[0];
    [this.yaw, this.#pitch, this.#clear] = [best.yaw, best.pitch, 1];
  }

  /** `size` is the character's height. */
  follow(wanted: Vector3, size: number, world: World, seconds: number): void {
    const { x, y, z } = this.target;
    this.target.set(
      MathUtils.damp(x, wanted.x, FOLLOW_RATE, seconds),
      MathUtils.damp(y, wanted.y, RISE_RATE, seconds),
      MathUtils.damp(z, wanted.z, FOLLOW_RATE, seconds),
    );
    const boom = boomOf(this.#distance * size, this.yaw, this.#pitch);
    // From where the character is, since the target may lag into a wall.
    const way = this.target.clone().add(boom).sub(wanted);
    const clear = clearShare(world, wanted, way, size);
    this.#clear = Math.min(clear, MathUtils.damp(this.#clear, clear, RETREAT_RATE, seconds));

    this.position.copy(wanted).addScaledVector(way, this.#clear);
    this.lookAt(this.position.clone().sub(boom));
    [this.near, this.far] = [0.04 * size, 400 * size];
    this.updateProjectionMatrix();
    this.updateMatrixWorld();
  }

  rayThrough(pixel: Vector2): Raycaster {
    const raycaster = new Raycaster();
    raycaster.setFromCamera(new Vector2((2 * pixel.x) / this.#screen.x - 1, 1 - (2 * pixel.y) / this.#screen.y), this);
    return raycaster;
  }

  /** Where a point is seen, unless it is behind. */
  pixelOf(point: Vector3): Vector2 | undefined {
    const { x, y, z } = point.clone().project(this);
    return Math.abs(z) < 1 ? new Vector2(1 + x, 1 - y).multiply(this.#screen).divideScalar(2) : undefined;
  }
}

/** From the target to the camera. */
function boomOf(length: number, yaw: number, pitch: number): Vector3 {
  return new Vector3().setFromSphericalCoords(length, Math.PI / 2 - pitch, yaw + Math.PI);
}

function clearShare(world: World, from: Vector3, way: Vector3, size: number): number {
  const lens = { min: from.clone().subScalar(0.08 * size), max: from.clone().addScalar(0.08 * size) };
  return Math.max(world.castBox(lens, way, SCENERY)?.fraction ?? 1, 0.02);
}
