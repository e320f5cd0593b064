/* Why files in which no map decodes are no set. */
#include "cartfs/games/ted5/ted5.h"
#include "cartfs/games/ted5/wdc.h"

enum {
    DICTIONARY_SIZE = 1020 /* 255 nodes of two words */
};

const char *cfs_ted5_foreign_format(struct cfs_span file)
{
    if (cfs_ted5_is_wdc(file)) {
        return "a map exported by WDC, which `cartfs put` saves onto a plane of a set";
    }
    if (cfs_ted5_is_ecwolf_wad(file)) {
        return "an ECWolf WAD, which `cartfs put` saves onto a plane of a set";
    }
    if (cfs_span_matches(file, 0, CFS_SPAN_TEXT("RTL\0\1\1")) ||
        cfs_span_matches(file, 0, CFS_SPAN_TEXT("RTC\0\1\1"))) {
        return "a Rise of the Triad level file, which cartfs does not read";
    }
    return NULL;
}

/* What is wrong with the map in a slot, as the end of a sentence. */
static char *describe_failure(const struct cfs_image *image, const struct cfs_ted5_head *head,
                              enum cfs_ted5_packing packing, uint32_t slot)
{
    struct cfs_ted5_format format =
        cfs_ted5_make_format(image, head, packing, CFS_TED5_STOCK_PLANES);
    struct cfs_ted5_map map = cfs_ted5_map_in_slot(image, &format, head, slot);
    struct cfs_span data = image->parts[CFS_TED5_DATA];
    if (!cfs_span_holds(data, map.stored.offset, map.stored.length)) {
        return g_strdup_printf("passes the end of the file at 0x%zx; the file is cut short, or the "
                               "head is another file's",
                               data.size);
    }
    if (!map.has_header || !cfs_ted5_has_legal_size(&map.header)) {
        return g_strdup_printf("is no map header; name this file's own head with --head%s",
                               packing == CFS_TED5_HUFFMAN ? ", or its dictionary with --dict"
                                                           : "");
    }
    return g_strdup_printf("has no plane that unpacks to its %ux%u cells with the head's RLEW tag, "
                           "0x%04x; name this file's own head with --head",
                           map.header.width, map.header.height,
                           cfs_codec_get(&format.chain.options, &cfs_rlew_tag));
}

static bool fail_misfit(const struct cfs_image *image, enum cfs_ted5_packing packing,
                        GError **error)
{
    const char *name = image->names[CFS_TED5_HEAD];
    enum cfs_ted5_head_type type = cfs_ted5_guess_head_type(image, CFS_TED5_HEAD);
    struct cfs_ted5_head head = cfs_ted5_read_head(image, CFS_TED5_HEAD, type, packing);
    if (head.slot_count == 0) {
        return cfs_fail(error, CFS_ERROR_DAMAGED,
                        "%s has %zu bytes, too few for the RLEW tag and one slot; restore it", name,
                        image->parts[CFS_TED5_HEAD].size);
    }
    for (uint32_t slot = 0; slot < head.slot_count; slot++) {
        uint32_t offset = cfs_ted5_slot_value(image, &head, slot);
        if (cfs_ted5_is_offset(offset)) {
            g_autofree char *failure = describe_failure(image, &head, packing, slot);
            return cfs_fail(error, CFS_ERROR_DAMAGED,
                            "none of the maps that %s lists is in it: the first, at 0x%x, %s", name,
                            offset, failure);
        }
    }
    return cfs_fail(error, CFS_ERROR_DAMAGED,
                    "every slot of %s is empty, and its RLEW tag or its MAPDICT is missing; name a "
                    "head that lists maps with --head",
                    name);
}

bool cfs_ted5_fail_unreadable(const struct cfs_image *image, GError **error)
{
    const char *foreign = cfs_ted5_foreign_format(image->parts[CFS_TED5_DATA]);
    if (foreign) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED, "this is %s; name a GAMEMAPS or MAPTEMP",
                        foreign);
    }
    if (image->parts[CFS_TED5_DATA].size == 0) {
        return cfs_fail(error, CFS_ERROR_DAMAGED, "the file is empty; restore it");
    }
    if (!image->names[CFS_TED5_HEAD]) {
        return cfs_fail(
            error, CFS_ERROR_NOT_FOUND,
            "its MAPHEAD or MAPTHEAD is missing, and no map can be found without; put "
            "that beside it, or name it with --head. For Keen Dreams the game's EXE will do");
    }
    if (!cfs_ted5_head_wants_dictionary(image)) {
        return fail_misfit(image, CFS_TED5_RLEW, error);
    }
    if (!image->names[CFS_TED5_DICTIONARY]) {
        return cfs_fail(error, CFS_ERROR_NOT_FOUND,
                        "it is Huffman-packed and its MAPDICT is missing; put that beside it, or "
                        "name it with --dict");
    }
    if (image->parts[CFS_TED5_DICTIONARY].size < DICTIONARY_SIZE) {
        return cfs_fail(error, CFS_ERROR_DAMAGED,
                        "%s has %zu bytes, but a Huffman dictionary has %d; restore it",
                        image->names[CFS_TED5_DICTIONARY], image->parts[CFS_TED5_DICTIONARY].size,
                        DICTIONARY_SIZE);
    }
    return fail_misfit(image, CFS_TED5_HUFFMAN, error);
}
