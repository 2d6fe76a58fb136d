// Reads the user's files, to play and to draw.

import { CharacterDef, Shape, World } from "surefoot";
import { LoadingManager } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import type { Triple } from "./course.js";
import { toTriple, type Upload } from "./setup.js";

const MAX_MEGABYTES = 256;
const draco = new DRACOLoader();

/** A model, with its buffers and textures if those are files of their own. */
export async function readUpload(chosen: File[]): Promise<Upload> {
  const name = chosen.find((file) => /\.(glb|vrm|gltf)$/i.test(file.name))?.name;
  if (!name) throw new Error(`${chosen[0]?.name ?? "That"} is no .glb or .vrm file. Export your model as one.`);
  if (chosen.reduce((bytes, file) => bytes + file.size, 0) > MAX_MEGABYTES * 2 ** 20) {
    throw new Error(`${name} is over ${MAX_MEGABYTES} MB. Export it with smaller textures, or with none.`);
  }
  const entries = await Promise.all(chosen.map(async (file) => [file.name, await file.arrayBuffer()] as const));
  return { name, files: Object.fromEntries(entries) };
}

/** Throws what is wrong with it, in the file's own terms. */
export function checkCharacter({ name, files }: Upload): void {
  const def = CharacterDef.load(name, files);
  def.free();
  if (def.joints.length < 2 && def.clips.length === 0)
    throw new Error(`${name} has no skeleton. Rig it first, or drop it as the level.`);
}

export function findStart({ name, files }: Upload): Triple {
  const [shape, world] = [Shape.load(name, files), World.empty()];
  try {
    world.addObject(shape);
    return toTriple(world.findStandingPlace());
  } catch (error) {
    throw new Error(`${name}: ${(error as Error).message}`, { cause: error });
  } finally {
    shape.free();
    world.free();
  }
}

export async function loadGltf({ name, files }: Upload): Promise<GLTF> {
  const urls = new Map(Object.entries(files).map(([name, bytes]) => [name, URL.createObjectURL(new Blob([bytes]))]));
  // What a model names is taken from the files that came with it, and never fetched.
  const manager = new LoadingManager().setURLModifier((url) =>
    /^(blob|data):/.test(url) ? url : (urls.get(decodeURIComponent(url.split("/").pop() ?? "")) ?? "data:,"),
  );
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
  try {
    return await loader.parseAsync(files[name] as ArrayBuffer, "");
  } catch (error) {
    const cause = (error as Error).message;
    throw new Error(`${name} cannot be drawn: ${cause}. Export it again as a plain .glb.`, { cause: error });
  } finally {
    urls.forEach((url) => URL.revokeObjectURL(url));
  }
}
