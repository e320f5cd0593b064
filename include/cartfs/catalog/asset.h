/* An asset is one editable thing in a game. Its kind holds the rules that it shares with its like;
 * the asset itself says where it lies, who points at it and what it holds. */
#pragma once

#include "cartfs/catalog/shape.h"
#include "cartfs/codecs/codec.h"
#include "cartfs/image/address.h"
#include "cartfs/image/image.h"

typedef struct cfs_catalog cfs_catalog;
typedef struct cfs_edit cfs_edit;

/* What becomes of the bytes that an asset moves away from, given pointers that we may not know. */
enum cfs_reuse {
    CFS_REUSE_NONE, /* they are never touched again */
    CFS_REUSE_SELF, /* only that asset may overwrite them */
    CFS_REUSE_POOL, /* they become free */
};

struct cfs_placement {
    enum cfs_reuse reuse;
    uint32_t alignment;        /* of the start; 0 is none */
    uint32_t padding;          /* the stored length is zero-padded to a multiple of this */
    uint32_t bank_size;        /* it may not cross the end of a bank; 0 is no banks */
    uint32_t first_bank;       /* the offset of bank 0, where a file header comes before it */
    struct cfs_extent allowed; /* all of it must lie in here; empty is anywhere */
    bool may_overhang;         /* only its first byte must lie in `allowed` */
    const char *why_confined;  /* optional: why it must lie there, as a refusal gives it */
    const char *why_immovable; /* why it cannot move, as a refusal gives it; NULL if it can */
    bool (*is_bad_start)(uint32_t offset); /* optional: true where it may not start */
};

/* The end of the bank that holds `offset`; UINT32_MAX if there are no banks. */
static inline uint32_t cfs_placement_bank_end(const struct cfs_placement *rules, uint32_t offset)
{
    uint32_t first = rules->first_bank;
    return rules->bank_size ? first + cfs_round_up(MAX(offset + 1, first) - first, rules->bank_size)
                            : UINT32_MAX;
}

/* Valid content for assets: a GBytes for each struct cfs_asset pointer. */
typedef GHashTable cfs_writes;

enum cfs_length {
    CFS_LENGTH_FIXED,  /* exactly the asset's `size` */
    CFS_LENGTH_STATED, /* the content says: by size fields, `end_mark` or `measure` */
    CFS_LENGTH_FREE,   /* anything up to `max_size`, so a draft cannot say when it is complete */
};

/* Every function is optional. Their messages leave out the asset's path, which the caller adds. */
struct cfs_kind {
    const char *noun; /* such as "track map" */
    struct cfs_shape shape;
    struct cfs_chain chain;
    struct cfs_placement placement;
    enum cfs_length length;
    uint32_t size;     /* if fixed; 0 keeps each asset at the size that it has */
    uint32_t max_size; /* unless fixed with a `size` */
    bool is_pointer;   /* bookkeeping: it follows repointing, and views and extract leave it out */
    struct cfs_span end_mark; /* optional: these bytes, in place of a record, end the content */
    const struct cfs_exchange *exchanges; /* other tools' formats for it; see exchange.h */

    /* Replaces cfs_scan_load, for content that is gathered from several places. `offset` may lie
     * outside the image. */
    void (*load)(cfs_catalog *catalog, struct cfs_asset *asset, const struct cfs_image *image,
                 uint32_t offset);

    /* The length that `content` gives itself: more than it has while it is unfinished. */
    size_t (*measure)(struct cfs_span content);

    /* What will be read back, where several spellings mean the same. Runs before `validate`. */
    GBytes *(*normalize)(struct cfs_span content, GError **error);

    /* Gets content of a legal length. Refuses what would break the game, and adds a newly
     * allocated string to `warnings` for what is merely odd. `cartfs check` calls it with the
     * asset's own content. */
    bool (*validate)(const cfs_catalog *catalog, const struct cfs_asset *asset,
                     struct cfs_span content, GPtrArray *warnings, GError **error);

    /* Adds warnings about how the asset fits with others. It runs once a whole batch is stored, so
     * it never speaks of a state that the same save removes. `cartfs check` calls it too. Equal
     * warnings are given once, so each should name the files that it is about. */
    void (*cross_check)(const cfs_catalog *catalog, const struct cfs_asset *asset,
                        GPtrArray *warnings);

    /* Replaces cfs_store. Gets valid content; whatever it wrote before failing is taken back. */
    bool (*store)(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                  GError **error);

    /* Called when `store` fails with CFS_ERROR_NO_SPACE: lays out the assets of this kind afresh,
     * with run.h. `writes` has all those of a batch that failed so. If it fails without an error,
     * that of `store` stands. */
    bool (*repack)(cfs_edit *edit, const cfs_writes *writes, GError **error);
};

/* A stored pointer to an asset's first byte. */
struct cfs_pointer_location {
    uint32_t offset;
    struct cfs_pointer_format format;
    uint32_t bank_offset; /* unless 0, a 3-byte pointer's top byte lies apart, here */
    uint32_t high_offset; /* unless 0, its second byte lies here, and only its first at `offset` */
};

enum {
    CFS_POINTER_PIECES = 3
};

/* Gives the runs of bytes that the pointer is stored in, least significant first, and returns their
 * number. */
size_t cfs_pointer_pieces(const struct cfs_pointer_location *location,
                          struct cfs_extent pieces[CFS_POINTER_PIECES]);
void cfs_pointer_add_pieces(const struct cfs_pointer_location *location, cfs_extents *set);

struct cfs_address cfs_pointer_read(const struct cfs_pointer_location *location,
                                    const struct cfs_image *image);

/* A game's scan fills these in; afterwards they are constant. Strings belong to the catalog. */
struct cfs_asset {
    /* Comparing two catalogs reads mostly these five, so they lie together. */
    const char *path;
    const struct cfs_kind *kind;
    GBytes *content;          /* NULL when damaged */
    struct cfs_extent stored; /* its bytes in the image, or the first run of them */
    uint32_t index;           /* its place in the catalog's `assets` */

    uint32_t slot;         /* its number in its table */
    const char *damage;    /* why it does not decode */
    const char *read_only; /* why it cannot be written safely; NULL if it can */

    const struct cfs_asset *host;   /* with no `stored`: the asset inside whose bytes it lies */
    const struct cfs_asset *header; /* optional: a file that storing this one rewrites */
    const struct cfs_placement *placement;  /* never NULL: the kind's, or the scan's copy */
    struct cfs_pointer_location *locations; /* NULL if none. All move together */
    const char **links; /* path prefixes of files that a write may change; or NULL */
    uint32_t location_count, link_count;
    bool may_be_foreign; /* its bytes decode, but may be other data, so they are never reused */

    uint32_t size;          /* if its length is fixed; if that is free, 0 or one that is complete */
    uint16_t width, height; /* of a grid with no size fields */
    const char *size_path;  /* the "WxH" text asset that resizes such a grid; NULL if none does */

    const void *detail; /* whatever else its game's functions need */
};

/* Empty if the asset is NULL or damaged. */
static inline struct cfs_span cfs_asset_content(const struct cfs_asset *asset)
{
    return asset && asset->content ? cfs_span_of(asset->content) : (struct cfs_span){NULL, 0};
}

static inline struct cfs_grid cfs_asset_grid(const struct cfs_asset *asset)
{
    return cfs_grid_of(asset, cfs_asset_content(asset));
}

/* Whether the asset, which may be NULL, decodes to `content`. */
bool cfs_asset_holds(const struct cfs_asset *asset, GBytes *content);

/* The largest content that could ever be legal. */
size_t cfs_asset_max_size(const struct cfs_asset *asset);

enum cfs_fullness {
    CFS_FULLNESS_SHORT,
    CFS_FULLNESS_COMPLETE, /* or longer than it says, which a save will refuse */
    CFS_FULLNESS_UNKNOWN,
};

enum cfs_fullness cfs_asset_fullness(const struct cfs_asset *asset, struct cfs_span content);

/* The length that `content` should have; its own if the kind's length is free. */
size_t cfs_asset_measure(const struct cfs_asset *asset, struct cfs_span content);

/* The content as it would read back, so that two spellings of one size compare equal. It is left as
 * it is if it cannot be parsed, or if the asset is NULL. */
GBytes *cfs_asset_normalize(const struct cfs_asset *asset, GBytes *content);

/* Checks the length and then the kind's rules, and gives the content as it will read back. */
GBytes *cfs_asset_accept(const cfs_catalog *catalog, const struct cfs_asset *asset, GBytes *content,
                         GPtrArray *warnings, GError **error);

/* Appends those warnings of the kind's `cross_check` that `warnings` does not have yet. */
void cfs_asset_cross_check(const cfs_catalog *catalog, const struct cfs_asset *asset,
                           GPtrArray *warnings);

/* Whether writing `asset` may change the file at `path`. */
bool cfs_asset_is_linked(const struct cfs_asset *asset, const char *path);

/* A hash that stands for this content at this path. Sidecars store it, so it must not change. */
uint64_t cfs_content_key(const char *path, GBytes *content);
