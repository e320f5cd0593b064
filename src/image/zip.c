#include "cartfs/image/zip.h"

#include <zip.h>

#include "cartfs/image/container.h"

/* Every member is unpacked to see whether it is a ROM, so their number and total are bounded. */
#define MEMBER_COUNT_LIMIT 1000
#define TOTAL_LIMIT (2 * CFS_IMAGE_LIMIT)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_source_t, zip_source_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(zip_error_t, zip_error_fini)

bool cfs_zip_recognise(struct cfs_span file)
{
    /* A member's header, or the end record of an empty archive. */
    return cfs_span_matches(file, 0, CFS_SPAN_TEXT("PK\x03\x04")) ||
           cfs_span_matches(file, 0, CFS_SPAN_TEXT("PK\x05\x06"));
}

static bool fail_reading(GError **error, zip_error_t *cause)
{
    bool unsupported = zip_error_code_zip(cause) == ZIP_ER_COMPNOTSUPP;
    return cfs_fail(error, unsupported ? CFS_ERROR_UNSUPPORTED : CFS_ERROR_DAMAGED,
                    "cannot read the zip: %s; unpack it with another program, or get a fresh copy",
                    zip_error_strerror(cause));
}

static bool fail_writing(GError **error, zip_error_t *cause)
{
    return cfs_fail(error, CFS_ERROR_FAILED,
                    "cannot rebuild the zip: %s; unpack it and work on the ROM itself",
                    zip_error_strerror(cause));
}

/* `*storage` borrows the archive's bytes, and holds the new ones once the zip is closed. The caller
 * frees it, also on failure. */
static zip_t *open_archive(struct cfs_span archive, zip_source_t **storage, GError **error)
{
    g_auto(zip_error_t) cause;
    zip_error_init(&cause);
    *storage = zip_source_buffer_create(archive.data, archive.size, 0, &cause);
    zip_t *zip = *storage ? zip_open_from_source(*storage, 0, &cause) : NULL;
    if (!zip) {
        fail_reading(error, &cause);
        return NULL;
    }
    zip_source_keep(*storage); /* only an archive that opened takes over a reference */
    return zip;
}

/* A member's name, safe to print on one line. */
static char *name_of(zip_t *zip, uint64_t index)
{
    const char *stored = zip_get_name(zip, index, ZIP_FL_ENC_GUESS);
    char *name = g_strdup(stored ? stored : "");
    for (char *c = name; *c; c++) {
        if (g_ascii_iscntrl(*c)) {
            *c = '?';
        }
    }
    return name;
}

static bool check_member(zip_t *zip, const zip_stat_t *member, GError **error)
{
    g_autofree char *name = name_of(zip, member->index);
    if (member->encryption_method != ZIP_EM_NONE) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "'%s' in the zip is encrypted; unpack it with its password", name);
    }
    if (member->size > CFS_IMAGE_LIMIT) {
        return cfs_fail(error, CFS_ERROR_TOO_BIG,
                        "'%s' in the zip unpacks to %" G_GUINT64_FORMAT " bytes, and the limit is "
                        "%u MiB; unpack the ROM, or zip it alone",
                        name, member->size, CFS_IMAGE_LIMIT >> 20);
    }
    return true;
}

/* The zip's directory, as zip_stat_t, once it is known to be within the limits. */
static GArray *list_members(zip_t *zip, GError **error)
{
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(zip_stat_t));
    uint64_t count = (uint64_t)zip_get_num_entries(zip, 0);
    uint64_t total = 0;
    for (uint64_t i = 0; i < count; i++) {
        zip_stat_t member;
        if (zip_stat_index(zip, i, 0, &member) != 0) {
            fail_reading(error, zip_get_error(zip));
            return NULL;
        }
        if (!check_member(zip, &member, error)) {
            return NULL;
        }
        total += member.size;
        if (count > MEMBER_COUNT_LIMIT || total > TOTAL_LIMIT) {
            cfs_error_set(error, CFS_ERROR_TOO_BIG,
                          "the zip holds more than %d files or %u MiB; unpack the ROM, or zip it "
                          "alone",
                          MEMBER_COUNT_LIMIT, TOTAL_LIMIT >> 20);
            return NULL;
        }
        g_array_append_val(members, member);
    }
    return g_steal_pointer(&members);
}

static GBytes *unpack(zip_t *zip, const zip_stat_t *member, GError **error)
{
    g_autoptr(zip_file_t) file = zip_fopen_index(zip, member->index, 0);
    if (!file) {
        fail_reading(error, zip_get_error(zip));
        return NULL;
    }
    /* Asking for one byte too many exposes a false size, and makes libzip check the CRC, which it
     * does only on meeting the end. */
    size_t capacity = (size_t)member->size + 1;
    g_autofree uint8_t *content = g_malloc(capacity);
    size_t size = 0;
    zip_int64_t got = 0;
    while (size < capacity && (got = zip_fread(file, content + size, capacity - size)) > 0) {
        size += (size_t)got;
    }
    if (got < 0) {
        fail_reading(error, zip_file_get_error(file));
        return NULL;
    }
    if (size != member->size) {
        g_autofree char *name = name_of(zip, member->index);
        cfs_error_set(error, CFS_ERROR_DAMAGED,
                      "'%s' in the zip does not unpack to its stated %zu bytes; get a fresh copy",
                      name, capacity - 1);
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&content), size);
}

static void fail_several(zip_t *zip, uint64_t first, uint64_t second, GError **error)
{
    g_autofree char *one = name_of(zip, first);
    g_autofree char *other = name_of(zip, second);
    cfs_error_set(error, CFS_ERROR_UNSUPPORTED,
                  "the zip holds several ROMs, such as '%s' and '%s'; unpack the one you want", one,
                  other);
}

GBytes *cfs_zip_extract_rom(struct cfs_span archive, bool (*is_rom)(struct cfs_span member),
                            bool or_largest, uint64_t *index, GError **error)
{
    g_autoptr(zip_source_t) storage = NULL;
    g_autoptr(zip_t) zip = open_archive(archive, &storage, error);
    g_autoptr(GArray) members = zip ? list_members(zip, error) : NULL;
    if (!members) {
        return NULL;
    }
    g_autoptr(GBytes) rom = NULL;
    const zip_stat_t *largest = NULL;
    for (guint i = 0; i < members->len; i++) {
        const zip_stat_t *member = &g_array_index(members, zip_stat_t, i);
        g_autoptr(GBytes) content = unpack(zip, member, error);
        if (!content) {
            return NULL;
        }
        if (member->size > (largest ? largest->size : 0)) {
            largest = member;
        }
        if (!is_rom(cfs_span_of(content))) {
            continue;
        }
        if (rom) {
            fail_several(zip, *index, i, error);
            return NULL;
        }
        rom = g_steal_pointer(&content);
        *index = i;
    }
    if (rom) {
        return g_steal_pointer(&rom);
    }
    if (or_largest && largest) {
        *index = largest->index;
        return unpack(zip, largest, error);
    }
    cfs_error_set(error, CFS_ERROR_UNSUPPORTED,
                  "the zip holds no SNES, GBA or Mega Drive ROM; unpack it and name the game's "
                  "own file");
    return NULL;
}

/* Left alone, libzip would give the member the present time and a method of its own choosing. */
static bool replace_member(zip_t *zip, uint64_t index, struct cfs_span content)
{
    zip_stat_t old;
    if (zip_stat_index(zip, index, 0, &old) != 0) {
        return false;
    }
    zip_source_t *source = zip_source_buffer(zip, content.data, content.size, 0);
    if (!source || zip_file_replace(zip, index, source, 0) != 0) {
        zip_source_free(source); /* the archive owns it only after a success */
        return false;
    }
    zip_int32_t method = old.comp_method == ZIP_CM_STORE ? ZIP_CM_STORE : ZIP_CM_DEFLATE;
    return zip_set_file_compression(zip, index, method, 0) == 0 &&
           zip_file_set_mtime(zip, index, old.mtime, 0) == 0;
}

static GBytes *read_storage(zip_source_t *storage, GError **error)
{
    zip_stat_t stat;
    if (zip_source_stat(storage, &stat) != 0 || zip_source_open(storage) != 0) {
        fail_writing(error, zip_source_error(storage));
        return NULL;
    }
    g_autofree uint8_t *bytes = g_malloc((size_t)stat.size);
    bool complete = zip_source_read(storage, bytes, stat.size) == (zip_int64_t)stat.size;
    if (zip_source_close(storage) != 0 || !complete) {
        fail_writing(error, zip_source_error(storage));
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&bytes), (size_t)stat.size);
}

GBytes *cfs_zip_replace(struct cfs_span archive, uint64_t index, struct cfs_span content,
                        GError **error)
{
    g_autoptr(zip_source_t) storage = NULL;
    zip_t *zip = open_archive(archive, &storage, error);
    if (!zip) {
        return NULL;
    }
    if (!replace_member(zip, index, content) || zip_close(zip) != 0) {
        fail_writing(error, zip_get_error(zip));
        zip_discard(zip); /* a close that fails frees nothing */
        return NULL;
    }
    g_autoptr(GBytes) rebuilt = read_storage(storage, error);
    if (rebuilt && g_bytes_get_size(rebuilt) > CFS_IMAGE_LIMIT) {
        cfs_error_set(error, CFS_ERROR_NO_SPACE,
                      "the zip would grow past the %u MiB that cartfs can open again; unpack it "
                      "and work on the ROM itself",
                      CFS_IMAGE_LIMIT >> 20);
        return NULL;
    }
    return g_steal_pointer(&rebuilt);
}
