#include "cartfs/games/ted5/art/scenes.h"

#include "cartfs/games/ted5/art/layers.h"
#include "cartfs/games/ted5/art/links.h"
#include "cartfs/games/ted5/play/keen_codes.h"
#include "cartfs/games/ted5/ted5.h"

/* At the walls' full size a 64x64 map would have 16 million pixels. So its picture is half that
 * size, or a quarter if the map is too large for that. */
static cfs_picture *draw_shrunk(const struct cfs_scene *scene, GError **error)
{
    uint32_t width = 0;
    uint32_t height = 0;
    cfs_scene_measure(scene, &width, &height);
    uint32_t side = CFS_VSWAP_SIDE / 2;
    side /= width * height > CFS_PICTURE_LIMIT / (side * side) ? 2 : 1;
    struct cfs_scene shrunk = *scene;
    for (size_t i = 0; i < shrunk.layer_count; i++) {
        shrunk.layers[i].tileset.tile_width = shrunk.layers[i].tileset.tile_height = side;
    }
    return cfs_scene_draw_layers(&shrunk, error);
}

/* Any planes past the third are left out here, and so get a scene each. */
static void add_map(cfs_scenes *scenes, const cfs_catalog *catalog, uint32_t slot,
                    const struct cfs_ted5_files *files)
{
    const struct cfs_ted5 *ted5 = cfs_ted5_of(catalog);
    const struct cfs_ted5_files *art = files && !files->why_no_art ? files : NULL;
    struct cfs_scene *scene = NULL;
    for (size_t plane = 0; plane < CFS_TED5_STOCK_PLANES; plane++) {
        const struct cfs_asset *grid = ted5->planes[slot][plane];
        if (!grid) {
            continue;
        }
        if (!scene) {
            scene = cfs_scenes_add(scenes, grid, "map");
            scene->title = cfs_art_find(catalog, "maps/%02u/name.txt", slot);
            scene->draw = art && art->vswap_file ? draw_shrunk : NULL;
        }
        scene->layers[scene->layer_count++] = cfs_ted5_layer(catalog, slot, plane, art);
        if (plane == CFS_KEEN_INFO_PLANE && cfs_ted5_has_keen_codes(ted5->engine->codes)) {
            cfs_scene_add_objects(scene, cfs_keen_links(catalog, grid, files));
        }
    }
}

static void list(const struct cfs_image *image, const cfs_catalog *catalog, cfs_scenes *scenes)
{
    const struct cfs_ted5_files *files = scenes->is_drawn ? cfs_ted5_files_beside(image) : NULL;
    for (uint32_t slot = 0; slot < cfs_ted5_of(catalog)->set.slot_count; slot++) {
        add_map(scenes, catalog, slot, files);
    }
}

const struct cfs_art cfs_ted5_art = {list};
