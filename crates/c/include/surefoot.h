// Surefoot: character controllers that know the pose. `docs/c.md` is the manual.
//
// Units are metres, seconds and radians. Y is up, and a character at yaw 0 faces +Z.
//
// - A call returns a status, and writes its results only if that is SF_STATUS_OK.
// - A pointer must be valid through the call, and is not kept. A null one is an error unless it may be null.
// - Text and arrays that a function *lends* last until that function is next called on the same thread.
// - Free each SfWorld, SfDef, SfShape, SfPose, SfSnapshot and SfFollower. One that is all zeros needs no freeing.

#ifndef SUREFOOT_H
#define SUREFOOT_H

// Written from the library's source by `crates/c/generate`.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What every call returns. After any but `SF_STATUS_OK`, `sf_last_error` says why.
typedef enum SfStatus {
    // It was done.
    SF_STATUS_OK,
    // A file could not be read.
    SF_STATUS_IO,
    // A file, a snapshot or some JSON does not follow its format.
    SF_STATUS_MALFORMED,
    // It is valid, but needs something that Surefoot does not do.
    SF_STATUS_UNSUPPORTED,
    // A number is out of its range, a pointer is null, or text is not UTF-8.
    SF_STATUS_INVALID_VALUE,
    // Nothing has that name.
    SF_STATUS_UNKNOWN_NAME,
    // The input is past one of the stated limits.
    SF_STATUS_TOO_LARGE,
    // A clip is taller than the room above the character.
    SF_STATUS_NO_HEADROOM,
    // A snapshot was made with another skeleton.
    SF_STATUS_OTHER_RIG,
    // The character plays nothing until it gets up.
    SF_STATUS_KNOCKED_DOWN,
    // No way leads there.
    SF_STATUS_NO_ROUTE,
    // What a handle or an id stood for is gone, or never was.
    SF_STATUS_STALE_HANDLE,
    // It is in use, by another thread or by the tick that is calling back.
    SF_STATUS_BUSY,
    // A fault of Surefoot's own. The world that it happened in can only be freed.
    SF_STATUS_PANIC,
} SfStatus;

// The manual's page on characters says when each comes.
typedef enum SfEventKind {
    // One that is newer than this interface.
    SF_EVENT_KIND_OTHER,
    SF_EVENT_KIND_CLIP_FINISHED,
    SF_EVENT_KIND_CLIP_INTERRUPTED,
    SF_EVENT_KIND_CLIP_LOOPED,
    SF_EVENT_KIND_CLIP_REFUSED,
    SF_EVENT_KIND_CLIP_BLOCKED,
    SF_EVENT_KIND_MARKER,
    SF_EVENT_KIND_WINDOW_OPENED,
    SF_EVENT_KIND_WINDOW_CLOSED,
    SF_EVENT_KIND_FOOTSTEP,
    SF_EVENT_KIND_STATE_ENTERED,
    SF_EVENT_KIND_STUCK,
    SF_EVENT_KIND_SQUEEZED,
    SF_EVENT_KIND_STANCE_CHANGED,
    SF_EVENT_KIND_STANCE_BLOCKED,
    SF_EVENT_KIND_JUMPED,
    SF_EVENT_KIND_HIT_CEILING,
    SF_EVENT_KIND_LANDED,
    SF_EVENT_KIND_CRUSHED,
    SF_EVENT_KIND_TRIGGER_ENTERED,
    SF_EVENT_KIND_TRIGGER_LEFT,
    SF_EVENT_KIND_MODE_ENTERED,
    SF_EVENT_KIND_MODE_LEFT,
    SF_EVENT_KIND_MOVE_REFUSED,
    SF_EVENT_KIND_EMITTED,
    SF_EVENT_KIND_WARP_FELL_SHORT,
    SF_EVENT_KIND_STRUCK,
    SF_EVENT_KIND_ARRIVED,
    SF_EVENT_KIND_NO_ROUTE,
} SfEventKind;

// How a follower is getting on.
typedef enum SfProgress {
    // It is on its way.
    SF_PROGRESS_GOING,
    // It has stopped at its goal.
    SF_PROGRESS_ARRIVED,
    // It has found no way there.
    SF_PROGRESS_NO_ROUTE,
} SfProgress;

// UTF-8 that ends in a NUL.
typedef const char *SfText;

// A level, and all that is in it. One thread may use it at a time.
typedef struct SfWorld {
    // 0 for none.
    uint64_t bits;
} SfWorld;

// A point in metres, or a vector.
typedef struct SfVec3 {
    // To the left of a character at yaw 0.
    double x;
    // Up.
    double y;
    // Ahead of it.
    double z;
} SfVec3;

// A character of one world. It stays the same in that world's snapshots.
typedef struct SfCharacterId {
    // 0 for none.
    uint64_t bits;
} SfCharacterId;

// What a cast can hit. All zeros stand for everything.
typedef struct SfTargets {
    // A character that it goes through, such as the one who shoots.
    struct SfCharacterId except;
    // The layers of the characters that it goes through, a bit for each. With all bits set, it hits none.
    uint32_t ignored_layers;
    // It goes through the level and its movers.
    bool ignores_scenery;
} SfTargets;

// An object of one world.
typedef struct SfObjectId {
    // 0 for none.
    uint64_t bits;
} SfObjectId;

// A mover of one world.
typedef struct SfMoverId {
    // 0 for none.
    uint64_t bits;
} SfMoverId;

// What a cast met first. If none of its ids is set, that is the terrain or the blocks.
typedef struct SfImpact {
    // Whether it met anything. If not, only `fraction` is set.
    bool is_hit;
    // The share of the motion that is free, from 0 to 1.
    double fraction;
    // Where the ray ended, or where the box's centre is.
    struct SfVec3 point;
    // A unit vector out of what was hit.
    struct SfVec3 normal;
    // The object that was hit.
    struct SfObjectId object;
    // Or the mover.
    struct SfMoverId mover;
    // Or the character.
    struct SfCharacterId character;
    // The index of its bone, or -1.
    int32_t joint;
    // The surface that was hit.
    uint16_t surface;
} SfImpact;

// A box along the axes.
typedef struct SfBox {
    // Its least corner.
    struct SfVec3 min;
    // Its greatest.
    struct SfVec3 max;
} SfBox;

// A bone that a volume touches.
typedef struct SfBoneHit {
    // Whose it is.
    struct SfCharacterId character;
    // Its index.
    int32_t joint;
    // The point of it that is nearest the volume's centre.
    struct SfVec3 point;
} SfBoneHit;

// A kind of character: a rig, its clips and its settings. Any number of characters and threads share one.
typedef struct SfDef {
    // 0 for none.
    uint64_t bits;
} SfDef;

// A character, as the last tick left it.
typedef struct SfCharacterState {
    // Under the middle of its core. To draw it, use that of its pose.
    struct SfVec3 position;
    // In m/s.
    struct SfVec3 velocity;
    // Its yaw.
    double facing;
    // The box that overlaps nothing.
    struct SfBox core;
    // The box that follows its pose.
    struct SfBox pose_box;
    // Such as `stand` or `crouch`.
    SfText stance;
    // Such as `walk`, `ladder` or `swim`.
    SfText mode;
    // The index of the clip that plays in place of locomotion, or -1.
    int32_t action;
    // Whether it stands on something.
    bool is_grounded;
    // Whether it has been knocked down.
    bool is_down;
} SfCharacterState;

// How a clip is played. All zeros play it once, on the whole body.
typedef struct SfPlayOptions {
    // The name of a layer, such as `upper_body`; or null.
    SfText layer;
    // Its pace; 0 stands for 1.
    double speed;
    // Seconds in which it fades in; 0 stands for the character's own `blend_time`.
    double fade;
    // It goes round until something else is played, or its layer is stopped.
    bool loops;
    // It is played even if it does not fit under the roof.
    bool is_forced;
    // The character takes no steps of its own meanwhile.
    bool locks_movement;
} SfPlayOptions;

// A file in memory. A call that is given any reads only those, and nothing from the disk.
typedef struct SfFile {
    // What it is named by, such as `hero.glb`. The ending tells its format.
    SfText path;
    // What it holds.
    const uint8_t *bytes;
    // How many those are.
    size_t size;
} SfFile;

// A joint of a rig.
typedef struct SfJoint {
    // As in its file.
    SfText name;
    // The index of its parent, which comes before it; or -1.
    int32_t parent;
    // The index of its glTF node, or -1.
    int32_t node;
} SfJoint;

// A clip of a rig.
typedef struct SfClip {
    // What it is played by.
    SfText name;
    // Its length.
    double seconds;
} SfClip;

// The clip that plays a part of locomotion or of a move.
typedef struct SfRole {
    // Such as `walk`.
    SfText name;
    // The index of its clip.
    int32_t clip;
    // The m/s of a gait at its own pace, or 0.
    double speed;
} SfRole;

// A setting that was guessed.
typedef struct SfGuess {
    // Its key in a character file, such as `scale` or `roles.walk`.
    SfText key;
    // As TOML.
    SfText value;
    // Why, for a person.
    SfText reason;
} SfGuess;

// The main settings that are in force, whether set or measured. Each is as in a character file.
typedef struct SfBodySettings {
    // Of its core, in metres.
    double width;
    // Of that as it stands.
    double height;
    // And as it crouches.
    double crouch_height;
    // The tallest step up.
    double step_height;
    // In radians here.
    double max_slope;
    // In m/s per second.
    double gravity;
    // In m/s.
    double jump_speed;
    // In m/s per second, on the ground.
    double acceleration;
} SfBodySettings;

// A trigger of one world.
typedef struct SfTriggerId {
    // 0 for none.
    uint64_t bits;
} SfTriggerId;

// Something that happened to a character. What its kind has no use for is 0, -1 or empty.
typedef struct SfEvent {
    // What happened.
    enum SfEventKind kind;
    // To whom.
    struct SfCharacterId character;
    // The index of its clip.
    int32_t clip;
    // The name of that.
    SfText clip_name;
    // That of its marker, window, foot, state, stance or move.
    SfText name;
    // The index of the foot, or of the victim's bone that was struck.
    int32_t joint;
    // The mover that crushes.
    struct SfMoverId mover;
    // The trigger that was entered or left.
    struct SfTriggerId trigger;
    // Who was struck.
    struct SfCharacterId victim;
    // Where.
    struct SfVec3 point;
    // The m/s of a landing.
    double speed;
} SfEvent;

// A box, a bar or a mesh, for any number of objects and movers to share.
typedef struct SfShape {
    // 0 for none.
    uint64_t bits;
} SfShape;

// Where a thing is, and how it is turned. All zeros leave it as it was made.
typedef struct SfPlacement {
    // Where its origin is.
    struct SfVec3 position;
    // The axis that it is turned about, times the radians.
    struct SfVec3 rotation;
} SfPlacement;

// Where a shape is put, and what it is like there. All zeros make it plainly solid, where it was made.
typedef struct SfObjectOptions {
    // Where it is.
    struct SfPlacement placement;
    // The m/s at which it carries those who stand on it, in its own frame.
    struct SfVec3 conveyor;
    // The collision layers that it stops, a bit for each; 0 stands for all.
    uint32_t mask;
    // A number of the game's own, which casts report.
    uint16_t surface;
    // It is only a floor, which is jumped through from below.
    bool is_one_way;
} SfObjectOptions;

// A ladder, or a body of water. All zeros will do for its `placement` and its `facing`.
typedef struct SfZone {
    // `ladder` or `water`.
    SfText kind;
    // What it fills, in its own frame.
    struct SfBox bounds;
    // Where that frame is.
    struct SfPlacement placement;
    // For a ladder, the yaw of one who climbs it.
    double facing;
} SfZone;

// A ladder or a body of water of one world.
typedef struct SfZoneId {
    // 0 for none.
    uint64_t bits;
} SfZoneId;

// How a mover behaves. All zeros have it stop for those that it would crush, and follow its path once.
typedef struct SfMoverOptions {
    // `stop`, `reverse`, `go_on`; or null.
    SfText on_crush;
    // `once`, `loop`, `ping_pong`; or null.
    SfText repeat;
    // It comes to rest at each key.
    bool is_smooth;
} SfMoverOptions;

// Where a mover is at a time.
typedef struct SfPathKey {
    // Seconds.
    double time;
    // Where.
    struct SfPlacement placement;
} SfPathKey;

// The memory for a pose. One can serve any number of characters in turn.
typedef struct SfPose {
    // 0 for none.
    uint64_t bits;
} SfPose;

// A character as it is drawn.
typedef struct SfPoseView {
    // Where its model goes.
    struct SfVec3 position;
    // The radians about Y that its model is turned by.
    double yaw;
    // Sixteen numbers for each joint, column by column: from the joint's space to the model's. They are
    // the pose's own memory, and last until that is written again or freed.
    const float *matrices;
    // How many joints it has.
    size_t joint_count;
} SfPoseView;

// A joint, in the space of its parent.
typedef struct SfTransform {
    // X, Y and Z.
    float translation[3];
    // A quaternion's X, Y, Z and W.
    float rotation[4];
    // X, Y and Z.
    float scale[3];
} SfTransform;

// Where a planted foot is, in the world.
typedef struct SfFootprint {
    // On the ground under its heel.
    struct SfVec3 heel;
    // The same under its ball.
    struct SfVec3 ball;
} SfFootprint;

// A corner of a route.
typedef struct SfWaypoint {
    // Where its feet are.
    struct SfVec3 position;
    // The stance that gets it there.
    SfText stance;
    // The move that does, such as `walk` or `jump`.
    SfText reached_by;
} SfWaypoint;

// Steers one character to a goal. It is no part of a snapshot: to roll it back, keep a clone beside that.
typedef struct SfFollower {
    // 0 for none.
    uint64_t bits;
} SfFollower;

// A whole world, as it was. It shares the level, so it is quick to take.
typedef struct SfSnapshot {
    // 0 for none.
    uint64_t bits;
} SfSnapshot;

// What a level check has found.
typedef struct SfSurvey {
    // 0 for none.
    uint64_t bits;
} SfSurvey;

// Something that a level's designer should look at.
typedef struct SfFinding {
    // `leak`, `trap`, `low_opening`, `narrow_opening` or `high_step`.
    SfText kind;
    // What is wrong, for a person.
    SfText text;
    // A place that the character can get to, at it or in it.
    struct SfVec3 at;
    // What it cannot get to from there; for a leak, a point to walk toward.
    struct SfVec3 beyond;
    // Square metres of a trap, or of the floor that is closed off. For a leak, metres of edge.
    double size;
} SfFinding;

// A place that can be reached. They lie a core's width apart.
typedef struct SfPatch {
    // Of the character's feet.
    struct SfVec3 position;
    // The square metres that it stands for, which may be none.
    double area;
    // There is no room to stand there.
    bool is_low;
    // No route leads back to the start.
    bool is_trapped;
} SfPatch;

// Hears an event inside the tick. It may read the event's character and give it orders; a clip that it
// plays gets the rest of the tick's time. It must return, and not throw or `longjmp`.
typedef void (*SfListener)(void *user, const struct SfEvent *event);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The cause and the cure of this thread's last failure. It is valid until the next.
SfText sf_last_error(void);

// The first thing from `origin` to `origin + motion`. It can pass between a character's legs.
enum SfStatus sf_cast_ray(struct SfWorld world,
                          struct SfVec3 origin,
                          struct SfVec3 motion,
                          struct SfTargets targets,
                          struct SfImpact *impact);

// The first thing that a moving box meets.
enum SfStatus sf_cast_box(struct SfWorld world,
                          struct SfBox bounds,
                          struct SfVec3 motion,
                          struct SfTargets targets,
                          struct SfImpact *impact);

// Lends the bones that a sphere touches, nearest first.
enum SfStatus sf_bones_in_sphere(struct SfWorld world,
                                 struct SfVec3 center,
                                 double radius,
                                 struct SfTargets targets,
                                 const struct SfBoneHit **hits,
                                 size_t *count);

// Adds a character, with its feet at a `position`.
enum SfStatus sf_character_spawn(struct SfWorld world,
                                 struct SfDef def,
                                 struct SfVec3 position,
                                 struct SfCharacterId *character);

// Removes it.
enum SfStatus sf_character_despawn(struct SfWorld world, struct SfCharacterId character);

// Lends the ids of all its characters.
enum SfStatus sf_world_characters(struct SfWorld world, const struct SfCharacterId **characters, size_t *count);

// A new handle of its definition, which you free.
enum SfStatus sf_character_def(struct SfWorld world, struct SfCharacterId character, struct SfDef *def);

// The text in it is lent.
enum SfStatus sf_character_state(struct SfWorld world, struct SfCharacterId character, struct SfCharacterState *state);

// Whether it has the room to stand up.
enum SfStatus sf_character_can_stand(struct SfWorld world, struct SfCharacterId character, bool *can_stand);

// Sets its wished velocity along X and Z, in m/s. That holds until it is changed.
enum SfStatus sf_character_move(struct SfWorld world, struct SfCharacterId character, double x, double z);

// Holds or releases crouch. It stands up only where it has the room.
enum SfStatus sf_character_crouch(struct SfWorld world, struct SfCharacterId character, bool is_held);

// Presses jump, or releases it to cut the jump short.
enum SfStatus sf_character_jump(struct SfWorld world, struct SfCharacterId character, bool is_pressed);

// Gives it any input, as a JSON list of commands: `[{"face": 1.57}, {"stance": "prone"}, "dash"]`. If one is
// wrong, none is taken.
enum SfStatus sf_character_input(struct SfWorld world, struct SfCharacterId character, SfText json);

// Plays the clip of that name. It ends with one event that says so. `options` may be null.
enum SfStatus sf_character_play(struct SfWorld world,
                                struct SfCharacterId character,
                                SfText clip,
                                const struct SfPlayOptions *options);

// Fades out what plays on a `layer` in so many `seconds`. With a null layer, locomotion resumes.
enum SfStatus sf_character_stop(struct SfWorld world, struct SfCharacterId character, SfText layer, double seconds);

// Sets the collision `layers` that it is on, and the `mask` of those that it meets: a bit for each.
enum SfStatus sf_character_set_layers(struct SfWorld world,
                                      struct SfCharacterId character,
                                      uint32_t layers,
                                      uint32_t mask);

// The built-in character.
enum SfStatus sf_def_mannequin(struct SfDef *def);

// Reads a model, or a character file with its settings: from the `files`, or from the disk if there are none.
//
// # Safety
// `files` points to `file_count` items.
enum SfStatus sf_def_load(SfText path, const struct SfFile *files, size_t file_count, struct SfDef *def);

// Its characters live on.
enum SfStatus sf_def_free(struct SfDef def);

// Lends its joints, in the order of a pose's.
enum SfStatus sf_def_joints(struct SfDef def, const struct SfJoint **joints, size_t *count);

// Lends its clips. Events and states tell a clip by its index among them.
enum SfStatus sf_def_clips(struct SfDef def, const struct SfClip **clips, size_t *count);

// Lends those of its roles that have a clip.
enum SfStatus sf_def_roles(struct SfDef def, const struct SfRole **roles, size_t *count);

// Lends what was guessed about its model.
enum SfStatus sf_def_guesses(struct SfDef def, const struct SfGuess **guesses, size_t *count);

// Those that its characters start with.
enum SfStatus sf_def_body_settings(struct SfDef def, struct SfBodySettings *settings);

// Lends what its maker should know: what was left out of its files, or is off for want of a bone or a clip.
enum SfStatus sf_def_notes(struct SfDef def, const SfText **notes, size_t *count);

// Lends the events of its last tick.
enum SfStatus sf_world_events(struct SfWorld world, const struct SfEvent **events, size_t *count);

// A solid box.
enum SfStatus sf_shape_box(struct SfBox bounds, struct SfShape *shape);

// A bar to hang from, so many metres thick.
enum SfStatus sf_shape_bar(struct SfVec3 from, struct SfVec3 to, double thickness, struct SfShape *shape);

// Any triangles, solid from either side. Each has three `indices` into the `vertices`.
//
// # Safety
// `vertices` points to `vertex_count` items, and `indices` to `index_count`.
enum SfStatus sf_shape_mesh(const struct SfVec3 *vertices,
                            size_t vertex_count,
                            const uint32_t *indices,
                            size_t index_count,
                            struct SfShape *shape);

// All the triangles of a glTF or FBX file, which is read as by `sf_def_load`.
//
// # Safety
// `files` points to `file_count` items.
enum SfStatus sf_shape_load(SfText path, const struct SfFile *files, size_t file_count, struct SfShape *shape);

// Its objects and movers live on.
enum SfStatus sf_shape_free(struct SfShape shape);

// Puts a shape in the level. `options` may be null.
enum SfStatus sf_object_add(struct SfWorld world,
                            struct SfShape shape,
                            const struct SfObjectOptions *options,
                            struct SfObjectId *object);

// Takes it out again.
enum SfStatus sf_object_remove(struct SfWorld world, struct SfObjectId object);

// Replaces its terrain. The `heights` are metres over the `origin`, at the corners of tiles that are `tile`
// metres square. They come in rows of so many `columns` along X, and the rows follow each other along Z.
//
// # Safety
// `heights` points to `height_count` items.
enum SfStatus sf_world_set_terrain(struct SfWorld world,
                                   struct SfVec3 origin,
                                   double tile,
                                   const double *heights,
                                   size_t height_count,
                                   size_t columns);

// Sets how well feet hold on a `surface`: 1 is as usual, and ice has about 0.1.
enum SfStatus sf_world_set_grip(struct SfWorld world, uint16_t surface, double grip);

// Puts a ladder or water in the level.
enum SfStatus sf_zone_add(struct SfWorld world, struct SfZone zone, struct SfZoneId *id);

// Takes it out again.
enum SfStatus sf_zone_remove(struct SfWorld world, struct SfZoneId zone);

// A box that sends an event when a core on the layers of a `mask` enters or leaves it. 0 stands for all.
enum SfStatus sf_trigger_add_box(struct SfWorld world,
                                 struct SfBox bounds,
                                 struct SfPlacement placement,
                                 uint32_t mask,
                                 struct SfTriggerId *trigger);

// The same for a sphere.
enum SfStatus sf_trigger_add_sphere(struct SfWorld world,
                                    struct SfVec3 center,
                                    double radius,
                                    uint32_t mask,
                                    struct SfTriggerId *trigger);

// Those who are in it leave it.
enum SfStatus sf_trigger_remove(struct SfWorld world, struct SfTriggerId trigger);

// A shape that carries and pushes characters. It follows its path of `keys`; with none, it waits for orders.
// `object` may be null.
//
// # Safety
// `keys` points to `key_count` items.
enum SfStatus sf_mover_add(struct SfWorld world,
                           struct SfShape shape,
                           const struct SfObjectOptions *object,
                           struct SfMoverOptions options,
                           const struct SfPathKey *keys,
                           size_t key_count,
                           struct SfMoverId *mover);

// Lends the ids of all its movers. Those of a scenario are in the order of its file.
enum SfStatus sf_world_movers(struct SfWorld world, const struct SfMoverId **movers, size_t *count);

// Takes it out again.
enum SfStatus sf_mover_remove(struct SfWorld world, struct SfMoverId mover);

// Has it go on at a `velocity` in m/s, and `spin` at radians a second about that axis.
enum SfStatus sf_mover_set_velocity(struct SfWorld world,
                                    struct SfMoverId mover,
                                    struct SfVec3 velocity,
                                    struct SfVec3 spin);

// Has it reach a `target` in the next tick.
enum SfStatus sf_mover_move_to(struct SfWorld world, struct SfMoverId mover, struct SfPlacement target);

// Sets its pace along its path: 0 holds it, and -1 sends it back.
enum SfStatus sf_mover_set_rate(struct SfWorld world, struct SfMoverId mover, double rate);

// Replaces the ladders and the water that it carries, in its own frame.
//
// # Safety
// `zones` points to `zone_count` items.
enum SfStatus sf_mover_set_zones(struct SfWorld world,
                                 struct SfMoverId mover,
                                 const struct SfZone *zones,
                                 size_t zone_count);

// Where to draw it, with `alpha` as for `sf_character_pose`.
enum SfStatus sf_mover_placement(struct SfWorld world,
                                 struct SfMoverId mover,
                                 double alpha,
                                 struct SfPlacement *placement);

// One that holds nothing yet.
enum SfStatus sf_pose_new(struct SfPose *pose);

// Its views end with it.
enum SfStatus sf_pose_free(struct SfPose pose);

// Writes a character's `pose`, a share `alpha` of the way from the tick before its last to its last.
enum SfStatus sf_character_pose(struct SfWorld world,
                                struct SfCharacterId character,
                                double alpha,
                                struct SfPose pose,
                                struct SfPoseView *view);

// Lends the local transforms of the `pose` that was written for a `def`, for an engine with bones of its own.
enum SfStatus sf_pose_locals(struct SfPose pose,
                             struct SfDef def,
                             const struct SfTransform **transforms,
                             size_t *count);

// Lends those of a character's feet that are planted.
enum SfStatus sf_character_footprints(struct SfWorld world,
                                      struct SfCharacterId character,
                                      const struct SfFootprint **footprints,
                                      size_t *count);

// Lends the waypoints of a route that a kind of character can take, or fails with `SF_STATUS_NO_ROUTE`.
enum SfStatus sf_route_find(struct SfWorld world,
                            struct SfDef def,
                            struct SfVec3 from,
                            struct SfVec3 to,
                            const struct SfWaypoint **waypoints,
                            size_t *count);

// One who goes at a `speed` in m/s; 0 stands for the character's own.
enum SfStatus sf_follower_new(struct SfVec3 goal, double speed, struct SfFollower *follower);

// Another, which is as far on its way.
enum SfStatus sf_follower_clone(struct SfFollower follower, struct SfFollower *clone);

// Its character keeps the last input that it was given.
enum SfStatus sf_follower_free(struct SfFollower follower);

// This may be done in every tick, to chase something.
enum SfStatus sf_follower_set_goal(struct SfFollower follower, struct SfVec3 goal);

// Gives a character its input for the next tick, of `dt` seconds.
enum SfStatus sf_follower_steer(struct SfFollower follower,
                                struct SfWorld world,
                                struct SfCharacterId character,
                                double dt,
                                enum SfProgress *progress);

// Stops its character on the way, and gives that back the stance that it had.
enum SfStatus sf_follower_stop(struct SfFollower follower, struct SfWorld world, struct SfCharacterId character);

// That of an empty world.
enum SfStatus sf_snapshot_new(struct SfSnapshot *snapshot);

// Frees it.
enum SfStatus sf_snapshot_free(struct SfSnapshot snapshot);

// Writes a world over a `snapshot`, whose memory is used again.
enum SfStatus sf_world_save(struct SfWorld world, struct SfSnapshot snapshot);

// Makes a world what it, or any other, was. The same input then gives the same bits, events and ids again.
enum SfStatus sf_world_restore(struct SfWorld world, struct SfSnapshot snapshot);

// Lends it as bytes, for a saved game. Later releases read them.
enum SfStatus sf_snapshot_to_bytes(struct SfSnapshot snapshot, const uint8_t **bytes, size_t *count);

// Reads those bytes. They hold no rigs, so give the `defs` of their characters.
//
// # Safety
// `bytes` points to `byte_count` items, and `defs` to `def_count`.
enum SfStatus sf_snapshot_from_bytes(const uint8_t *bytes,
                                     size_t byte_count,
                                     const struct SfDef *defs,
                                     size_t def_count,
                                     struct SfSnapshot *snapshot);

// Lends what its bytes named that today's definitions lack, and what was done about that.
enum SfStatus sf_snapshot_notes(struct SfSnapshot snapshot, const SfText **notes, size_t *count);

// Finds a place on the level's largest floor where the mannequin can stand.
enum SfStatus sf_world_find_standing_place(struct SfWorld world, struct SfVec3 *place);

// Explores all that a kind of character can reach `from` a place. On a large level that takes seconds.
enum SfStatus sf_survey_new(struct SfWorld world, struct SfDef def, struct SfVec3 from, struct SfSurvey *survey);

// Frees it.
enum SfStatus sf_survey_free(struct SfSurvey survey);

// Lends its leaks, then its traps, then its near misses; and of each, the largest first.
enum SfStatus sf_survey_findings(struct SfSurvey survey, const struct SfFinding **findings, size_t *count);

// Lends each place that can be reached.
enum SfStatus sf_survey_patches(struct SfSurvey survey, const struct SfPatch **patches, size_t *count);

// An empty world.
enum SfStatus sf_world_new(struct SfWorld *world);

// Frees it, with all that is in it.
enum SfStatus sf_world_free(struct SfWorld world);

// Advances it by `dt` seconds. The `listener` may be null; it is given `user`.
enum SfStatus sf_world_tick(struct SfWorld world, double dt, SfListener listener, void *user);

// A hash of all its state. The same input gives the same on every machine, and in every language.
enum SfStatus sf_world_hash(struct SfWorld world, uint64_t *hash);

// The world of a scenario file, which is read as by `sf_def_load`. Only `sf_scenario_step` changes it.
//
// # Safety
// `files` points to `file_count` items.
enum SfStatus sf_scenario_start(SfText path, const struct SfFile *files, size_t file_count, struct SfWorld *world);

// Runs its next tick, unless it is over.
enum SfStatus sf_scenario_step(struct SfWorld world, bool *has_ticked);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SUREFOOT_H */
