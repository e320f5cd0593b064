#include "cartfs/games/ted5/exe.h"

#include "cartfs/base/order.h"
#include "cartfs/games/ted5/dos_path.h"
#include "cartfs/image/file.h"

/* Fields of the MZ header. The first two count paragraphs. */
enum {
    HEADER_SIZE = 0x08,
    CODE_SEGMENT = 0x16,
    LZEXE_MARK = 0x1c,
    PKLITE_MARK = 0x1e,
    SHORTEST_HEADER = 0x20,
    PARAGRAPH = 16,
    STUB_STREAM_SIZE = 8, /* in LZEXE's unpacking code, which follows the stream */
};

static int by_size(gconstpointer a, gconstpointer b)
{
    return cfs_compare(cfs_file_stamp(*(const char *const *)b).size,
                       cfs_file_stamp(*(const char *const *)a).size);
}

GPtrArray *cfs_ted5_find_exes(const char *folder)
{
    GPtrArray *paths = cfs_dos_glob(folder, "*.exe");
    g_ptr_array_sort(paths, by_size);
    while (paths->len > 0 && cfs_file_stamp(paths->pdata[0]).size > CFS_TED5_EXE_LIMIT) {
        g_ptr_array_remove_index(paths, 0);
    }
    return paths;
}

/* LZEXE's stream: data bytes, with words of flag bits among them. */
struct stream {
    struct cfs_cursor in;
    uint32_t flags, flags_left;
};

static void load_flags(struct stream *stream)
{
    stream->flags = cfs_cursor_le16(&stream->in);
    stream->flags_left = 16;
}

/* The next word is fetched as soon as the last bit is taken, and so before that bit's data. */
static uint32_t take_flag(struct stream *stream)
{
    uint32_t flag = stream->flags & 1;
    stream->flags >>= 1;
    if (--stream->flags_left == 0) {
        load_flags(stream);
    }
    return flag;
}

struct copy {
    size_t distance, length;
    bool is_end;
};

static struct copy take_copy(struct stream *stream)
{
    if (!take_flag(stream)) {
        size_t length = 2 + 2 * take_flag(stream);
        length += take_flag(stream);
        return (struct copy){0x100U - cfs_cursor_u8(&stream->in), length, false};
    }
    uint32_t low = cfs_cursor_u8(&stream->in);
    uint32_t high = cfs_cursor_u8(&stream->in);
    size_t distance = 0x2000U - (low | high >> 3 << 8);
    if (high & 7) {
        return (struct copy){distance, (high & 7) + 2, false};
    }
    /* A count of 1 tells the DOS code to move on to the next segment. */
    uint32_t count = cfs_cursor_u8(&stream->in);
    return count > 1 ? (struct copy){distance, count + 1, false}
                     : (struct copy){.is_end = count == 0};
}

static GBytes *fail_damaged(const char *reason, GError **error)
{
    cfs_error_set(error, CFS_ERROR_DAMAGED, "%s; restore it from a backup", reason);
    return NULL;
}

static GBytes *expand_lzexe(struct cfs_span packed, GError **error)
{
    struct stream stream = {.in = {.span = packed}};
    load_flags(&stream);
    g_autofree uint8_t *out = g_malloc0(CFS_TED5_EXE_LIMIT);
    for (size_t size = 0;;) {
        bool is_literal = take_flag(&stream);
        struct copy copy = is_literal ? (struct copy){.length = 1} : take_copy(&stream);
        if (stream.in.overrun) {
            return fail_damaged("its LZEXE stream is cut off", error);
        }
        if (copy.is_end) {
            return g_bytes_new(out, size);
        }
        if (copy.distance > size) {
            return fail_damaged("its LZEXE stream copies from before its start", error);
        }
        if (copy.length > CFS_TED5_EXE_LIMIT - size) {
            return fail_damaged("it unpacks to more than DOS can load", error);
        }
        for (size_t end = size + copy.length; size < end; size++) {
            out[size] = is_literal ? cfs_cursor_u8(&stream.in) : out[size - copy.distance];
        }
    }
}

GBytes *cfs_ted5_exe_unpack(struct cfs_span file, GError **error)
{
    if (file.size < SHORTEST_HEADER || !(cfs_span_matches(file, 0, CFS_SPAN_TEXT("MZ")) ||
                                         cfs_span_matches(file, 0, CFS_SPAN_TEXT("ZM")))) {
        cfs_error_set(error, CFS_ERROR_UNSUPPORTED, "not a DOS program; use the game's own");
        return NULL;
    }
    if (cfs_span_matches(file, PKLITE_MARK, CFS_SPAN_TEXT("PKLITE"))) {
        cfs_error_set(error, CFS_ERROR_UNSUPPORTED,
                      "packed with PKLITE, which cartfs does not read; unpack it first");
        return NULL;
    }
    size_t start = (size_t)PARAGRAPH * cfs_span_le16(file, HEADER_SIZE);
    if (!cfs_span_matches(file, LZEXE_MARK, CFS_SPAN_TEXT("LZ91")) &&
        !cfs_span_matches(file, LZEXE_MARK, CFS_SPAN_TEXT("LZ09"))) {
        return cfs_span_copy(cfs_span_from(file, start));
    }
    size_t stub = start + (size_t)PARAGRAPH * cfs_span_le16(file, CODE_SEGMENT);
    size_t size = (size_t)PARAGRAPH * cfs_span_le16(file, stub + STUB_STREAM_SIZE);
    if (size == 0 || size > stub) {
        return fail_damaged("its LZEXE stub is cut off or damaged", error);
    }
    return expand_lzexe(cfs_span_from(file, stub - size), error);
}

GBytes *cfs_ted5_exe_read(const char *path, GError **error)
{
    g_autoptr(GBytes) file = cfs_file_read(path, CFS_TED5_EXE_LIMIT, NULL, error);
    GBytes *image = file ? cfs_ted5_exe_unpack(cfs_span_of(file), error) : NULL;
    if (file && !image) {
        g_autofree char *name = g_path_get_basename(path);
        g_prefix_error(error, "%s: ", name);
    }
    return image;
}

size_t cfs_ted5_exe_find(struct cfs_span image, size_t from, struct cfs_span wanted)
{
    struct cfs_span rest = cfs_span_from(image, from);
    const uint8_t *found =
        rest.size > 0 ? memmem(rest.data, rest.size, wanted.data, wanted.size) : NULL;
    return found ? (size_t)(found - image.data) : CFS_TED5_NOWHERE;
}

enum {
    BRANCHES = CFS_TED5_DICTIONARY_SIZE / 2,
    ROOT_NODE = CFS_TED5_DICTIONARY_SIZE - 4,
};

/* Every byte, and every node but the root, is the end of exactly one branch. */
static bool is_dictionary(struct cfs_span table)
{
    bool is_seen[BRANCHES] = {false};
    for (size_t at = 0; at < CFS_TED5_DICTIONARY_SIZE; at += 2) {
        uint16_t branch = cfs_span_le16(table, at);
        if (branch >= BRANCHES || is_seen[branch]) {
            return false;
        }
        is_seen[branch] = true;
    }
    return true;
}

size_t cfs_ted5_exe_find_dictionary(struct cfs_span image, size_t from)
{
    /* The root is the last node, and one of its branches leads to the node before it. */
    for (size_t at = from; cfs_span_holds(image, at, CFS_TED5_DICTIONARY_SIZE); at++) {
        if ((cfs_span_le16(image, at + ROOT_NODE) == BRANCHES - 1 ||
             cfs_span_le16(image, at + ROOT_NODE + 2) == BRANCHES - 1) &&
            is_dictionary(cfs_span_from(image, at))) {
            return at;
        }
    }
    return CFS_TED5_NOWHERE;
}

enum {
    SLOTS_SIZE = 400,
    LARGEST_OFFSET = 0xffffff,
};

static bool are_slots(struct cfs_span slots)
{
    bool has_map = false;
    for (size_t at = 0; at < slots.size; at += 4) {
        uint32_t offset = cfs_span_le32(slots, at);
        if (offset > LARGEST_OFFSET && offset != UINT32_MAX) {
            return false;
        }
        has_map = has_map || (offset != 0 && offset != UINT32_MAX);
    }
    return has_map && slots.size == SLOTS_SIZE;
}

size_t cfs_ted5_exe_find_head(struct cfs_span image, size_t from)
{
    const struct cfs_span tag = CFS_SPAN_TEXT("\xcd\xab");
    size_t at = cfs_ted5_exe_find(image, from, tag);
    while (at != CFS_TED5_NOWHERE && !are_slots(cfs_span_slice(image, at + tag.size, SLOTS_SIZE))) {
        at = cfs_ted5_exe_find(image, at + 1, tag);
    }
    return at;
}
