// The renderer, the sky and the light.

import * as THREE from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";

import { BARE_LEVEL } from "./materials.js";

/** Colours, each with its share of the way from straight up to straight down. */
const SKY: [number, string][] = [
  [0.2, "#3f86d4"],
  [0.42, "#7db8ec"],
  [0.485, "#c4def2"],
  [0.52, "#fbeedc"],
  [0.58, "#b9d3ea"],
  [0.8, "#7f9fc4"],
];
const TO_SUN = new THREE.Vector3(-0.45, 0.7, -0.55).normalize();
/** Metres each way from the camera's target in which there are shadows. */
const SHADOW_REACH = 19;
const SHADOW_TEXELS = 2048;

export class Stage {
  readonly scene = new THREE.Scene();
  readonly #renderer: THREE.WebGLRenderer;
  readonly #sun = new THREE.DirectionalLight("#fff3e2", 2.7);
  readonly #sky = skyTexture();
  readonly #dome = dome(this.#sky);

  constructor(canvas: HTMLCanvasElement) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.toneMapping = THREE.NeutralToneMapping;
    this.#renderer.shadowMap.enabled = true;

    // So that walls in the shade differ by the way that they face.
    const fill = new THREE.DirectionalLight("#dbe8ff", 0.55);
    fill.position.set(0.9, 0.15, 0.4);
    this.scene.add(this.#dome, fill, new THREE.HemisphereLight("#d6e6ff", "#c4bcb2", 1.5));

    const { shadow } = this.#sun;
    this.#sun.castShadow = true;
    shadow.camera = new THREE.OrthographicCamera(-SHADOW_REACH, SHADOW_REACH, SHADOW_REACH, -SHADOW_REACH, 1, 80);
    shadow.mapSize.setScalar(SHADOW_TEXELS);
    shadow.normalBias = 0.03;
    shadow.bias = -0.0002;
    shadow.radius = 2;
    this.scene.add(this.#sun, this.#sun.target);
  }

  /** Adds one from a file. Its metals would be black with no sky to mirror. */
  addModel(model: THREE.Object3D): void {
    castShadows(model);
    model.traverse((object) => {
      for (const material of [(object as Partial<THREE.Mesh>).material ?? []].flat()) {
        if (!(material instanceof THREE.MeshStandardMaterial) || material.metalness < 0.2) continue;
        Object.assign(material, { envMap: this.#sky, envMapIntensity: 0.7 });
      }
    });
    this.scene.add(model);
  }

  /** If its `start` is indoors, the sun shines through it, or else nothing there would have a shadow. */
  addLevel({ scene, parser }: GLTF, start: THREE.Vector3Like): void {
    const isBare = !(parser.json as { materials?: object[] }).materials;
    scene.updateMatrixWorld();
    scene.traverse((object) => isBare && object instanceof THREE.Mesh && (object.material = BARE_LEVEL));
    this.addModel(scene);
    const upward = new THREE.Raycaster(new THREE.Vector3(0, 1, 0).add(start), new THREE.Vector3(0, 1, 0));
    if (upward.intersectObject(scene).length > 0) scene.traverse((object) => (object.castShadow = false));
  }

  resize(width: number, height: number): void {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(width, height, false);
  }

  render(camera: THREE.PerspectiveCamera, target: THREE.Vector3): void {
    // In whole texels, or the shadows' edges would crawl.
    const turn = this.#sun.shadow.camera.quaternion;
    const texel = (2 * SHADOW_REACH) / SHADOW_TEXELS;
    const middle = this.#sun.target.position.copy(target).applyQuaternion(turn.clone().invert());
    middle.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(turn);
    this.#sun.position.copy(middle).addScaledVector(TO_SUN, 40);
    this.#dome.position.copy(camera.position);
    this.#dome.scale.setScalar(0.95 * camera.far);
    this.#renderer.render(this.scene, camera);
  }
}

/** It is drawn last, so only where nothing else is. */
function dome(map: THREE.Texture): THREE.Mesh {
  const material = new THREE.MeshBasicMaterial({ map, side: THREE.BackSide, toneMapped: false });
  return Object.assign(new THREE.Mesh(new THREE.SphereGeometry(1, 32, 32), material), { renderOrder: 1 });
}

function skyTexture(): THREE.Texture {
  const [width, height] = [256, 128];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const gradient = context.createLinearGradient(0, 0, 0, height);
  for (const [share, color] of SKY) gradient.addColorStop(share, color);
  context.fillStyle = gradient;
  context.fillRect(0, 0, width, height);
  const texture = new THREE.CanvasTexture(canvas);
  texture.mapping = THREE.EquirectangularReflectionMapping;
  texture.colorSpace = THREE.SRGBColorSpace;
  return texture;
}

export function castShadows(root: THREE.Object3D): void {
  root.traverse((object) => (object.castShadow = object.receiveShadow = true));
}

/** Frees what the graphics card holds of it. It can still be drawn again. */
export function dispose(root: THREE.Object3D): void {
  root.removeFromParent();
  root.traverse((object) => {
    const { geometry, material, skeleton } = object as Partial<THREE.SkinnedMesh>;
    geometry?.dispose();
    skeleton?.dispose();
    for (const each of [material ?? []].flat()) {
      for (const value of Object.values(each)) if (value instanceof THREE.Texture) value.dispose();
      each.dispose();
    }
  });
}
