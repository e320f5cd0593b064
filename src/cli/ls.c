#include "cartfs/cli/output.h"
#include "cartfs/tree/listing.h"

struct lister {
    cfs_listing *listing;
    gboolean is_long;
    json_t *json; /* an array, or NULL for text */
};

/* -1 for a file that does not read. */
static json_int_t size_of(const struct lister *lister, const struct cfs_entry *file)
{
    g_autoptr(GBytes) content = cfs_listing_read(lister->listing, file, NULL);
    return content ? (json_int_t)g_bytes_get_size(content) : -1;
}

static const struct cfs_extent *place_of(const struct cfs_entry *entry)
{
    const struct cfs_asset *asset = entry->asset;
    return asset && asset->content && asset->stored.length ? &asset->stored : NULL;
}

static json_t *to_json(const struct lister *lister, const struct cfs_entry *entry)
{
    if (entry->type == CFS_ENTRY_SYMLINK) {
        return json_pack("{ss ss ss}", "path", entry->path, "type", "symlink", "target",
                         entry->target);
    }
    json_int_t size = size_of(lister, entry);
    const struct cfs_extent *place = place_of(entry);
    return json_pack("{ss ss sb so? so? so? so}", "path", entry->path, "type", "file", "writable",
                     entry->writable, "size", size < 0 ? NULL : json_integer(size), "offset",
                     place ? json_integer(place->offset % CFS_PART_SPAN) : NULL, "stored",
                     place ? json_integer(place->length) : NULL, "damage",
                     cfs_json_text(entry->asset ? entry->asset->damage : NULL));
}

static void print_long(const struct lister *lister, const struct cfs_entry *entry)
{
    if (entry->type == CFS_ENTRY_SYMLINK) {
        cfs_print_line("l- %8s %8s %9s %s -> %s", "-", "-", "-", entry->path, entry->target);
        return;
    }
    json_int_t size = size_of(lister, entry);
    const struct cfs_extent *place = place_of(entry);
    g_autofree char *plain = size < 0 ? g_strdup("damaged") : g_strdup_printf("%lld", size);
    g_autofree char *stored =
        place ? g_strdup_printf("%8u 0x%07x", place->length, place->offset % CFS_PART_SPAN)
              : g_strdup_printf("%8s %9s", "-", "-");
    cfs_print_line("r%c %8s %s %s", entry->writable ? 'w' : '-', plain, stored, entry->path);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void list(const struct lister *lister, const struct cfs_entry *entry)
{
    if (entry->type == CFS_ENTRY_FOLDER) {
        const GPtrArray *children = cfs_listing_children(lister->listing, entry);
        for (guint i = 0; i < children->len; i++) {
            const struct cfs_entry *child = children->pdata[i];
            if (!g_str_equal(child->path, CFS_VIEWS_FOLDER)) {
                list(lister, child);
            }
        }
    } else if (lister->json) {
        json_array_append_new(lister->json, to_json(lister, entry));
    } else if (lister->is_long) {
        print_long(lister, entry);
    } else {
        cfs_print_line("%s", entry->path);
    }
}

static enum cfs_exit run(struct cfs_call *call)
{
    struct lister lister = {0};
    const GOptionEntry options[] = {
        {"long", 'l', 0, G_OPTION_ARG_NONE, &lister.is_long,
         "also show mode, size, stored size and offset", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(cfs_project) project = cfs_call_begin(call, options);
    if (!project) {
        return call->status;
    }
    g_autoptr(cfs_listing) listing = cfs_listing_new(cfs_project_snapshot(project));
    g_autoptr(GError) error = NULL;
    const struct cfs_entry *top =
        cfs_listing_resolve(listing, call->count > 1 ? call->arguments[1] : "", &error);
    if (!top) {
        return cfs_say_error(error);
    }
    lister.listing = listing;
    lister.json = call->json ? json_array() : NULL;
    list(&lister, top);
    if (call->json) {
        cfs_print_json(lister.json);
    }
    return CFS_EXIT_OK;
}

const struct cfs_command cfs_command_ls = {
    .name = "ls",
    .usage = "IMAGE [PATH]",
    .summary = "List an image's files, with no mount",
    .details = "Lists everything below PATH, a whole path a line. Views are listed only when PATH\n"
               "is views or lies in it.",
    .examples = "  cartfs ls game.sfc\n"
                "  cartfs ls -l game.gba maps\n"
                "  cartfs ls game.gba views/png",
    .required_arguments = 1,
    .optional_arguments = 1,
    .has_json = true,
    .opens_image = true,
    .run = run,
};
