#ifndef SUPPORT_H
#define SUPPORT_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "surefoot.h"

#define DT (1.0 / 60.0)

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) expect((call) == SF_STATUS_OK, #call, __LINE__)
// Its message must have these words.
#define FAILS(call, status, words) expect((call) == (status) && strstr(sf_last_error(), words), #call, __LINE__)

static inline void expect(bool holds, const char *what, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\nthe last error: %s\n", line, what, sf_last_error());
        exit(EXIT_FAILURE);
    }
}

static inline SfVec3 at(double x, double y, double z) { return (SfVec3){x, y, z}; }

static inline SfObjectId add_box(SfWorld world, SfVec3 min, SfVec3 max, const SfObjectOptions *options) {
    SfShape shape;
    SfObjectId object;
    OK(sf_shape_box((SfBox){min, max}, &shape));
    OK(sf_object_add(world, shape, options, &object));
    OK(sf_shape_free(shape));
    return object;
}

static inline SfWorld field(void) {
    SfWorld world;
    OK(sf_world_new(&world));
    add_box(world, at(-6, -1, -6), at(6, 0, 6), NULL);
    return world;
}

static inline SfCharacterId spawn(SfWorld world, SfDef def, SfVec3 position) {
    SfCharacterId character;
    OK(sf_character_spawn(world, def, position, &character));
    return character;
}

static inline void run(SfWorld world, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        OK(sf_world_tick(world, DT, NULL, NULL));
    }
}

static inline SfCharacterState state_of(SfWorld world, SfCharacterId character) {
    SfCharacterState state;
    OK(sf_character_state(world, character, &state));
    return state;
}

static inline uint64_t hash_of(SfWorld world) {
    uint64_t hash = 0;
    OK(sf_world_hash(world, &hash));
    return hash;
}

static inline SfFile text_file(const char *path, const char *text) {
    return (SfFile){path, (const uint8_t *)text, strlen(text)};
}

#endif
