/* The input is a digit that picks a ROM, then a profile. If that loads, it opens the ROM, and one
 * of its assets is shown and edited. */
#include "cartfs/games/profile/profile.h"

#include "fuzz/subject.h"

#define PROFILE "fuzz.profile"

enum {
    EDIT_ONE_IN = 4
};

static const char *const roms[] = {"smk", "fe", "wily", "sonic1", "sonic2", "firered", "dragon"};

/* Between them and the profiles that we ship, every key occurs. */
static const char *const examples[] = {
    "0[profile]\nformat = 1\nplatform = snes-hirom\nfree = 0x7ff00-0x7ffff of 0xff\n"
    "[table a]\npointers = 0x1e749\nslots = 0-2, 5\nbank = 0xc2\nstride = 3\nnull = 0\nalign = 2\n"
    "reuse = pool\ncross-banks = yes\nfields = x, - 2, y 2\nsize = 20\n",
    "0[profile]\nformat = 1\nplatform = snes-hirom\nextends = smk\n"
    "[table a]\ndata = 0x100\ngrid = 4x4\ncell = 2\norder = big\npath = b/c\n",
    "0[profile]\nformat = 1\nplatform = flat\ngrow = 0x80000-0x8ffff\n"
    "[table a]\npointers = 0x1e749\ncount = 4\npointer-size = 2\nbase = 0x100\ngrid = stored 1\n"
    "max-size = 4000\nreuse = self\n[table b]\ndata = 0x20\ncodec = rlew\nrlew-tag = 7\n",
    "2[profile]\nformat = 1\nplatform = mega-drive\nmatch = 0x100 \"SEGA\"\n"
    "[table a]\ndata = 0x1000\ncount = 3\nfields = a 4, b\n",
    "0[profile]\nformat = 2\nplatform = flat\nfree = 0x7ff00-0x7ffff of 0xff min-run 4\n"
    "[table a]\npointers = 0x100 high 0x110 bank 0x120\ncount = 3\nwindow = 0-0x7fff\n"
    "address-bits = 20\n[part n]\nhidden = yes\nsize = 1\n[part b]\nalign = 2\n"
    "length = u8[n[slot]] * 2\n[table c]\ndata = 0x300, 0x400\ngrid = 2x3\ncells = columns\n"
    "[table d]\ndata = 0x500\nholds = objects\nfields = x, y\nunit = 8\n"
    "[table e]\ndata = 0x600\nholds = tiles\npixels = planes 2\nsize = 64\n"
    "[art]\ngrids = c\ntiles = e\nobjects = d\n",
};

static void edit(cfs_snapshot *snapshot, const struct cfs_asset *asset, uint32_t seed)
{
    struct cfs_span old = cfs_asset_content(asset);
    uint8_t *bytes = g_memdup2(old.data, old.size);
    for (size_t at = seed % 4; at < MIN(old.size, seed % 256); at += 3) {
        bytes[at] += (uint8_t)(at + 1);
    }
    g_autoptr(GBytes) content = g_bytes_new_take(bytes, old.size);
    fuzz_edit(snapshot, asset->path, content);
}

static bool run(const char *name G_GNUC_UNUSED, struct cfs_span input)
{
    sample_write_file(".", PROFILE, cfs_span_from(input, 1));
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_profile) profile = cfs_profile_load(PROFILE, &error);
    if (!fuzz_outcome(profile, &error)) {
        return false;
    }
    const cfs_snapshot *rom = fuzz_snapshot(
        sample_find(roms[(uint8_t)(cfs_span_u8(input, 0) - '0') % G_N_ELEMENTS(roms)]));
    g_autoptr(cfs_snapshot) snapshot =
        cfs_snapshot_new(cfs_profile_game(profile), rom->parts, rom->image.names, NULL, &error);
    if (!fuzz_outcome(snapshot, &error)) {
        return false;
    }
    guint count = snapshot->catalog->assets->len;
    if (count > 0 && fuzz_one_in(input, EDIT_ONE_IN)) {
        uint32_t seed = (uint32_t)(cfs_span_hash(input) >> 32);
        /* A base game's assets come first, so the last are the profile's own. */
        const struct cfs_asset *asset =
            cfs_catalog_at(snapshot->catalog, count - 1 - (seed >> 8) % MIN(count, 16));
        if (!asset->kind->is_pointer) {
            fuzz_show(snapshot, fuzz_view("text"), asset->path);
        }
        edit(snapshot, asset, seed);
    }
    return true;
}

static void add_shipped(GPtrArray *seeds, struct cfs_span rom, const char *name)
{
    g_autofree char *path = g_build_filename(TEST_ROOT, "profiles", name, NULL);
    g_autoptr(GBytes) text = cfs_file_read(path, CFS_PROFILE_FILE_LIMIT, NULL, NULL);
    cfs_append(fuzz_add_seed(seeds, rom), cfs_span_of(text));
}

static void seed(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    add_shipped(seeds, CFS_SPAN_TEXT("0"), "mario-kart-tracks.profile");
    add_shipped(seeds, CFS_SPAN_TEXT("1"), "fire-emblem-tile-configs.profile");
    add_shipped(seeds, CFS_SPAN_TEXT("3"), "sonic1.profile");
    add_shipped(seeds, CFS_SPAN_TEXT("4"), "sonic2.profile");
    add_shipped(seeds, CFS_SPAN_TEXT("5"), "firered.profile");
    add_shipped(seeds, CFS_SPAN_TEXT("6"), "dragon.profile");
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        fuzz_add_seed(seeds, (struct cfs_span){(const uint8_t *)examples[i], strlen(examples[i])});
    }
}

FUZZ_TARGET(profile, "profile", run, seed)
