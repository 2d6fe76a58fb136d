// Each part of a game. Its argument is the mannequin's file.

#include "support.h"

static SfDef mannequin;

static bool near(double found, double expected) { return fabs(found - expected) < 0.05; }

// The first of a kind in so many ticks.
static SfEvent await(SfWorld world, SfEventKind kind, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        const SfEvent *events = NULL;
        size_t count = 0;
        run(world, 1);
        OK(sf_world_events(world, &events, &count));
        for (size_t index = 0; index < count; index++) {
            if (events[index].kind == kind) {
                return events[index];
            }
        }
    }
    fprintf(stderr, "no event of kind %d came\n", (int)kind);
    exit(EXIT_FAILURE);
}

static void a_character_from_bytes_has_its_settings_and_its_moves(const char *model) {
    static uint8_t bytes[1 << 22];
    FILE *file = fopen(model, "rb");
    EXPECT(file != NULL);
    SfFile files[] = {text_file("cast/hero.toml", "model = '../hero.glb'\nheight = 1.5\nmoves = ['ladder', 'swim']"),
                      {"hero.glb", bytes, fread(bytes, 1, sizeof bytes, file)}};
    fclose(file);
    SfDef def;
    OK(sf_def_load("cast/hero.toml", files, 2, &def));
    SfWorld world = field();
    SfCharacterId hero = spawn(world, def, at(0, 0, 0));
    OK(sf_def_free(def));
    EXPECT(near(state_of(world, hero).core.max.y, 1.5));

    SfZoneId zone;
    add_box(world, at(-2, 0, 2), at(2, 5, 3), NULL);
    OK(sf_zone_add(world, (SfZone){.kind = "ladder", .bounds = {{-0.3, 0, 1.9}, {0.3, 5, 2}}}, &zone));
    OK(sf_character_move(world, hero, 0, 1.5));
    EXPECT(strcmp(await(world, SF_EVENT_KIND_MODE_ENTERED, 200).name, "ladder") == 0);
    OK(sf_zone_remove(world, zone));
    OK(sf_zone_add(world, (SfZone){.kind = "water", .bounds = {{-6, 0, -6}, {6, 4, 6}}}, &zone));
    run(world, 60);
    EXPECT(strcmp(state_of(world, hero).mode, "swim") == 0);
    OK(sf_world_free(world));
}

static void it_stands_on_meshes_and_terrain_and_casts_say_what_they_hit(void) {
    SfWorld world;
    OK(sf_world_new(&world));
    const double heights[] = {1, 1, 1, 2, 2, 2};
    OK(sf_world_set_terrain(world, at(0, 0, 0), 4, heights, 6, 3));
    const SfVec3 vertices[] = {{-2, 0, -2}, {0, 0, 2}, {2, 0, -2}};
    const uint32_t indices[] = {0, 1, 2};
    SfShape shape;
    SfObjectId object;
    OK(sf_shape_mesh(vertices, 3, indices, 3, &shape));
    OK(sf_object_add(world, shape, &(SfObjectOptions){.placement.position = {-9, 3, 0}, .surface = 7}, &object));
    SfCharacterId hero = spawn(world, mannequin, at(-9, 4, 0));
    SfEvent landed = await(world, SF_EVENT_KIND_LANDED, 90);
    EXPECT(landed.character.bits == hero.bits && landed.speed > 3 && near(state_of(world, hero).position.y, 3));

    SfImpact hit;
    OK(sf_cast_ray(world, at(7, 9, 2), at(0, -9, 0), (SfTargets){0}, &hit));
    EXPECT(hit.is_hit && near(hit.point.y, 1.5) && hit.object.bits == 0);
    OK(sf_cast_ray(world, at(-9, 9, 0), at(0, -9, 0), (SfTargets){0}, &hit));
    EXPECT(hit.character.bits == hero.bits && hit.joint >= 0);
    OK(sf_cast_ray(world, at(-9, 9, 0), at(0, -9, 0), (SfTargets){.except = hero}, &hit));
    EXPECT(hit.object.bits == object.bits && hit.surface == 7);
    OK(sf_cast_box(world, (SfBox){{-9.1, 8, 0}, {-9, 9, 0.1}}, at(0, -9, 0), (SfTargets){.ignored_layers = ~0U}, &hit));
    EXPECT(near(hit.point.y, 3.5));
    OK(sf_object_remove(world, object));
    OK(sf_cast_ray(world, at(-9, 9, 0), at(0, -9, 0), (SfTargets){.except = hero}, &hit));
    EXPECT(!hit.is_hit && hit.fraction == 1);

    const SfBoneHit *bones = NULL;
    const SfJoint *joints = NULL;
    size_t count = 0;
    OK(sf_def_joints(mannequin, &joints, &count));
    run(world, 1);
    OK(sf_bones_in_sphere(world, at(-9, state_of(world, hero).core.max.y, 0), 0.4, (SfTargets){0}, &bones, &count));
    EXPECT(count > 0 && strcmp(joints[bones[0].joint].name, "Head") == 0);
    OK(sf_shape_free(shape));
    OK(sf_world_free(world));
}

static void a_lift_carries_it_into_a_trigger(void) {
    SfWorld world = field();
    SfShape shape;
    SfMoverId lift;
    SfTriggerId trigger;
    const SfPathKey keys[] = {{.time = 0}, {.time = 1, .placement.position = {0, 3, 0}}};
    OK(sf_shape_box((SfBox){{-1, 0, -1}, {1, 0.2, 1}}, &shape));
    OK(sf_mover_add(world, shape, NULL, (SfMoverOptions){.repeat = "ping_pong"}, keys, 2, &lift));
    OK(sf_trigger_add_sphere(world, at(0, 4, 0), 0.5, 0, &trigger));
    SfCharacterId hero = spawn(world, mannequin, at(0, 0.21, 0));
    EXPECT(await(world, SF_EVENT_KIND_TRIGGER_ENTERED, 60).trigger.bits == trigger.bits);

    OK(sf_mover_set_velocity(world, lift, at(0, 0, 0), at(0, 1, 0)));
    run(world, 60);
    SfPlacement placement;
    OK(sf_mover_placement(world, lift, 1, &placement));
    EXPECT(near(placement.rotation.y, 1) && near(state_of(world, hero).position.y, placement.position.y + 0.2));
    OK(sf_mover_remove(world, lift));
    await(world, SF_EVENT_KIND_TRIGGER_LEFT, 90);
    OK(sf_shape_free(shape));
    OK(sf_world_free(world));
}

static void chain_a_kick(void *user, const SfEvent *event) {
    if (event->kind == SF_EVENT_KIND_CLIP_FINISHED && strcmp(event->clip_name, "Punch") == 0) {
        OK(sf_character_play(*(SfWorld *)user, event->character, "Kick", NULL));
    }
}

static void a_chained_clip_begins_in_the_same_tick(void) {
    SfWorld world = field();
    SfCharacterId hero = spawn(world, mannequin, at(0, 0, 0));
    OK(sf_character_play(world, hero, "Punch", &(SfPlayOptions){.speed = 2}));
    const int punch = state_of(world, hero).action;
    while (state_of(world, hero).action == punch) {
        OK(sf_world_tick(world, DT, chain_a_kick, &world));
    }
    const SfClip *clips = NULL;
    size_t count = 0;
    OK(sf_def_clips(mannequin, &clips, &count));
    const int next = state_of(world, hero).action;
    EXPECT(next >= 0 && strcmp(clips[next].name, "Kick") == 0);
    OK(sf_character_stop(world, hero, NULL, 0.1));
    EXPECT(strcmp(await(world, SF_EVENT_KIND_CLIP_INTERRUPTED, 2).clip_name, "Kick") == 0);
    OK(sf_world_free(world));
}

static void json_gives_any_input_and_a_pose_shows_it(void) {
    SfWorld world = field();
    SfCharacterId hero = spawn(world, mannequin, at(0, 0, 0));
    OK(sf_character_input(world, hero, "[{\"teleport\": [1, 0, 2]}, {\"face\": 1.5}, {\"stance\": \"crouch\"}]"));
    run(world, 60);
    SfPose pose;
    SfPoseView view;
    const SfTransform *locals = NULL;
    size_t count = 0;
    OK(sf_pose_new(&pose));
    OK(sf_character_pose(world, hero, 1, pose, &view));
    OK(sf_pose_locals(pose, mannequin, &locals, &count));
    EXPECT(near(view.position.z, 2) && near(view.yaw, 1.5) && count == view.joint_count);
    // Its hips hang from its root.
    EXPECT(view.matrices[16 + 13] < 0.7 && near(view.matrices[16 + 13], locals[1].translation[1]));
    OK(sf_pose_free(pose));
    OK(sf_world_free(world));
}

static void a_follower_takes_the_route_round_a_wall(void) {
    SfWorld world = field();
    add_box(world, at(-6, 0, 1), at(2, 4, 1.5), NULL);
    const SfWaypoint *waypoints = NULL;
    size_t count = 0;
    OK(sf_route_find(world, mannequin, at(0, 0, 0), at(0, 0, 3), &waypoints, &count));
    EXPECT(count >= 3 && waypoints[count / 2].position.x > 2 && near(waypoints[count - 1].position.z, 3));

    SfCharacterId hero = spawn(world, mannequin, at(0, 0, 0));
    SfFollower follower;
    SfProgress progress = SF_PROGRESS_GOING;
    OK(sf_follower_new(at(0, 0, 3), 3, &follower));
    for (int tick = 0; tick < 600 && progress == SF_PROGRESS_GOING; tick++) {
        OK(sf_follower_steer(follower, world, hero, DT, &progress));
        run(world, 1);
    }
    EXPECT(progress == SF_PROGRESS_ARRIVED && state_of(world, hero).position.z > 2.5);
    OK(sf_follower_free(follower));
    OK(sf_world_free(world));
}

static void a_check_finds_the_edge_of_the_field(void) {
    SfWorld world = field();
    SfVec3 start;
    SfSurvey survey;
    const SfFinding *findings = NULL;
    size_t count = 0;
    OK(sf_world_find_standing_place(world, &start));
    OK(sf_survey_new(world, mannequin, start, &survey));
    OK(sf_world_free(world));
    OK(sf_survey_findings(survey, &findings, &count));
    EXPECT(near(start.y, 0) && count > 0 && strcmp(findings[0].kind, "leak") == 0);
    OK(sf_survey_free(survey));
}

static void a_save_plays_on_to_the_bit_in_another_world(void) {
    SfWorld world = field();
    SfCharacterId hero = spawn(world, mannequin, at(0, 0, 0));
    OK(sf_character_move(world, hero, 1, 1));
    OK(sf_character_jump(world, hero, true));
    run(world, 10);

    SfSnapshot taken;
    SfSnapshot read;
    SfWorld other;
    const uint8_t *bytes = NULL;
    size_t count = 0;
    OK(sf_snapshot_new(&taken));
    OK(sf_world_save(world, taken));
    OK(sf_snapshot_to_bytes(taken, &bytes, &count));
    OK(sf_snapshot_from_bytes(bytes, count, &mannequin, 1, &read));
    OK(sf_world_new(&other));
    OK(sf_world_restore(other, read));
    run(world, 60);
    EXPECT(hash_of(world) != hash_of(other));
    run(other, 60);
    EXPECT(hash_of(world) == hash_of(other) && state_of(other, hero).position.x > 0.5);
    OK(sf_snapshot_free(taken));
    OK(sf_snapshot_free(read));
    OK(sf_world_free(world));
    OK(sf_world_free(other));
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    OK(sf_def_mannequin(&mannequin));
    a_character_from_bytes_has_its_settings_and_its_moves(arguments[1]);
    it_stands_on_meshes_and_terrain_and_casts_say_what_they_hit();
    a_lift_carries_it_into_a_trigger();
    a_chained_clip_begins_in_the_same_tick();
    json_gives_any_input_and_a_pose_shows_it();
    a_follower_takes_the_route_round_a_wall();
    a_check_finds_the_edge_of_the_field();
    a_save_plays_on_to_the_bit_in_another_world();
    OK(sf_def_free(mannequin));
    return EXIT_SUCCESS;
}
