import assert from "node:assert/strict";
import { test } from "node:test";

import { World } from "surefoot";
import { CharacterModel, shapeOf } from "surefoot/three";
import { Box3, BoxGeometry, InstancedMesh, Matrix4, Mesh, Scene, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { at, field, read, run } from "./support.js";

const load = () => new GLTFLoader().parseAsync(new Uint8Array(read("assets/mannequin.glb")).buffer, "");

function skinOf(view) {
  view.update();
  view.updateMatrixWorld();
  return new Box3().setFromObject(view, true);
}

test("two characters of one model are each drawn in their own pose, at the size of their settings", async () => {
  const model = await CharacterModel.of(await load(), "scale = 1.5");
  const world = field();
  const views = [-2, 2].map((x) => model.draw(world.spawn(model.def, at(x, 0, 0))));
  views[1].character.crouch();
  views[1].character.move(1, 0);
  run(world, 60);
  for (const view of views) {
    const [skin, { core, position }] = [skinOf(view), view.character.state()];
    assert.ok(Math.abs(skin.min.y) < 0.03 && Math.abs(skin.max.y - core.max.y) < 0.2, JSON.stringify([skin, core]));
    assert.ok(Math.abs(skin.getCenter(new Vector3()).x - position.x) < 0.4);
  }
  assert.ok(skinOf(views[0]).max.y > 2.5 && skinOf(views[1]).max.y < 2);
});

test("a scene's meshes and instances are solid where they are drawn", () => {
  const scene = new Scene();
  const posts = new InstancedMesh(new BoxGeometry().toNonIndexed(), undefined, 2);
  posts.setMatrixAt(1, new Matrix4().makeTranslation(3, 2, 0));
  scene.add(new Mesh(new BoxGeometry(20, 0.2, 20)), posts).position.y = 1;
  const world = World.empty();
  world.addObject(shapeOf(scene));
  const tops = [-3, 0, 3].map((x) => world.castRay(at(x, 9, 0.1), at(0, -9, 0)).point.y.toFixed(2));
  assert.deepEqual(tops, ["1.10", "1.50", "3.50"]);
});
