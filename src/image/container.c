#include "cartfs/image/container.h"

#include "cartfs/image/gba.h"
#include "cartfs/image/mega_drive.h"
#include "cartfs/image/snes.h"
#include "cartfs/image/zip.h"

/* How a dump, zipped or not, holds its image. */
enum form {
    FORM_PLAIN,
    FORM_HEADERED,
    FORM_SWAPPED,
    FORM_SMD,
};

struct cfs_container {
    enum cfs_platform platform;
    enum form form;
    uint8_t header[CFS_COPIER_HEADER_SIZE];
    size_t image_size; /* when the header was read */
    GBytes *archive;   /* NULL unless zipped */
    uint64_t member;
};

const char *cfs_platform_name(enum cfs_platform platform)
{
    static const char *const names[] = {
        [CFS_PLATFORM_FLAT] = "flat file",       [CFS_PLATFORM_SNES] = "SNES",
        [CFS_PLATFORM_GBA] = "Game Boy Advance", [CFS_PLATFORM_MEGA_DRIVE] = "Mega Drive",
        [CFS_PLATFORM_DETECT] = "unknown",
    };
    return names[platform];
}

/* The least likely to match by chance comes first. */
static enum cfs_platform detect(struct cfs_span dump)
{
    if (cfs_mega_drive_recognise(dump)) {
        return CFS_PLATFORM_MEGA_DRIVE;
    }
    bool is_gba = cfs_gba_recognise(dump);
    if (is_gba && cfs_span_u8(dump, CFS_GBA_COMPLEMENT) == cfs_gba_complement(dump)) {
        return CFS_PLATFORM_GBA;
    }
    if (cfs_snes_recognise(dump)) {
        return CFS_PLATFORM_SNES;
    }
    return is_gba ? CFS_PLATFORM_GBA : CFS_PLATFORM_FLAT;
}

static bool is_rom(struct cfs_span dump)
{
    return detect(dump) != CFS_PLATFORM_FLAT;
}

static GBytes *take_off_archive(cfs_container *container, GBytes *file, enum cfs_platform platform,
                                GError **error)
{
    struct cfs_span bytes = cfs_span_of(file);
    if (platform == CFS_PLATFORM_FLAT) {
        return g_bytes_ref(file);
    }
    if (cfs_zip_recognise(bytes)) {
        container->archive = g_bytes_ref(file);
        return cfs_zip_extract_rom(bytes, is_rom, platform != CFS_PLATFORM_DETECT,
                                   &container->member, error);
    }
    bool rar = cfs_span_matches(bytes, 0, CFS_SPAN_TEXT("Rar!\x1A\x07"));
    if (rar || cfs_span_matches(bytes, 0, CFS_SPAN_TEXT("7z\xBC\xAF\x27\x1C"))) {
        cfs_error_set(error, CFS_ERROR_UNSUPPORTED,
                      "this is a %s archive; unpack it, or pack the ROM as a zip",
                      rar ? "RAR" : "7z");
        return NULL;
    }
    return g_bytes_ref(file);
}

static bool find_form(enum cfs_platform platform, struct cfs_span dump, enum form *form,
                      GError **error)
{
    static const enum form mega_drive_forms[] = {
        [CFS_MEGA_DRIVE_PLAIN] = FORM_PLAIN,
        [CFS_MEGA_DRIVE_HEADERED] = FORM_HEADERED,
        [CFS_MEGA_DRIVE_SWAPPED] = FORM_SWAPPED,
        [CFS_MEGA_DRIVE_SMD] = FORM_SMD,
    };
    *form = FORM_PLAIN;
    if (platform == CFS_PLATFORM_SNES) {
        *form = cfs_snes_has_copier_header(dump) ? FORM_HEADERED : FORM_PLAIN;
        return cfs_snes_check_dump(dump, error);
    }
    if (platform == CFS_PLATFORM_MEGA_DRIVE) {
        *form = mega_drive_forms[cfs_mega_drive_form_of(dump)];
        return cfs_mega_drive_check_dump(dump, error);
    }
    if (platform == CFS_PLATFORM_GBA && dump.size > CFS_GBA_LIMIT) {
        return cfs_fail(error, CFS_ERROR_TOO_BIG,
                        "this GBA ROM is %zu bytes longer than the 32 MiB that the console can "
                        "address; cut it to that size",
                        dump.size - CFS_GBA_LIMIT);
    }
    return true;
}

static GBytes *take_off_form(cfs_container *container, GBytes *dump)
{
    struct cfs_span bytes = cfs_span_of(dump);
    if (container->form == FORM_PLAIN) {
        return g_bytes_ref(dump);
    }
    if (container->form == FORM_SWAPPED) {
        return cfs_mega_drive_swap(bytes);
    }
    memcpy(container->header, bytes.data, CFS_COPIER_HEADER_SIZE);
    container->image_size = bytes.size - CFS_COPIER_HEADER_SIZE;
    return container->form == FORM_SMD
               ? cfs_mega_drive_from_smd(bytes)
               : g_bytes_new_from_bytes(dump, CFS_COPIER_HEADER_SIZE, container->image_size);
}

cfs_container *cfs_container_unwrap(GBytes *file, enum cfs_platform platform, GBytes **image,
                                    GError **error)
{
    g_autoptr(cfs_container) container = g_new0(cfs_container, 1);
    g_autoptr(GBytes) dump = take_off_archive(container, file, platform, error);
    if (!dump) {
        return NULL;
    }
    container->platform = platform == CFS_PLATFORM_DETECT ? detect(cfs_span_of(dump)) : platform;
    if (!find_form(container->platform, cfs_span_of(dump), &container->form, error)) {
        return NULL;
    }
    *image = take_off_form(container, dump);
    return g_steal_pointer(&container);
}

cfs_container *cfs_container_unzip(GBytes *file, GBytes **dump, GError **error)
{
    g_autoptr(cfs_container) container = g_new0(cfs_container, 1);
    *dump = take_off_archive(container, file, CFS_PLATFORM_DETECT, error);
    container->platform = CFS_PLATFORM_FLAT;
    return *dump ? g_steal_pointer(&container) : NULL;
}

static GBytes *put_on_header(const cfs_container *container, struct cfs_span image)
{
    GByteArray *dump = g_byte_array_sized_new((guint)(CFS_COPIER_HEADER_SIZE + image.size));
    cfs_append(dump, CFS_SPAN(container->header));
    cfs_append(dump, image);
    if (container->platform == CFS_PLATFORM_SNES) {
        cfs_snes_resize_copier_header(dump->data, container->image_size, image.size);
    }
    return g_byte_array_free_to_bytes(dump);
}

static GBytes *put_on_form(const cfs_container *container, GBytes *image)
{
    switch (container->form) {
    case FORM_HEADERED:
        return put_on_header(container, cfs_span_of(image));
    case FORM_SWAPPED:
        return cfs_mega_drive_swap(cfs_span_of(image));
    case FORM_SMD:
        return cfs_mega_drive_to_smd(container->header, container->image_size, cfs_span_of(image));
    case FORM_PLAIN:
        break;
    }
    return g_bytes_ref(image);
}

GBytes *cfs_container_wrap(const cfs_container *container, GBytes *image, GError **error)
{
    g_autoptr(GBytes) dump = put_on_form(container, image);
    if (!container->archive) {
        return g_steal_pointer(&dump);
    }
    return cfs_zip_replace(cfs_span_of(container->archive), container->member, cfs_span_of(dump),
                           error);
}

enum cfs_platform cfs_container_platform(const cfs_container *container)
{
    return container->platform;
}

const char *cfs_container_describe(const cfs_container *container)
{
    static const char *const descriptions[][2] = {
        [FORM_PLAIN] = {"plain", "zip"},
        [FORM_HEADERED] = {"copier header", "zip, copier header"},
        [FORM_SWAPPED] = {"byte-swapped", "zip, byte-swapped"},
        [FORM_SMD] = {"SMD", "zip, SMD"},
    };
    return descriptions[container->form][container->archive != NULL];
}

void cfs_container_free(cfs_container *container)
{
    if (container) {
        g_bytes_unref(container->archive);
        g_free(container);
    }
}
