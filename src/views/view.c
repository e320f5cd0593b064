#include "cartfs/views/view.h"

const struct cfs_view *const cfs_views[] = {&cfs_view_text, &cfs_view_png, &cfs_view_tiled,
                                            &cfs_view_art, NULL};
