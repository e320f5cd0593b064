/* An open Secret of Mana image, with what it first held and what each piece should be now. */
#pragma once

#include "support/som_model.h"

struct scene {
    GByteArray *stock;
    struct cfs_span before;
    cfs_project *project;
    struct som_dictionary *pieces;
};

typedef struct scene owned_scene;

/* Takes `rom`. */
struct scene scene_of(GByteArray *rom);

void scene_clear(struct scene *scene);

/* Saves, verifies, and returns the file. */
struct cfs_span scene_save(struct scene *scene, uint32_t id, struct cfs_span content);

struct cfs_span scene_expand(struct scene *scene);

void scene_refuse_expand(struct scene *scene, enum cfs_error_code code, const char *part);

void scene_lose_sidecar(struct scene *scene);

void scene_assert_kept(const struct scene *scene, struct cfs_span rom, uint32_t start,
                       uint32_t end);

bool scene_was_reencoded(const struct scene *scene, struct cfs_span rom, uint32_t id);

size_t scene_count_reencoded(const struct scene *scene, struct cfs_span rom, uint32_t edited);

size_t scene_count_moved(struct cfs_span before, struct cfs_span after);

/* The same ids are files, symlinks and absent as in the sample. */
void scene_assert_same_ids(const struct scene *scene);

/* Asserts that the save runs out of room, and returns how many bytes the reason says are missing.
 */
uint32_t scene_missing_bytes(struct scene *scene, uint32_t id, struct cfs_span content,
                             const char *advice);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(owned_scene, scene_clear)
