// The adapter for three.js.

import { Group, type InstancedMesh, Matrix4, type Mesh, type Object3D, Vector3 } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import type { Character } from "./character.js";
import { CharacterDef } from "./def.js";
import { Shape } from "./level.js";
import { Pose } from "./pose.js";
import type { Files } from "./resource.js";

/** The triangles of all the meshes in a scene, or in a part of one, as they are placed now. */
export function shapeOf(root: Object3D): Shape {
  const vertices: Vector3[] = [];
  const indices: number[] = [];
  root.updateWorldMatrix(true, true);
  root.traverse((object) => {
    if (!("isMesh" in object)) return;
    const mesh = object as Mesh;
    const count = mesh.geometry.attributes.position?.count ?? 0;
    for (const matrix of placementsOf(mesh)) {
      const first = vertices.length;
      for (let vertex = 0; vertex < count; vertex++) {
        vertices.push(mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(matrix));
      }
      const index = mesh.geometry.index;
      for (let corner = 0; corner < (index?.count ?? count); corner++) {
        indices.push(first + (index?.getX(corner) ?? corner));
      }
    }
  });
  return Shape.mesh(vertices, indices);
}

function placementsOf(mesh: Mesh): Matrix4[] {
  if (!("isInstancedMesh" in mesh)) return [mesh.matrixWorld];
  const instanced = mesh as InstancedMesh;
  return Array.from({ length: instanced.count }, (_, index) => {
    const matrix = new Matrix4();
    instanced.getMatrixAt(index, matrix);
    return matrix.premultiply(mesh.matrixWorld);
  });
}

/** A loaded glTF, as a kind of character. */
export class CharacterModel {
  private constructor(
    readonly def: CharacterDef,
    private readonly scene: Object3D,
    private readonly joints: (Object3D | undefined)[],
  ) {}

  /** `settings` are the lines of a character file, but for `model`; and `files` any that those name. */
  static async of(gltf: GLTF, settings = "", files: Files = {}): Promise<CharacterModel> {
    // On the first line, since it must come before any table.
    const all = { ...files, ...(await filesOf(gltf)), "settings.toml": `model = "model.gltf"\n${settings}` };
    return CharacterModel.showing(CharacterDef.load("settings.toml", all), gltf);
  }

  /** For a definition that was loaded from the same file. */
  static async showing(def: CharacterDef, gltf: GLTF): Promise<CharacterModel> {
    const nodes = (await gltf.parser.getDependencies("node")) as Object3D[];
    return new CharacterModel(
      def,
      gltf.scene,
      def.joints.map((joint) => nodes[joint.node]),
    );
  }

  /** A copy of the model that shows a character of its `def`. Add it to the scene. */
  draw(character: Character): CharacterView {
    const copy = clone(this.scene);
    const copies = new Map<Object3D | undefined, Object3D | undefined>();
    const pair = (original: Object3D, own: Object3D | undefined): void => {
      copies.set(original, own);
      original.children.forEach((child, index) => pair(child, own?.children[index]));
    };
    pair(this.scene, copy);
    return new CharacterView(
      character,
      copy,
      this.joints.map((joint) => copies.get(joint)),
    );
  }
}

/** What the loader has read, as files again. */
async function filesOf({ parser }: GLTF): Promise<Files> {
  const json = parser.json as { buffers?: { uri?: string; extensions?: object }[] };
  const files: Files = {};
  const buffers = [];
  for (const [index, buffer] of (json.buffers ?? []).entries()) {
    // One that compressed data is decoded into has no bytes.
    const hasBytes = buffer.uri !== undefined || (index === 0 && !buffer.extensions);
    if (hasBytes) files[`${index}.bin`] = (await parser.getDependency("buffer", index)) as ArrayBuffer;
    buffers.push(hasBytes ? { ...buffer, uri: `${index}.bin` } : buffer);
  }
  return { ...files, "model.gltf": JSON.stringify({ ...json, buffers }) };
}

/** Shows a character. Its joints are its own children, so that their matrices are the pose's. */
export class CharacterView extends Group {
  readonly #pose = new Pose();

  /** @internal */
  constructor(
    public character: Character,
    model: Object3D,
    /** By the index of the definition's. Add a prop to one, and it is carried. */
    readonly joints: readonly (Object3D | undefined)[],
  ) {
    super();
    // A skin's bounds are of its rest, and it is not moved with its joints.
    model.traverse((object) => (object.frustumCulled &&= !("isSkinnedMesh" in object)));
    this.add(model);
    for (const joint of joints) {
      if (!joint) continue;
      joint.matrixAutoUpdate = false;
      this.add(joint);
    }
    this.update();
  }

  /** Call it before each frame. `alpha` is how far that is from the tick before the last to the last. */
  update(alpha = 1): void {
    const pose = this.#pose.write(this.character, alpha);
    this.position.copy(pose.position);
    this.rotation.set(0, pose.yaw, 0);
    const matrices = pose.matrices;
    this.joints.forEach((joint, index) => {
      if (!joint) return;
      joint.matrix.fromArray(matrices, 16 * index);
      joint.matrixWorldNeedsUpdate = true;
    });
  }
}
