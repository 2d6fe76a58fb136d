// Draws what the level check has found: reach in colour, and a pin at each finding.

import type { Patch, Survey } from "surefoot";
import * as THREE from "three";

import { marks, place } from "./overlays.js";

const MAX_PINS = 200;
const FAULT = "#ff4d5e";
const NEAR_MISS = "#ffd23f";

export const isFault = (kind: string): boolean => kind === "leak" || kind === "trap";

/** `width` is that of the core, which patches are apart by. */
export function drawSurvey({ patches, findings }: Survey, width: number): THREE.Group {
  const group = new THREE.Group();
  const floor = patches.filter((patch) => patch.area > 0);
  const paint = (color: string, isOfIt: (patch: Patch) => boolean): void => {
    const own = floor.filter(isOfIt).map(({ position: { x, y, z } }) => new THREE.Matrix4().setPosition(x, y, z));
    const mesh = marks(new THREE.PlaneGeometry(0.8 * width, 0.8 * width), color, own.length, 0.4);
    place(mesh, own);
    group.add(mesh);
  };
  paint("#5dfc9b", (patch) => !patch.isTrapped && !patch.isLow);
  paint("#3fb6ff", (patch) => !patch.isTrapped && patch.isLow);
  paint(FAULT, (patch) => patch.isTrapped);

  const pin = new THREE.ConeGeometry(0.3 * width, 1.4 * width, 24).rotateX(Math.PI).translate(0, 0.75 * width, 0);
  for (const { kind, at } of findings.slice(0, MAX_PINS)) {
    const color = isFault(kind) ? FAULT : NEAR_MISS;
    const mesh = new THREE.Mesh(pin, new THREE.MeshBasicMaterial({ color, depthTest: false, transparent: true }));
    mesh.position.copy(at);
    mesh.renderOrder = 1;
    group.add(mesh);
  }
  return group;
}
