#include "cartfs/views/view.h"

extern const struct cfs_view cfs_view_art;
extern const struct cfs_view cfs_view_png;
extern const struct cfs_view cfs_view_tiled;

const struct cfs_view *const cfs_views[] = {&cfs_view_text, &cfs_view_png, &cfs_view_tiled,
                                            &cfs_view_art, NULL};
