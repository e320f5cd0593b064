#include "cartfs/games/ted5/scripted.h"

#include "cartfs/games/ted5/dos_path.h"
#include "cartfs/games/ted5/engine.h"
#include "cartfs/games/ted5/folder.h"
#include "cartfs/games/ted5/mod.h"

char *cfs_ted5_scripted_data(const cfs_ted5_script *script)
{
    const struct cfs_ted5_load *load = &script->loads[CFS_TED5_GAMEMAPS];
    if (load->name) {
        return g_strdup(load->path);
    }
    g_autofree char *folder = g_path_get_dirname(script->path);
    g_autofree char *usual = g_strconcat("gamemaps.", script->extension, NULL);
    char *dreams =
        g_str_equal(script->extension, "kdr") ? cfs_dos_path(folder, "kdreams.map") : NULL;
    return dreams ? dreams : cfs_dos_path(folder, usual);
}

static bool opens(const cfs_ted5_script *script, const char *data)
{
    g_autofree char *opened = cfs_ted5_scripted_data(script);
    return opened && cfs_ted5_is_same_file(opened, data);
}

cfs_ted5_script *cfs_ted5_script_for(const char *data)
{
    g_autoptr(cfs_ted5_script) script = NULL;
    cfs_ted5_script_find(data, CFS_TED5_MAP_FILES, &script, NULL, NULL);
    /* The search also gives the script of a mod whose MAPTEMP this is. */
    return script && opens(script, data) ? g_steal_pointer(&script) : NULL;
}

const char *cfs_ted5_scripted_file(const cfs_ted5_script *script, enum cfs_ted5_resource resource)
{
    return script && script->loads[resource].skip == 0 ? script->loads[resource].path : NULL;
}

bool cfs_ted5_is_scripted_for_other(const char *head, const char *data)
{
    g_autofree char *folder = g_path_get_dirname(head);
    g_autoptr(GPtrArray) paths = cfs_dos_glob(folder, "*.pat");
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(cfs_ted5_script) script = cfs_ted5_script_read(paths->pdata[i], NULL);
        const char *loaded = cfs_ted5_scripted_file(script, CFS_TED5_MAPHEAD);
        if (loaded && cfs_ted5_is_same_file(loaded, head) &&
            script->loads[CFS_TED5_GAMEMAPS].path && !opens(script, data)) {
            return true;
        }
    }
    return false;
}

void cfs_ted5_inspect_scripts(const char *const paths[CFS_PART_COUNT], struct cfs_report *report)
{
    const char *data = paths[CFS_TED5_DATA];
    if (!cfs_ted5_engine_for(basename(data))->ckpatch_extension) {
        return;
    }
    g_autoptr(cfs_notes) unread = cfs_notes_new();
    g_autoptr(cfs_ted5_script) script = NULL;
    GError *disagreement = NULL;
    if (!cfs_ted5_script_find(data, CFS_TED5_MAP_FILES, &script, unread, &disagreement)) {
        cfs_notes_add_error(unread, NULL, disagreement);
    }
    for (guint i = 0; i < unread->len; i++) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, "a script is not followed: %s",
                           cfs_notes_at(unread, i)->text);
    }
    const struct cfs_ted5_load *head =
        script && opens(script, data) ? &script->loads[CFS_TED5_MAPHEAD] : NULL;
    if (head && head->name &&
        (!head->path || (head->skip == 0 && !cfs_ted5_is_part(paths, head->path)))) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, "%s loads the head %s, which is %s",
                           basename(script->path), head->name,
                           head->path ? "not the one in use" : "missing");
    }
}
