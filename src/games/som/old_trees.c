/* Folders that the first release extracted. It ended every list at the next map's word, so a list
 * before a break came out with the tables and lists behind it, and no edit of it could be saved. */
#include "cartfs/games/som/placements.h"
#include "cartfs/games/som/som.h"

/* Longer than the file of a trigger list before a break can be, even as text with comments. */
enum {
    OVERLONG = 4096
};

G_GNUC_PRINTF(2, 3)
static bool begins_with(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *stem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_ascii_strncasecmp(name, stem, strlen(stem)) == 0;
}

/* An alias that the misread placements seemed to list came out as a piece of its own. */
static bool is_false_piece(const struct cfs_som *som, struct cfs_span placements, const char *name)
{
    if (!begins_with(name, "pieces/")) {
        return false;
    }
    guint64 id = g_ascii_strtoull(name + strlen("pieces/"), NULL, 10);
    return id < CFS_SOM_PIECE_COUNT && som->slots[id].role == CFS_SOM_ROLE_ALIAS &&
           cfs_som_placements_name(placements, (uint32_t)id);
}

bool cfs_som_was_misread(const struct cfs_image *image, const cfs_catalog *catalog,
                         const char *name, size_t size)
{
    const struct cfs_som *som = catalog->detail;
    const struct cfs_som_list *triggers = som->lists.tables[CFS_SOM_TRIGGERS].lists;
    const struct cfs_som_list *placements = som->lists.tables[CFS_SOM_PLACEMENTS].lists;
    for (uint32_t map = 0; map + 1 < CFS_SOM_MAP_COUNT; map++) {
        struct cfs_extent stated =
            cfs_extent_between(placements[map].extent.offset, placements[map + 1].extent.offset);
        if ((triggers[map].end == CFS_SOM_END_OPEN && size > OVERLONG &&
             begins_with(name, "maps/%03u/triggers.", map)) ||
            (placements[map].end == CFS_SOM_END_GAP &&
             (begins_with(name, "maps/%03u/placements.", map) ||
              is_false_piece(som, cfs_image_slice(image, stated), name)))) {
            return true;
        }
    }
    return false;
}
