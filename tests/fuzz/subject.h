/* What the targets that need a game share: its sample, and a save in memory. */
#pragma once

#include "cartfs/project/project.h"
#include "cartfs/views/view.h"

#include "fuzz/target.h"
#include "samples/sample.h"

/* The sample, written into the folder of its name and opened once. Never freed. */
cfs_snapshot *fuzz_snapshot(const struct sample *sample);

const struct cfs_view *fuzz_view(const char *name);

/* Of struct cfs_view_file. */
GArray *fuzz_list_view(const struct cfs_view *view, const cfs_snapshot *snapshot);

/* True for one input in `count`: for steps so slow that the fuzzer would do little else. */
bool fuzz_one_in(struct cfs_span input, unsigned count);

/* The image after `changes`, or NULL if they are refused. A refusal in which cartfs caught a bug of
 * its own aborts. */
cfs_snapshot *fuzz_save(cfs_snapshot *snapshot, const cfs_changes *changes);

/* The same for one file, without the result. */
void fuzz_edit(cfs_snapshot *snapshot, const char *path, GBytes *content);

/* Renders a view's file, and requires that saving it as it is changes nothing. */
void fuzz_show(cfs_snapshot *snapshot, const struct cfs_view *view, const char *path);
