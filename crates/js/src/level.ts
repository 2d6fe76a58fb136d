import * as native from "./native.g.js";
import type { MoverId, Placement, Vec3, Zone } from "./native.g.js";
import { type Files, listOf, Resource } from "./resource.js";
import type { World } from "./world.js";

/** A box, a bar or a mesh, for any number of objects and movers to share. They outlive it. */
export class Shape extends Resource {
  private constructor(handle: bigint) {
    super(handle, native.shapeFree);
  }

  /** A solid box. */
  static box(min: Vec3, max: Vec3): Shape {
    return new Shape(native.shapeBox({ min, max }));
  }

  /** A bar to hang from. */
  static bar(from: Vec3, to: Vec3, thickness = 0.05): Shape {
    return new Shape(native.shapeBar(from, to, thickness));
  }

  /** Any triangles, with three `indices` for each. */
  static mesh(vertices: ArrayLike<Vec3>, indices: ArrayLike<number>): Shape {
    return new Shape(native.shapeMesh(vertices, indices));
  }

  /** The triangles of one of the `files`. */
  static load(path: string, files: Files): Shape {
    return new Shape(native.shapeLoad(path, listOf(files)));
  }
}

/** A lift, a door or a turntable. */
export class Mover {
  constructor(
    readonly world: World,
    readonly id: MoverId,
  ) {}

  /** Has it go on at a `velocity` in m/s, and `spin` at radians a second about that axis. */
  setVelocity(velocity: Vec3, spin: Vec3 = { x: 0, y: 0, z: 0 }): void {
    native.moverSetVelocity(this.world.handle, this.id, velocity, spin);
  }

  /** Has it reach a `target` in the next tick. */
  moveTo(target: Placement): void {
    native.moverMoveTo(this.world.handle, this.id, target);
  }

  /** Sets its pace along its path: 0 holds it, and -1 sends it back. */
  setRate(rate: number): void {
    native.moverSetRate(this.world.handle, this.id, rate);
  }

  /** Replaces the ladders and the water that it carries, in its own frame. */
  setZones(zones: Zone[]): void {
    native.moverSetZones(this.world.handle, this.id, zones);
  }

  /** Where to draw it, with `alpha` as for a pose. */
  placement(alpha = 1): Required<Placement> {
    return native.moverPlacement(this.world.handle, this.id, alpha) as Required<Placement>;
  }

  /** Takes it out of its world. */
  remove(): void {
    native.moverRemove(this.world.handle, this.id);
  }
}
