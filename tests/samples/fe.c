#include "samples/fe.h"

#include "samples/sample.h"

const struct fe_facts fe_facts[FE_RELEASE_COUNT] = {
    {"FE8U",
     "FIREEMBLEM2E",
     "BE8E",
     16 << 20,
     0x3462C,
     0x8B0890,
     148,
     79,
     0x74,
     236,
     {0x19900, 0x19968, 0x1999C, 0x30134, 0x30C78, 0x34680, 0x346AC, 0x346DC}},
    {"FE8J",
     "FIREEMBLEM8",
     "BE8J",
     16 << 20,
     0x34534,
     0x904E1C,
     148,
     79,
     0x74,
     236,
     {0x195D8, 0x19640, 0x19674, 0x30084, 0x30BC8, 0x34588, 0x345B4, 0x345E4}},
    {"FE7U",
     "FIREEMBLEME",
     "AE7E",
     16 << 20,
     0x31580,
     0xC9A200,
     152,
     67,
     0x78,
     247,
     {0x191C8, 0x19230, 0x19264, 0x2D364, 0x2DEA4, 0x3159C, 0x315B8, 0x315D4}},
    {"FE7J",
     "FIREEMBLEM7",
     "AE7J",
     16 << 20,
     0x31A6C,
     0xD62110,
     148,
     69,
     0x74,
     252,
     {0x195B0, 0x19618, 0x1964C, 0x2D824, 0x2E364, 0x31ABC, 0x31AE8, 0x31B18}},
    {"FE6",
     "FIREEMBLEM6",
     "AFEJ",
     8 << 20,
     0x2BB20,
     0x6637A4,
     68,
     45,
     0x3A,
     229,
     {0x18A7C, 0x18AE4, 0x18B18, 0x28344, 0x28E7C, 0x2BB70, 0x2BB9C, 0x2BBCC, 0x9310C}},
};

enum {
    DATA = 0x1609BC, /* where FE8U's map data begins */
    MOVED_CHAPTERS = 0x700000,
    MOVED_LISTS = 0x710000,
    LIST_SIZE = 0x400,
    ADDED_MAP = 0xFE,
};

/* clang-format off */
static const char *const ford[] = {
    "^^^ff..~....ff^",
    "^^f....~..h..f^",
    "^f..h..~..=...f",
    "f...=..~~.=.h..",
    "========b====..",
    ".....f..~...=..",
    "..F..ff.~~..===",
    ".....f...~.f...",
    "f.......f~.ff..",
    "fff....ff~..fff",
    NULL,
};
static const char *const valley[] = {
    "^^^^^ff...~...ff^^^^^^",
    "^^^^ff....~....f^^F^^^",
    "^^^f...h..~.....f.=.^^",
    "^^f..h.=..~~......=..^",
    "^f...=.=...~..ff..=..f",
    "f..========b=======...",
    "...=..f....~...f..=.h.",
    "====.fff...~~.....====",
    "...=..ff.F..~..ff.=...",
    ".h.=........~.fff.=..f",
    "...====..f..~..f..=.ff",
    "f.....======b======.f^",
    "ff..^^...f.~~....h..^^",
    "fff^^^^.ff~~..ff..f^^^",
    NULL,
};
static const char *const castle[] = {
    "ff#############ff",
    "f.#C_#_ITI_#_C#.f",
    "..#__#__!__#__#..",
    "..#__D_I!I_D__#.f",
    "f.####__!__####..",
    "..#_____!_____#..",
    "..#_I_I_!_I_I_#.f",
    "f.#_____!_____#..",
    "..######D######..",
    ".f......=......f.",
    "..F.....=.....F..",
    "f....f..=..f....f",
    "ff..ff..=..ff..ff",
    NULL,
};
static const char *const road[] = {
    "ff..f..=..^^^^^",
    "f......=...f^^^",
    "..h....=....f^^",
    "..======......f",
    ".......=..ff...",
    "~~~....=.fff...",
    "..~~...====....",
    "f..~......=..F.",
    "ff.~~..f..=....",
    "fff.~.ff..=..ff",
    NULL,
};
static const char *const camp[] = {
    "^^^^^^f.f^^^^^^",
    "^^^ff.....ff^^^",
    "^^f....F....f^^",
    "^f..h..=..h..f^",
    "f...=======...f",
    "f......=......f",
    "ff..f..=..f..ff",
    "^f.....=.....f^",
    "^^ff...=...ff^^",
    "^^^^f..=..f^^^^",
    NULL,
};
/* clang-format on */

/* Data lies back to back, as in the game, so whatever grows must move. */
struct builder {
    struct fe_options options;
    const struct fe_facts *facts;
    uint8_t *rom;
    uint32_t next;
    GByteArray *draft;
    uint32_t lists[FE_LOCATION_COUNT];
};

uint32_t fe_follow(struct cfs_span rom, uint32_t at)
{
    return cfs_span_le32(rom, at) - 0x08000000;
}

void fe_point(uint8_t *at, uint32_t target)
{
    cfs_put_int(at, 4, CFS_LITTLE_ENDIAN, target + 0x08000000);
}

uint32_t fe_slot_at(struct cfs_span rom, enum fe_release release, enum fe_location location,
                    uint32_t slot)
{
    return fe_follow(rom, fe_facts[release].locations[location]) + 4 * slot;
}

static void draft_pointer(struct builder *builder, uint32_t target)
{
    cfs_append_fill(builder->draft, 0, 4);
    fe_point(builder->draft->data + builder->draft->len - 4, target);
}

/* Moves the draft into the ROM, and gives its offset. */
static uint32_t emit(struct builder *builder, uint32_t alignment)
{
    while (builder->next % alignment != 0) {
        builder->rom[builder->next++] = 0;
    }
    uint32_t offset = builder->next;
    memcpy(builder->rom + offset, builder->draft->data, builder->draft->len);
    builder->next += builder->draft->len;
    g_byte_array_set_size(builder->draft, 0);
    return offset;
}

static void emit_slot(struct builder *builder, enum fe_location location, uint32_t slot)
{
    fe_point(builder->rom + builder->lists[location] + 4 * slot, emit(builder, 4));
}

static void emit_packed(struct builder *builder, enum fe_location location, uint32_t slot)
{
    g_autoptr(GByteArray) plain = builder->draft;
    builder->draft = g_byte_array_new();
    fe_pack(builder->draft, cfs_span_of_array(plain));
    emit_slot(builder, location, slot);
}

static void add_header(const struct builder *builder)
{
    uint8_t *rom = builder->rom;
    memset(rom, 0, 0xC0);
    cfs_put_int(rom, 4, CFS_LITTLE_ENDIAN, 0xEA00002E); /* a branch past the header */
    strncpy((char *)rom + 0xA0, builder->facts->title, 13);
    g_snprintf((char *)rom + 0xAC, 8, "%s01\x96", builder->facts->code);
    rom[0xBD] = (uint8_t)-0x19;
    for (size_t at = 0xA0; at < 0xBD; at++) {
        rom[0xBD] -= rom[at];
    }
}

static void add_lists(struct builder *builder)
{
    static const uint32_t split_lists[FE_LOCATION_COUNT] = {0, 1, 1, 2, 2, 3, 4, 5, 6};
    const struct fe_facts *facts = builder->facts;
    enum fe_tables tables = builder->options.tables;
    bool is_short = tables == FE_TABLES_SHORT_SPLIT;
    uint32_t size = is_short ? LIST_SIZE - 4 : LIST_SIZE;
    uint32_t stock = facts->chapters + facts->chapter_count * facts->entry_size;
    memset(builder->rom + stock, 0, 4 * facts->slot_count);
    for (enum fe_location location = 0; location < FE_LOCATION_COUNT && facts->locations[location];
         location++) {
        builder->lists[location] = stock;
        if (tables != FE_TABLES_STOCK && (!is_short || location < FE_LOCATION_EVENTS)) {
            builder->lists[location] =
                MOVED_LISTS + (tables == FE_TABLES_MOVED ? 0 : split_lists[location] * size);
            memset(builder->rom + builder->lists[location], 0, size);
        }
        fe_point(builder->rom + facts->locations[location], builder->lists[location]);
    }
    /* An unrelated table of pointers follows the list, as in FE8U; its first target is a tileset.
     */
    uint8_t tile[32] = {0x11};
    fe_pack(builder->draft, CFS_SPAN(tile));
    fe_point(builder->rom + stock + 4 * facts->slot_count, emit(builder, 4));
}

static bool has_second_tileset(const struct builder *builder)
{
    return builder->options.release >= FE7U;
}

static void add_art(struct builder *builder)
{
    for (int indoors = 0; indoors < 2; indoors++) {
        fe_draw_tiles(builder->draft);
        emit_packed(builder, FE_LOCATION_GRAPHICS, indoors ? FE_CASTLE_TILESET : FE_TILESET);
        fe_draw_config(builder->draft, indoors && has_second_tileset(builder) ? 0x200 : 0);
        emit_packed(builder, FE_LOCATION_CONFIGS, indoors ? FE_CASTLE_CONFIG : FE_CONFIG);
        fe_draw_palette(builder->draft, indoors);
        emit_slot(builder, FE_LOCATION_GRAPHICS, indoors ? FE_CASTLE_PALETTE : FE_PALETTE);
    }
    cfs_append_fill(builder->draft, 0x48, 0x800);
    uint32_t frame = emit(builder, 4);
    cfs_append_int(builder->draft, 4, CFS_LITTLE_ENDIAN, 0x800 << 16 | 24); /* bytes, delay */
    draft_pointer(builder, frame);
    cfs_append_fill(builder->draft, 0, 8);
    emit_slot(builder, FE_LOCATION_ANIMATIONS, FE_TILE_ANIMATION);
    draft_pointer(builder, frame);
    cfs_append(builder->draft, CFS_SPAN(((const uint8_t[12]){8, 1, 31}))); /* delay, count, first */
    emit_slot(builder, FE_LOCATION_ANIMATIONS, FE_PALETTE_ANIMATION);
}

static void add_map(struct builder *builder, uint32_t slot, const char *const *plan)
{
    fe_draw_map(builder->draft, plan);
    emit_packed(builder, FE_LOCATION_MAPS, slot);
}

struct change {
    uint8_t x, y, width, height;
    const char *letters; /* a space leaves the map as it is */
};

/* The cells come before their records, as in the game. */
static void add_changes(struct builder *builder, uint32_t slot, const struct change *changes,
                        size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (const char *letter = changes[i].letters; *letter; letter++) {
            cfs_append_int(builder->draft, 2, CFS_LITTLE_ENDIAN,
                           *letter == ' ' ? 0 : fe_cell(*letter));
        }
    }
    uint32_t cells = emit(builder, 2);
    for (size_t i = 0; i < count; i++) {
        const struct change *change = &changes[i];
        const uint8_t record[8] = {(uint8_t)i, change->x, change->y, change->width, change->height};
        cfs_append(builder->draft, CFS_SPAN(record));
        draft_pointer(builder, cells);
        cells += 2 * (uint32_t)strlen(change->letters);
    }
    cfs_append(builder->draft, CFS_SPAN(((const uint8_t[12]){0xFF})));
    emit_slot(builder, FE_LOCATION_CHANGES, slot);
}

static void add_events(struct builder *builder, uint32_t slot)
{
    cfs_append_fill(builder->draft, 0, 4);
    uint32_t empty = emit(builder, 4);
    for (int i = 0; i < 7; i++) {
        draft_pointer(builder, empty);
    }
    emit_slot(builder, FE_LOCATION_EVENTS, slot);
}

static void add_levels(struct builder *builder)
{
    static const struct change valley_changes[] = {{5, 6, 3, 3, " . ... .."}, {20, 6, 1, 1, "."}};
    static const struct change castle_changes[] = {
        {8, 8, 1, 1, "!"}, {5, 3, 1, 1, "_"},  {11, 3, 1, 1, "_"},
        {3, 1, 1, 1, "c"}, {13, 1, 1, 1, "c"},
    };
    add_map(builder, FE_FORD_MAP, ford);
    add_map(builder, FE_VALLEY_MAP, valley);
    add_map(builder, FE_CASTLE_MAP, castle);
    add_map(builder, FE_ROAD_MAP, road);
    add_map(builder, builder->facts->slot_count - 1, camp);
    if (builder->options.tables == FE_TABLES_MOVED) {
        add_map(builder, ADDED_MAP, camp);
    }
    add_changes(builder, FE_FORD_CHANGES, NULL, 0);
    add_changes(builder, FE_VALLEY_CHANGES, valley_changes, G_N_ELEMENTS(valley_changes));
    add_changes(builder, FE_CASTLE_CHANGES, castle_changes, G_N_ELEMENTS(castle_changes));
    add_events(builder, FE_FORD_EVENTS);
    add_events(builder, FE_VALLEY_EVENTS);
    add_events(builder, FE_CASTLE_EVENTS);
    if (builder->options.release == FE6) {
        cfs_append_fill(builder->draft, 0x85, 8);
        emit_slot(builder, FE_LOCATION_WORLD_EVENTS, FE_WORLD_EVENTS);
    }
}

static void add_chapters(struct builder *builder)
{
    static const uint32_t fe8u_copies[] = {0xB5E68, 0xB5F98, 0xB61C0, 0xB6328, 0xB6500};
    static const struct {
        const char *name;
        uint8_t indexes[8], events;
    } chapters[] = {
        {"Ford",
         {FE_TILESET, 0, FE_PALETTE, FE_CONFIG, FE_FORD_MAP, FE_TILE_ANIMATION, 0, FE_FORD_CHANGES},
         FE_FORD_EVENTS},
        {"Valley",
         {FE_TILESET, 0, FE_PALETTE, FE_CONFIG, FE_VALLEY_MAP, 0, 0, FE_VALLEY_CHANGES},
         FE_VALLEY_EVENTS},
        {"Castle",
         {FE_CASTLE_TILESET, 0, FE_CASTLE_PALETTE, FE_CASTLE_CONFIG, FE_CASTLE_MAP, 0,
          FE_PALETTE_ANIMATION, FE_CASTLE_CHANGES},
         FE_CASTLE_EVENTS},
        {"", {FE_TILESET, 0, FE_PALETTE, FE_CONFIG, FE_ROAD_MAP}, FE_FORD_EVENTS},
    };
    const struct fe_facts *facts = builder->facts;
    bool moved = builder->options.tables == FE_TABLES_MOVED;
    uint32_t table = moved ? MOVED_CHAPTERS : facts->chapters;
    uint32_t size = builder->options.long_entries ? 72 : facts->entry_size;
    uint32_t count = facts->chapter_count + (moved ? 2 : 0);
    fe_point(builder->rom + facts->chapter_location, table);
    for (size_t i = 0; i < G_N_ELEMENTS(fe8u_copies) && builder->options.release == FE8U; i++) {
        fe_point(builder->rom + fe8u_copies[i], table);
    }
    memset(builder->rom + table, 0, count * size);
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *entry = builder->rom + table + i * size;
        size_t model = MIN(i, G_N_ELEMENTS(chapters) - 1);
        const char *name = chapters[model].name;
        cfs_append(builder->draft, (struct cfs_span){(const uint8_t *)name, strlen(name) + 1});
        fe_point(entry, emit(builder, 4));
        memcpy(entry + 4, chapters[model].indexes, sizeof chapters[model].indexes);
        entry[facts->events_at] = chapters[model].events;
    }
    uint8_t *entries = builder->rom + table;
    entries[(facts->chapter_count - 1) * size + 8] = (uint8_t)(facts->slot_count - 1);
    if (moved) {
        entries[(count - 1) * size + 8] = ADDED_MAP;
    }
    if (has_second_tileset(builder)) {
        entries[2 * size + 4] = FE_TILESET;
        entries[2 * size + 5] = FE_CASTLE_TILESET;
    }
    if (builder->options.release == FE6) {
        entries[facts->events_at + 1] = FE_WORLD_EVENTS;
        cfs_put_int(builder->rom + 0x2BB12, 2, CFS_LITTLE_ENDIAN,
                    0x2000 | size); /* mov r0, #size */
    }
}

GByteArray *fe_sample(struct fe_options options)
{
    const struct fe_facts *facts = &fe_facts[options.release];
    uint32_t size = options.size ? options.size : facts->size;
    struct builder builder = {
        options, facts, g_malloc(MAX(size, facts->size)), DATA, g_byte_array_new(), {0}};
    memset(builder.rom, 0xFF, MAX(size, facts->size));
    add_header(&builder);
    add_lists(&builder);
    add_art(&builder);
    add_levels(&builder);
    add_chapters(&builder);
    g_byte_array_unref(builder.draft);
    return g_byte_array_new_take(builder.rom, size);
}

static void write_sample(const char *folder)
{
    g_autoptr(GByteArray) rom = fe_sample((struct fe_options){.release = FE8U});
    sample_write_file(folder, "fe8.gba", cfs_span_of_array(rom));
}

SAMPLE(fe, .name = "fe", .image = "fe8.gba", .game = "fe", .grids = "maps/*.bin",
       .write = write_sample)
