/* The tracks. Each is stored as a length word and then what the Z80 is given: a little-endian
 * start address and an SMPS song. */
#include "cartfs/games/review.h"
#include "cartfs/games/wily/parts.h"
#include "cartfs/games/wily/store.h"

enum {
    LENGTH_SIZE = 2,
    Z80_BASE = 0x1000,
    START_UP_COPY = 0x55E, /* bytes of the first track that start-up copies, whatever its length */

    SONG_FM_COUNT = 2,
    SONG_PSG_COUNT = 3,
    SONG_HEADER = 6, /* then each channel, beginning with its address */
    FM_CHANNEL = 4,
    PSG_CHANNEL = 6,
};

/* A length stays even so that whatever follows the track stays aligned. */
static GBytes *pad_track(struct cfs_span content, GError **error G_GNUC_UNUSED)
{
    GByteArray *padded = g_byte_array_new();
    cfs_append(padded, content);
    cfs_append_fill(padded, 0, content.size % 2);
    return g_byte_array_free_to_bytes(padded);
}

/* From a Z80 address on; empty if that lies outside the track. */
static struct cfs_span from_address(struct cfs_span track, uint32_t address)
{
    return cfs_span_from(track, address >= Z80_BASE ? address - Z80_BASE : SIZE_MAX);
}

static struct cfs_span song_of(struct cfs_span track)
{
    return from_address(track, cfs_span_le16(track, 0));
}

static size_t channel_offset(struct cfs_span song, size_t channel)
{
    size_t fm = MIN(channel, cfs_span_u8(song, SONG_FM_COUNT));
    return SONG_HEADER + fm * FM_CHANNEL + (channel - fm) * PSG_CHANNEL;
}

static size_t channel_count(struct cfs_span song)
{
    return (size_t)cfs_span_u8(song, SONG_FM_COUNT) + cfs_span_u8(song, SONG_PSG_COUNT);
}

static bool holds_header(struct cfs_span track)
{
    struct cfs_span song = song_of(track);
    return channel_offset(song, channel_count(song)) <= song.size;
}

static bool validate_track(const cfs_catalog *catalog G_GNUC_UNUSED, const struct cfs_asset *asset,
                           struct cfs_span content, GPtrArray *warnings, GError **error)
{
    if (!holds_header(content)) {
        const struct cfs_review review = {
            warnings, error, asset->content && !holds_header(cfs_asset_content(asset))};
        return cfs_review_reject(
            &review,
            "its %zu bytes hold no whole song header at its start address 0x%04x; begin with the "
            "bytes 02 10 and then the song, without a length word",
            content.size, cfs_span_le16(content, 0));
    }
    struct cfs_span song = song_of(content);
    for (size_t channel = 0; channel < channel_count(song); channel++) {
        uint32_t address = cfs_span_le16(song, channel_offset(song, channel));
        if (from_address(content, address).size == 0) {
            cfs_warn(warnings,
                     "channel %zu begins at 0x%04x, outside the track, "
                     "which the Z80 sees at 0x%04x to 0x%04zx",
                     channel, address, Z80_BASE, Z80_BASE + content.size - 1);
            break;
        }
    }
    return true;
}

static bool store_track(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                        GError **error)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    cfs_append_int(record, LENGTH_SIZE, CFS_BIG_ENDIAN, (uint32_t)content.size);
    cfs_append(record, content);
    return cfs_wily_store(edit, asset, cfs_span_of_array(record), error);
}

static const struct cfs_kind track_kind = {
    .noun = "track",
    .placement = CFS_WILY_MOVABLE,
    .length = CFS_LENGTH_FREE,
    .max_size = CFS_WILY_LONGEST_TRACK,
    .normalize = pad_track,
    .validate = validate_track,
    .store = store_track,
};

static void load_track(const struct cfs_wily_scan *scan, struct cfs_asset *track)
{
    uint32_t offset = track->stored.offset;
    uint32_t length = cfs_span_be16(scan->rom, offset);
    struct cfs_span content = cfs_span_slice(scan->rom, offset + LENGTH_SIZE, length);
    if (length > CFS_WILY_LONGEST_TRACK || content.size < length) {
        cfs_scan_damage(track, cfs_scan_text(scan->catalog,
                                             "its length word at 0x%x says %u bytes, more than the "
                                             "%s holds",
                                             offset, length,
                                             length > CFS_WILY_LONGEST_TRACK ? "Z80" : "image"));
        cfs_wily_reserve(scan, offset, track->path);
        return;
    }
    cfs_scan_content(scan->catalog, track, cfs_span_copy(content));
    track->stored.length = LENGTH_SIZE + length;
    cfs_wily_reject_code(scan, track);
}

/* Start-up copies the first track from its stock address, so those bytes must stay in use. */
static void keep_start_up_range(const struct cfs_wily_scan *scan, struct cfs_asset *track)
{
    uint32_t length =
        cfs_wily_max_length(scan->survey, CFS_WILY_FIRST_TRACK, LENGTH_SIZE + START_UP_COPY);
    if (track->stored.offset == CFS_WILY_FIRST_TRACK) {
        track->stored.length = MAX(track->stored.length, length);
        cfs_scan_copy_placement(scan->catalog, track)->why_immovable =
            "start-up reads track 00 from a fixed address";
    } else {
        cfs_scan_claim(scan->catalog, CFS_CLAIM_RESERVED,
                       (struct cfs_extent){CFS_WILY_FIRST_TRACK, length}, "music for start-up");
    }
}

void cfs_wily_scan_music(const struct cfs_wily_scan *scan)
{
    cfs_catalog *catalog = scan->catalog;
    for (uint32_t slot = 0; slot < CFS_WILY_TRACK_COUNT; slot++) {
        const char *number = cfs_scan_text(catalog, "%02x", slot);
        const char *path = cfs_scan_text(catalog, "music/%s.bin", number);
        uint32_t location = cfs_wily_slot(CFS_WILY_TRACK_POINTERS, slot);
        cfs_scan_pointer(catalog, scan->image, cfs_scan_text(catalog, "pointers/%s", path),
                         &cfs_wily_pointer_kind,
                         (struct cfs_extent){location, CFS_WILY_POINTER_SIZE}, path);
        struct cfs_asset *track = cfs_wily_scan_target(scan, path, &track_kind, location);
        track->slot = slot;
        if (!track->damage) {
            load_track(scan, track);
        }
        if (slot == 0) {
            keep_start_up_range(scan, track);
        }
        cfs_wily_scan_row(scan, "music", number, location, track);
    }
}
