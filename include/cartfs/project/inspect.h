/* What `info` and `check` find out about an image. */
#pragma once

#include "cartfs/project/project.h"

/* The game, its files, what it holds and its free space. */
cfs_report *cfs_inspect_facts(const cfs_project *project);

/* Damage, overlaps and warnings, in the image and in its sidecar. */
cfs_report *cfs_inspect_findings(const cfs_project *project);
