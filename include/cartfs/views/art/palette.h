/* A stored palette as a GIMP palette file (.gpl), which Aseprite and Krita read too. */
#pragma once

#include "cartfs/draw/scene.h"

/* The asset must decode. */
GBytes *cfs_gpl_write(const struct cfs_paintable *palette, GError **error);

/* Gives the asset's new content. */
GBytes *cfs_gpl_read(const struct cfs_paintable *palette, struct cfs_span file, GError **error);
