/* Which images a profile is for: its matches, and its [release] sections. */
#include "cartfs/games/profile/read.h"

static const struct cfs_profile_key keys[] = {{"name", 2}, {"match", 2}, {"supported", 2}, {0}};

/* The matches are read even after an earlier error, so that a search can tell whether a broken
 * profile was meant for the image. */
struct cfs_profile_matches cfs_profile_read_matches(struct cfs_section *section)
{
    cfs_ini *ini = section->ini;
    GError *earlier = g_steal_pointer(&ini->error);
    const struct cfs_setting *list = cfs_section_list(section, "match", CFS_PROFILE_LIST_LIMIT);
    struct cfs_profile_matches matches = {.count = list ? list->items->len : 0};
    matches.items = cfs_ini_keep(ini, g_new(struct cfs_profile_match, matches.count));
    for (size_t i = 0; i < matches.count; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        struct cfs_profile_match *match = &matches.items[i];
        match->line = item.line;
        match->offset = cfs_item_number(ini, cfs_item_shift(ini, &item), 0, CFS_IMAGE_LIMIT - 1);
        match->bytes = cfs_item_bytes(ini, item);
        if (match->bytes.size == 0) {
            cfs_ini_fail(ini, item.line,
                         "a match is an offset, then hex bytes such as 4e 71, or \"text\" that has "
                         "no comma, ; or #");
        }
    }
    matches.count = ini->error ? 0 : matches.count;
    if (earlier) {
        g_clear_error(&ini->error);
        ini->error = earlier;
    }
    return matches;
}

void cfs_profile_read_release(cfs_profile *profile, struct cfs_section *section)
{
    if (profile->release_count == CFS_PROFILE_RELEASE_LIMIT) {
        cfs_ini_fail(profile->ini, section->line, "a profile has at most %d releases; split it",
                     CFS_PROFILE_RELEASE_LIMIT);
        return;
    }
    struct cfs_profile_release *release = &profile->releases[profile->release_count++];
    cfs_profile_open_section(profile, section, keys);
    const struct cfs_setting *name = cfs_section_list(section, "name", CFS_PROFILE_LINE_LIMIT);
    release->name = name ? name->text : "";
    release->line = section->line;
    release->matches = cfs_profile_read_matches(section);
    release->is_supported = cfs_section_flag_or(section, "supported", true);
    if (!name || release->matches.count == 0) {
        cfs_ini_fail(profile->ini, section->line, "a [release] needs a `name` and a `match`");
    }
}

void cfs_profile_check_releases(cfs_profile *profile)
{
    bool has_supported = profile->release_count == 0;
    for (size_t i = 0; i < profile->release_count; i++) {
        const struct cfs_profile_release *release = &profile->releases[i];
        has_supported |= release->is_supported;
        GHashTableIter names;
        gpointer name = NULL;
        gpointer value = NULL;
        g_hash_table_iter_init(&names, profile->names.meanings);
        while (release->is_supported && g_hash_table_iter_next(&names, &name, &value)) {
            const cfs_expression *meaning = value;
            if (meaning->operation == CFS_OP_PER_RELEASE && meaning->per_release[i] < 0) {
                cfs_ini_fail(profile->ini, release->line,
                             "another release has `let %s`; give this one its own",
                             (const char *)name);
            }
        }
    }
    if (!has_supported) {
        cfs_ini_fail(profile->ini, profile->releases->line,
                     "no release is supported; add one that the tables describe");
    }
}
