import { readFileSync } from "node:fs";
import { join } from "node:path";

import { init, Shape, World } from "surefoot";

await init();

export const DT = 1 / 60;
export const ROOT = process.env.SUREFOOT_ROOT;

export const at = (x, y, z) => ({ x, y, z });
export const read = (path) => readFileSync(join(ROOT, path));

export function field() {
  const world = World.empty();
  world.addObject(Shape.box(at(-6, -1, -6), at(6, 0, 6)));
  return world;
}

/** Returns the events. */
export function run(world, ticks) {
  return Array.from({ length: ticks }).flatMap(() => {
    world.tick(DT);
    return world.events();
  });
}
