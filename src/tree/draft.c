#include "cartfs/tree/draft.h"

struct cfs_draft *cfs_draft_new(cfs_tree *tree, struct cfs_node *node, struct cfs_span content)
{
    struct cfs_draft *draft = g_new(struct cfs_draft, 1);
    *draft = (struct cfs_draft){
        .node = node,
        .bytes = g_byte_array_new(),
        .writers = g_ptr_array_new(),
        .deadline = INT64_MAX,
    };
    cfs_append(draft->bytes, content);
    tree->scratch_size += content.size;
    node->draft = draft;
    return draft;
}

/* The host has seen the draft's bytes, so those are what the image is next compared with. */
static void leave_node(cfs_tree *tree, struct cfs_draft *draft)
{
    struct cfs_node *node = g_steal_pointer(&draft->node);
    node->draft = NULL;
    node->was_shown = true;
    node->fingerprint = cfs_span_hash(cfs_span_of_array(draft->bytes));
    cfs_node_invalidate(tree, node);
}

static void withdraw(cfs_tree *tree, struct cfs_draft *draft)
{
    if (draft->path) {
        g_ptr_array_remove(tree->drafts, draft);
    } else {
        tree->scratch_size -= draft->bytes->len;
    }
    g_clear_pointer(&draft->path, g_free);
    g_clear_pointer(&draft->origin, g_free);
}

void cfs_draft_free(cfs_tree *tree, struct cfs_draft *draft)
{
    if (draft->node) {
        leave_node(tree, draft);
    }
    withdraw(tree, draft);
    g_ptr_array_unref(draft->writers);
    g_byte_array_unref(draft->bytes);
    g_free(draft);
}

void cfs_draft_bind(cfs_tree *tree, struct cfs_draft *draft, const char *path)
{
    withdraw(tree, draft);
    draft->path = g_strdup(path);
    g_ptr_array_add(tree->drafts, draft);
    draft->is_new = !cfs_listing_find(tree->listing, path);
    draft->base = cfs_tree_fingerprint(tree, path);
    cfs_draft_mark_clean(draft);
}

void cfs_draft_make_stale(cfs_tree *tree, struct cfs_draft *draft)
{
    leave_node(tree, draft);
    if (draft->is_dirty) {
        draft->deadline = tree->host->now(tree->host);
    }
}

void cfs_draft_mark_clean(struct cfs_draft *draft)
{
    draft->is_dirty = false;
    draft->is_rewritten = false;
    draft->verdict = 0;
    draft->deadline = INT64_MAX;
    for (guint i = 0; i < draft->writers->len; i++) {
        cfs_handle *writer = draft->writers->pdata[i];
        writer->has_unsaved = false;
    }
}

bool cfs_draft_has_edit(const struct cfs_draft *draft)
{
    return draft->path && draft->node && draft->is_dirty && draft->bytes->len > 0 &&
           cfs_span_hash(cfs_span_of_array(draft->bytes)) != draft->base;
}

void cfs_draft_revert(cfs_tree *tree, struct cfs_draft *draft)
{
    cfs_draft_mark_clean(draft);
    if (!draft->node || cfs_span_hash(cfs_span_of_array(draft->bytes)) == draft->base) {
        return;
    }
    g_autoptr(GBytes) content = cfs_tree_content(tree, draft->path, NULL);
    cfs_draft_resize(tree, draft, 0);
    if (content) {
        cfs_append(draft->bytes, cfs_span_of(content));
    }
    cfs_node_touch(tree, draft->node);
}

void cfs_draft_resize(cfs_tree *tree, struct cfs_draft *draft, size_t size)
{
    if (!draft->path) {
        tree->scratch_size = tree->scratch_size - draft->bytes->len + size;
    }
    if (size > draft->bytes->len) {
        cfs_append_fill(draft->bytes, 0, size - draft->bytes->len);
    } else if (size < draft->bytes->len) {
        /* A GByteArray never gives memory back. */
        g_autoptr(GByteArray) longer = draft->bytes;
        draft->bytes = g_byte_array_new();
        cfs_append(draft->bytes, cfs_span_slice(cfs_span_of_array(longer), 0, size));
    }
}

static const struct cfs_asset *asset_of(cfs_tree *tree, const struct cfs_draft *draft)
{
    const struct cfs_entry *entry = cfs_listing_find(tree->listing, draft->path);
    return entry && draft->node ? entry->asset : NULL;
}

size_t cfs_draft_limit(cfs_tree *tree, const struct cfs_draft *draft)
{
    const struct cfs_asset *asset = asset_of(tree, draft);
    if (asset && asset->size_path && draft->is_rewritten) {
        return MAX(asset->kind->max_size, asset->size);
    }
    return asset ? cfs_asset_max_size(asset) : CFS_VIEW_LIMIT;
}

bool cfs_draft_awaits_size(cfs_tree *tree, const struct cfs_draft *draft)
{
    const struct cfs_asset *asset = asset_of(tree, draft);
    return asset && asset->size_path && draft->bytes->len > asset->size;
}

enum cfs_fullness cfs_draft_fullness(cfs_tree *tree, const struct cfs_draft *draft)
{
    const struct cfs_asset *asset = asset_of(tree, draft);
    if (!asset) {
        return CFS_FULLNESS_UNKNOWN;
    }
    /* A list that may grow cannot say when it is complete. But a hex editor that never closes the
     * file keeps its length, and must go on saving. */
    bool is_list =
        asset->kind->length == CFS_LENGTH_FREE && asset->kind->shape.type != CFS_SHAPE_TEXT;
    return is_list && draft->bytes->len == cfs_asset_content(asset).size
               ? CFS_FULLNESS_COMPLETE
               : cfs_asset_fullness(asset, cfs_span_of_array(draft->bytes));
}
