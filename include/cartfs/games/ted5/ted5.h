/* What the files of the TED5 game share. */
#pragma once

#include "cartfs/games/game.h"
#include "cartfs/games/ted5/engine.h"
#include "cartfs/games/ted5/exe_head.h"

/* A catalog's `detail`. The slot of a map's asset is the map's. */
struct cfs_ted5 {
    struct cfs_ted5_set set;
    const struct cfs_ted5_engine *engine;     /* never NULL */
    const struct cfs_ted5_exe_head *exe_head; /* NULL unless the set was read with one */
    /* TED5 copies each map of a MAPTEMP as one block: header, planes and mark, with no gap. */
    bool keeps_blocks;
    struct cfs_kind plane_kind, header_kind;
    const struct cfs_asset *(*planes)[CFS_TED5_MAX_PLANES]; /* by slot; NULL where not stored */
};

static inline const struct cfs_ted5 *cfs_ted5_of(const cfs_catalog *catalog)
{
    return catalog->detail;
}

/* Which of its map's planes the asset is. */
size_t cfs_ted5_plane_number(const struct cfs_ted5 *ted5, const struct cfs_asset *plane);

/* The scan completes two of these: a plane's gets its chain and exchange, a header's its size. */
extern const struct cfs_kind cfs_ted5_plane_kind;
extern const struct cfs_kind cfs_ted5_name_kind;
extern const struct cfs_kind cfs_ted5_size_kind;
extern const struct cfs_kind cfs_ted5_header_kind;
extern const struct cfs_kind cfs_ted5_slot_kind;

/* name.txt's content for a stored name: code page 437 as UTF-8, and a newline. */
GBytes *cfs_ted5_name_text(struct cfs_span name);

/* These read name.txt and size.txt. */
bool cfs_ted5_parse_name(struct cfs_span text, uint8_t name[CFS_TED5_NAME_SIZE], GError **error);
bool cfs_ted5_parse_size(struct cfs_span text, struct cfs_ted5_header *header, GError **error);

extern const struct cfs_levels cfs_ted5_levels;

void cfs_ted5_scan_tileinfo(cfs_catalog *catalog, const struct cfs_image *image,
                            const struct cfs_ted5_set *set);
void cfs_ted5_report_editor_head(const struct cfs_image *image, const struct cfs_ted5_set *set,
                                 struct cfs_report *report);

/* The game's `inspect`. */
void cfs_ted5_inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                      struct cfs_report *report);

/* Fails with the reason why no map of the image decodes. */
bool cfs_ted5_fail_unreadable(const struct cfs_image *image, GError **error);

/* What the file is, if it holds such maps in a format that is no set; otherwise NULL. */
const char *cfs_ted5_foreign_format(struct cfs_span file);

/* The game's `locate`. */
bool cfs_ted5_locate(const struct cfs_request *request, char *paths[CFS_PART_COUNT],
                     GError **error);
