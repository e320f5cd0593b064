/* Merging the text view's grids cell by cell, ahead of a merge by lines. */
#pragma once

#include "cartfs/compare/merge.h"

/* If the three texts are grids of one size, replaces each with a copy in which every cell that does
 * not conflict has its merged value. They then differ only in conflicts, comments and spacing. Any
 * other texts are left as they are, and so are grids that a side has mostly redrawn. */
void cfs_merge_text_cells(GBytes *texts[CFS_VERSION_COUNT]);
