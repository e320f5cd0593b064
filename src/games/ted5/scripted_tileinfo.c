#include "cartfs/games/ted5/scripted_tileinfo.h"

#include "cartfs/games/ted5/folder.h"
#include "cartfs/games/ted5/mod.h"
#include "cartfs/games/ted5/scripted.h"

/* A search by the data file also finds the script of a mod whose MAPTEMP that is. Such a set keeps
 * the attributes in its MAPTHEAD, from which TED5 makes the mod's file. */
static cfs_ted5_script *find_script(const char *place, const char *data, GError **error)
{
    g_autoptr(cfs_ted5_script) script = NULL;
    cfs_ted5_script_find(place, CFS_TED5_TILEINFO_FILE, &script, NULL, error);
    g_autofree char *opened = script ? cfs_ted5_scripted_data(script) : NULL;
    return opened && cfs_ted5_is_same_file(opened, data) ? g_steal_pointer(&script) : NULL;
}

char *cfs_ted5_find_scripted_tileinfo(const char *place, const char *const paths[CFS_PART_COUNT])
{
    g_autoptr(cfs_ted5_script) script = find_script(place, paths[CFS_TED5_DATA], NULL);
    const char *file = cfs_ted5_scripted_file(script, CFS_TED5_TILEINFO);
    return file && !cfs_ted5_is_part(paths, file) ? g_strdup(file) : NULL;
}

static bool check_script(const cfs_ted5_script *script, const char *const paths[CFS_PART_COUNT],
                         GError **error)
{
    const struct cfs_ted5_load *load = &script->loads[CFS_TED5_TILEINFO];
    const char *name = basename(script->path);
    if (!cfs_ted5_script_check_load(script, CFS_TED5_TILEINFO, error)) {
        return false;
    }
    /* A head that ends with the attributes is loaded from an offset too, and has them served. */
    if (load->path && !cfs_ted5_is_part(paths, load->path)) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "%s: line %u loads them from byte %u of %s; give them a file of their own",
                        name, load->line, load->skip, basename(load->path));
    }
    return !load->path || script->tileinfo_patches->len == 0 ||
           cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                    "%s overrides %u of their bytes with %%patch; change those there", name,
                    script->tileinfo_patches->len);
}

void cfs_ted5_inspect_scripted_tileinfo(const char *const paths[CFS_PART_COUNT],
                                        struct cfs_report *report)
{
    const char *data = paths[CFS_TED5_DATA];
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_ted5_script) script = find_script(data, data, &error);
    /* If the scripts disagree and yet the set has such a file, the user has named one of them. */
    if (script ? !check_script(script, paths, &error) : error && !paths[CFS_TED5_ATTRIBUTES]) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "the mod's tile attributes are not all in tileinfo.bin: %s",
                           error->message);
    }
}
