// Prints for each scenario what `crates/hashes` does: a hash of every tick's state and poses.

#include <inttypes.h>

#include "support.h"

static uint64_t mix(uint64_t hash, uint64_t word) {
    return (((hash << 23) | (hash >> 41)) ^ word) * 0x9e3779b97f4a7c15;
}

static uint64_t mix_poses(uint64_t hash, SfWorld world, SfPose pose) {
    const SfCharacterId *characters = NULL;
    size_t count = 0;
    OK(sf_world_characters(world, &characters, &count));
    for (size_t character = 0; character < count; character++) {
        SfPoseView view;
        OK(sf_character_pose(world, characters[character], 0.5, pose, &view));
        for (size_t index = 0; index < 16 * view.joint_count; index++) {
            // Adding zero drops the sign of a zero.
            union {
                float number;
                uint32_t bits;
            } word = {view.matrices[index] + 0.0F};
            hash = mix(hash, word.bits);
        }
    }
    return hash;
}

int main(int count, char **paths) {
    SfPose pose;
    OK(sf_pose_new(&pose));
    for (int index = 1; index < count; index++) {
        SfWorld world;
        uint64_t hash = 0;
        bool has_ticked = false;
        OK(sf_scenario_start(paths[index], NULL, 0, &world));
        for (OK(sf_scenario_step(world, &has_ticked)); has_ticked; OK(sf_scenario_step(world, &has_ticked))) {
            hash = mix_poses(mix(hash, hash_of(world)), world, pose);
        }
        const char *name = strrchr(paths[index], '/') + 1;
        printf("%016" PRIx64 " %.*s\n", hash, (int)strcspn(name, "."), name);
        OK(sf_world_free(world));
    }
    OK(sf_pose_free(pose));
    return EXIT_SUCCESS;
}
