#include "cartfs/project/record.h"

#include "cartfs/project/record_format.h"

enum {
    FIELD_TAG,
    FIELD_TIME,
    FIELD_COMMAND,
    FIELD_SAVED,
    FIELD_WARNINGS,
    FIELD_ALLOC_MAPS, /* two */
    FIELD_PARTS = FIELD_ALLOC_MAPS + 2,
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

static GVariant *pack_witnesses(struct cfs_span old, struct cfs_span new)
{
    cfs_witnesses witnesses = {0};
    for (uint32_t i = 0; i < new.size; i++) {
        struct cfs_witness witness = {i, new.data[i]};
        if (!cfs_witness_matches(witness, old)) {
            cfs_witnesses_add(&witnesses, witness);
        }
    }
    GVariantBuilder packed;
    g_variant_builder_init(&packed, G_VARIANT_TYPE("a(uy)"));
    for (size_t i = 0; i < witnesses.count; i++) {
        g_variant_builder_add(&packed, "(uy)", witnesses.kept[i].offset, witnesses.kept[i].value);
    }
    return g_variant_builder_end(&packed);
}

static GVariant *pack_files(const GArray *files, const cfs_snapshot *const snapshots[2])
{
    GVariantBuilder packed;
    g_variant_builder_init(&packed, G_VARIANT_TYPE("a" CFS_RECORD_FILE_TYPE));
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_saved *file = &g_array_index(files, struct cfs_saved, i);
        const struct cfs_asset *old = cfs_catalog_find(snapshots[CFS_BEFORE]->catalog, file->path);
        const struct cfs_asset *now = cfs_catalog_find(snapshots[CFS_AFTER]->catalog, file->path);
        g_variant_builder_add(&packed, "(^ayuuuby^ay@a(uy))", file->path, file->size,
                              file->old_stored, file->new_stored, file->moved, file->type,
                              file->from ? file->from : "",
                              pack_witnesses(cfs_asset_content(old), cfs_asset_content(now)));
    }
    return g_variant_builder_end(&packed);
}

static GVariant *pack_parts(const cfs_snapshot *before, const cfs_snapshot *after)
{
    GVariantBuilder packed;
    g_variant_builder_init(&packed, G_VARIANT_TYPE("a" CFS_RECORD_PART_TYPE));
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        struct cfs_span old = before->image.parts[part];
        struct cfs_span new = after->image.parts[part];
        const char *name = (after->parts[part] ? after : before)->image.names[part];
        g_variant_builder_add(&packed, "(^ayttuu@a(uayay))", name ? name : "", before->hashes[part],
                              after->hashes[part], (uint32_t)old.size, (uint32_t) new.size,
                              pack_hunks(old, new));
    }
    return g_variant_builder_end(&packed);
}

static GVariant *pack_warnings(const cfs_notes *warnings)
{
    GVariantBuilder lines = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_BYTESTRING_ARRAY);
    for (guint i = 0; i < warnings->len; i++) {
        g_autofree char *line = cfs_note_describe(cfs_notes_at(warnings, i));
        g_variant_builder_add(&lines, "^ay", line);
    }
    return g_variant_builder_end(&lines);
}

static gboolean has_text(gconstpointer note, gconstpointer text)
{
    return g_str_equal(((const struct cfs_note *)note)->text, text);
}

GVariant *cfs_record_new(const char *command, const cfs_outcome *outcome,
                         const cfs_snapshot *const snapshots[2],
                         const cfs_alloc_map *const alloc_maps[2])
{
    GVariant *const fields[] = {
        g_variant_new_uint64(CFS_RECORD_TAG),
        g_variant_new_int64(g_get_real_time() / G_USEC_PER_SEC),
        g_variant_new_bytestring(command),
        pack_files(outcome->saved, snapshots),
        pack_warnings(outcome->warnings),
        cfs_alloc_map_pack(alloc_maps[CFS_BEFORE]),
        cfs_alloc_map_pack(alloc_maps[CFS_AFTER]),
        pack_parts(snapshots[CFS_BEFORE], snapshots[CFS_AFTER]),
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

static void add_files(GVariant *record, GArray *saved)
{
    g_autoptr(GVariantIter) files = NULL;
    g_variant_get_child(record, FIELD_SAVED, "a" CFS_RECORD_FILE_TYPE, &files);
    guint earlier_count = saved->len;
    struct cfs_saved file;
    gboolean moved = FALSE;
    uint8_t type = 0;
    const char *from = NULL;
    while (g_variant_iter_next(files, "(^ayuuuby^&ay*)", &file.path, &file.size, &file.old_stored,
                               &file.new_stored, &moved, &type, &from, NULL)) {
        file.type = type <= CFS_CHANGE_MOVE ? type : CFS_CHANGE_SET;
        file.from = type == CFS_CHANGE_MOVE ? g_intern_string(from) : NULL;
        struct cfs_saved *earlier = find_saved(saved, earlier_count, file.path);
        file.moved = moved || (earlier && earlier->moved);
        if (earlier && file.type == CFS_CHANGE_SET) {
            file.type = earlier->type;
            file.from = earlier->from;
        }
        if (earlier) {
            file.old_stored = earlier->old_stored;
            g_free(earlier->path);
            *earlier = file;
        } else {
            g_array_append_val(saved, file);
        }
    }
}

void cfs_record_add_outcome(GVariant *record, cfs_outcome *outcome)
{
    add_files(record, outcome->saved);
    g_autofree const char **warnings = NULL;
    g_variant_get_child(record, FIELD_WARNINGS, "^a&ay", &warnings);
    for (const char **warning = warnings; *warning; warning++) {
        if (!g_ptr_array_find_with_equal_func(outcome->warnings, *warning, has_text, NULL)) {
            cfs_notes_add(outcome->warnings, NULL, "%s", *warning);
        }
    }
}

cfs_witnesses cfs_record_file_witnesses(GVariant *record, size_t index)
{
    g_autoptr(GVariant) files = g_variant_get_child_value(record, FIELD_SAVED);
    g_autoptr(GVariant) file = g_variant_get_child_value(files, index);
    g_autoptr(GVariantIter) packed = NULL;
    g_variant_get_child(file, g_variant_n_children(file) - 1, "a(uy)", &packed);
    cfs_witnesses witnesses = {0};
    struct cfs_witness witness;
    while (g_variant_iter_next(packed, "(uy)", &witness.offset, &witness.value)) {
        cfs_witnesses_add(&witnesses, witness);
    }
    return witnesses;
}

cfs_alloc_map *cfs_record_alloc_map(GVariant *record, enum cfs_side side)
{
    g_autoptr(GVariant) packed = g_variant_get_child_value(record, FIELD_ALLOC_MAPS + side);
    return cfs_alloc_map_unpack(packed);
}

/* The caller owns `hunks`, which is NULL if the record lacks the part. */
static struct part_delta delta_of(GVariant *record, size_t part)
{
    struct part_delta delta = {0};
    g_autoptr(GVariant) parts = g_variant_get_child_value(record, FIELD_PARTS);
    if (part < g_variant_n_children(parts)) {
        g_variant_get_child(parts, part, "(*ttuu@a(uayay))", NULL, &delta.hashes[0],
                            &delta.hashes[1], &delta.sizes[0], &delta.sizes[1], &delta.hunks);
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

struct hunk {
    uint32_t offset;
    struct cfs_span bytes[2]; /* by enum cfs_side; borrowed from the record */
};

static struct hunk hunk_at(GVariant *hunks, size_t index)
{
    struct hunk hunk = {0};
    g_autoptr(GVariant) packed = g_variant_get_child_value(hunks, index);
    g_variant_get_child(packed, 0, "u", &hunk.offset);
    for (size_t side = CFS_BEFORE; side <= CFS_AFTER; side++) {
        g_autoptr(GVariant) bytes = g_variant_get_child_value(packed, 1 + side);
        hunk.bytes[side].data = g_variant_get_fixed_array(bytes, &hunk.bytes[side].size, 1);
    }
    return hunk;
}

/* A byte that repeats the one before it is left out: any expanded ROM has such filler. */
cfs_witnesses cfs_record_image_witnesses(GVariant *record)
{
    cfs_witnesses witnesses = {0};
    g_autoptr(GVariant) hunks = delta_of(record, 0).hunks;
    for (size_t i = 0; hunks && i < g_variant_n_children(hunks); i++) {
        struct hunk hunk = hunk_at(hunks, i);
        struct cfs_span new = hunk.bytes[CFS_AFTER];
        for (uint32_t at = 0; at < new.size; at++) {
            uint8_t value = new.data[at];
            bool is_filler = at > 0 && value == new.data[at - 1];
            if (!is_filler &&
                !cfs_witness_matches((struct cfs_witness){at, value}, hunk.bytes[CFS_BEFORE])) {
                cfs_witnesses_add(&witnesses, (struct cfs_witness){hunk.offset + at, value});
            }
        }
    }
    return witnesses;
}

static GBytes *restore_part(const struct part_delta *delta, enum cfs_side side,
                            struct cfs_span from)
{
    size_t size = MIN(delta->sizes[side], CFS_IMAGE_LIMIT);
    g_autoptr(GByteArray) bytes = g_byte_array_sized_new((guint)size);
    cfs_append(bytes, cfs_span_slice(from, 0, size));
    cfs_append_fill(bytes, 0, size - bytes->len);
    for (size_t i = 0; i < g_variant_n_children(delta->hunks); i++) {
        struct hunk hunk = hunk_at(delta->hunks, i);
        struct cfs_span wanted = hunk.bytes[side];
        if (wanted.size > 0 && cfs_span_holds(cfs_span_of_array(bytes), hunk.offset, wanted.size)) {
            memcpy(bytes->data + hunk.offset, wanted.data, wanted.size);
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
        bool has_joined = delta.hashes[CFS_BEFORE] == 0 && delta.hashes[CFS_AFTER] == 0;
        if (!has_joined && from->hashes[part] != delta.hashes[side]) {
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
