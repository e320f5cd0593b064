#include "cartfs/games/ted5/store.h"

#include "cartfs/catalog/place.h"
#include "cartfs/games/ted5/slots.h"
#include "cartfs/games/ted5/ted5.h"
#include "cartfs/games/ted5/walked.h"

/* Enough to go through every value of one byte of an offset. */
enum {
    TRIES = 256
};

/* Offset 0 in a head means that there is no map. */
static const struct cfs_placement anywhere = {
    .reuse = CFS_REUSE_POOL,
    .allowed = {1, CFS_IMAGE_LIMIT},
};
static const struct cfs_placement in_place = {.why_immovable = "a map's header stays where it is"};

struct draft {
    cfs_edit *edit;
    const struct cfs_ted5 *ted5;
    const struct cfs_ted5_format *format;
    uint32_t slot;
    const struct cfs_ted5_map *old;
    struct cfs_ted5_header header;
    GBytes *packed[CFS_TED5_MAX_PLANES]; /* NULL for a plane that stays as it is */
    bool is_removed[CFS_TED5_MAX_PLANES];
    char name[sizeof "maps/999"]; /* under which the allocation map knows the map */
};

void cfs_ted5_planes_clear(cfs_ted5_planes *planes)
{
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        g_clear_pointer(&planes->cells[plane], g_bytes_unref);
    }
}

static struct draft start_draft(cfs_edit *edit, uint32_t slot)
{
    static const struct cfs_ted5_map no_map;
    const struct cfs_ted5 *ted5 = cfs_ted5_of(cfs_edit_catalog(edit));
    struct draft draft = {
        .edit = edit,
        .ted5 = ted5,
        .format = &ted5->set.format,
        .slot = slot,
        .old = cfs_ted5_has_map(&ted5->set, slot) ? &ted5->set.maps[slot] : &no_map,
    };
    g_snprintf(draft.name, sizeof draft.name, "maps/%02u", slot);
    return draft;
}

static struct cfs_extent own_header(const struct draft *draft)
{
    return cfs_edit_if_exclusive(draft->edit, draft->old->stored);
}

static struct cfs_extent own_plane(const struct draft *draft, size_t plane)
{
    const struct cfs_asset *asset =
        draft->old->exists ? draft->ted5->planes[draft->slot][plane] : NULL;
    return asset && asset->content ? cfs_edit_if_exclusive(draft->edit, asset->stored)
                                   : (struct cfs_extent){0, 0};
}

/* Whether this is a plane 2 that is not stored, but that ChaosEdit gave the offset of plane 1. It
 * must follow plane 1, or it would read as a damaged plane. */
static bool is_placeholder(const struct draft *draft, size_t plane)
{
    return plane == 2 && draft->old->header.planes[2].length > 0 && !draft->packed[2] &&
           !draft->ted5->planes[draft->slot][2];
}

static void set_plane(struct draft *draft, size_t plane, uint32_t offset, size_t length)
{
    draft->header.planes[plane] = (struct cfs_extent){offset, (uint32_t)length};
    if (plane == 1 && is_placeholder(draft, 2)) {
        struct cfs_extent *placeholder = &draft->header.planes[2];
        placeholder->offset = offset;
        /* If it were to cover all of plane 1, it would decode, and become a plane. */
        if (draft->packed[1] || length == 0) {
            placeholder->length = MIN(placeholder->length, MAX((uint32_t)length, 1) - 1);
        }
    }
}

static GByteArray *pack_header(const struct draft *draft, GError **error)
{
    GBytes *packed = cfs_ted5_pack_header(draft->format, &draft->header, error);
    return packed ? g_bytes_unref_to_array(packed) : NULL;
}

static bool header_fits(const struct draft *draft)
{
    g_autoptr(GByteArray) packed = pack_header(draft, NULL);
    return packed && packed->len <= draft->old->stored.length;
}

static bool place_plane(struct draft *draft, size_t plane, const struct cfs_placement *rules,
                        struct cfs_extent old, GError **error)
{
    struct cfs_span packed = cfs_span_of(draft->packed[plane]);
    uint32_t offset = 0;
    if (!cfs_place(draft->edit, draft->name, rules, old, packed, &offset, error)) {
        return false;
    }
    set_plane(draft, plane, offset, packed.size);
    return true;
}

/* Sets the plane to the first of TRIES offsets in `range`, `stride` apart, at which the header
 * fits, padded if need be to a length whose low byte is 0. If there is none, it goes to the start.
 */
static void try_offsets(struct draft *draft, size_t plane, struct cfs_extent range, uint32_t stride)
{
    uint32_t length = (uint32_t)g_bytes_get_size(draft->packed[plane]);
    const uint32_t lengths[] = {length, MIN(cfs_round_up(length, TRIES), 0xffffU)};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        for (uint32_t try = 0; try < TRIES; try++) {
            set_plane(draft, plane, cfs_round_up(range.offset, stride) + try * stride, lengths[i]);
            if (header_fits(draft)) {
                return;
            }
        }
    }
    set_plane(draft, plane, range.offset, length);
}

/* A packed header must keep its old size, and how well it packs depends on the offsets and lengths
 * in it. So this looks for a better place for a plane that has been placed. */
static bool shift_plane(struct draft *draft, size_t plane, uint32_t stride, GError **error)
{
    struct cfs_extent *stored = &draft->header.planes[plane];
    struct cfs_search search = {.rules = &anywhere,
                                .length = TRIES * stride + stored->length + TRIES};
    cfs_release(draft->edit, draft->name, CFS_REUSE_POOL, *stored);
    g_autoptr(cfs_extents) ranges = cfs_usable_ranges(draft->edit);
    uint32_t start = cfs_space_find(cfs_edit_catalog(draft->edit), ranges, &search);
    if (start == CFS_NOWHERE) {
        return cfs_fail_no_space(draft->edit, &search, error);
    }
    try_offsets(draft, plane, (struct cfs_extent){start, search.length}, stride);
    struct cfs_placement padded = {.padding = stored->length};
    cfs_place_at(draft->edit, NULL, &padded, stored->offset, cfs_span_of(draft->packed[plane]));
    return true;
}

static bool has_new_planes(const struct draft *draft)
{
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        if (draft->packed[plane] || draft->is_removed[plane]) {
            return true;
        }
    }
    return false;
}

/* Only for a save of planes: a header that is written as such must read back byte for byte. */
static bool squeeze_header(struct draft *draft, GError **error)
{
    if (!has_new_planes(draft)) {
        return true;
    }
    uint8_t *name = draft->header.name;
    size_t length = cfs_ted5_name_in(CFS_SPAN(draft->header.name)).size;
    memset(name + length, 0, CFS_TED5_NAME_SIZE - length);
    /* The wider the search, the more the file may grow. */
    for (uint32_t stride = 1; stride <= TRIES; stride *= 16) {
        for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
            if (draft->packed[plane] && !header_fits(draft) &&
                !shift_plane(draft, plane, stride, error)) {
                return false;
            }
        }
    }
    return true;
}

/* Writes the header to a new place, and points the slot at that. */
static bool place_header(struct draft *draft, GError **error)
{
    g_autoptr(GByteArray) bytes = pack_header(draft, error);
    if (!bytes) {
        return false;
    }
    uint32_t size = bytes->len;
    if (draft->format->packing != CFS_TED5_HUFFMAN) {
        cfs_append(bytes, CFS_TED5_MARK);
    }
    uint32_t offset = 0;
    if (!cfs_place(draft->edit, draft->name, &anywhere, (struct cfs_extent){0, 0},
                   cfs_span_of_array(bytes), &offset, error)) {
        return false;
    }
    cfs_ted5_set_slot(draft->edit, draft->slot, offset, size);
    return true;
}

static bool overwrite_header(struct draft *draft, GError **error)
{
    struct cfs_extent old = draft->old->stored;
    if (!header_fits(draft) && !squeeze_header(draft, error)) {
        return false;
    }
    g_autoptr(GByteArray) bytes = pack_header(draft, error);
    if (!bytes) {
        return false;
    }
    if (bytes->len <= old.length) {
        cfs_append_fill(bytes, 0, old.length - bytes->len);
        return cfs_place(draft->edit, draft->name, &in_place, old, cfs_span_of_array(bytes),
                         &old.offset, error);
    }
    if (!cfs_ted5_headers_may_move(draft->edit)) {
        return cfs_fail(error, CFS_ERROR_NO_SPACE,
                        "the map's header packs to %u bytes, but the head inside the game's EXE "
                        "gives it %u: %u bytes missing; give the map a shorter name, or run "
                        "`cartfs expand`",
                        bytes->len, old.length, bytes->len - old.length);
    }
    cfs_ted5_warn_of_moved_header(draft->edit, "the map's header outgrew its place and has moved");
    return place_header(draft, error);
}

/* For a slot that shares its header with another. */
static bool copy_header(struct draft *draft, GError **error)
{
    if (draft->ted5->set.numbering != CFS_TED5_BY_HEAD) {
        return cfs_fail(error, CFS_ERROR_NO_SPACE,
                        "the map's header overlaps other data and cannot move; `cartfs check` says "
                        "which");
    }
    cfs_edit_warn(draft->edit, "the map shared its header and now has its own; a game that keeps "
                               "the head inside its EXE will not see this edit");
    return place_header(draft, error);
}

static struct cfs_extent own_mark(const struct draft *draft)
{
    return cfs_edit_if_exclusive(
        draft->edit, cfs_ted5_find_mark(cfs_edit_image(draft->edit), draft->format, draft->old));
}

/* A save that changes the head too leaves the data in use as it is, and the head switches over. */
static bool move_frozen_header(struct draft *draft, GError **error)
{
    cfs_release(draft->edit, draft->name, CFS_REUSE_POOL, own_header(draft));
    cfs_release(draft->edit, draft->name, CFS_REUSE_POOL, own_mark(draft));
    cfs_ted5_warn_of_moved_header(draft->edit, "the map's header has moved");
    return place_header(draft, error);
}

static bool store_apart(struct draft *draft, const struct cfs_placement *rules, GError **error)
{
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        if (draft->is_removed[plane]) {
            cfs_release(draft->edit, draft->name, CFS_REUSE_POOL, own_plane(draft, plane));
        } else if (draft->packed[plane] &&
                   !place_plane(draft, plane, rules, own_plane(draft, plane), error)) {
            return false;
        }
    }
    if (!draft->old->exists) {
        return place_header(draft, error);
    }
    if (cfs_edit_is_frozen(draft->edit, own_header(draft)) &&
        cfs_ted5_headers_may_move(draft->edit)) {
        return move_frozen_header(draft, error);
    }
    return own_header(draft).length > 0 ? overwrite_header(draft, error)
                                        : copy_header(draft, error);
}

static bool fits_in_place(const struct draft *draft)
{
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        GBytes *packed = draft->packed[plane];
        struct cfs_extent old = own_plane(draft, plane);
        if (draft->is_removed[plane] || (packed && (g_bytes_get_size(packed) != old.length ||
                                                    cfs_edit_is_frozen(draft->edit, old)))) {
            return false;
        }
    }
    return own_header(draft).length > 0 && !cfs_edit_is_frozen(draft->edit, draft->old->stored);
}

/* Releases all of the old map but the run of bytes that begins with its header, which is returned.
 */
static struct cfs_extent give_up_block(const struct draft *draft)
{
    g_autoptr(cfs_extents) pieces = cfs_extents_new();
    cfs_extents_add(pieces, own_header(draft));
    cfs_extents_add(pieces, own_mark(draft));
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        cfs_extents_add(pieces, own_plane(draft, plane));
    }
    struct cfs_extent block = {0, 0};
    for (uint32_t i = 0; i < pieces->count; i++) {
        if (pieces->runs[i].offset == draft->old->stored.offset) {
            block = pieces->runs[i];
        } else {
            cfs_release(draft->edit, draft->name, CFS_REUSE_POOL, pieces->runs[i]);
        }
    }
    return block;
}

/* A MAPTEMP's header, planes and mark, with the header still blank. `inside` gets the place of each
 * plane within the block. */
static GByteArray *gather_block(const struct draft *draft,
                                struct cfs_extent inside[CFS_TED5_MAX_PLANES])
{
    struct cfs_span data = cfs_edit_image(draft->edit)->parts[CFS_TED5_DATA];
    GByteArray *block = g_byte_array_new();
    cfs_append_fill(block, 0, cfs_ted5_header_size(draft->format));
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        struct cfs_extent old = draft->header.planes[plane];
        struct cfs_span bytes = draft->packed[plane] ? cfs_span_of(draft->packed[plane])
                                                     : cfs_span_slice(data, old.offset, old.length);
        /* A plane that the end of the file cuts off has nothing whole to move. */
        if (draft->packed[plane] || (bytes.size == old.length && !is_placeholder(draft, plane))) {
            inside[plane] = (struct cfs_extent){block->len, (uint32_t)bytes.size};
            cfs_append(block, bytes);
        }
    }
    cfs_append(block, CFS_TED5_MARK);
    return block;
}

/* Fills in the header of a block that will lie at `offset`. */
static void finish_block(struct draft *draft, GByteArray *block, uint32_t offset,
                         const struct cfs_extent inside[CFS_TED5_MAX_PLANES])
{
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        if (inside[plane].length > 0) {
            set_plane(draft, plane, offset + inside[plane].offset, inside[plane].length);
        }
    }
    g_autoptr(GBytes) header = cfs_ted5_format_header(draft->format, &draft->header);
    memcpy(block->data, cfs_span_of(header).data, g_bytes_get_size(header));
}

static bool store_block(struct draft *draft, GError **error)
{
    struct cfs_extent inside[CFS_TED5_MAX_PLANES] = {0};
    g_autoptr(GByteArray) block = gather_block(draft, inside);
    uint32_t offset = 0;
    if (!cfs_place(draft->edit, draft->name, &anywhere, give_up_block(draft),
                   cfs_span_of_array(block), &offset, error)) {
        return false;
    }
    finish_block(draft, block, offset, inside);
    cfs_edit_write(draft->edit, offset, cfs_span_of_array(block));
    if (offset != draft->old->stored.offset) {
        cfs_ted5_set_slot(draft->edit, draft->slot, offset, cfs_ted5_header_size(draft->format));
    }
    return true;
}

static bool store_walked(struct draft *draft, GError **error)
{
    struct cfs_extent inside[CFS_TED5_MAX_PLANES] = {0};
    g_autoptr(GByteArray) block = gather_block(draft, inside);
    finish_block(draft, block, 0, inside);
    return cfs_ted5_replace_walked(draft->edit, draft->slot, cfs_span_of_array(block), 0, error);
}

static bool pack_planes(struct draft *draft, const cfs_ted5_planes *planes, GError **error)
{
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        GBytes *cells = planes->cells[plane];
        if (cells && g_bytes_get_size(cells) == 0) {
            draft->is_removed[plane] = true;
            set_plane(draft, plane, 0, 0);
        } else if (cells) {
            draft->packed[plane] =
                cfs_ted5_pack_plane(draft->format, plane, cfs_span_of(cells), error);
            if (!draft->packed[plane]) {
                return false;
            }
        }
    }
    return true;
}

static bool store_packed(struct draft *draft, GError **error)
{
    if (draft->ted5->set.numbering == CFS_TED5_BY_WALK && has_new_planes(draft)) {
        return store_walked(draft, error);
    }
    if (!draft->old->exists && draft->format->packing == CFS_TED5_RLEW) {
        return store_block(draft, error);
    }
    if (!draft->ted5->keeps_blocks) {
        return store_apart(draft, &anywhere, error);
    }
    return fits_in_place(draft) ? store_apart(draft, &in_place, error) : store_block(draft, error);
}

bool cfs_ted5_store_map(cfs_edit *edit, uint32_t slot, struct cfs_ted5_header header,
                        const cfs_ted5_planes *planes, GError **error)
{
    struct draft draft = start_draft(edit, slot);
    draft.header = header;
    bool stored = pack_planes(&draft, planes, error) && store_packed(&draft, error);
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        g_clear_pointer(&draft.packed[plane], g_bytes_unref);
    }
    return stored;
}

void cfs_ted5_release_map(cfs_edit *edit, uint32_t slot)
{
    struct draft draft = start_draft(edit, slot);
    struct cfs_extent mark = own_mark(&draft);
    /* A damaged header may be a stray slot's view of other data. */
    if (!draft.old->has_header || !cfs_ted5_has_legal_size(&draft.old->header)) {
        return;
    }
    cfs_release(edit, draft.name, CFS_REUSE_POOL, give_up_block(&draft));
    /* With its mark, tools that do not read the head would still find the map. */
    cfs_edit_fill(edit, mark, 0);
}
