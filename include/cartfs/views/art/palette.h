/* A stored palette as a GIMP palette file (.gpl), which Aseprite and Krita read too. */
#pragma once

#include "cartfs/draw/scene.h"

/* The asset must decode. */
GBytes *cfs_gpl_write(const struct cfs_paintable *palette, GError **error);

/* Adds the asset's new content to `changes`. */
bool cfs_gpl_read(const struct cfs_paintable *palette, struct cfs_span file, cfs_changes *changes,
                  GError **error);
