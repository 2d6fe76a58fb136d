// Draws the course.

import type { Mover } from "surefoot";
import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";

import { BLOCKS, type Bounds, LADDER, LIFT, RAMP, ROOF, RUNG_SPACING, SIGNS, WATER } from "../play/course.js";
import { LOOKS, MOVER, STEEL, WATER_SURFACE, waterTime } from "./materials.js";
import { castShadows } from "./stage.js";

export class CourseView extends THREE.Group {
  readonly roof: THREE.Mesh<THREE.BufferGeometry, THREE.Material> = cuboid(ROOF, MOVER.clone());
  readonly #lift = cuboid(LIFT, MOVER);
  /** What a click can send the character to. */
  readonly floors: THREE.Object3D[] = [ramp(), this.#lift];

  constructor() {
    super();
    const panes = [];
    for (const block of BLOCKS) {
      const isFlush = block.look === "ground" || block.look === "tiles";
      const mesh = cuboid(block, LOOKS[block.look], isFlush ? 0 : undefined);
      if (block.look === "glass") panes.push(mesh);
      else this.floors.push(mesh);
    }
    this.roof.material.transparent = true;
    this.add(...this.floors, this.roof, ...ladder(), ...liftRails());
    castShadows(this);
    for (const mesh of this.floors) mesh.castShadow = new THREE.Box3().setFromObject(mesh).max.y > 0;
    this.#lift.castShadow = true;

    const water = cuboid({ ...WATER, min: [WATER.min[0], WATER.max[1] - 0.001, WATER.min[2]] }, WATER_SURFACE, 0);
    water.receiveShadow = true;
    this.floors.push(water);
    this.add(water, ...panes, ...SIGNS.map(([text, x, z]) => sign(text, x, z)));
  }

  /** The roof fades while it hides the character's `head` from the camera's `eye`. */
  update(movers: Mover[], alpha: number, seconds: number, eye: THREE.Vector3, head: THREE.Vector3): void {
    [this.roof, this.#lift].forEach((mesh, index) => {
      const placement = movers[index]?.placement(alpha);
      if (placement) mesh.position.copy(placement.position);
    });
    const sight = new THREE.Raycaster(eye, head.clone().sub(eye).normalize(), 0, eye.distanceTo(head));
    const opacity = sight.intersectObject(this.roof).length > 0 ? 0.3 : 1;
    this.roof.material.opacity += 0.2 * (opacity - this.roof.material.opacity);
    waterTime.value = seconds;
  }

  /** The middle of the roof's near edge. */
  roofHandle(): THREE.Vector3 {
    return new THREE.Vector3(0, ROOF.max[1] / 2, ROOF.min[2]).add(this.roof.position);
  }
}

function cuboid<M extends THREE.Material>({ min, max }: Bounds, material: M, bevel = 0.015) {
  const box = new THREE.Box3(new THREE.Vector3(...min), new THREE.Vector3(...max));
  const [size, middle] = [box.getSize(new THREE.Vector3()).toArray(), box.getCenter(new THREE.Vector3()).toArray()];
  const geometry = bevel > 0 ? new RoundedBoxGeometry(...size, 1, bevel) : new THREE.BoxGeometry(...size);
  return new THREE.Mesh<THREE.BufferGeometry, M>(geometry.translate(...middle), material);
}

function ramp(): THREE.Mesh {
  const corners = RAMP.triangles.flat().map((index) => new THREE.Vector3(...(RAMP.vertices[index] ?? [])));
  const geometry = new THREE.BufferGeometry().setFromPoints(corners);
  geometry.computeVertexNormals();
  return new THREE.Mesh(geometry, LOOKS.stone);
}

function ladder(): THREE.Mesh[] {
  const [[left, bottom, near], [right, top, far]] = [LADDER.min, LADDER.max];
  const z = (near + far) / 2;
  const rails = [left, right].map((x) =>
    cuboid({ min: [x - 0.025, bottom, z - 0.025], max: [x + 0.025, top, z + 0.025] }, STEEL),
  );
  const rungs = Array.from({ length: Math.round((top - bottom) / RUNG_SPACING) }, (_, rung) => {
    const y = bottom + (rung + 1) * RUNG_SPACING;
    return cuboid({ min: [left, y - 0.035, z - 0.018], max: [right, y, z + 0.018] }, STEEL);
  });
  return [...rails, ...rungs];
}

function liftRails(): THREE.Mesh[] {
  const x = LIFT.min[0];
  const places = [LIFT.min[2] + 0.3, LIFT.max[2] - 0.4];
  return places.map((z) => cuboid({ min: [x - 0.06, 0, z], max: [x, 4.15, z + 0.1] }, STEEL));
}

function sign(text: string, x: number, z: number): THREE.Mesh {
  const canvas = Object.assign(document.createElement("canvas"), { width: 512, height: 128 });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  Object.assign(context, { font: "700 84px system-ui, sans-serif", letterSpacing: "6px", fillStyle: "white" });
  Object.assign(context, { textAlign: "center", textBaseline: "middle" });
  context.fillText(text.toUpperCase(), 256, 68);
  const alphaMap = new THREE.CanvasTexture(canvas);
  alphaMap.anisotropy = 8;
  const material = new THREE.MeshLambertMaterial({ alphaMap, transparent: true, opacity: 0.7, depthWrite: false });
  // Taller than its text, since it is seen at a slant.
  const geometry = new THREE.PlaneGeometry(2.1, 0.85).rotateX(-Math.PI / 2).rotateY(Math.PI);
  const mesh = new THREE.Mesh(geometry.translate(x, 0.004, z), material);
  mesh.receiveShadow = true;
  return mesh;
}
