/* Storing a chapter's entry. A changed index must name the right kind of asset, and an asset that
 * loses its last chapter must not be lost. Both checks read the ROM, which `validate` cannot. */
#include "cartfs/catalog/place.h"
#include "cartfs/games/fe/changes.h"
#include "cartfs/games/fe/kinds.h"

struct retarget {
    cfs_edit *edit;
    const struct cfs_fe_layout *layout;
    struct cfs_span rom;
    struct cfs_span old, entry;
};

/* Whether a slot that no chapter names could hold an asset of `list`. It can if its target
 * resembles one. Uncompressed kinds are hard to recognise, so for those it is enough that the
 * target resembles no other kind and can be read. */
static bool could_belong_to(struct cfs_span rom, const struct cfs_fe_slot *slot,
                            enum cfs_fe_list list)
{
    enum cfs_fe_list resembled = cfs_fe_identify(rom, slot, slot->covered_by | 1u << list);
    const struct cfs_kind *kind = cfs_fe_tables[list].kind;
    uint32_t target = 0;
    if (resembled != CFS_FE_NO_LIST || (kind && kind->chain.outer) ||
        !cfs_fe_follow(rom, rom, slot->offset, &target) || target % 4 != 0) {
        return resembled == list;
    }
    struct cfs_fe_changes changes;
    return list == CFS_FE_CHANGES ? cfs_fe_changes_read(rom, target, &changes, NULL)
                                  : cfs_span_holds(rom, target, kind ? kind->size : 1);
}

/* What is wrong with a slot in this role, newly allocated; NULL if nothing is. */
static char *why_unusable(struct cfs_span rom, const struct cfs_fe_slot *slot,
                          enum cfs_fe_role role)
{
    enum cfs_fe_list list = cfs_fe_roles[role].list;
    uint32_t target = 0;
    if (!slot || !cfs_fe_follow(rom, rom, slot->offset, &target)) {
        return g_strdup("points at nothing");
    }
    if (slot->list != CFS_FE_NO_LIST && slot->list != list) {
        return g_strdup_printf("belongs to the %s", cfs_fe_tables[slot->list].name);
    }
    if (slot->list == CFS_FE_NO_LIST && !could_belong_to(rom, slot, list)) {
        return g_strdup_printf("points at something else, at 0x%x", target);
    }
    if (slot->asset && slot->asset->damage) {
        return g_strdup_printf("is damaged (%s)", slot->asset->damage);
    }
    /* Every type of stream has its size in the top three bytes of its first word. */
    size_t size =
        slot->asset ? cfs_asset_content(slot->asset).size : cfs_span_le32(rom, target) >> 8;
    if (role == CFS_FE_ROLE_TILESET2 && size > CFS_FE_TILESET2_LIMIT) {
        return g_strdup_printf("holds %zu bytes, where a second tileset has room for %d", size,
                               CFS_FE_TILESET2_LIMIT);
    }
    return NULL;
}

static bool check_new_index(const struct retarget *retarget, enum cfs_fe_role role, GError **error)
{
    const struct cfs_fe_role_rules *rules = &cfs_fe_roles[role];
    const struct cfs_fe_slot *slot = cfs_fe_named_slot(retarget->layout, retarget->entry, role);
    unsigned index = cfs_fe_index(retarget->layout, retarget->entry, role);
    if (index == 0 && rules->optional) {
        if (role == CFS_FE_ROLE_EVENTS) {
            cfs_edit_warn(retarget->edit, "the chapter has no events now");
        }
        return true;
    }
    g_autofree char *reason = why_unusable(retarget->rom, slot, role);
    if (reason) {
        return cfs_fail(
            error, CFS_ERROR_INVALID,
            "the %s index (offset 0x%x) is 0x%02x, and that slot %s; choose one of the %s",
            rules->name, cfs_fe_index_at(retarget->layout, role), index, reason,
            cfs_fe_tables[rules->list].name);
    }
    if (slot->list == CFS_FE_NO_LIST) {
        cfs_edit_warn(retarget->edit,
                      "slot 0x%02x was not known to be one of the %s, and is taken for one now",
                      index, cfs_fe_tables[rules->list].name);
    }
    return true;
}

/* Once no chapter names a slot, only its content tells its type. Refuses if that would give the
 * wrong type, and warns if it would give none. */
static bool check_old_index(const struct retarget *retarget, enum cfs_fe_role role, GError **error)
{
    const struct cfs_fe_layout *layout = retarget->layout;
    const struct cfs_fe_slot *slot = cfs_fe_named_slot(layout, retarget->old, role);
    if (!slot || !slot->asset || !slot->asset->content ||
        slot->uses > cfs_fe_count_uses(layout, retarget->old, slot) ||
        cfs_fe_count_uses(layout, retarget->entry, slot) > 0 ||
        cfs_fe_identify(retarget->rom, slot, slot->covered_by) == slot->list) {
        return true;
    }
    if (slot->list == cfs_fe_roles[role].list &&
        !could_belong_to(retarget->rom, slot, slot->list)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "no other chapter names %s, and its content would pass for something else, "
                        "so it would be lost; name it in another chapter first",
                        slot->asset->path);
    }
    cfs_edit_warn(retarget->edit, "%s leaves the tree until a chapter names it again",
                  slot->asset->path);
    return true;
}

static bool check_name(const struct retarget *retarget, GError **error)
{
    uint32_t pointer = cfs_span_le32(retarget->entry, CFS_FE_ENTRY_NAME);
    uint32_t name = 0;
    return pointer == 0 || pointer == cfs_span_le32(retarget->old, CFS_FE_ENTRY_NAME) ||
           cfs_fe_follow(retarget->rom, retarget->entry, CFS_FE_ENTRY_NAME, &name) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "the name pointer (offset 0x%x) is 0x%08x, which is outside the ROM; keep the "
                    "old one, or write 0",
                    CFS_FE_ENTRY_NAME, pointer);
}

bool cfs_fe_entry_store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                        GError **error)
{
    const struct cfs_fe_layout *layout = cfs_edit_catalog(edit)->detail;
    struct retarget retarget = {edit, layout, cfs_edit_image(edit)->parts[0],
                                cfs_asset_content(asset), content};
    for (enum cfs_fe_role role = 0; role < CFS_FE_ROLE_COUNT; role++) {
        if (cfs_fe_index(layout, content, role) == cfs_fe_index(layout, retarget.old, role)) {
            continue;
        }
        if (!check_new_index(&retarget, role, error) || !check_old_index(&retarget, role, error)) {
            return false;
        }
    }
    return check_name(&retarget, error) && cfs_store(edit, asset, content, error);
}
