// Written from the library's source by `crates/c/generate`.
import { call } from "./call.js";
import * as c from "./codecs.js";

/** What every call returns. After any but `SF_STATUS_OK`, `sf_last_error` says why. */
export type Status = "ok" | "io" | "malformed" | "unsupported" | "invalid_value" | "unknown_name" | "too_large" | "no_headroom" | "other_rig" | "knocked_down" | "no_route" | "stale_handle" | "busy" | "panic";
export const Status = c.oneOf<Status>(["ok", "io", "malformed", "unsupported", "invalid_value", "unknown_name", "too_large", "no_headroom", "other_rig", "knocked_down", "no_route", "stale_handle", "busy", "panic"]);

/** The manual's page on characters says when each comes. */
export type EventKind = "other" | "clip_finished" | "clip_interrupted" | "clip_looped" | "clip_refused" | "clip_blocked" | "marker" | "window_opened" | "window_closed" | "footstep" | "state_entered" | "stuck" | "squeezed" | "stance_changed" | "stance_blocked" | "jumped" | "hit_ceiling" | "landed" | "crushed" | "trigger_entered" | "trigger_left" | "mode_entered" | "mode_left" | "move_refused" | "emitted" | "warp_fell_short" | "struck" | "arrived" | "no_route";
export const EventKind = c.oneOf<EventKind>(["other", "clip_finished", "clip_interrupted", "clip_looped", "clip_refused", "clip_blocked", "marker", "window_opened", "window_closed", "footstep", "state_entered", "stuck", "squeezed", "stance_changed", "stance_blocked", "jumped", "hit_ceiling", "landed", "crushed", "trigger_entered", "trigger_left", "mode_entered", "mode_left", "move_refused", "emitted", "warp_fell_short", "struck", "arrived", "no_route"]);

/** How a follower is getting on. */
export type Progress = "going" | "arrived" | "no_route";
export const Progress = c.oneOf<Progress>(["going", "arrived", "no_route"]);

/** A point in metres, or a vector. */
export interface Vec3 {
  /** To the left of a character at yaw 0. */
  x: number;
  /** Up. */
  y: number;
  /** Ahead of it. */
  z: number;
}
export const Vec3 = c.struct<Vec3>({ x: c.f64, y: c.f64, z: c.f64 });

/** A character of one world. It stays the same in that world's snapshots. */
export type CharacterId = bigint & { readonly of: "CharacterId" };
export const CharacterId = c.u64 as c.Codec<CharacterId>;

/** What a cast can hit. All zeros stand for everything. */
export interface Targets {
  /** A character that it goes through, such as the one who shoots. */
  except?: CharacterId;
  /** The layers of the characters that it goes through, a bit for each. With all bits set, it hits none. */
  ignoredLayers?: number;
  /** It goes through the level and its movers. */
  ignoresScenery?: boolean;
}
export const Targets = c.options<Targets>({ except: CharacterId, ignoredLayers: c.u32, ignoresScenery: c.bool });

/** An object of one world. */
export type ObjectId = bigint & { readonly of: "ObjectId" };
export const ObjectId = c.u64 as c.Codec<ObjectId>;

/** A mover of one world. */
export type MoverId = bigint & { readonly of: "MoverId" };
export const MoverId = c.u64 as c.Codec<MoverId>;

/** What a cast met first. If none of its ids is set, that is the terrain or the blocks. */
export interface Impact {
  /** Whether it met anything. If not, only `fraction` is set. */
  isHit: boolean;
  /** The share of the motion that is free, from 0 to 1. */
  fraction: number;
  /** Where the ray ended, or where the box's centre is. */
  point: Vec3;
  /** A unit vector out of what was hit. */
  normal: Vec3;
  /** The object that was hit. */
  object: ObjectId;
  /** Or the mover. */
  mover: MoverId;
  /** Or the character. */
  character: CharacterId;
  /** The index of its bone, or -1. */
  joint: number;
  /** The surface that was hit. */
  surface: number;
}
export const Impact = c.struct<Impact>({ isHit: c.bool, fraction: c.f64, point: Vec3, normal: Vec3, object: ObjectId, mover: MoverId, character: CharacterId, joint: c.i32, surface: c.u16 });

/** A box along the axes. */
export interface Box {
  /** Its least corner. */
  min: Vec3;
  /** Its greatest. */
  max: Vec3;
}
export const Box = c.struct<Box>({ min: Vec3, max: Vec3 });

/** A bone that a volume touches. */
export interface BoneHit {
  /** Whose it is. */
  character: CharacterId;
  /** Its index. */
  joint: number;
  /** The point of it that is nearest the volume's centre. */
  point: Vec3;
}
export const BoneHit = c.struct<BoneHit>({ character: CharacterId, joint: c.i32, point: Vec3 });

/** A character, as the last tick left it. */
export interface CharacterState {
  /** Under the middle of its core. To draw it, use that of its pose. */
  position: Vec3;
  /** In m/s. */
  velocity: Vec3;
  /** Its yaw. */
  facing: number;
  /** The box that overlaps nothing. */
  core: Box;
  /** The box that follows its pose. */
  poseBox: Box;
  /** Such as `stand` or `crouch`. */
  stance: string;
  /** Such as `walk`, `ladder` or `swim`. */
  mode: string;
  /** The index of the clip that plays in place of locomotion, or -1. */
  action: number;
  /** Whether it stands on something. */
  isGrounded: boolean;
  /** Whether it has been knocked down. */
  isDown: boolean;
}
export const CharacterState = c.struct<CharacterState>({ position: Vec3, velocity: Vec3, facing: c.f64, core: Box, poseBox: Box, stance: c.text, mode: c.text, action: c.i32, isGrounded: c.bool, isDown: c.bool });

/** How a clip is played. All zeros play it once, on the whole body. */
export interface PlayOptions {
  /** The name of a layer, such as `upper_body`; or null. */
  layer?: string;
  /** Its pace; 0 stands for 1. */
  speed?: number;
  /** Seconds in which it fades in; 0 stands for the character's own `blend_time`. */
  fade?: number;
  /** It goes round until something else is played, or its layer is stopped. */
  loops?: boolean;
  /** It is played even if it does not fit under the roof. */
  isForced?: boolean;
  /** The character takes no steps of its own meanwhile. */
  locksMovement?: boolean;
}
export const PlayOptions = c.options<PlayOptions>({ layer: c.text, speed: c.f64, fade: c.f64, loops: c.bool, isForced: c.bool, locksMovement: c.bool });

/** A joint of a rig. */
export interface Joint {
  /** As in its file. */
  name: string;
  /** The index of its parent, which comes before it; or -1. */
  parent: number;
  /** The index of its glTF node, or -1. */
  node: number;
}
export const Joint = c.struct<Joint>({ name: c.text, parent: c.i32, node: c.i32 });

/** A clip of a rig. */
export interface Clip {
  /** What it is played by. */
  name: string;
  /** Its length. */
  seconds: number;
}
export const Clip = c.struct<Clip>({ name: c.text, seconds: c.f64 });

/** The clip that plays a part of locomotion or of a move. */
export interface Role {
  /** Such as `walk`. */
  name: string;
  /** The index of its clip. */
  clip: number;
  /** The m/s of a gait at its own pace, or 0. */
  speed: number;
}
export const Role = c.struct<Role>({ name: c.text, clip: c.i32, speed: c.f64 });

/** A setting that was guessed. */
export interface Guess {
  /** Its key in a character file, such as `scale` or `roles.walk`. */
  key: string;
  /** As TOML. */
  value: string;
  /** Why, for a person. */
  reason: string;
}
export const Guess = c.struct<Guess>({ key: c.text, value: c.text, reason: c.text });

/** The main settings that are in force, whether set or measured. Each is as in a character file. */
export interface BodySettings {
  /** Of its core, in metres. */
  width: number;
  /** Of that as it stands. */
  height: number;
  /** And as it crouches. */
  crouchHeight: number;
  /** The tallest step up. */
  stepHeight: number;
  /** In radians here. */
  maxSlope: number;
  /** In m/s per second. */
  gravity: number;
  /** In m/s. */
  jumpSpeed: number;
  /** In m/s per second, on the ground. */
  acceleration: number;
}
export const BodySettings = c.struct<BodySettings>({ width: c.f64, height: c.f64, crouchHeight: c.f64, stepHeight: c.f64, maxSlope: c.f64, gravity: c.f64, jumpSpeed: c.f64, acceleration: c.f64 });

/** A trigger of one world. */
export type TriggerId = bigint & { readonly of: "TriggerId" };
export const TriggerId = c.u64 as c.Codec<TriggerId>;

/** Something that happened to a character. What its kind has no use for is 0, -1 or empty. */
export interface Event {
  /** What happened. */
  kind: EventKind;
  /** To whom. */
  character: CharacterId;
  /** The index of its clip. */
  clip: number;
  /** The name of that. */
  clipName: string;
  /** That of its marker, window, foot, state, stance or move. */
  name: string;
  /** The index of the foot, or of the victim's bone that was struck. */
  joint: number;
  /** The mover that crushes. */
  mover: MoverId;
  /** The trigger that was entered or left. */
  trigger: TriggerId;
  /** Who was struck. */
  victim: CharacterId;
  /** Where. */
  point: Vec3;
  /** The m/s of a landing. */
  speed: number;
}
export const Event = c.struct<Event>({ kind: EventKind, character: CharacterId, clip: c.i32, clipName: c.text, name: c.text, joint: c.i32, mover: MoverId, trigger: TriggerId, victim: CharacterId, point: Vec3, speed: c.f64 });

/** Where a thing is, and how it is turned. All zeros leave it as it was made. */
export interface Placement {
  /** Where its origin is. */
  position?: Vec3;
  /** The axis that it is turned about, times the radians. */
  rotation?: Vec3;
}
export const Placement = c.options<Placement>({ position: Vec3, rotation: Vec3 });

/** Where a shape is put, and what it is like there. All zeros make it plainly solid, where it was made. */
export interface ObjectOptions {
  /** Where it is. */
  placement?: Placement;
  /** The m/s at which it carries those who stand on it, in its own frame. */
  conveyor?: Vec3;
  /** The collision layers that it stops, a bit for each; 0 stands for all. */
  mask?: number;
  /** A number of the game's own, which casts report. */
  surface?: number;
  /** It is only a floor, which is jumped through from below. */
  isOneWay?: boolean;
}
export const ObjectOptions = c.options<ObjectOptions>({ placement: Placement, conveyor: Vec3, mask: c.u32, surface: c.u16, isOneWay: c.bool });

/** A ladder, or a body of water. All zeros will do for its `placement` and its `facing`. */
export interface Zone {
  /** `ladder` or `water`. */
  kind?: string;
  /** What it fills, in its own frame. */
  bounds?: Box;
  /** Where that frame is. */
  placement?: Placement;
  /** For a ladder, the yaw of one who climbs it. */
  facing?: number;
}
export const Zone = c.options<Zone>({ kind: c.text, bounds: Box, placement: Placement, facing: c.f64 });

/** A ladder or a body of water of one world. */
export type ZoneId = bigint & { readonly of: "ZoneId" };
export const ZoneId = c.u64 as c.Codec<ZoneId>;

/** How a mover behaves. All zeros have it stop for those that it would crush, and follow its path once. */
export interface MoverOptions {
  /** `stop`, `reverse`, `go_on`; or null. */
  onCrush?: string;
  /** `once`, `loop`, `ping_pong`; or null. */
  repeat?: string;
  /** It comes to rest at each key. */
  isSmooth?: boolean;
}
export const MoverOptions = c.options<MoverOptions>({ onCrush: c.text, repeat: c.text, isSmooth: c.bool });

/** Where a mover is at a time. */
export interface PathKey {
  /** Seconds. */
  time: number;
  /** Where. */
  placement: Placement;
}
export const PathKey = c.struct<PathKey>({ time: c.f64, placement: Placement });

/** A character as it is drawn. */
export interface PoseView {
  /** Where its model goes. */
  position: Vec3;
  /** The radians about Y that its model is turned by. */
  yaw: number;
  /** Sixteen numbers for each joint, column by column: from the joint's space to the model's. They are the pose's own memory, and last until that is written again or freed. */
  matrices: number;
  /** How many joints it has. */
  jointCount: number;
}
export const PoseView = c.struct<PoseView>({ position: Vec3, yaw: c.f64, matrices: c.u32, jointCount: c.u32 });

/** A joint, in the space of its parent. */
export interface Transform {
  /** X, Y and Z. */
  translation: number[];
  /** A quaternion's X, Y, Z and W. */
  rotation: number[];
  /** X, Y and Z. */
  scale: number[];
}
export const Transform = c.struct<Transform>({ translation: c.floats(3), rotation: c.floats(4), scale: c.floats(3) });

/** Where a planted foot is, in the world. */
export interface Footprint {
  /** On the ground under its heel. */
  heel: Vec3;
  /** The same under its ball. */
  ball: Vec3;
}
export const Footprint = c.struct<Footprint>({ heel: Vec3, ball: Vec3 });

/** A corner of a route. */
export interface Waypoint {
  /** Where its feet are. */
  position: Vec3;
  /** The stance that gets it there. */
  stance: string;
  /** The move that does, such as `walk` or `jump`. */
  reachedBy: string;
}
export const Waypoint = c.struct<Waypoint>({ position: Vec3, stance: c.text, reachedBy: c.text });

/** Something that a level's designer should look at. */
export interface Finding {
  /** `leak`, `trap`, `low_opening`, `narrow_opening` or `high_step`. */
  kind: string;
  /** What is wrong, for a person. */
  text: string;
  /** A place that the character can get to, at it or in it. */
  at: Vec3;
  /** What it cannot get to from there; for a leak, a point to walk toward. */
  beyond: Vec3;
  /** Square metres of a trap, or of the floor that is closed off. For a leak, metres of edge. */
  size: number;
}
export const Finding = c.struct<Finding>({ kind: c.text, text: c.text, at: Vec3, beyond: Vec3, size: c.f64 });

/** A place that can be reached. They lie a core's width apart. */
export interface Patch {
  /** Of the character's feet. */
  position: Vec3;
  /** The square metres that it stands for, which may be none. */
  area: number;
  /** There is no room to stand there. */
  isLow: boolean;
  /** No route leads back to the start. */
  isTrapped: boolean;
}
export const Patch = c.struct<Patch>({ position: Vec3, area: c.f64, isLow: c.bool, isTrapped: c.bool });

export function castRay(world: bigint, origin: Vec3, motion: Vec3, targets: Targets): Impact {
  return call("sf_cast_ray", [c.value("world", c.u64, world), c.value("origin", Vec3, origin), c.value("motion", Vec3, motion), c.value("targets", Targets, targets)], c.result(Impact));
}

export function castBox(world: bigint, bounds: Box, motion: Vec3, targets: Targets): Impact {
  return call("sf_cast_box", [c.value("world", c.u64, world), c.value("bounds", Box, bounds), c.value("motion", Vec3, motion), c.value("targets", Targets, targets)], c.result(Impact));
}

export function bonesInSphere(world: bigint, center: Vec3, radius: number, targets: Targets): BoneHit[] {
  return call("sf_bones_in_sphere", [c.value("world", c.u64, world), c.value("center", Vec3, center), c.value("radius", c.f64, radius), c.value("targets", Targets, targets)], c.lent(BoneHit));
}

export function characterSpawn(world: bigint, def: bigint, position: Vec3): CharacterId {
  return call("sf_character_spawn", [c.value("world", c.u64, world), c.value("def", c.u64, def), c.value("position", Vec3, position)], c.result(CharacterId));
}

export function characterDespawn(world: bigint, character: CharacterId): void {
  return call("sf_character_despawn", [c.value("world", c.u64, world), c.value("character", CharacterId, character)], c.nothing);
}

export function worldCharacters(world: bigint): CharacterId[] {
  return call("sf_world_characters", [c.value("world", c.u64, world)], c.lent(CharacterId));
}

export function characterDef(world: bigint, character: CharacterId): bigint {
  return call("sf_character_def", [c.value("world", c.u64, world), c.value("character", CharacterId, character)], c.result(c.u64));
}

export function characterState(world: bigint, character: CharacterId): CharacterState {
  return call("sf_character_state", [c.value("world", c.u64, world), c.value("character", CharacterId, character)], c.result(CharacterState));
}

export function characterCanStand(world: bigint, character: CharacterId): boolean {
  return call("sf_character_can_stand", [c.value("world", c.u64, world), c.value("character", CharacterId, character)], c.result(c.bool));
}

export function characterMove(world: bigint, character: CharacterId, x: number, z: number): void {
  return call("sf_character_move", [c.value("world", c.u64, world), c.value("character", CharacterId, character), c.value("x", c.f64, x), c.value("z", c.f64, z)], c.nothing);
}

export function characterCrouch(world: bigint, character: CharacterId, isHeld: boolean): void {
  return call("sf_character_crouch", [c.value("world", c.u64, world), c.value("character", CharacterId, character), c.value("isHeld", c.bool, isHeld)], c.nothing);
}

export function characterJump(world: bigint, character: CharacterId, isPressed: boolean): void {
  return call("sf_character_jump", [c.value("world", c.u64, world), c.value("character", CharacterId, character), c.value("isPressed", c.bool, isPressed)], c.nothing);
}

export function characterInput(world: bigint, character: CharacterId, json: string | undefined): void {
  return call("sf_character_input", [c.value("world", c.u64, world), c.value("character", CharacterId, character), c.value("json", c.text, json)], c.nothing);
}

export function characterPlay(world: bigint, character: CharacterId, clip: string | undefined, options: PlayOptions): void {
  return call("sf_character_play", [c.value("world", c.u64, world), c.value("character", CharacterId, character), c.value("clip", c.text, clip), c.value("options", PlayOptions, options)], c.nothing);
}

export function characterStop(world: bigint, character: CharacterId, layer: string | undefined, seconds: number): void {
  return call("sf_character_stop", [c.value("world", c.u64, world), c.value("character", CharacterId, character), c.value("layer", c.text, layer), c.value("seconds", c.f64, seconds)], c.nothing);
}

export function characterSetLayers(world: bigint, character: CharacterId, layers: number, mask: number): void {
  return call("sf_character_set_layers", [c.value("world", c.u64, world), c.value("character", CharacterId, character), c.value("layers", c.u32, layers), c.value("mask", c.u32, mask)], c.nothing);
}

export function defMannequin(): bigint {
  return call("sf_def_mannequin", [], c.result(c.u64));
}

export function defLoad(path: string | undefined, files: ArrayLike<c.File>): bigint {
  return call("sf_def_load", [c.value("path", c.text, path), c.array("files", c.file, files)], c.result(c.u64));
}

export function defFree(def: bigint): void {
  return call("sf_def_free", [c.value("def", c.u64, def)], c.nothing);
}

export function defJoints(def: bigint): Joint[] {
  return call("sf_def_joints", [c.value("def", c.u64, def)], c.lent(Joint));
}

export function defClips(def: bigint): Clip[] {
  return call("sf_def_clips", [c.value("def", c.u64, def)], c.lent(Clip));
}

export function defRoles(def: bigint): Role[] {
  return call("sf_def_roles", [c.value("def", c.u64, def)], c.lent(Role));
}

export function defGuesses(def: bigint): Guess[] {
  return call("sf_def_guesses", [c.value("def", c.u64, def)], c.lent(Guess));
}

export function defBodySettings(def: bigint): BodySettings {
  return call("sf_def_body_settings", [c.value("def", c.u64, def)], c.result(BodySettings));
}

export function defNotes(def: bigint): string[] {
  return call("sf_def_notes", [c.value("def", c.u64, def)], c.lent(c.text));
}

export function worldEvents(world: bigint): Event[] {
  return call("sf_world_events", [c.value("world", c.u64, world)], c.lent(Event));
}

export function shapeBox(bounds: Box): bigint {
  return call("sf_shape_box", [c.value("bounds", Box, bounds)], c.result(c.u64));
}

export function shapeBar(from: Vec3, to: Vec3, thickness: number): bigint {
  return call("sf_shape_bar", [c.value("from", Vec3, from), c.value("to", Vec3, to), c.value("thickness", c.f64, thickness)], c.result(c.u64));
}

export function shapeMesh(vertices: ArrayLike<Vec3>, indices: ArrayLike<number>): bigint {
  return call("sf_shape_mesh", [c.array("vertices", Vec3, vertices), c.array("indices", c.u32, indices)], c.result(c.u64));
}

export function shapeLoad(path: string | undefined, files: ArrayLike<c.File>): bigint {
  return call("sf_shape_load", [c.value("path", c.text, path), c.array("files", c.file, files)], c.result(c.u64));
}

export function shapeFree(shape: bigint): void {
  return call("sf_shape_free", [c.value("shape", c.u64, shape)], c.nothing);
}

export function objectAdd(world: bigint, shape: bigint, options: ObjectOptions): ObjectId {
  return call("sf_object_add", [c.value("world", c.u64, world), c.value("shape", c.u64, shape), c.value("options", ObjectOptions, options)], c.result(ObjectId));
}

export function objectRemove(world: bigint, object: ObjectId): void {
  return call("sf_object_remove", [c.value("world", c.u64, world), c.value("object", ObjectId, object)], c.nothing);
}

export function worldSetTerrain(world: bigint, origin: Vec3, tile: number, heights: ArrayLike<number>, columns: number): void {
  return call("sf_world_set_terrain", [c.value("world", c.u64, world), c.value("origin", Vec3, origin), c.value("tile", c.f64, tile), c.array("heights", c.f64, heights), c.value("columns", c.u32, columns)], c.nothing);
}

export function worldSetGrip(world: bigint, surface: number, grip: number): void {
  return call("sf_world_set_grip", [c.value("world", c.u64, world), c.value("surface", c.u16, surface), c.value("grip", c.f64, grip)], c.nothing);
}

export function zoneAdd(world: bigint, zone: Zone): ZoneId {
  return call("sf_zone_add", [c.value("world", c.u64, world), c.value("zone", Zone, zone)], c.result(ZoneId));
}

export function zoneRemove(world: bigint, zone: ZoneId): void {
  return call("sf_zone_remove", [c.value("world", c.u64, world), c.value("zone", ZoneId, zone)], c.nothing);
}

export function triggerAddBox(world: bigint, bounds: Box, placement: Placement, mask: number): TriggerId {
  return call("sf_trigger_add_box", [c.value("world", c.u64, world), c.value("bounds", Box, bounds), c.value("placement", Placement, placement), c.value("mask", c.u32, mask)], c.result(TriggerId));
}

export function triggerAddSphere(world: bigint, center: Vec3, radius: number, mask: number): TriggerId {
  return call("sf_trigger_add_sphere", [c.value("world", c.u64, world), c.value("center", Vec3, center), c.value("radius", c.f64, radius), c.value("mask", c.u32, mask)], c.result(TriggerId));
}

export function triggerRemove(world: bigint, trigger: TriggerId): void {
  return call("sf_trigger_remove", [c.value("world", c.u64, world), c.value("trigger", TriggerId, trigger)], c.nothing);
}

export function moverAdd(world: bigint, shape: bigint, object: ObjectOptions, options: MoverOptions, keys: ArrayLike<PathKey>): MoverId {
  return call("sf_mover_add", [c.value("world", c.u64, world), c.value("shape", c.u64, shape), c.value("object", ObjectOptions, object), c.value("options", MoverOptions, options), c.array("keys", PathKey, keys)], c.result(MoverId));
}

export function worldMovers(world: bigint): MoverId[] {
  return call("sf_world_movers", [c.value("world", c.u64, world)], c.lent(MoverId));
}

export function moverRemove(world: bigint, mover: MoverId): void {
  return call("sf_mover_remove", [c.value("world", c.u64, world), c.value("mover", MoverId, mover)], c.nothing);
}

export function moverSetVelocity(world: bigint, mover: MoverId, velocity: Vec3, spin: Vec3): void {
  return call("sf_mover_set_velocity", [c.value("world", c.u64, world), c.value("mover", MoverId, mover), c.value("velocity", Vec3, velocity), c.value("spin", Vec3, spin)], c.nothing);
}

export function moverMoveTo(world: bigint, mover: MoverId, target: Placement): void {
  return call("sf_mover_move_to", [c.value("world", c.u64, world), c.value("mover", MoverId, mover), c.value("target", Placement, target)], c.nothing);
}

export function moverSetRate(world: bigint, mover: MoverId, rate: number): void {
  return call("sf_mover_set_rate", [c.value("world", c.u64, world), c.value("mover", MoverId, mover), c.value("rate", c.f64, rate)], c.nothing);
}

export function moverSetZones(world: bigint, mover: MoverId, zones: ArrayLike<Zone>): void {
  return call("sf_mover_set_zones", [c.value("world", c.u64, world), c.value("mover", MoverId, mover), c.array("zones", Zone, zones)], c.nothing);
}

export function moverPlacement(world: bigint, mover: MoverId, alpha: number): Placement {
  return call("sf_mover_placement", [c.value("world", c.u64, world), c.value("mover", MoverId, mover), c.value("alpha", c.f64, alpha)], c.result(Placement));
}

export function poseNew(): bigint {
  return call("sf_pose_new", [], c.result(c.u64));
}

export function poseFree(pose: bigint): void {
  return call("sf_pose_free", [c.value("pose", c.u64, pose)], c.nothing);
}

export function characterPose(world: bigint, character: CharacterId, alpha: number, pose: bigint): PoseView {
  return call("sf_character_pose", [c.value("world", c.u64, world), c.value("character", CharacterId, character), c.value("alpha", c.f64, alpha), c.value("pose", c.u64, pose)], c.result(PoseView));
}

export function poseLocals(pose: bigint, def: bigint): Transform[] {
  return call("sf_pose_locals", [c.value("pose", c.u64, pose), c.value("def", c.u64, def)], c.lent(Transform));
}

export function characterFootprints(world: bigint, character: CharacterId): Footprint[] {
  return call("sf_character_footprints", [c.value("world", c.u64, world), c.value("character", CharacterId, character)], c.lent(Footprint));
}

export function routeFind(world: bigint, def: bigint, from: Vec3, to: Vec3): Waypoint[] {
  return call("sf_route_find", [c.value("world", c.u64, world), c.value("def", c.u64, def), c.value("from", Vec3, from), c.value("to", Vec3, to)], c.lent(Waypoint));
}

export function followerNew(goal: Vec3, speed: number): bigint {
  return call("sf_follower_new", [c.value("goal", Vec3, goal), c.value("speed", c.f64, speed)], c.result(c.u64));
}

export function followerClone(follower: bigint): bigint {
  return call("sf_follower_clone", [c.value("follower", c.u64, follower)], c.result(c.u64));
}

export function followerFree(follower: bigint): void {
  return call("sf_follower_free", [c.value("follower", c.u64, follower)], c.nothing);
}

export function followerSetGoal(follower: bigint, goal: Vec3): void {
  return call("sf_follower_set_goal", [c.value("follower", c.u64, follower), c.value("goal", Vec3, goal)], c.nothing);
}

export function followerSteer(follower: bigint, world: bigint, character: CharacterId, dt: number): Progress {
  return call("sf_follower_steer", [c.value("follower", c.u64, follower), c.value("world", c.u64, world), c.value("character", CharacterId, character), c.value("dt", c.f64, dt)], c.result(Progress));
}

export function followerStop(follower: bigint, world: bigint, character: CharacterId): void {
  return call("sf_follower_stop", [c.value("follower", c.u64, follower), c.value("world", c.u64, world), c.value("character", CharacterId, character)], c.nothing);
}

export function snapshotNew(): bigint {
  return call("sf_snapshot_new", [], c.result(c.u64));
}

export function snapshotFree(snapshot: bigint): void {
  return call("sf_snapshot_free", [c.value("snapshot", c.u64, snapshot)], c.nothing);
}

export function worldSave(world: bigint, snapshot: bigint): void {
  return call("sf_world_save", [c.value("world", c.u64, world), c.value("snapshot", c.u64, snapshot)], c.nothing);
}

export function worldRestore(world: bigint, snapshot: bigint): void {
  return call("sf_world_restore", [c.value("world", c.u64, world), c.value("snapshot", c.u64, snapshot)], c.nothing);
}

export function snapshotToBytes(snapshot: bigint): Uint8Array {
  return call("sf_snapshot_to_bytes", [c.value("snapshot", c.u64, snapshot)], c.lentBytes);
}

export function snapshotFromBytes(bytes: ArrayLike<number>, defs: ArrayLike<bigint>): bigint {
  return call("sf_snapshot_from_bytes", [c.array("bytes", c.u8, bytes), c.array("defs", c.u64, defs)], c.result(c.u64));
}

export function snapshotNotes(snapshot: bigint): string[] {
  return call("sf_snapshot_notes", [c.value("snapshot", c.u64, snapshot)], c.lent(c.text));
}

export function worldFindStandingPlace(world: bigint): Vec3 {
  return call("sf_world_find_standing_place", [c.value("world", c.u64, world)], c.result(Vec3));
}

export function surveyNew(world: bigint, def: bigint, from: Vec3): bigint {
  return call("sf_survey_new", [c.value("world", c.u64, world), c.value("def", c.u64, def), c.value("from", Vec3, from)], c.result(c.u64));
}

export function surveyFree(survey: bigint): void {
  return call("sf_survey_free", [c.value("survey", c.u64, survey)], c.nothing);
}

export function surveyFindings(survey: bigint): Finding[] {
  return call("sf_survey_findings", [c.value("survey", c.u64, survey)], c.lent(Finding));
}

export function surveyPatches(survey: bigint): Patch[] {
  return call("sf_survey_patches", [c.value("survey", c.u64, survey)], c.lent(Patch));
}

export function worldNew(): bigint {
  return call("sf_world_new", [], c.result(c.u64));
}

export function worldFree(world: bigint): void {
  return call("sf_world_free", [c.value("world", c.u64, world)], c.nothing);
}

export function worldTick(world: bigint, dt: number, listener: number, user: number): void {
  return call("sf_world_tick", [c.value("world", c.u64, world), c.value("dt", c.f64, dt), c.value("listener", c.u32, listener), c.value("user", c.u32, user)], c.nothing);
}

export function worldHash(world: bigint): bigint {
  return call("sf_world_hash", [c.value("world", c.u64, world)], c.result(c.u64));
}

export function scenarioStart(path: string | undefined, files: ArrayLike<c.File>): bigint {
  return call("sf_scenario_start", [c.value("path", c.text, path), c.array("files", c.file, files)], c.result(c.u64));
}

export function scenarioStep(world: bigint): boolean {
  return call("sf_scenario_step", [c.value("world", c.u64, world)], c.result(c.bool));
}
