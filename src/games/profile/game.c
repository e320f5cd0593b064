/* A profile as a game: on its own, or on top of a built-in one. */
#include "cartfs/games/profile/counts.h"

static const cfs_profile *profile_of(const struct cfs_game *game)
{
    return (const cfs_profile *)game;
}

const struct cfs_game *cfs_profile_game(const cfs_profile *profile)
{
    return &profile->game;
}

const struct cfs_profile_match *cfs_profile_mismatch(const cfs_profile *profile,
                                                     struct cfs_span image)
{
    for (guint i = 0; i < profile->matches->len; i++) {
        const struct cfs_profile_match *match =
            &g_array_index(profile->matches, struct cfs_profile_match, i);
        if (!cfs_span_matches(image, match->offset, match->bytes)) {
            return match;
        }
    }
    return NULL;
}

/* Every scan checks, so that no save and no other program can leave the profile behind. */
static bool check_fit(const cfs_profile *profile, const struct cfs_image *image, GError **error)
{
    const struct cfs_profile_match *match = cfs_profile_mismatch(profile, image->parts[0]);
    if (match) {
        return cfs_ini_refuse(profile->ini, match->line, error,
                              "the image has other bytes at 0x%x; use the game and release that "
                              "this profile is for",
                              match->offset);
    }
    if (!cfs_console_fits(profile->console, image->parts[0])) {
        return cfs_ini_refuse(profile->ini, profile->platform_line, error,
                              "the image has no %s header; correct `platform`",
                              profile->console->name);
    }
    return !profile->base || profile->base->probe(image) ||
           cfs_ini_refuse(profile->ini, profile->extends_line, error,
                          "the image is not %s; use that game, or remove `extends`",
                          profile->base->name);
}

static bool scan(const struct cfs_game *game, const struct cfs_image *image, cfs_catalog *catalog,
                 GError **error)
{
    const cfs_profile *profile = profile_of(game);
    const struct cfs_game *base = profile->base;
    catalog->game = game;
    if (!profile->ini) {
        return base->scan(base, image, catalog, error);
    }
    if (!check_fit(profile, image, error) || (base && !base->scan(base, image, catalog, error))) {
        return false;
    }
    if (!base) {
        cfs_console_scan(profile->console, profile->growth, image->parts[0], catalog);
    }
    for (guint i = 0; i < profile->free_ranges->len; i++) {
        cfs_scan_declare_free(catalog,
                              g_array_index(profile->free_ranges, struct cfs_free_range, i));
    }
    return cfs_profile_scan_tables(profile, image, catalog, error);
}

static void fix_checksums(const struct cfs_game *game, cfs_edit *edit)
{
    const cfs_profile *profile = profile_of(game);
    if (!profile->base) {
        cfs_console_fix_checksums(profile->console, edit);
    } else if (profile->base->fix_checksums) {
        profile->base->fix_checksums(profile->base, edit);
    }
}

static void inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                    struct cfs_report *report)
{
    const cfs_profile *profile = profile_of(catalog->game);
    if (profile->ini) {
        cfs_report_fact(report, "profile",
                        g_variant_new_take_string(g_utf8_make_valid(profile->absolute_path, -1)));
        cfs_profile_report_counts(profile, image, catalog, report);
    }
    for (guint i = 0; profile->unread && i < profile->unread->len; i++) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, "a profile was passed over: %s",
                           (const char *)profile->unread->pdata[i]);
    }
    if (!profile->base) {
        cfs_console_inspect(profile->console, image, catalog, report);
    } else if (profile->base->inspect) {
        profile->base->inspect(image, catalog, report);
    }
}

static void derive_game(cfs_profile *profile, struct cfs_game game)
{
    game.name = profile->game.name ? profile->game.name : game.name;
    game.scan = scan;
    game.fix_checksums = fix_checksums;
    game.inspect = inspect;
    profile->game = game;
}

void cfs_profile_make_game(cfs_profile *profile)
{
    const struct cfs_game alone = {
        .id = "profile",
        .name = cfs_ini_keep(profile->ini, g_path_get_basename(profile->absolute_path)),
        .platform = profile->console->platform,
    };
    derive_game(profile, profile->base ? *profile->base : alone);
}

cfs_profile *cfs_profile_around(const struct cfs_game *game)
{
    cfs_profile *profile = g_new0(cfs_profile, 1);
    profile->base = game;
    derive_game(profile, *game);
    return profile;
}

void cfs_profile_note_unread(cfs_profile *profile, GPtrArray *reasons)
{
    profile->unread = g_ptr_array_ref(reasons);
}
