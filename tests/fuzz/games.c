/* A target for each game: it damages a sample, scans it, checks it, shows a file and saves an edit.
 * The input is a struct job and then any number of struct harm, so it stays tiny for any ROM. */
#include "fuzz/subject.h"

enum {
    HARM_LIMIT = 16,
    INSPECT_ONE_IN = 8,
    DRAW_ONE_IN = 8,
};

/* Every field is made of bytes, so that an input means the same on any machine. */
struct job {
    uint8_t sample;
    uint8_t asset[2];  /* to edit and show; counts among those that the harm changed, if any */
    uint8_t any_asset; /* if odd, it counts among all */
    uint8_t poke_at[2];
    uint8_t poke;    /* is added to that byte of the asset */
    uint8_t shuffle; /* how many words are then copied about, to make it pack worse */
    uint8_t resize;  /* if odd, the upper bits less 64 are added to its length */
    uint8_t view;
    uint8_t picture;
};

enum harm_type {
    HARM_SET,  /* 1 to 4 bytes of `value` */
    HARM_ADD,  /* a signed byte to one byte */
    HARM_FILL, /* value[1] * value[2] copies of value[0] */
    HARM_COPY, /* from the start of another claim of the group, as when two slots share a target */
    HARM_ANYWHERE, /* one byte, at the 24-bit distance in `value` from the claim */
    HARM_CUT,      /* the file ends there */
    HARM_TYPES,
};

/* Claims go in groups, by their asset's kind or else their label, so that rare ones get a turn. */
struct harm {
    uint8_t group;
    uint8_t claim[2];
    uint8_t at[2];
    uint8_t type;
    uint8_t width;
    uint8_t value[4];
};

static const struct sample *sample_of(const char *game, size_t number)
{
    g_autoptr(GPtrArray) samples = g_ptr_array_new();
    for (int i = 0; i < sample_count(); i++) {
        if (g_str_equal(sample_at(i)->game, game)) {
            g_ptr_array_add(samples, (gpointer)sample_at(i));
        }
    }
    return samples->pdata[number % samples->len];
}

/* A GArray of struct cfs_extent for each group. The last has each file as a whole. */
static GPtrArray *group_claims(const cfs_snapshot *snapshot)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    const GArray *claims = snapshot->catalog->claims;
    for (guint i = 0; i < claims->len; i++) {
        const struct cfs_claim *claim = &g_array_index(claims, struct cfs_claim, i);
        const char *name = claim->asset ? claim->asset->kind->noun : claim->label;
        GArray *group = g_hash_table_lookup(by_name, name);
        if (!group) {
            group = g_array_new(FALSE, FALSE, sizeof(struct cfs_extent));
            g_hash_table_insert(by_name, (gpointer)name, group);
            g_ptr_array_add(groups, group);
        }
        g_array_append_val(group, claim->extent);
    }
    GArray *files = g_array_new(FALSE, FALSE, sizeof(struct cfs_extent));
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        struct cfs_extent file = {cfs_part_start(part), (uint32_t)snapshot->image.parts[part].size};
        g_array_append_vals(files, &file, file.length > 0);
    }
    g_ptr_array_add(groups, files);
    return groups;
}

static uint32_t number_of(struct cfs_span field)
{
    return cfs_span_int(field, 0, field.size, CFS_LITTLE_ENDIAN);
}

/* At its exact size on the heap, so that a sanitizer sees any overread. */
struct file {
    uint8_t *data;
    size_t size;
};

static void resize(struct file *file, size_t size)
{
    if (size != file->size) {
        *file = (struct file){g_realloc(file->data, size), size};
    }
}

static void overwrite(const struct file *file, size_t at, struct cfs_span bytes)
{
    for (size_t i = 0; i < bytes.size && at + i < file->size; i++) {
        file->data[at + i] = bytes.data[i];
    }
}

static void do_harm(const struct harm *harm, const GArray *group, const struct cfs_image *image,
                    struct file *files)
{
    const struct cfs_extent *claims = &g_array_index(group, struct cfs_extent, 0);
    struct cfs_extent claim = claims[number_of(CFS_SPAN(harm->claim)) % group->len];
    struct file *file = &files[cfs_part_of(claim.offset)];
    size_t at = claim.offset % CFS_PART_SPAN + number_of(CFS_SPAN(harm->at)) % (claim.length + 1);
    size_t width = 1 + harm->width % sizeof harm->value;
    uint32_t value = number_of(CFS_SPAN(harm->value));
    uint8_t sum = cfs_span_u8((struct cfs_span){file->data, file->size}, at) + harm->value[0];
    switch (harm->type % HARM_TYPES) {
    case HARM_SET:
        overwrite(file, at, (struct cfs_span){harm->value, width});
        break;
    case HARM_ADD:
        overwrite(file, at, (struct cfs_span){&sum, 1});
        break;
    case HARM_FILL:
        for (size_t i = 0; i < (size_t)harm->value[1] * harm->value[2]; i++) {
            overwrite(file, at + i, (struct cfs_span){harm->value, 1});
        }
        break;
    case HARM_COPY:
        overwrite(file, at, cfs_image_slice(image, claims[value % group->len]));
        break;
    case HARM_ANYWHERE:
        overwrite(file, (at + (value >> 8)) % MAX(file->size, 1),
                  (struct cfs_span){harm->value, 1});
        break;
    default:
        resize(file, MIN(at, file->size));
    }
}

/* Valid until the next call: fresh memory for a large ROM would cost more than its scan. */
static cfs_snapshot *scan_harmed(const cfs_snapshot *sound, struct cfs_span harms)
{
    g_autoptr(GPtrArray) groups = group_claims(sound);
    static struct file files[CFS_PART_COUNT];
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        struct cfs_span file = sound->image.parts[part];
        resize(&files[part], file.size);
        if (file.size > 0) {
            memcpy(files[part].data, file.data, file.size);
        }
    }
    for (size_t i = 0; i < MIN(harms.size / sizeof(struct harm), HARM_LIMIT); i++) {
        const struct harm *harm = (const struct harm *)harms.data + i;
        do_harm(harm, groups->pdata[harm->group % groups->len], &sound->image, files);
    }
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    GBytes *parts[CFS_PART_COUNT];
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_ptr_array_add(owned, g_bytes_new_static(files[part].data, files[part].size));
        parts[part] = sound->parts[part] ? owned->pdata[part] : NULL;
    }
    g_autoptr(GError) error = NULL;
    cfs_snapshot *harmed = cfs_snapshot_derive(sound, parts, NULL, &error);
    return fuzz_outcome(harmed, &error) ? harmed : NULL;
}

static void validate(const cfs_catalog *catalog, const struct cfs_asset *asset)
{
    g_assert_true(asset->content || asset->damage);
    if (asset->content && asset->kind->validate) {
        g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GError) error = NULL;
        fuzz_outcome(
            asset->kind->validate(catalog, asset, cfs_asset_content(asset), warnings, &error),
            &error);
    }
}

/* Validates every asset that the harm changed or moved, and picks the job's. */
static const struct cfs_asset *check_and_pick(const struct job *job, const cfs_catalog *sound,
                                              const cfs_catalog *harmed)
{
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    for (guint i = 0; i < harmed->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(harmed, i);
        const struct cfs_asset *old = cfs_catalog_find(sound, asset->path);
        if (!old || old->stored.offset != asset->stored.offset ||
            !cfs_span_equal(cfs_asset_content(old), cfs_asset_content(asset))) {
            validate(harmed, asset);
            g_ptr_array_add(changed, (gpointer)asset);
        }
    }
    const GPtrArray *choice = changed->len == 0 || job->any_asset % 2 ? harmed->assets : changed;
    return choice->len ? choice->pdata[number_of(CFS_SPAN(job->asset)) % choice->len] : NULL;
}

static void draw(cfs_snapshot *snapshot, const struct job *job)
{
    static const char *const names[] = {"tiled", "png", "art"};
    const struct cfs_view *view = fuzz_view(names[job->view % G_N_ELEMENTS(names)]);
    g_autoptr(GArray) files = fuzz_list_view(view, snapshot);
    if (files->len > 0) {
        fuzz_show(snapshot, view,
                  g_array_index(files, struct cfs_view_file, job->picture % files->len).path);
    }
}

static void edit(cfs_snapshot *snapshot, const struct job *job, const struct cfs_asset *start)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cfs_append(bytes, cfs_asset_content(start));
    if (job->resize % 2) {
        cfs_append_fill(bytes, job->poke, job->resize / 2);
        g_byte_array_set_size(bytes, bytes->len - MIN(bytes->len, 64));
    }
    if (bytes->len > 0) {
        bytes->data[number_of(CFS_SPAN(job->poke_at)) % bytes->len] += job->poke;
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(job->poke);
    guint words = bytes->len / 2;
    for (size_t i = 0; words > 1 && i < job->shuffle; i++) { /* the first word may be a size */
        size_t to = 1 + g_rand_int(random) % (words - 1);
        size_t from = 1 + g_rand_int(random) % (words - 1);
        memmove(bytes->data + 2 * to, bytes->data + 2 * from, 2);
    }
    g_autoptr(GBytes) content = cfs_span_copy(cfs_span_of_array(bytes));
    fuzz_edit(snapshot, start->path, content);
}

static bool run(const char *name, struct cfs_span input)
{
    if (input.size < sizeof(struct job)) {
        return false;
    }
    const struct job *job = (const struct job *)input.data;
    const cfs_snapshot *sound = fuzz_snapshot(sample_of(name, job->sample));
    g_autoptr(cfs_snapshot) harmed = scan_harmed(sound, cfs_span_from(input, sizeof *job));
    if (!harmed) {
        return false;
    }
    if (harmed->game->inspect && fuzz_one_in(input, INSPECT_ONE_IN)) {
        g_autoptr(cfs_report) report = cfs_report_new();
        harmed->game->inspect(&harmed->image, harmed->catalog, report);
    }
    if (fuzz_one_in(input, DRAW_ONE_IN)) {
        draw(harmed, job);
    }
    const struct cfs_asset *asset = check_and_pick(job, sound->catalog, harmed->catalog);
    if (asset && !asset->kind->is_pointer) {
        fuzz_show(harmed, fuzz_view("text"), asset->path);
    }
    /* Writing over a damaged asset is how a user fixes it. */
    const struct cfs_asset *start =
        asset && !asset->content ? cfs_catalog_find(sound->catalog, asset->path) : asset;
    if (start) {
        edit(harmed, job, start);
    }
    return true;
}

/* One small harm in each group of each sample. */
static void seed(const char *name, GPtrArray *seeds)
{
    for (uint8_t number = 0; number == 0 || sample_of(name, number) != sample_of(name, 0);
         number++) {
        g_autoptr(GPtrArray) groups = group_claims(fuzz_snapshot(sample_of(name, number)));
        for (guint group = 0; group < groups->len; group++) {
            struct job job = {.sample = number, .poke_at = {4}, .poke = 1, .view = (uint8_t)group};
            struct harm harm = {.group = (uint8_t)group, .type = HARM_ADD, .value = {1}};
            GByteArray *input =
                fuzz_add_seed(seeds, (struct cfs_span){(uint8_t *)&job, sizeof job});
            cfs_append(input, (struct cfs_span){(uint8_t *)&harm, sizeof harm});
        }
    }
}

FUZZ_TARGET(ted5, "ted5", run, seed)
FUZZ_TARGET(smk, "smk", run, seed)
FUZZ_TARGET(fe, "fe", run, seed)
FUZZ_TARGET(som, "som", run, seed)
FUZZ_TARGET(wily, "wily", run, seed)
FUZZ_TARGET(sonic1, "sonic1", run, seed)
FUZZ_TARGET(sonic2, "sonic2", run, seed)
FUZZ_TARGET(firered, "firered", run, seed)
FUZZ_TARGET(dragon, "dragon", run, seed)
