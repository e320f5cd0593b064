/* A profile as a game: on its own, or on top of a built-in one. */
#include "cartfs/games/console.h"
#include "cartfs/games/padding.h"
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

/* Every scan checks this, because a save or another program may have changed the image. */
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
                              profile->console->id);
    }
    return !profile->base || profile->base->probe(image) ||
           cfs_ini_refuse(profile->ini, profile->extends_line, error,
                          "the image is not %s; use that game, or remove `extends`",
                          profile->base->name);
}

static void allow_growth(const struct cfs_console *console, struct cfs_extent range,
                         struct cfs_span image, cfs_catalog *catalog)
{
    uint32_t save_memory =
        console->find_save_memory ? console->find_save_memory(image) : UINT32_MAX;
    uint32_t limit = MIN(cfs_extent_end(range), save_memory);
    struct cfs_extent added = cfs_extent_between(range.offset, (uint32_t)MIN(image.size, limit));
    catalog->growth = (struct cfs_growth){
        .limit = limit,
        .step = console->growth_step,
        /* Only where blocks in use are tagged can zeros be told from data. */
        .filler = console->tags ? cfs_padding_filler(image, added) : 0xFF,
        .tags = console->tags,
        .tagged_from = console->tags ? range.offset : 0,
        .advice = limit < cfs_extent_end(range)
                      ? "simplify it, since the ROM cannot grow into the cartridge's save memory"
                      : "simplify it, or widen `free` or `grow` in the profile",
    };
    cfs_scan_claim(catalog, CFS_CLAIM_RESERVED,
                   cfs_extent_between((uint32_t)image.size, range.offset),
                   "the trimmed end of the game");
    cfs_padding_declare_free(catalog, image, added);
}

static void scan_cartridge(const cfs_profile *profile, struct cfs_span image, cfs_catalog *catalog)
{
    const struct cfs_console *console = profile->console;
    cfs_scan_claim(catalog, CFS_CLAIM_RESERVED,
                   console->find_header ? console->find_header(console, image) : console->header,
                   "the cartridge header");
    cfs_console_scan(console, image, catalog);
    catalog->growth.advice = "simplify it, or give the profile room with `free` or `grow`";
    if (profile->growth.length > 0) {
        allow_growth(console, profile->growth, image, catalog);
    }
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
        scan_cartridge(profile, image->parts[0], catalog);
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
        cfs_console_fix_checksums(game, edit);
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
        cfs_console_inspect(image, catalog, report);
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
