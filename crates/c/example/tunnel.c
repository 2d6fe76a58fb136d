// A character crouches into a tunnel, stands up beyond it, and chains a kick onto a punch.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "surefoot.h"

static const double DT = 1.0 / 60.0;

static void check(SfStatus status) {
    if (status != SF_STATUS_OK) {
        fprintf(stderr, "%s\n", sf_last_error());
        exit(EXIT_FAILURE);
    }
}

static void add_box(SfWorld world, SfBox bounds) {
    SfShape shape;
    SfObjectId object;
    check(sf_shape_box(bounds, &shape));
    check(sf_object_add(world, shape, NULL, &object));
    check(sf_shape_free(shape));
}

// It is called inside the tick, so no frame of idling comes between the two clips.
static void on_event(void *user, const SfEvent *event) {
    const SfWorld *world = user;
    if (event->kind == SF_EVENT_KIND_STANCE_BLOCKED) {
        printf("no room to %s\n", event->name);
    } else if (event->kind == SF_EVENT_KIND_STANCE_CHANGED) {
        printf("stance: %s\n", event->name);
    } else if (event->kind == SF_EVENT_KIND_CLIP_FINISHED) {
        printf("finished: %s\n", event->clip_name);
        if (strcmp(event->clip_name, "Punch") == 0) {
            check(sf_character_play(*world, event->character, "Kick", NULL));
        }
    }
}

static void run(SfWorld world, double seconds) {
    for (int tick = 0; tick < (int)(seconds / DT); tick++) {
        check(sf_world_tick(world, DT, on_event, &world));
    }
}

int main(void) {
    SfWorld world;
    check(sf_world_new(&world));
    add_box(world, (SfBox){{-4, -1, -4}, {4, 0, 12}});  // a floor
    add_box(world, (SfBox){{-4, 1.25, 2}, {4, 3, 5}});  // a low roof

    SfDef def;
    SfCharacterId hero;
    check(sf_def_mannequin(&def));
    check(sf_character_spawn(world, def, (SfVec3){0, 0, 0}, &hero));

    check(sf_character_move(world, hero, 0, 1.5));
    check(sf_character_crouch(world, hero, true));
    run(world, 2.0);
    check(sf_character_crouch(world, hero, false));
    run(world, 3.0);
    check(sf_character_move(world, hero, 0, 0));
    check(sf_character_play(world, hero, "Punch", NULL));
    run(world, 3.0);

    // To draw it, skin its mesh with these matrices, and put that at `position`, turned by `yaw`.
    SfPose pose;
    SfPoseView view;
    check(sf_pose_new(&pose));
    check(sf_character_pose(world, hero, 1.0, pose, &view));
    printf("%zu joints, at z = %.1f\n", view.joint_count, view.position.z);

    check(sf_pose_free(pose));
    check(sf_def_free(def));
    check(sf_world_free(world));
    return EXIT_SUCCESS;
}
