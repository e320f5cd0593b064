#include "cartfs/views/view.h"

extern const struct cfs_view cfs_view_text __attribute__((weak));
extern const struct cfs_view cfs_view_png __attribute__((weak));
extern const struct cfs_view cfs_view_tiled __attribute__((weak));

const struct cfs_view *const cfs_views[] = {&cfs_view_text, &cfs_view_png, &cfs_view_tiled, NULL};
