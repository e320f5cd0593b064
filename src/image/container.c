#include "cartfs/image/container.h"

#include "cartfs/image/mega_drive.h"
#include "cartfs/image/snes.h"
#include "cartfs/image/zip.h"

struct cfs_container {
    enum cfs_platform platform;
    enum cfs_dump_form form;
    uint8_t header[CFS_COPIER_HEADER_SIZE];
    size_t image_size; /* when the header was read */
    GBytes *archive;   /* NULL unless zipped */
    uint64_t member;
};

static bool is_rom(struct cfs_span dump)
{
    return cfs_platform_detect(dump) != CFS_PLATFORM_FLAT;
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

static GBytes *take_off_form(cfs_container *container, GBytes *dump)
{
    struct cfs_span bytes = cfs_span_of(dump);
    if (container->form == CFS_DUMP_PLAIN) {
        return g_bytes_ref(dump);
    }
    if (container->form == CFS_DUMP_SWAPPED) {
        return cfs_mega_drive_swap(bytes);
    }
    memcpy(container->header, bytes.data, CFS_COPIER_HEADER_SIZE);
    container->image_size = bytes.size - CFS_COPIER_HEADER_SIZE;
    return container->form == CFS_DUMP_SMD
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
    struct cfs_span bytes = cfs_span_of(dump);
    container->platform = platform == CFS_PLATFORM_DETECT ? cfs_platform_detect(bytes) : platform;
    const struct cfs_console *console = cfs_console_of(container->platform, bytes);
    if (console->find_form && !console->find_form(bytes, &container->form, error)) {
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
    case CFS_DUMP_HEADERED:
        return put_on_header(container, cfs_span_of(image));
    case CFS_DUMP_SWAPPED:
        return cfs_mega_drive_swap(cfs_span_of(image));
    case CFS_DUMP_SMD:
        return cfs_mega_drive_to_smd(container->header, container->image_size, cfs_span_of(image));
    case CFS_DUMP_PLAIN:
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
        [CFS_DUMP_PLAIN] = {"plain", "zip"},
        [CFS_DUMP_HEADERED] = {"copier header", "zip, copier header"},
        [CFS_DUMP_SWAPPED] = {"byte-swapped", "zip, byte-swapped"},
        [CFS_DUMP_SMD] = {"SMD", "zip, SMD"},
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
