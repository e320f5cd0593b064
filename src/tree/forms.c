#include "cartfs/tree/forms.h"

#include "cartfs/project/stale.h"
#include "cartfs/views/rows.h"

/* The evidence that content is not the edit, from none to the strongest. */
enum staleness {
    FRESH,
    SKIPPED,
    HELD_EARLIER,
    HELD_BEFORE_THE_COPY,
    SAID_TWICE, /* an edit is made in one file */
    LOST_IN_AN_EARLIER_COPY,
};

/* The forms of one asset. */
struct forms {
    cfs_tree *tree;
    const struct cfs_asset *asset;
    struct cfs_written *written;
    bool is_in_a_tree;
};

static struct forms forms_of(cfs_tree *tree, struct cfs_copy *copy, const char *path)
{
    const struct cfs_asset *asset =
        cfs_catalog_find(cfs_listing_snapshot(tree->listing)->catalog, path);
    struct cfs_written *written = asset ? cfs_copy_note(copy, asset) : NULL;
    return (struct forms){tree, asset, written, cfs_copy_is_of_a_tree(copy)};
}

static const struct cfs_form *form_at(const struct forms *forms, size_t index)
{
    return forms->written->forms->pdata[index];
}

static bool is_view(const struct forms *forms, const struct cfs_form *form)
{
    return !g_str_equal(form->file, forms->asset->path);
}

/* A view says nothing of the bytes that it does not show. */
static bool agree(const struct forms *forms, const struct cfs_form *a, const struct cfs_form *b)
{
    return cfs_rows_agree(forms->asset, a->content, b->content);
}

static uint64_t mark_of(const struct forms *forms, const struct cfs_form *form)
{
    g_autofree char *name = g_strconcat(form->file, "\n", forms->asset->path, NULL);
    return cfs_content_key(name, form->content);
}

static enum staleness staleness_of(const struct forms *forms, const struct cfs_form *form)
{
    size_t agreeing = 0;
    bool was_held = false;
    for (guint i = 0; i < forms->written->forms->len; i++) {
        const struct cfs_form *other = form_at(forms, i);
        if (!agree(forms, form, other)) {
            continue;
        }
        if (other->is_skipped) {
            return SKIPPED;
        }
        if (other->had_lost) {
            return LOST_IN_AN_EARLIER_COPY;
        }
        was_held = was_held || other->was_held;
        agreeing++;
    }
    GBytes *before = forms->written->before;
    if (agreeing > 1 && forms->is_in_a_tree) {
        return SAID_TWICE;
    }
    if (cfs_bytes_equal(before, form->content)) {
        return HELD_BEFORE_THE_COPY;
    }
    return was_held ? HELD_EARLIER : FRESH;
}

/* The least stale form, and the latest of those. Of two that agree, the asset's own says more. */
static const struct cfs_form *find_winner(const struct forms *forms)
{
    const struct cfs_form *winner = form_at(forms, 0);
    for (guint i = 1; i < forms->written->forms->len; i++) {
        const struct cfs_form *form = form_at(forms, i);
        if (agree(forms, form, winner) ? is_view(forms, winner)
                                       : staleness_of(forms, form) <= staleness_of(forms, winner)) {
            winner = form;
        }
    }
    return winner;
}

static bool find_form(const struct cfs_written *written, const char *file, guint *index)
{
    for (*index = 0; *index < written->forms->len; ++*index) {
        const struct cfs_form *form = written->forms->pdata[*index];
        if (g_str_equal(form->file, file)) {
            return true;
        }
    }
    return false;
}

static const struct cfs_form *add_form(const struct forms *forms, struct cfs_write write,
                                       GBytes *said)
{
    struct cfs_written *written = forms->written;
    g_autoptr(GBytes) content = cfs_asset_normalize(forms->asset, said);
    guint index = 0;
    if (find_form(written, write.file, &index) && form_at(forms, index)->is_skipped) {
        g_ptr_array_remove_index(written->forms, index);
    }
    if (find_form(written, write.file, &index)) {
        const struct cfs_form *earlier = form_at(forms, index);
        if (earlier->step == write.step && g_bytes_equal(earlier->content, content)) {
            return earlier;
        }
        /* A copy writes each file once, so this is an edit or the next copy. */
        g_ptr_array_set_size(written->forms, 0);
        g_bytes_unref(written->before);
        written->before = written->left ? g_bytes_ref(written->left) : NULL;
    }
    uint64_t key = cfs_content_key(forms->asset->path, content);
    struct cfs_form *form = g_new(struct cfs_form, 1);
    *form =
        (struct cfs_form){g_strdup(write.file), g_steal_pointer(&content), write.step,
                          .was_held = g_hash_table_contains(forms->tree->earlier_contents, &key),
                          .is_synced = write.is_synced};
    form->had_lost = cfs_stale_is_marked(forms->tree->project, mark_of(forms, form));
    g_ptr_array_insert(written->forms, write.is_retry ? 0 : -1, form);
    return form;
}

/* The file in which a copy once brought this content as an edit; NULL if none did. */
static const char *edited_file(const struct forms *forms, GBytes *content)
{
    uint64_t key = cfs_content_key(forms->asset->path, content);
    return g_hash_table_lookup(forms->tree->copied_edits, &key);
}

/* A later rsync skips the edited file, which the mount has by now, and sends only the stale ones.
 * So a stale view from rsync shows that the tree holds that file too, and it is counted among the
 * forms. A stale .bin does not show it, since a backup may have no views. */
static void add_skipped_form(const struct forms *forms, const struct cfs_form *newest,
                             cfs_notes *warnings)
{
    struct cfs_written *written = forms->written;
    const char *edited = written->before && newest->is_synced && newest->was_held
                             ? edited_file(forms, written->before)
                             : NULL;
    guint index = 0;
    if (!edited || find_form(written, edited, &index) ||
        g_bytes_equal(written->before, newest->content)) {
        return;
    }
    if (!is_view(forms, newest)) {
        cfs_notes_add(warnings, forms->asset->path,
                      "this takes back the edit that a copy brought in %s; if that file was only "
                      "skipped, run rsync with -I",
                      edited);
    } else if (g_strcmp0(edited_file(forms, newest->content), newest->file) != 0) {
        struct cfs_form skipped = {g_strdup(edited), g_bytes_ref(written->before),
                                   .is_skipped = true};
        g_ptr_array_insert(written->forms, 0, g_memdup2(&skipped, sizeof skipped));
    }
}

/* Reading the history is slow, so it is asked only about forms that nothing else tells apart. */
static void consult_history(const struct forms *forms, const struct cfs_form *newest)
{
    const struct cfs_written *written = forms->written;
    bool is_tied = false;
    for (guint i = 0; !is_tied && i < written->forms->len; i++) {
        const struct cfs_form *form = form_at(forms, i);
        is_tied = !agree(forms, form, newest) && staleness_of(forms, form) == FRESH &&
                  staleness_of(forms, newest) == FRESH;
    }
    if (!is_tied || !forms->is_in_a_tree || !written->before) {
        return;
    }
    g_autoptr(GPtrArray) earlier =
        cfs_stale_list_earlier(forms->tree->project, forms->asset->path, written->before);
    for (guint i = 0; i < written->forms->len; i++) {
        struct cfs_form *form = written->forms->pdata[i];
        form->was_held = form->was_held || g_ptr_array_find_with_equal_func(earlier, form->content,
                                                                            g_bytes_equal, NULL);
    }
}

/* Tells the user when the winner replaces what another file of the same tree had saved. */
static void warn_of_overruled(const struct forms *forms, const struct cfs_form *winner,
                              cfs_notes *warnings)
{
    GBytes *before = forms->written->before;
    for (guint i = 0; forms->is_in_a_tree && i < forms->written->forms->len; i++) {
        const struct cfs_form *form = form_at(forms, i);
        if (cfs_asset_holds(forms->asset, form->content) &&
            !cfs_bytes_equal(before, form->content) && !agree(forms, form, winner)) {
            cfs_notes_add(warnings, forms->asset->path,
                          "%s and %s disagree, and the latter was saved; if the former is your "
                          "edit, save it alone",
                          form->file, winner->file);
            return;
        }
    }
}

/* An asset that does not exist yet has no other forms. */
static void pass_on(const struct cfs_change *change, cfs_changes *changes)
{
    if (change->type == CFS_CHANGE_SET) {
        cfs_changes_set(changes, change->path, change->content);
    } else {
        cfs_changes_add_level(changes, change->type, change->path, change->from);
    }
    cfs_changes_copy_warnings(changes, change);
}

void cfs_forms_note_added(cfs_tree *tree, struct cfs_copy *copy, struct cfs_write write,
                          const char *path)
{
    struct forms forms = forms_of(tree, copy, path);
    if (forms.asset && forms.asset->content && forms.written->forms->len == 0) {
        g_clear_pointer(&forms.written->before, g_bytes_unref);
        add_form(&forms, write, forms.asset->content);
    }
}

struct cfs_decision cfs_forms_decide(cfs_tree *tree, struct cfs_copy *copy, struct cfs_write write,
                                     const cfs_changes *said)
{
    struct cfs_decision decision = {cfs_changes_new(), cfs_notes_new(), NULL};
    bool changes_an_asset = false;
    for (guint i = 0; i < said->len; i++) {
        const struct cfs_change *change = cfs_changes_at(said, i);
        struct forms forms = forms_of(tree, copy, change->path);
        if (!forms.asset || change->type != CFS_CHANGE_SET) {
            pass_on(change, decision.changes);
            changes_an_asset = true;
            continue;
        }
        const struct cfs_form *form = add_form(&forms, write, change->content);
        add_skipped_form(&forms, form, decision.warnings);
        consult_history(&forms, form);
        const struct cfs_form *winner = find_winner(&forms);
        cfs_changes_set(decision.changes, change->path, winner->content);
        cfs_changes_copy_warnings(decision.changes, change);
        warn_of_overruled(&forms, winner, decision.warnings);
        if (agree(&forms, form, winner)) {
            changes_an_asset = changes_an_asset || !cfs_asset_holds(forms.asset, winner->content);
        } else if (!decision.refusal) {
            cfs_error_set(&decision.refusal, CFS_ERROR_STALE,
                          "it would take back the edit in %s, which %s", winner->file,
                          winner->is_skipped
                              ? "an earlier copy brought; if you mean it, use cp"
                              : "this program also wrote; if you mean it, save this file again");
        }
    }
    if (changes_an_asset) {
        g_clear_error(&decision.refusal);
    }
    return decision;
}

void cfs_decision_clear(struct cfs_decision *decision)
{
    g_clear_pointer(&decision->changes, g_ptr_array_unref);
    g_clear_pointer(&decision->warnings, g_ptr_array_unref);
    g_clear_error(&decision->refusal);
}

/* A later file of the copy may reverse the decision, so the marks are renewed with each. */
static void renew_marks(const struct forms *forms)
{
    const struct cfs_form *winner = find_winner(forms);
    for (guint i = 0; i < forms->written->forms->len; i++) {
        const struct cfs_form *form = form_at(forms, i);
        if (agree(forms, form, winner)) {
            cfs_stale_unmark(forms->tree->project, mark_of(forms, form));
        } else if (staleness_of(forms, form) > staleness_of(forms, winner)) {
            cfs_stale_mark(forms->tree->project, mark_of(forms, form));
        }
    }
}

static bool has_loser(const struct forms *forms, const struct cfs_form *winner)
{
    for (guint i = 0; i < forms->written->forms->len; i++) {
        if (!agree(forms, form_at(forms, i), winner)) {
            return true;
        }
    }
    return false;
}

/* Remembers an edit that came from a tree with stale files. rsync may have skipped those, so any
 * edit that it brings counts. */
static void note_copied_edit(const struct forms *forms)
{
    const struct cfs_form *winner = find_winner(forms);
    GBytes *before = forms->written->before;
    bool is_edit = !winner->was_held && before && !g_bytes_equal(before, winner->content);
    if (is_edit && (winner->is_synced || has_loser(forms, winner)) &&
        !edited_file(forms, winner->content)) {
        uint64_t key = cfs_content_key(forms->asset->path, winner->content);
        g_hash_table_insert(forms->tree->copied_edits, g_memdup2(&key, sizeof key),
                            g_strdup(winner->file));
    }
}

void cfs_forms_confirm(cfs_tree *tree, struct cfs_copy *copy, const cfs_changes *changes)
{
    for (guint i = 0; i < changes->len; i++) {
        struct forms forms = forms_of(tree, copy, cfs_changes_at(changes, i)->path);
        if (forms.written && forms.written->forms->len > 0) {
            note_copied_edit(&forms);
        }
        if (forms.written && forms.written->forms->len > 1) {
            renew_marks(&forms);
        }
    }
}

void cfs_forms_withdraw(struct cfs_copy *copy, const char *file, const cfs_changes *changes)
{
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_written *written =
            g_hash_table_lookup(copy->written, cfs_changes_at(changes, i)->path);
        guint index = 0;
        if (written && find_form(written, file, &index)) {
            g_ptr_array_remove_index(written->forms, index);
        }
    }
}
