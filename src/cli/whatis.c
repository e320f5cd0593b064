#include "cartfs/base/text.h"
#include "cartfs/cli/output.h"

struct answer {
    uint32_t offset;
    json_t *owners; /* NULL for text */
    size_t count;
};

static void add_owner(struct answer *answer, const char *type, const char *name,
                      struct cfs_extent extent)
{
    uint32_t start = extent.offset % CFS_PART_SPAN;
    answer->count++;
    if (answer->owners) {
        json_array_append_new(answer->owners,
                              json_pack("{ss so sI sI}", "type", type, "name", cfs_json_text(name),
                                        "start", (json_int_t)start, "length",
                                        (json_int_t)extent.length));
    } else {
        cfs_print_line("0x%x: %s (%s), byte %u of the %u at 0x%x", answer->offset % CFS_PART_SPAN,
                       name, type, answer->offset - extent.offset, extent.length, start);
    }
}

static void add_claims(struct answer *answer, const cfs_catalog *catalog)
{
    static const char *const types[] = {
        [CFS_CLAIM_ASSET] = "asset",
        [CFS_CLAIM_POINTER] = "pointer",
        [CFS_CLAIM_BOOKKEEPING] = "bookkeeping",
        [CFS_CLAIM_RESERVED] = "reserved",
    };
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        if (cfs_extent_holds(claim->extent, answer->offset)) {
            add_owner(answer, types[claim->type], claim->label, claim->extent);
        }
    }
}

static void add_unclaimed(struct answer *answer, const cfs_project *project)
{
    g_autoptr(cfs_space) space = cfs_project_space(project);
    const struct cfs_alloc_map_entry *entry = cfs_alloc_map_find(space->alloc_map, answer->offset);
    struct cfs_extent run = cfs_extents_run_at(space->free, answer->offset);
    if (entry && entry->allocated) {
        add_owner(answer, "allocated", "a block that cartfs placed", entry->extent);
    } else if (entry) {
        add_owner(answer, "vacated", entry->owner ? entry->owner : "free space", entry->extent);
    } else if (run.length > 0) {
        add_owner(answer, "free", "filler", run);
    }
}

static enum cfs_exit run(const struct cfs_call *call, cfs_project *project)
{
    uint32_t offset = 0;
    if (!cfs_text_to_number(call->arguments[1], &offset)) {
        return cfs_call_misused(call, "%s is no offset, such as 0x1f40, $1f40 or 8000",
                                call->arguments[1]);
    }
    const cfs_snapshot *snapshot = cfs_project_snapshot(project);
    /* The offset is in the file that the user named, or in the first of a folder's set. */
    size_t named = cfs_project_part_at(project, call->request.image);
    size_t part = named < CFS_PART_COUNT ? named : 0;
    if (offset >= snapshot->image.parts[part].size) {
        cfs_say("%s: 0x%x is past its end at 0x%zx; give an offset, not a console address",
                snapshot->image.names[part], offset, snapshot->image.parts[part].size);
        return CFS_EXIT_FAILED;
    }
    struct answer answer = {cfs_part_start(part) + offset, call->json ? json_array() : NULL, 0};
    add_claims(&answer, snapshot->catalog);
    if (answer.count == 0) {
        add_unclaimed(&answer, project);
    }
    if (call->json) {
        cfs_print_json(json_pack("{sI so}", "offset", (json_int_t)offset, "owners", answer.owners));
    } else if (answer.count == 0) {
        cfs_print_line("0x%x: nothing that cartfs knows; it is never overwritten", offset);
    }
    return CFS_EXIT_OK;
}

const struct cfs_command cfs_command_whatis = {
    .name = "whatis",
    .usage = "IMAGE OFFSET",
    .summary = "Say who owns a byte",
    .details = "OFFSET is decimal, or hex after 0x or $. It does not count a copier header.",
    .examples = "  cartfs whatis game.sfc 0x68d2c\n"
                "  cartfs whatis --json MAPHEAD.WL6 6",
    .required_arguments = 2,
    .has_json = true,
    .run_on = run,
};
