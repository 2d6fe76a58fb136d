import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Pose, World } from "surefoot";

import { read, ROOT } from "./support.js";

// What `crates/hashes` makes of every tick's state and poses.
function hashOf(world) {
  const pose = new Pose();
  let hash = 0n;
  const add = (word) => {
    hash = BigInt.asUintN(64, (((hash << 23n) | (hash >> 41n)) ^ word) * 0x9e3779b97f4a7c15n);
  };
  while (world.stepScenario()) {
    add(world.stateHash());
    for (const character of world.characters()) {
      // Adding zero drops the sign of a zero.
      const numbers = pose.write(character, 0.5).matrices.map((number) => number + 0);
      for (const bits of new Uint32Array(numbers.buffer)) add(BigInt(bits));
    }
  }
  return hash.toString(16).padStart(16, "0");
}

test("the shipped scenarios give the native hashes", () => {
  const paths = readdirSync(join(ROOT, "assets"), { recursive: true }).map((path) => `assets/${path}`);
  const files = Object.fromEntries(
    paths.filter((path) => statSync(join(ROOT, path)).isFile()).map((path) => [path, read(path)]),
  );
  const pinned = read("tests/files/hashes.txt").toString().trim().split("\n");
  assert.ok(pinned.length > 30);
  for (const [hash, name] of pinned.map((line) => line.split(" ")).filter((line) => line[1] !== "crowd")) {
    const world = World.startScenario(`assets/scenarios/${name}.toml`, files);
    assert.equal(hashOf(world), hash, name);
    world.free();
  }
});
