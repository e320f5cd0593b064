#include "cartfs/cli/converting.h"

cfs_project *cfs_call_begin_converting(struct cfs_call *call, struct cfs_convert_options *options)
{
    const int unset = INT_MIN;
    int width = unset;
    gboolean with_palette = FALSE;
    const GOptionEntry entries[] = {
        {"width", 0, 0, G_OPTION_ARG_INT, &width, "the width of a .mar, if it is not the map's",
         "CELLS"},
        {"with-palette", 0, 0, G_OPTION_ARG_NONE, &with_palette,
         "save the colours of a tileset's .png too", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(cfs_project) project = cfs_call_begin(call, entries);
    if (project && width != unset && width < 1) {
        call->status = cfs_call_misused(call, "--width must be 1 or more");
        return NULL;
    }
    *options = (struct cfs_convert_options){(uint32_t)MAX(width, 0), with_palette};
    return g_steal_pointer(&project);
}
