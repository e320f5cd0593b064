/* The options of the commands that convert one file. */
#pragma once

#include "cartfs/catalog/exchange.h"
#include "cartfs/cli/command.h"

/* cfs_call_begin with --width and --with-palette. */
cfs_project *cfs_call_begin_converting(struct cfs_call *call, struct cfs_convert_options *options);
