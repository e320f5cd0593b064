/* What `info` and `check` say of a set as a whole. */
#include "cartfs/games/ted5/art/files.h"
#include "cartfs/games/ted5/headless.h"
#include "cartfs/games/ted5/ted5.h"

static void check_second_head(const struct cfs_image *image, const struct cfs_ted5_set *set,
                              struct cfs_report *report)
{
    for (uint32_t slot = cfs_ted5_find_disputed_slot(image, set, 0); slot != UINT32_MAX;
         slot = cfs_ted5_find_disputed_slot(image, set, slot + 1)) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "%s and %s disagree about map %u; cartfs goes by the first",
                           image->names[CFS_TED5_HEAD], image->names[CFS_TED5_SECOND_HEAD], slot);
    }
}

/* Only for a GAMEMAPS. In a MAPTEMP such a map is the stale copy of one that has moved. */
static void check_unlisted_maps(const struct cfs_image *image, const struct cfs_ted5_set *set,
                                struct cfs_report *report)
{
    g_autoptr(GArray) marked = cfs_ted5_find_by_marks(image, &set->format);
    for (guint i = 0; i < marked->len; i++) {
        const struct cfs_ted5_map *map = &g_array_index(marked, struct cfs_ted5_map, i);
        if (!cfs_ted5_map_at(set, map->stored.offset) &&
            cfs_ted5_score_map(image, &set->format, map, 1) > 0) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                               "no slot of %s leads to the map at 0x%x, so it is not shown",
                               image->names[CFS_TED5_HEAD], map->stored.offset);
        }
    }
}

static void check_last_slot(const struct cfs_image *image, const struct cfs_ted5_head *head,
                            struct cfs_report *report)
{
    if (!head->header_sizes && head->rest.length == 0 &&
        cfs_image_from(image, head->slots).size % 4 != 0) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "%s ends in the middle of slot %u, so it may have been cut short",
                           image->names[cfs_part_of(head->slots)], head->slot_count);
    }
}

static void check_heads(const struct cfs_image *image, const struct cfs_ted5 *ted5,
                        struct cfs_report *report)
{
    const struct cfs_ted5_set *set = &ted5->set;
    check_last_slot(image, &set->heads[0], report);
    if (ted5->engine->walks_maptemp && ted5->keeps_blocks) {
        cfs_report_finding(
            report, CFS_SEVERITY_WARNING, NULL,
            "%s walks its MAPTEMP and will not find a map that a save moves; take %s "
            "away, and cartfs keeps the maps in order",
            ted5->engine->name, image->names[CFS_TED5_HEAD]);
    }
    if (set->heads[1].type != CFS_TED5_NO_HEAD) {
        check_last_slot(image, &set->heads[1], report);
        check_second_head(image, set, report);
    }
    if (set->format.packing == CFS_TED5_CARMACK) {
        check_unlisted_maps(image, set, report);
    }
}

/* For a set with no head. */
static void check_numbering(const struct cfs_image *image, const struct cfs_ted5 *ted5,
                            struct cfs_report *report)
{
    if (!ted5->engine->walks_maptemp) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "with no head, maps are numbered in file order, which may not be the "
                           "game's");
    }
    uint32_t marks = cfs_ted5_count_marks(image->parts[CFS_TED5_DATA]);
    if (ted5->set.numbering == CFS_TED5_BY_MARKS && marks > ted5->set.slot_count) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "only %u of the file's %u !ID! marks follow a map's header, so a "
                           "damaged map may be missing",
                           ted5->set.slot_count, marks);
    }
}

static void add_facts(const struct cfs_ted5 *ted5, struct cfs_report *report)
{
    static const char *const head_names[] = {
        [CFS_TED5_NO_HEAD] = "none",
        [CFS_TED5_MAPTHEAD] = "MAPTHEAD",
        [CFS_TED5_USUAL_MAPHEAD] = "MAPHEAD",
        [CFS_TED5_WIDE_MAPHEAD] = "MAPHEAD",
    };
    const struct cfs_ted5_set *set = &ted5->set;
    const struct cfs_chain *chain = &set->format.chain;
    cfs_report_fact(report, "engine", g_variant_new_string(ted5->engine->name));
    cfs_report_fact(report, "packing", g_variant_new_string(chain->outer->name));
    cfs_report_fact(report, "head", g_variant_new_string(head_names[set->heads[0].type]));
    if (ted5->exe_head) {
        cfs_report_fact(report, set->numbering == CFS_TED5_BY_EXE ? "head_in" : "dictionary_in",
                        g_variant_new_take_string(g_utf8_make_valid(ted5->exe_head->file, -1)));
    }
    cfs_report_fact(report, "rlew_tag",
                    g_variant_new_printf("0x%04x", cfs_codec_get(&chain->options, &cfs_rlew_tag)));
    cfs_report_fact(report, "maps", g_variant_new_uint32(cfs_ted5_count_maps(set)));
    cfs_report_fact(report, "slots", g_variant_new_uint32(set->slot_count));
    cfs_report_fact(report, "planes", g_variant_new_uint32((uint32_t)set->format.plane_count));
}

void cfs_ted5_inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                      struct cfs_report *report)
{
    const struct cfs_ted5 *ted5 = cfs_ted5_of(catalog);
    const struct cfs_ted5_set *set = &ted5->set;
    add_facts(ted5, report);
    cfs_ted5_report_editor_head(image, set, report);
    cfs_ted5_report_art(image, report);
    if (catalog->read_only) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, "read-only: %s", catalog->read_only);
    }
    if (set->numbering == CFS_TED5_BY_HEAD) {
        check_heads(image, ted5, report);
    } else if (set->numbering != CFS_TED5_BY_EXE) {
        check_numbering(image, ted5, report);
    }
    if (image->names[CFS_TED5_DICTIONARY] && set->format.packing != CFS_TED5_HUFFMAN) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "%s is not used, since the maps are not Huffman-packed",
                           image->names[CFS_TED5_DICTIONARY]);
    }
}
