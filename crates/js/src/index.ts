// All that the package has but `init`, which differs between Node.js and the web.

export { SurefootError } from "./call.js";
export { Character, type Command, Follower } from "./character.js";
export { CharacterDef } from "./def.js";
export { Mover, Shape } from "./level.js";
export type {
  BodySettings,
  BoneHit,
  Box,
  CharacterId,
  CharacterState,
  Clip,
  Event,
  EventKind,
  Finding,
  Footprint,
  Guess,
  Impact,
  Joint,
  MoverId,
  MoverOptions,
  ObjectId,
  ObjectOptions,
  Patch,
  PathKey,
  Placement,
  PlayOptions,
  Progress,
  Role,
  Status,
  Targets,
  Transform,
  TriggerId,
  Vec3,
  Waypoint,
  Zone,
  ZoneId,
} from "./native.g.js";
export { Pose } from "./pose.js";
export type { Files } from "./resource.js";
export { Snapshot } from "./snapshot.js";
export type { Survey } from "./survey.js";
export { World } from "./world.js";
