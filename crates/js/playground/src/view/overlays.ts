// What the controller knows: the core, the pose box, the plants and the route.

import type { Box, Vec3 } from "surefoot";
import * as THREE from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";

import type { Session } from "../play/session.js";
import { HZ } from "../play/setup.js";

const MAX_PLANTS = 8;
/** Metres between the dots of a route. */
const DOT_SPACING = 0.3;
const MAX_DOTS = 1000;

export class Overlays extends THREE.Group {
  readonly core = wireBox("#3fb6ff");
  readonly poseBox = wireBox("#ffd23f");
  readonly plants = marks(new THREE.RingGeometry(0.78, 1, 32), "#5dfc9b", MAX_PLANTS);
  readonly #dots = marks(new THREE.CircleGeometry(0.05, 16), "#ffffff", MAX_DOTS);
  readonly #goal = marks(new THREE.RingGeometry(0.22, 0.3, 40), "#ffffff", 1);
  #route: Vec3[] = [];

  constructor() {
    super();
    this.add(this.core, this.poseBox, this.plants, this.#dots, this.#goal);
  }

  update(session: Session, alpha: number): void {
    const { core, poseBox, velocity } = session.hero.state();
    // Back to between the ticks, where the body is drawn.
    const lag = new THREE.Vector3().copy(velocity).multiplyScalar((alpha - 1) / HZ);
    fit(this.core, core, lag);
    fit(this.poseBox, poseBox, lag);

    const plants = session.hero.footprints().map(({ heel, ball }) => {
      const along = new THREE.Vector3().subVectors(ball, heel);
      const radius = 0.055 * session.def.body.height;
      const matrix = new THREE.Matrix4().makeRotationY(Math.atan2(along.x, along.z));
      matrix.scale(new THREE.Vector3(radius, 1, radius + along.length() / 2));
      return matrix.setPosition(along.multiplyScalar(0.6).add(heel));
    });
    place(this.plants, plants);
    if (session.route !== this.#route) this.#drawRoute(session.route);
  }

  #drawRoute(route: Vec3[]): void {
    this.#route = route;
    const at = (point: Vec3): THREE.Matrix4 => new THREE.Matrix4().setPosition(point.x, point.y, point.z);
    const dots = route.flatMap((to, index) => {
      const from = new THREE.Vector3().copy(route[index - 1] ?? to);
      const count = Math.round(from.distanceTo(to) / DOT_SPACING);
      return Array.from({ length: count }, (_, dot) => at(from.clone().lerp(to, dot / count)));
    });
    place(this.#dots, dots);
    place(this.#goal, route.slice(-1).map(at));
  }
}

function wireBox(color: string): LineSegments2 {
  const edges = new LineSegmentsGeometry().fromEdgesGeometry(new THREE.EdgesGeometry(new THREE.BoxGeometry()));
  return new LineSegments2(edges, new LineMaterial({ color, linewidth: 1.6, toneMapped: false }));
}

function fit(wires: THREE.Object3D, { min, max }: Box, offset: Vec3): void {
  wires.scale.subVectors(max, min);
  wires.position.addVectors(min, max).divideScalar(2).add(offset);
}

/** Flat shapes, just over the floor. */
export function marks(shape: THREE.BufferGeometry, color: string, most: number, opacity = 0.9) {
  const material = new THREE.MeshBasicMaterial({ color, opacity, transparent: true, depthWrite: false });
  material.toneMapped = false;
  const mesh = new THREE.InstancedMesh(shape.rotateX(-Math.PI / 2).translate(0, 0.015, 0), material, most);
  mesh.frustumCulled = false;
  mesh.count = 0;
  return mesh;
}

export function place(mesh: THREE.InstancedMesh, matrices: THREE.Matrix4[]): void {
  mesh.count = Math.min(matrices.length, mesh.instanceMatrix.count);
  matrices.slice(0, mesh.count).forEach((matrix, index) => mesh.setMatrixAt(index, matrix));
  mesh.instanceMatrix.needsUpdate = true;
}
