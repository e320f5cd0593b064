/* A profile as a game: on its own, or on top of a built-in one. */
#include "cartfs/games/profile/game.h"

#include "cartfs/games/console.h"
#include "cartfs/games/padding.h"
#include "cartfs/games/profile/counts.h"
#include "cartfs/games/profile/drawing.h"

static const cfs_profile *profile_of(const struct cfs_game *game)
{
    return (const cfs_profile *)game;
}

const struct cfs_game *cfs_profile_game(const cfs_profile *profile)
{
    return &profile->game;
}

/* The first match that the image does not have; NULL if it has them all. */
static const struct cfs_profile_match *find_mismatch(struct cfs_profile_matches matches,
                                                     struct cfs_span image)
{
    for (size_t i = 0; i < matches.count; i++) {
        if (!cfs_span_matches(image, matches.items[i].offset, matches.items[i].bytes)) {
            return &matches.items[i];
        }
    }
    return NULL;
}

/* The index of the first release that the image is; the number of releases if it is none. */
static size_t find_release(const cfs_profile *profile, struct cfs_span image)
{
    size_t index = 0;
    while (index < profile->release_count &&
           find_mismatch(profile->releases[index].matches, image)) {
        index++;
    }
    return index;
}

bool cfs_profile_has_matches(const cfs_profile *profile)
{
    bool releases_have = profile->release_count > 0;
    for (size_t i = 0; i < profile->release_count; i++) {
        releases_have &= profile->releases[i].matches.count > 0;
    }
    return releases_have || profile->matches.count > 0;
}

bool cfs_profile_matches_image(const cfs_profile *profile, struct cfs_span image)
{
    return !find_mismatch(profile->matches, image) &&
           (profile->release_count == 0 || find_release(profile, image) < profile->release_count);
}

static bool check_release(const cfs_profile *profile, struct cfs_span image, GError **error)
{
    size_t index = find_release(profile, image);
    bool is_known = index < profile->release_count;
    if (profile->release_count == 0 || (is_known && profile->releases[index].is_supported)) {
        return true;
    }
    g_autoptr(GString) supported = g_string_new(NULL);
    for (size_t i = 0; i < profile->release_count; i++) {
        if (profile->releases[i].is_supported) {
            g_string_append_printf(supported, "%s%s", supported->len ? " or " : "",
                                   profile->releases[i].name);
        }
    }
    return cfs_fail(error, CFS_ERROR_UNSUPPORTED, "this is %s, which %s does not describe; use %s",
                    is_known ? profile->releases[index].name : "a game or a release",
                    profile->ini->path, supported->str);
}

/* Every scan checks this, because a save or another program may have changed the image. */
static bool check_fit(const cfs_profile *profile, const struct cfs_image *image, GError **error)
{
    const struct cfs_profile_match *match = find_mismatch(profile->matches, image->parts[0]);
    if (match) {
        return cfs_ini_refuse(profile->ini, match->line, error,
                              "the image has other bytes at 0x%x; use the game and release that "
                              "this profile is for",
                              match->offset);
    }
    if (!check_release(profile, image->parts[0], error)) {
        return false;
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
                         const char *advice, struct cfs_span image, cfs_catalog *catalog)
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
                      : advice,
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
    catalog->growth.advice = !profile->absolute_path ? "make it smaller or simpler"
                             : console->has_fixed_size
                                 ? "simplify it, or give the profile space with `free`"
                                 : "simplify it, or give the profile space with `free` or `grow`";
    if (profile->growth.length > 0) {
        allow_growth(console, profile->growth,
                     profile->absolute_path
                         ? "simplify it, or widen `free` or `grow` in the profile"
                         : catalog->growth.advice,
                     image, catalog);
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
    return cfs_profile_scan_tables(profile, find_release(profile, image->parts[0]), image, catalog,
                                   error);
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

static void inspect_table(const struct cfs_profile_table *table, const struct cfs_image *image,
                          const cfs_catalog *catalog, struct cfs_report *report)
{
    /* A table whose slots depend on the image may well have none. */
    bool has_files = table->part_count > 0 || table->is_hidden || table->when;
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        has_files |= asset->kind == &table->kind;
        if (asset->kind == &table->kind && asset->read_only) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, asset->path, "read-only: %s",
                               asset->read_only);
        }
    }
    if (!has_files) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "no slot of table %s holds an asset; check its offset, codec and size",
                           table->name);
    } else if (cfs_profile_table_goes_on(table, image, catalog)) {
        cfs_report_finding(
            report, CFS_SEVERITY_WARNING, NULL,
            "table %s seems to have more than %u slots; raise `count`, since an edit "
            "may change data that the others share",
            table->name, table->slot_count);
    }
    /* Only a codec can show that something is really there. */
    for (guint i = 0; table->kind.chain.outer && i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        if (claim->label == table->unlisted_label) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                               "0x%x holds %s; it has no file, and is left as it is",
                               claim->extent.offset, claim->label);
        }
    }
    g_autofree char *warning = cfs_profile_codec_warning(table, image, catalog);
    if (warning) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, "%s", warning);
    }
}

static void inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                    struct cfs_report *report)
{
    const cfs_profile *profile = profile_of(catalog->game);
    if (profile->absolute_path) {
        cfs_report_fact(report, "profile",
                        g_variant_new_take_string(g_utf8_make_valid(profile->absolute_path, -1)));
    }
    if (profile->release_count > 0) {
        const char *name = profile->releases[find_release(profile, image->parts[0])].name;
        cfs_report_fact(report, "release", g_variant_new_take_string(g_utf8_make_valid(name, -1)));
    }
    for (guint i = 0; profile->tables && i < profile->tables->len; i++) {
        inspect_table(cfs_profile_table_at(profile, i), image, catalog, report);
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

static void list_scenes(const struct cfs_image *image, const cfs_catalog *catalog,
                        cfs_scenes *scenes)
{
    const struct cfs_game *base = profile_of(catalog->game)->base;
    if (base && base->art) {
        base->art->list(image, catalog, scenes);
    }
    cfs_profile_list_scenes(catalog, scenes);
}

static const struct cfs_art art = {.list = list_scenes};

static void derive_game(cfs_profile *profile, struct cfs_game game)
{
    game.name = profile->game.name ? profile->game.name : game.name;
    game.scan = scan;
    game.fix_checksums = fix_checksums;
    game.inspect = inspect;
    game.art = &art;
    profile->game = game;
}

void cfs_profile_make_game(cfs_profile *profile)
{
    const struct cfs_game alone = {
        .id = profile->game.id ? profile->game.id : "profile",
        .name = cfs_ini_keep(profile->ini, g_path_get_basename(profile->ini->path)),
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
