#include "cartfs/project/record.h"

enum {
    FIELD_TIME,
    FIELD_COMMAND,
    FIELD_SAVED,
    FIELD_LEDGERS, /* two */
    FIELD_PARTS = FIELD_LEDGERS + 2,
};

/* Equal bytes are passed over a page at a time, and a hunk ends at the first equal grain. */
enum {
    PAGE = 4096,
    GRAIN = 32
};

struct part_delta {
    guint64 hashes[2];
    uint32_t sizes[2];
    GVariant *hunks;
};

static bool same_at(struct cfs_span a, struct cfs_span b, size_t at, size_t size)
{
    return cfs_span_equal(cfs_span_slice(a, at, size), cfs_span_slice(b, at, size));
}

static GVariant *pack_bytes(struct cfs_span bytes)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes.data, bytes.size, 1);
}

static GVariant *pack_hunks(struct cfs_span old, struct cfs_span new)
{
    GVariantBuilder hunks;
    g_variant_builder_init(&hunks, G_VARIANT_TYPE("a(uayay)"));
    size_t size = old.data == new.data &&old.size == new.size ? 0 : MAX(old.size, new.size);
    for (size_t at = 0; at < size;) {
        if (at % PAGE == 0 && same_at(old, new, at, PAGE)) {
            at += PAGE;
            continue;
        }
        size_t start = at;
        while (!same_at(old, new, at, GRAIN)) {
            at += GRAIN;
        }
        if (at > start) {
            g_variant_builder_add(&hunks, "(u@ay@ay)", (uint32_t)start,
                                  pack_bytes(cfs_span_slice(old, start, at - start)),
                                  pack_bytes(cfs_span_slice(new, start, at - start)));
        }
        at += GRAIN;
    }
    return g_variant_builder_end(&hunks);
}

GVariant *cfs_record_new(const char *command, const cfs_outcome *outcome,
                         const cfs_snapshot *const snapshots[2], const cfs_ledger *const ledgers[2])
{
    GVariantBuilder files;
    g_variant_builder_init(&files, G_VARIANT_TYPE("a(ayuuub)"));
    for (guint i = 0; i < outcome->saved->len; i++) {
        const struct cfs_saved *saved = &g_array_index(outcome->saved, struct cfs_saved, i);
        g_variant_builder_add(&files, "(^ayuuub)", saved->path, saved->size, saved->old_stored,
                              saved->new_stored, saved->moved);
    }
    GVariantBuilder parts;
    g_variant_builder_init(&parts, G_VARIANT_TYPE("a(ttuua(uayay))"));
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        struct cfs_span old = snapshots[CFS_BEFORE]->image.parts[part];
        struct cfs_span new = snapshots[CFS_AFTER]->image.parts[part];
        g_variant_builder_add(&parts, "(ttuu@a(uayay))", snapshots[CFS_BEFORE]->hashes[part],
                              snapshots[CFS_AFTER]->hashes[part], (uint32_t)old.size,
                              (uint32_t) new.size, pack_hunks(old, new));
    }
    GVariant *const fields[] = {
        g_variant_new_int64(g_get_real_time() / G_USEC_PER_SEC),
        g_variant_new_bytestring(command),
        g_variant_builder_end(&files),
        cfs_ledger_pack(ledgers[CFS_BEFORE]),
        cfs_ledger_pack(ledgers[CFS_AFTER]),
        g_variant_builder_end(&parts),
    };
    return g_variant_new_tuple(fields, G_N_ELEMENTS(fields));
}

int64_t cfs_record_time(GVariant *record)
{
    gint64 time = 0;
    g_variant_get_child(record, FIELD_TIME, "x", &time);
    return time;
}

char *cfs_record_command(GVariant *record)
{
    char *command = NULL;
    g_variant_get_child(record, FIELD_COMMAND, "^ay", &command);
    return command;
}

static struct cfs_saved *find_saved(GArray *saved, guint count, const char *path)
{
    for (guint i = 0; i < count; i++) {
        if (g_str_equal(g_array_index(saved, struct cfs_saved, i).path, path)) {
            return &g_array_index(saved, struct cfs_saved, i);
        }
    }
    return NULL;
}

void cfs_record_add_saved(GVariant *record, GArray *saved)
{
    g_autoptr(GVariantIter) files = NULL;
    g_variant_get_child(record, FIELD_SAVED, "a(ayuuub)", &files);
    guint earlier_count = saved->len;
    struct cfs_saved file;
    gboolean moved = FALSE;
    while (g_variant_iter_next(files, "(^ayuuub)", &file.path, &file.size, &file.old_stored,
                               &file.new_stored, &moved)) {
        struct cfs_saved *earlier = find_saved(saved, earlier_count, file.path);
        file.moved = moved || (earlier && earlier->moved);
        if (earlier) {
            file.old_stored = earlier->old_stored;
            g_free(earlier->path);
            *earlier = file;
        } else {
            g_array_append_val(saved, file);
        }
    }
}

cfs_ledger *cfs_record_ledger(GVariant *record, enum cfs_side side)
{
    g_autoptr(GVariant) packed = g_variant_get_child_value(record, FIELD_LEDGERS + side);
    return cfs_ledger_unpack(packed);
}

/* The caller owns `hunks`, which is NULL if the record lacks the part. */
static struct part_delta delta_of(GVariant *record, size_t part)
{
    struct part_delta delta = {0};
    g_autoptr(GVariant) parts = g_variant_get_child_value(record, FIELD_PARTS);
    if (part < g_variant_n_children(parts)) {
        g_variant_get_child(parts, part, "(ttuu@a(uayay))", &delta.hashes[0], &delta.hashes[1],
                            &delta.sizes[0], &delta.sizes[1], &delta.hunks);
    }
    return delta;
}

void cfs_record_hashes(GVariant *record, enum cfs_side side, uint64_t hashes[CFS_PART_COUNT])
{
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        struct part_delta delta = delta_of(record, part);
        hashes[part] = delta.hashes[side];
        g_clear_pointer(&delta.hunks, g_variant_unref);
    }
}

static GBytes *restore_part(const struct part_delta *delta, enum cfs_side side,
                            struct cfs_span from)
{
    size_t size = MIN(delta->sizes[side], CFS_IMAGE_LIMIT);
    g_autoptr(GByteArray) bytes = g_byte_array_sized_new((guint)size);
    cfs_append(bytes, cfs_span_slice(from, 0, size));
    cfs_append_fill(bytes, 0, size - bytes->len);
    for (size_t i = 0; i < g_variant_n_children(delta->hunks); i++) {
        g_autoptr(GVariant) hunk = g_variant_get_child_value(delta->hunks, i);
        g_autoptr(GVariant) packed = g_variant_get_child_value(hunk, 1 + side);
        uint32_t offset = 0;
        g_variant_get_child(hunk, 0, "u", &offset);
        size_t length = 0;
        const uint8_t *data = g_variant_get_fixed_array(packed, &length, 1);
        if (length > 0 && cfs_span_holds(cfs_span_of_array(bytes), offset, length)) {
            memcpy(bytes->data + offset, data, length);
        }
    }
    bool is_right = cfs_span_hash(cfs_span_of_array(bytes)) == delta->hashes[side];
    return is_right ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}

cfs_snapshot *cfs_record_restore(GVariant *record, enum cfs_side side, const cfs_snapshot *from)
{
    GBytes *parts[CFS_PART_COUNT] = {NULL};
    bool restored = true;
    for (size_t part = 0; restored && part < CFS_PART_COUNT; part++) {
        struct part_delta delta = delta_of(record, part);
        if (from->hashes[part] != delta.hashes[side]) {
            bool applies =
                from->parts[part] && delta.hunks && from->hashes[part] == delta.hashes[!side];
            parts[part] = applies ? restore_part(&delta, side, from->image.parts[part]) : NULL;
            restored = parts[part] != NULL;
        }
        g_clear_pointer(&delta.hunks, g_variant_unref);
    }
    cfs_snapshot *snapshot = restored ? cfs_snapshot_derive(from, parts, NULL, NULL) : NULL;
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_clear_pointer(&parts[part], g_bytes_unref);
    }
    return snapshot;
}
