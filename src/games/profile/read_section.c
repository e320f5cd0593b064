/* What several kinds of section have in common: their keys, `let`, `for` and conditions. */
#include "cartfs/base/text.h"
#include "cartfs/games/profile/read.h"

static bool is_codec_option(const char *key)
{
    for (const struct cfs_codec *const *codec = cfs_codecs; *codec; codec++) {
        for (size_t i = 0; (*codec)->options && (*codec)->options[i]; i++) {
            if (g_str_equal((*codec)->options[i]->name, key)) {
                return true;
            }
        }
    }
    return false;
}

/* The format that brought the key; 0 if it is none of them. */
static uint32_t format_of(const struct cfs_profile_key *keys, const char *key)
{
    for (; keys->name; keys++) {
        if (g_str_equal(keys->name, key) ||
            (g_str_equal(keys->name, "codec") && is_codec_option(key))) {
            return keys->format;
        }
    }
    return 0;
}

static void fail_unknown(const cfs_profile *profile, const struct cfs_section *section,
                         const struct cfs_setting *setting, const struct cfs_profile_key *keys)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (; keys->name; keys++) {
        if (keys->format <= profile->format) {
            g_string_append_printf(known, "%s%s", known->len ? ", " : "", keys->name);
        }
    }
    cfs_ini_fail(section->ini, setting->line, "[%s] has no key `%s`; use one of: %s",
                 section->title, setting->key, known->str);
}

static void define_per_release(cfs_profile *profile, struct cfs_item name, struct cfs_item value)
{
    const cfs_expression *known = cfs_names_find(&profile->names, name.text);
    size_t release = profile->release_count - 1;
    if (!known || known->operation != CFS_OP_PER_RELEASE || known->per_release[release] >= 0) {
        cfs_expression all = {.operation = CFS_OP_PER_RELEASE};
        all.per_release = cfs_ini_keep(profile->ini, g_new(int64_t, CFS_PROFILE_RELEASE_LIMIT));
        for (size_t i = 0; i < CFS_PROFILE_RELEASE_LIMIT; i++) {
            all.per_release[i] = -1;
        }
        known = cfs_expression_new(profile->ini, all);
        cfs_names_define(&profile->names, name, known);
    }
    known->per_release[release] = cfs_item_number(profile->ini, value, 0, UINT32_MAX);
}

static void read_let(cfs_profile *profile, struct cfs_section *section, struct cfs_setting *setting,
                     struct cfs_item name)
{
    struct cfs_item value = {setting->text, setting->line};
    setting->is_taken = true;
    name.text = cfs_item_name(profile->ini, name);
    if (!g_ascii_isalpha(*name.text)) {
        cfs_ini_fail(profile->ini, name.line, "`%s` would read as a number; begin it with a letter",
                     name.text);
    } else if (g_str_equal(section->title, "release")) {
        define_per_release(profile, name, value);
    } else {
        cfs_names_define(&profile->names, name, cfs_item_expression(&profile->names, value));
    }
}

void cfs_profile_open_section(cfs_profile *profile, struct cfs_section *section,
                              const struct cfs_profile_key *keys)
{
    for (guint i = 0; i < section->settings->len; i++) {
        struct cfs_setting *setting = section->settings->pdata[i];
        struct cfs_item name = {setting->key, setting->line};
        bool is_let = cfs_item_skip(profile->ini, &name, "let");
        uint32_t format = is_let ? 2 : format_of(keys, setting->key);
        if (format == 0) {
            fail_unknown(profile, section, setting, keys);
        } else if (format > profile->format) {
            cfs_ini_fail(profile->ini, setting->line,
                         "`%s` needs a later format; set `format = %u`", setting->key, format);
        } else if (is_let) {
            read_let(profile, section, setting, name);
        }
    }
}

const struct cfs_profile_table *cfs_profile_named_table(const cfs_profile *profile,
                                                        const char *name)
{
    const cfs_expression *meaning = cfs_names_find(&profile->names, name);
    return meaning && meaning->operation == CFS_OP_ASSET && !meaning->operands[0]
               ? cfs_profile_table_at(profile, (size_t)meaning->number)
               : NULL;
}

const cfs_expression *cfs_profile_take_value(cfs_profile *profile, struct cfs_item *item)
{
    if (profile->format > 1) {
        return cfs_item_take_expression(&profile->names, item);
    }
    cfs_expression number = {.number = cfs_item_number(profile->ini, *item, 0, UINT32_MAX),
                             .line = item->line};
    item->text = "";
    return cfs_expression_new(profile->ini, number);
}

void cfs_profile_read_for(cfs_profile *profile, struct cfs_item item,
                          struct cfs_profile_place *place)
{
    place->range = (struct cfs_extent){0, 1};
    if (!cfs_item_skip(profile->ini, &item, "for")) {
        cfs_item_finish(profile->ini, item);
    } else if (!g_ascii_isalpha(*item.text)) {
        place->range = cfs_item_range(profile->ini, item, CFS_PROFILE_ENTRY_LIMIT - 1);
    } else {
        place->table = cfs_profile_named_table(profile, item.text);
        place->range.length = place->table ? place->table->slot_count : 0;
        if (!place->table) {
            cfs_ini_fail(profile->ini, item.line,
                         "there is no table `%s` above; follow `for` with one, or with a range",
                         item.text);
        }
    }
}

struct cfs_profile_conditions cfs_profile_read_conditions(cfs_profile *profile,
                                                          struct cfs_section *section,
                                                          const char *key, const char *words)
{
    cfs_ini *ini = profile->ini;
    const struct cfs_setting *list = cfs_section_list(section, key, CFS_PROFILE_CONDITION_LIMIT);
    struct cfs_profile_conditions conditions = {.count = list ? list->items->len : 0};
    conditions.items = cfs_ini_keep(ini, g_new(struct cfs_profile_condition, conditions.count));
    for (size_t i = 0; i < conditions.count; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        g_autofree char *failure =
            g_strdup_printf("%s %s:%u: %s", words, ini->path, item.line, item.text);
        conditions.items[i].line = item.line;
        conditions.items[i].test = cfs_item_take_expression(&profile->names, &item);
        size_t length = strlen(item.text);
        if (length > 2 && item.text[0] == '"' && item.text[length - 1] == '"') {
            g_free(failure);
            failure = g_strndup(item.text + 1, length - 2);
        } else if (item.text[0] == '"') {
            cfs_ini_fail(ini, item.line, "a reason is \"text\" that has no comma, ; or #");
        } else {
            cfs_item_finish(ini, item);
        }
        conditions.items[i].failure = cfs_ini_keep(ini, cfs_text_one_line(failure));
    }
    return conditions;
}
