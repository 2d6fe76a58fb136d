// Each mistake gets a status and a message, and changes nothing.

#include "support.h"

static SfDef mannequin;

static void stale_handles_and_ids_find_nothing(void) {
    SfWorld world = field();
    SfCharacterId gone = spawn(world, mannequin, at(0, 0, 0));
    OK(sf_character_despawn(world, gone));
    SfCharacterId heir = spawn(world, mannequin, at(0, 0, 0));
    FAILS(sf_character_move(world, gone, 1, 0), SF_STATUS_STALE_HANDLE, "character");
    FAILS(sf_character_despawn(world, gone), SF_STATUS_STALE_HANDLE, "character");
    FAILS(sf_character_crouch(world, (SfCharacterId){0}, true), SF_STATUS_STALE_HANDLE, "character");
    FAILS(sf_character_jump(world, (SfCharacterId){heir.bits - (1ULL << 32)}, true), SF_STATUS_STALE_HANDLE, "");
    FAILS(sf_object_remove(world, (SfObjectId){~0ULL}), SF_STATUS_STALE_HANDLE, "object");
    FAILS(sf_mover_set_rate(world, (SfMoverId){heir.bits}, 1), SF_STATUS_STALE_HANDLE, "mover");
    FAILS(sf_pose_free((SfPose){world.bits}), SF_STATUS_STALE_HANDLE, "pose");
    OK(sf_world_free(world));
    SfWorld next = field();
    FAILS(sf_world_tick(world, DT, NULL, NULL), SF_STATUS_STALE_HANDLE, "world");
    FAILS(sf_world_free(world), SF_STATUS_STALE_HANDLE, "world");
    OK(sf_world_free(next));
    OK(sf_world_free((SfWorld){0}));
}

static void bad_input_changes_nothing(void) {
    SfWorld world = field();
    SfCharacterId hero = spawn(world, mannequin, at(0, 0, 0));
    const uint64_t before = hash_of(world);
    FAILS(sf_character_spawn(world, mannequin, at(0, 0, 0), NULL), SF_STATUS_INVALID_VALUE, "null");
    FAILS(sf_character_move(world, hero, NAN, 0), SF_STATUS_INVALID_VALUE, "NaN");
    FAILS(sf_world_tick(world, -1, NULL, NULL), SF_STATUS_INVALID_VALUE, "time step");
    FAILS(sf_character_play(world, hero, "Punhc", NULL), SF_STATUS_UNKNOWN_NAME, "Punch");
    FAILS(sf_character_play(world, hero, NULL, NULL), SF_STATUS_INVALID_VALUE, "null");
    FAILS(sf_character_play(world, hero, "\xff", NULL), SF_STATUS_INVALID_VALUE, "UTF-8");
    FAILS(sf_character_input(world, hero, "[{\"move\": [1, 0]}, \"dahs\"]"), SF_STATUS_MALFORMED, "`dash`");
    FAILS(sf_character_input(world, hero, "[{\"move\": [1, 0]}, {\"play\": \"No\"}]"), SF_STATUS_UNKNOWN_NAME, "No");

    const double heights[] = {0, 0, 0, 0, 0};
    FAILS(sf_world_set_terrain(world, at(0, 0, 0), 1, heights, 5, 2), SF_STATUS_INVALID_VALUE, "row");
    FAILS(sf_world_set_terrain(world, at(0, 0, 0), 1, heights, 4, 0), SF_STATUS_INVALID_VALUE, "");
    FAILS(sf_world_set_terrain(world, at(0, 0, 0), 1, NULL, 4, 2), SF_STATUS_INVALID_VALUE, "array");
    FAILS(sf_world_set_terrain(world, at(0, 0, 0), 1, heights, SIZE_MAX, 2), SF_STATUS_INVALID_VALUE, "array");
    SfZoneId zone;
    FAILS(sf_zone_add(world, (SfZone){.kind = "lava"}, &zone), SF_STATUS_UNKNOWN_NAME, "water");
    SfImpact hit;
    FAILS(sf_cast_box(world, (SfBox){{1, 1, 1}, {0, 0, NAN}}, at(1, 0, 0), (SfTargets){0}, &hit),
          SF_STATUS_INVALID_VALUE, "");

    SfShape shape;
    SfMoverId mover;
    SfObjectId object;
    const SfVec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}};
    const uint32_t indices[] = {0, 1, 3};
    FAILS(sf_shape_mesh(vertices, 3, indices, 2, &shape), SF_STATUS_INVALID_VALUE, "three");
    EXPECT(sf_shape_mesh(vertices, 3, indices, 3, &shape) != SF_STATUS_OK && strstr(sf_last_error(), "3"));
    OK(sf_shape_bar(at(0, 2, 0), at(1, 2, 0), 0.05, &shape));
    FAILS(sf_object_add(world, shape, &(SfObjectOptions){.placement.rotation = {INFINITY, 0, 0}}, &object),
          SF_STATUS_INVALID_VALUE, "");
    FAILS(sf_mover_add(world, shape, NULL, (SfMoverOptions){.repeat = "twice"}, NULL, 0, &mover),
          SF_STATUS_UNKNOWN_NAME, "ping_pong");
    const SfWaypoint *waypoints = NULL;
    size_t count = 0;
    FAILS(sf_route_find(world, mannequin, at(0, 0, 0), at(NAN, 0, 50), &waypoints, &count), SF_STATUS_NO_ROUTE, "goal");
    EXPECT(hash_of(world) == before);
    OK(sf_shape_free(shape));
    OK(sf_world_free(world));
}

static void bad_files_are_named_with_the_line(void) {
    SfDef def;
    SfSnapshot snapshot;
    const SfFile files[] = {text_file("typo.toml", "\nhieght = 2"), text_file("lost.toml", "model = 'hero.glb'"),
                            text_file("junk.glb", "junk")};
    FAILS(sf_def_load("typo.toml", files, 3, &def), SF_STATUS_UNKNOWN_NAME, "typo.toml:2");
    FAILS(sf_def_load("lost.toml", files, 3, &def), SF_STATUS_IO, "hero.glb");
    FAILS(sf_def_load("junk.glb", files, 3, &def), SF_STATUS_MALFORMED, "junk.glb");
    FAILS(sf_def_load("missing.glb", NULL, 0, &def), SF_STATUS_IO, "missing.glb");
    FAILS(sf_snapshot_from_bytes(files[2].bytes, files[2].size, NULL, 0, &snapshot), SF_STATUS_MALFORMED, "");
}

static void meddle(void *user, const SfEvent *event) {
    SfWorld *world = user;
    if (world->bits != 0) {
        FAILS(sf_world_tick(*world, DT, NULL, NULL), SF_STATUS_BUSY, "in use");
        FAILS(sf_character_despawn(*world, event->character), SF_STATUS_BUSY, "in use");
        OK(sf_world_free(*world));
        world->bits = 0;
    }
}

static void a_listener_cannot_pull_its_world_from_under_the_tick(void) {
    SfWorld world = field();
    SfCharacterId hero = spawn(world, mannequin, at(0, 0.3, 0));
    const SfWorld stale = world;
    for (int tick = 0; tick < 60 && world.bits != 0; tick++) {
        OK(sf_world_tick(world, DT, meddle, &world));
    }
    FAILS(sf_character_move(stale, hero, 1, 0), SF_STATUS_STALE_HANDLE, "world");
}

int main(void) {
    OK(sf_def_mannequin(&mannequin));
    stale_handles_and_ids_find_nothing();
    bad_input_changes_nothing();
    bad_files_are_named_with_the_line();
    a_listener_cannot_pull_its_world_from_under_the_tick();
    OK(sf_def_free(mannequin));
    return EXIT_SUCCESS;
}
