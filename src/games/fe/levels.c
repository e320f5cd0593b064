#include "cartfs/games/fe/levels.h"

#include "cartfs/catalog/place.h"
#include "cartfs/games/fe/changes.h"
#include "cartfs/games/fe/kinds.h"
#include "cartfs/games/fe/split.h"

enum {
    LAST_INDEX = CFS_FE_SLOT_LIMIT - 1
};

/* What a path such as maps/f0.bin says. The index may be out of range. */
struct level {
    enum cfs_fe_list list; /* CFS_FE_NO_LIST if the path has another form */
    uint32_t index;
};

static struct level level_of(const char *path)
{
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        const char *folder = cfs_fe_tables[list].name;
        if (!cfs_fe_tables[list].kind || !g_str_has_prefix(path, folder) ||
            path[strlen(folder)] != '/') {
            continue;
        }
        const char *name = path + strlen(folder) + 1;
        size_t digits = strspn(name, "0123456789abcdef");
        bool is_number = digits == 2 || (digits == 3 && g_ascii_isdigit(name[0]) && name[0] != '0');
        if (is_number && g_str_equal(name + digits, ".bin")) {
            return (struct level){list, (uint32_t)g_ascii_strtoull(name, NULL, 16)};
        }
    }
    return (struct level){CFS_FE_NO_LIST, 0};
}

static enum cfs_slot slot_type(const cfs_catalog *catalog G_GNUC_UNUSED, const char *path)
{
    return level_of(path).list == CFS_FE_NO_LIST ? CFS_SLOT_NONE : CFS_SLOT_FILE;
}

/* Some tools make lists of 255 slots, so slot ff counts only if the next list starts behind it. */
static uint32_t usable_length(const struct cfs_fe_layout *layout, enum cfs_fe_list list)
{
    for (enum cfs_fe_list next = 0; next < CFS_FE_LIST_COUNT; next++) {
        if (layout->lists[next] == layout->lists[list] + CFS_FE_SLOT_LIMIT * CFS_FE_POINTER_SIZE) {
            return layout->lengths[list];
        }
    }
    return MIN(layout->lengths[list], LAST_INDEX);
}

/* Whether the slot holds no pointer, and no chapter expects another kind there. */
static bool is_free(const cfs_catalog *catalog, struct level level)
{
    const struct cfs_fe_layout *layout = catalog->detail;
    const struct cfs_fe_slot *slot = layout->slots[level.list][level.index];
    return slot && level.index < usable_length(layout, level.list) && slot->is_null &&
           (slot->named_as & ~(1U << level.list)) == 0;
}

static bool is_free_once_split(const struct cfs_fe_layout *layout, struct level level)
{
    const struct cfs_fe_slot *slot = layout->slots[level.list][level.index];
    if (!slot || slot->list == CFS_FE_NO_LIST) {
        return !slot || slot->is_null || !slot->covered_by;
    }
    return !cfs_fe_stay_together(slot->list, level.list) ||
           (slot->list == level.list && slot->is_null);
}

static bool is_past_the_list(const struct cfs_fe_layout *layout, struct level level)
{
    return level.list != CFS_FE_NO_LIST && level.index <= LAST_INDEX &&
           level.index >= usable_length(layout, level.list);
}

/* A split breaks Event Assembler's patches, so a slot that merely holds another kind does not call
 * for one. It does if the batch leads to a split anyway, or removes what is there: chapters may
 * name that until the batch's sets are stored. `batch` may be NULL. */
static bool calls_for_split(const struct cfs_fe_layout *layout, struct level level,
                            const cfs_changes *batch)
{
    for (guint i = 0; batch && i < batch->len; i++) {
        const struct cfs_change *change = cfs_changes_at(batch, i);
        struct level other = level_of(change->path);
        if ((change->type == CFS_CHANGE_ADD && is_past_the_list(layout, other)) ||
            (change->type == CFS_CHANGE_REMOVE && other.index == level.index)) {
            return true;
        }
    }
    return is_past_the_list(layout, level);
}

static bool refuse_slot(const struct cfs_fe_layout *layout, struct level level, GError **error)
{
    const struct cfs_fe_slot *slot = layout->slots[level.list][level.index];
    if (!slot || (level.index >= usable_length(layout, level.list) && !slot->uses)) {
        return cfs_fail(error, CFS_ERROR_FORBIDDEN,
                        "another tool made the list of %s, and it is known to have only %u slots; "
                        "choose a lower one",
                        cfs_fe_tables[level.list].name, usable_length(layout, level.list));
    }
    const char *way_out = cfs_fe_can_split(layout) && is_free_once_split(layout, level)
                              ? ", or give each kind a list of its own with `cartfs expand`"
                              : "";
    if (slot->list == CFS_FE_NO_LIST) {
        return cfs_fail(error, CFS_ERROR_FORBIDDEN,
                        "slot %02x is taken by data that cartfs does not know; choose a free one",
                        level.index);
    }
    return cfs_fail(
        error, CFS_ERROR_FORBIDDEN,
        "slot %02x is taken by one of the %s, which share this list; choose a free one%s",
        level.index, cfs_fe_tables[slot->list].name, way_out);
}

/* Gives the offset of the level's list, after splitting the lists if its slot needs that. */
static bool make_room(cfs_edit *edit, struct level level, const cfs_changes *batch, uint32_t *list,
                      GError **error)
{
    const cfs_catalog *catalog = cfs_edit_catalog(edit);
    const struct cfs_fe_layout *layout = catalog->detail;
    if (level.index == 0 || level.index > LAST_INDEX) {
        return cfs_fail(
            error, CFS_ERROR_FORBIDDEN,
            "a chapter names a slot by one byte, in which 0 means none; choose one from 01 to ff");
    }
    if (is_free(catalog, level)) {
        *list = layout->lists[level.list];
        return true;
    }
    if (!cfs_fe_can_split(layout) || !is_free_once_split(layout, level) ||
        !calls_for_split(layout, level, batch)) {
        return refuse_slot(layout, level, error);
    }
    uint32_t lists[CFS_FE_LIST_COUNT] = {0};
    bool is_split = cfs_fe_split(edit, lists, error);
    *list = lists[level.list];
    return is_split;
}

/* One screen of metatile 0, a config of zeros, one empty tile, no changes, or rows of greys. Each
 * can be told from the other kinds while no chapter names it. */
static GByteArray *make_blank(enum cfs_fe_list list)
{
    GByteArray *blank = g_byte_array_new();
    switch (list) {
    case CFS_FE_MAPS:
        cfs_append_fill(blank, 0, cfs_fe_map_size(CFS_FE_SCREEN_WIDTH, CFS_FE_SCREEN_HEIGHT));
        blank->data[0] = CFS_FE_SCREEN_WIDTH;
        blank->data[1] = CFS_FE_SCREEN_HEIGHT;
        break;
    case CFS_FE_CHANGES:
        cfs_append(blank, CFS_SPAN(cfs_fe_end_mark));
        break;
    case CFS_FE_PALETTES:
        for (uint32_t i = 0; blank->len < CFS_FE_PALETTE_SIZE; i++) {
            const uint32_t grey_step = 0x0842; /* 2 in each channel */
            cfs_append_int(blank, 2, CFS_LITTLE_ENDIAN, i % CFS_PALETTE_ROW * grey_step);
        }
        break;
    default:
        cfs_append_fill(blank, 0, list == CFS_FE_CONFIGS ? CFS_FE_CONFIG_SIZE : CFS_FE_TILE_SIZE);
    }
    return blank;
}

/* The level starts blank even if the batch has its content, which is then validated like any edit.
 */
static bool add(cfs_edit *edit, const char *path, const cfs_changes *batch, GError **error)
{
    struct level level = level_of(path);
    const struct cfs_kind *kind = cfs_fe_tables[level.list].kind;
    g_autoptr(GByteArray) blank = make_blank(level.list);
    g_autoptr(GBytes) packed =
        cfs_chain_encode(&kind->chain, cfs_span_of_array(blank), NULL, error);
    uint32_t list = 0;
    uint32_t offset = 0;
    if (!packed || !make_room(edit, level, batch, &list, error) ||
        !cfs_place(edit, path, &kind->placement, (struct cfs_extent){0, 0}, cfs_span_of(packed),
                   &offset, error)) {
        return false;
    }
    cfs_fe_point(edit, list + level.index * CFS_FE_POINTER_SIZE, offset);
    return true;
}

/* The chapters whose entries name the slot in any role, as "00, 03". */
static char *list_users(const struct cfs_fe_layout *layout, const struct cfs_fe_slot *slot)
{
    const unsigned most = 6;
    GString *users = g_string_new(NULL);
    unsigned count = 0;
    for (uint32_t chapter = 0; chapter < layout->first_foreign; chapter++) {
        if (cfs_fe_count_uses(layout, cfs_asset_content(layout->entries[chapter]), slot) > 0 &&
            count++ < most) {
            g_string_append_printf(users, "%s%02x", count > 1 ? ", " : "", chapter);
        }
    }
    if (count > most) {
        g_string_append_printf(users, " and %u more", count - most);
    }
    g_string_prepend(users, count > 1 ? "chapters " : "chapter ");
    return g_string_free(users, FALSE);
}

static bool remove_level(cfs_edit *edit, const char *path, GError **error)
{
    const cfs_catalog *catalog = cfs_edit_catalog(edit);
    const struct cfs_asset *asset = cfs_catalog_find(catalog, path);
    const struct cfs_fe_slot *slot = asset->detail;
    if (slot->uses > 0) {
        g_autofree char *users = list_users(catalog->detail, slot);
        return cfs_fail(error, CFS_ERROR_FORBIDDEN,
                        "it is still named by %s; change that index in the chapter's entry first",
                        users);
    }
    for (guint i = 0; asset->content && i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        if (claim->asset == asset && cfs_catalog_count_claims(catalog, claim->extent) == 1) {
            cfs_release(edit, path, asset->placement->reuse, claim->extent);
        }
    }
    cfs_edit_fill(edit, (struct cfs_extent){slot->offset, CFS_FE_POINTER_SIZE}, 0);
    return true;
}

/* Gives the new index to each field that names the asset, so that every chapter plays as before. */
static void renumber(cfs_edit *edit, const struct cfs_asset *asset, uint32_t index)
{
    const struct cfs_fe_layout *layout = cfs_edit_catalog(edit)->detail;
    const struct cfs_fe_slot *slot = asset->detail;
    for (uint32_t chapter = 0; chapter < layout->first_foreign; chapter++) {
        const struct cfs_asset *entry = layout->entries[chapter];
        for (enum cfs_fe_role role = 0; role < CFS_FE_ROLE_COUNT; role++) {
            if (cfs_fe_chapter_asset(layout, chapter, role) == asset) {
                cfs_edit_link(edit, entry->path);
                cfs_edit_write_int(edit, entry->stored.offset + cfs_fe_index_at(layout, role), 1,
                                   CFS_LITTLE_ENDIAN, index);
            }
        }
    }
    if (slot->uses > 0) {
        g_autofree char *users = list_users(layout, slot);
        cfs_edit_warn(edit, "what was %s stays with %s, under the index 0x%02x", asset->path, users,
                      index);
    }
}

static void write_slot(cfs_edit *edit, uint32_t offset, const struct cfs_asset *asset)
{
    static const uint8_t null[CFS_FE_POINTER_SIZE];
    const struct cfs_fe_slot *old = asset ? asset->detail : NULL;
    cfs_edit_permit(edit, (struct cfs_extent){offset, CFS_FE_POINTER_SIZE});
    cfs_edit_write(edit, offset, old ? cfs_asset_content(old->pointer_file) : CFS_SPAN(null));
}

static bool move(cfs_edit *edit, const char *from, const char *path, GError **error)
{
    const cfs_catalog *catalog = cfs_edit_catalog(edit);
    const struct cfs_fe_layout *layout = catalog->detail;
    const struct cfs_asset *moved = cfs_catalog_find(catalog, from);
    const struct cfs_asset *displaced = cfs_catalog_find(catalog, path);
    struct level source = level_of(from);
    struct level target = level_of(path);
    if (source.list != target.list) {
        return cfs_fail(error, CFS_ERROR_FORBIDDEN, "%s is a %s; choose a slot in %s/", from,
                        moved->kind->noun, cfs_fe_tables[source.list].name);
    }
    uint32_t list = layout->lists[target.list];
    if (!displaced && !make_room(edit, target, NULL, &list, error)) {
        return false;
    }
    write_slot(edit, list + target.index * CFS_FE_POINTER_SIZE, moved);
    write_slot(edit, list + source.index * CFS_FE_POINTER_SIZE, displaced);
    renumber(edit, moved, target.index);
    if (displaced) {
        renumber(edit, displaced, source.index);
    }
    return true;
}

const struct cfs_levels cfs_fe_levels = {
    .slot = slot_type, .add = add, .remove = remove_level, .move = move};

bool cfs_fe_expand(cfs_edit *edit, GError **error)
{
    uint32_t lists[CFS_FE_LIST_COUNT] = {0};
    return cfs_fe_can_split(cfs_edit_catalog(edit)->detail)
               ? cfs_fe_split(edit, lists, error)
               : cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                          "the pointer list is split already, and nothing else can be expanded");
}

static bool is_added(const cfs_changes *changes, uint32_t index)
{
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        if (change->type == CFS_CHANGE_ADD && level_of(change->path).index == index) {
            return true;
        }
    }
    return false;
}

/* The lowest index that no chapter names, and that is free or that an addition would free. 0 if
 * there is none. */
static uint32_t find_free_index(const cfs_catalog *catalog, enum cfs_fe_list list,
                                const cfs_changes *changes)
{
    const struct cfs_fe_layout *layout = catalog->detail;
    for (struct level level = {list, 1}; level.index <= LAST_INDEX; level.index++) {
        const struct cfs_fe_slot *slot = layout->slots[list][level.index];
        bool is_gained = is_past_the_list(layout, level) && cfs_fe_can_split(layout) &&
                         is_free_once_split(layout, level);
        if ((is_free(catalog, level) || is_gained) && !(slot && slot->uses) &&
            !is_added(changes, level.index)) {
            return level.index;
        }
    }
    return 0;
}

bool cfs_fe_add_map_changes(const cfs_catalog *catalog, const struct cfs_asset *entry,
                            const cfs_rows *records, cfs_changes *changes, GError **error)
{
    const struct cfs_fe_layout *layout = catalog->detail;
    const struct cfs_asset *old = cfs_fe_chapter_asset(layout, entry->slot, CFS_FE_ROLE_CHANGES);
    if (old) {
        return cfs_fail(error, CFS_ERROR_DAMAGED,
                        "%s is damaged: %s; restore it, or make its index 0 in %s", old->path,
                        old->damage, entry->path);
    }
    uint32_t index = find_free_index(catalog, CFS_FE_CHANGES, changes);
    if (index == 0) {
        return cfs_fail(
            error, CFS_ERROR_NO_SPACE,
            "no slot is free for another list of map changes; remove one with `cartfs rm`");
    }
    g_autofree char *path =
        g_strdup_printf("%s/%02x.bin", cfs_fe_tables[CFS_FE_CHANGES].name, index);
    const struct cfs_asset added = {
        .path = path, .kind = &cfs_fe_changes_kind, .placement = &cfs_fe_changes_kind.placement};
    g_autoptr(GBytes) list = cfs_rows_join(&added, records, error);
    if (!list) {
        return false;
    }
    GByteArray *row = g_byte_array_new();
    cfs_append(row, cfs_asset_content(entry));
    row->data[cfs_fe_index_at(layout, CFS_FE_ROLE_CHANGES)] = (uint8_t)index;
    g_autoptr(GBytes) named = g_byte_array_free_to_bytes(row);
    cfs_changes_add_level(changes, CFS_CHANGE_ADD, path, NULL);
    cfs_changes_set(changes, entry->path, named);
    cfs_changes_set(changes, path, list);
    return true;
}
