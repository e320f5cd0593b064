#include "cartfs/games/ted5/slots.h"

#include "cartfs/games/ted5/ted5.h"

/* Whether the game has a head inside its EXE, and no script replaces that with the set's. */
static bool may_ignore_head(const cfs_edit *edit)
{
    const struct cfs_ted5 *ted5 = cfs_ted5_of(cfs_edit_catalog(edit));
    return cfs_ted5_ships_head_in_exe(ted5->engine, ted5->set.format.packing) &&
           !cfs_ted5_script_loads_head(cfs_edit_image(edit));
}

/* The head that the game beside the set will use instead of the set's; NULL if none is known. */
static const struct cfs_ted5_exe_head *rival_head(const cfs_edit *edit)
{
    return may_ignore_head(edit) ? cfs_ted5_find_exe_head(cfs_edit_image(edit)) : NULL;
}

bool cfs_ted5_begin_head_change(cfs_edit *edit, GError **error)
{
    const struct cfs_ted5 *ted5 = cfs_ted5_of(cfs_edit_catalog(edit));
    if (ted5->set.numbering == CFS_TED5_BY_EXE) {
        return cfs_fail(error, CFS_ERROR_READ_ONLY,
                        "this changes the head, which is inside %s; run `cartfs expand` to give "
                        "the set a MAPHEAD of its own",
                        ted5->exe_head->file);
    }
    if (ted5->set.numbering != CFS_TED5_BY_HEAD) {
        return cfs_fail(error, CFS_ERROR_READ_ONLY,
                        "this changes the head, and none is here; put the set's MAPHEAD beside it, "
                        "or else the game's EXE and run `cartfs expand`");
    }
    const struct cfs_ted5_exe_head *rival = rival_head(edit);
    if (rival) {
        cfs_edit_warn(edit,
                      "the game goes by the head inside %s, not by %s; `cartfs expand` gives it a "
                      "script that loads that",
                      rival->file, cfs_edit_image(edit)->names[CFS_TED5_HEAD]);
    }
    return true;
}

bool cfs_ted5_headers_may_move(const cfs_edit *edit)
{
    return cfs_ted5_of(cfs_edit_catalog(edit))->set.numbering == CFS_TED5_BY_HEAD &&
           !rival_head(edit);
}

void cfs_ted5_warn_of_moved_header(cfs_edit *edit, const char *event)
{
    if (may_ignore_head(edit)) {
        cfs_edit_warn(edit, "%s, so the game must load %s instead of the head inside its EXE",
                      event, cfs_edit_image(edit)->names[CFS_TED5_HEAD]);
    }
}

static uint32_t empty_value(const cfs_edit *edit, const struct cfs_ted5_head *head, uint32_t slot)
{
    const struct cfs_image *image = cfs_edit_image(edit);
    /* A 0 in slot 0 could lead to a header, and zeros past the stock slots read as TILEINFO. */
    if (slot >= CFS_TED5_STOCK_SLOTS ||
        (slot == 0 && !cfs_span_matches(image->parts[CFS_TED5_DATA], 0, CFS_TED5_SIGNATURE))) {
        return UINT32_MAX;
    }
    for (uint32_t other = head->slot_count; other-- > 1;) {
        uint32_t value = cfs_ted5_slot_value(image, head, other);
        if (!cfs_ted5_is_offset(value)) {
            return value;
        }
    }
    return UINT32_MAX;
}

static void write_growing(cfs_edit *edit, struct cfs_extent field, uint32_t value)
{
    size_t part = cfs_part_of(field.offset);
    cfs_edit_grow(edit, part, cfs_extent_end(field) - cfs_part_start(part), 0);
    cfs_edit_permit(edit, field);
    cfs_edit_write_int(edit, field.offset, field.length, CFS_LITTLE_ENDIAN, value);
}

static void write_slot(cfs_edit *edit, const struct cfs_ted5_head *head, uint32_t slot,
                       uint32_t value, uint32_t header_size)
{
    /* The slots of this head end where other data begins. */
    if (head->type == CFS_TED5_NO_HEAD ||
        (slot >= head->slot_count && (head->rest.length > 0 || head->header_sizes))) {
        return;
    }
    uint32_t present = (uint32_t)cfs_image_from(cfs_edit_image(edit), head->slots).size / 4;
    for (uint32_t gap = present; gap < slot; gap++) {
        write_growing(edit, (struct cfs_extent){head->slots + 4 * gap, 4},
                      empty_value(edit, head, gap));
    }
    write_growing(edit, (struct cfs_extent){head->slots + 4 * slot, 4}, value);
    if (head->header_sizes) {
        uint32_t width = head->type == CFS_TED5_MAPTHEAD ? 4 : 1;
        write_growing(edit, (struct cfs_extent){head->header_sizes + width * slot, width},
                      header_size);
    }
}

void cfs_ted5_set_slot(cfs_edit *edit, uint32_t slot, uint32_t value, uint32_t header_size)
{
    const struct cfs_ted5_set *set = &cfs_ted5_of(cfs_edit_catalog(edit))->set;
    for (size_t i = 0; i < G_N_ELEMENTS(set->heads); i++) {
        write_slot(edit, &set->heads[i], slot, value, header_size);
    }
}

void cfs_ted5_clear_slot(cfs_edit *edit, uint32_t slot)
{
    const struct cfs_ted5_set *set = &cfs_ted5_of(cfs_edit_catalog(edit))->set;
    for (size_t i = 0; i < G_N_ELEMENTS(set->heads); i++) {
        write_slot(edit, &set->heads[i], slot, empty_value(edit, &set->heads[i], slot), 0);
    }
}
