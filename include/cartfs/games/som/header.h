/* A map's header, and the objects that follow it: monsters, people, chests and switches. */
#pragma once

#include "cartfs/draw/objects.h"

extern const struct cfs_kind cfs_som_header_kind;

/* For a layer whose asset is a header. */
extern const struct cfs_object_shape cfs_som_object_shape;
