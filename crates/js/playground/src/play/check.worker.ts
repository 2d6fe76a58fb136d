// Runs the level check, on a thread of its own so that play goes on.

import { type Character, init, type Survey } from "surefoot";

import { loadWorld, type Setup, toVec3 } from "./setup.js";

export type Answer = Survey | { error: string };

async function check(setup: Setup): Promise<Survey> {
  await init();
  const world = loadWorld(setup);
  const hero = world.characters()[0] as Character;
  return world.survey(hero.def(), toVec3(setup.home));
}

self.onmessage = async ({ data }: MessageEvent<Setup>): Promise<void> => {
  const answer: Answer = await check(data).catch((error: Error) => ({ error: error.message }));
  self.postMessage(answer);
};
