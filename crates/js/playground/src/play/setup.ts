// All that a play starts from, and the files that say so. The page's world is loaded from the scenario that it saves.

import { stringify } from "smol-toml";
import { type Files, type Vec3, World } from "surefoot";

import { BOTTOM, courseTable, ROOF_HEIGHTS, type Triple } from "./course.js";

export const HZ = 60;
const MOVES = ["mantle", "ledge_hang", "slide"];

/** One of the user's files, with any that came beside it. */
export interface Upload {
  name: string;
  files: Record<string, ArrayBuffer>;
}

export interface Setup {
  /** Without them, it is the mannequin on the course. */
  character?: Upload;
  level?: Upload;
  /** By their keys in a character file. */
  settings: Record<string, number | boolean>;
  /** Where the level starts, and where this play does. */
  home: Triple;
  at: Triple;
  /** In degrees. */
  facing: number;
  roofHeight: number;
  /** The Y of the level's lowest point. */
  bottom: number;
}

export const FIRST_SETUP: Setup = {
  settings: {},
  home: [0, 0, 0],
  at: [0, 0, 0],
  facing: 0,
  roofHeight: ROOF_HEIGHTS.first,
  bottom: BOTTOM,
};

export const toTriple = ({ x, y, z }: Vec3): Triple => [x, y, z];
export const toVec3 = ([x, y, z]: Triple): Vec3 => ({ x, y, z });

/** To the millimetre, which reads well in a file. */
export const rounded = (metres: number): number => Math.round(metres * 1000) / 1000 + 0;

function characterTable(setup: Setup): object {
  return { ...(setup.character && { model: setup.character.name }), moves: MOVES, ...setup.settings };
}

export function characterFile(setup: Setup): string {
  return stringify(characterTable(setup));
}

export interface ScenarioTable {
  hz: number;
  level: { mover?: object[]; mesh?: object[] };
  character: [object];
}

/** With no input yet. */
export function scenarioTable(setup: Setup): ScenarioTable {
  return {
    hz: HZ,
    character: [{ name: "hero", ...characterTable(setup), at: setup.at, facing: setup.facing }],
    level: setup.level ? { mesh: [{ file: setup.level.name }] } : courseTable(setup.roofHeight),
  };
}

export function loadWorld(setup: Setup): World {
  const files: Files = { ...setup.level?.files, ...setup.character?.files };
  files["play.toml"] = stringify(scenarioTable(setup));
  const scripted = World.startScenario("play.toml", files);
  const [world, start] = [World.empty(), scripted.save()];
  world.restore(start);
  scripted.free();
  start.free();
  return world;
}
