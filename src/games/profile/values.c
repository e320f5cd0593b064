#include "cartfs/games/profile/values.h"

#include "cartfs/base/text.h"
#include "cartfs/games/profile/profile.h"

#define BLANKS " \t"

void cfs_section_finish(struct cfs_section *section)
{
    for (guint i = 0; i < section->settings->len; i++) {
        const struct cfs_setting *setting = section->settings->pdata[i];
        if (!setting->is_taken) {
            cfs_ini_fail(section->ini, setting->line,
                         "`%s` does not go with the platform or the other keys of [%s]; remove it",
                         setting->key, section->title);
        }
    }
}

const struct cfs_setting *cfs_section_list(struct cfs_section *section, const char *key,
                                           size_t most)
{
    for (guint i = 0; i < section->settings->len; i++) {
        struct cfs_setting *setting = section->settings->pdata[i];
        if (!g_str_equal(setting->key, key)) {
            continue;
        }
        setting->is_taken = true;
        if (setting->items->len <= most) {
            return setting;
        }
        cfs_ini_fail(section->ini, cfs_setting_item(setting, most).line,
                     "`%s` has %u values between its commas; give at most %zu", key,
                     setting->items->len, most);
    }
    return NULL;
}

struct cfs_item cfs_section_item(struct cfs_section *section, const char *key)
{
    const struct cfs_setting *setting = cfs_section_list(section, key, 1);
    return setting ? cfs_setting_item(setting, 0) : (struct cfs_item){NULL, section->line};
}

uint32_t cfs_section_number(struct cfs_section *section, const char *key, uint32_t least,
                            uint32_t most, uint32_t absent)
{
    struct cfs_item item = cfs_section_item(section, key);
    return item.text ? cfs_item_number(section->ini, item, least, most) : absent;
}

size_t cfs_item_choice(cfs_ini *ini, struct cfs_item item, const char *what,
                       const char *const *choices)
{
    for (size_t i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(choices[i], item.text) == 0) {
            return i;
        }
    }
    g_autofree char *known = g_strjoinv(", ", (char **)choices);
    const char *quote = strchr(what, ' ') ? "" : "`";
    cfs_ini_fail(ini, item.line, "%s%s%s cannot be `%s`; use one of: %s", quote, what, quote,
                 item.text, known);
    return 0;
}

size_t cfs_section_choice(struct cfs_section *section, const char *key, const char *const *choices,
                          size_t absent)
{
    struct cfs_item item = cfs_section_item(section, key);
    return item.text ? cfs_item_choice(section->ini, item, key, choices) : absent;
}

bool cfs_section_flag_or(struct cfs_section *section, const char *key, bool absent)
{
    return cfs_section_choice(section, key, (const char *const[]){"no", "yes", NULL}, absent) == 1;
}

bool cfs_section_flag(struct cfs_section *section, const char *key)
{
    return cfs_section_flag_or(section, key, false);
}

void cfs_item_finish(cfs_ini *ini, struct cfs_item item)
{
    if (*item.text) {
        cfs_ini_fail(ini, item.line,
                     "`%s` is left over; put an operator or a comma before it, or remove it",
                     item.text);
    }
}

struct cfs_item cfs_item_shift(cfs_ini *ini, struct cfs_item *item)
{
    size_t length = strcspn(item->text, BLANKS);
    struct cfs_item word = {cfs_ini_keep(ini, g_strndup(item->text, length)), item->line};
    item->text += length + strspn(item->text + length, BLANKS);
    return word;
}

bool cfs_item_skip(cfs_ini *ini, struct cfs_item *item, const char *word)
{
    struct cfs_item rest = *item;
    bool is_there = g_ascii_strcasecmp(cfs_item_shift(ini, &rest).text, word) == 0;
    *item = is_there ? rest : *item;
    return is_there;
}

uint32_t cfs_item_number(cfs_ini *ini, struct cfs_item item, uint32_t least, uint32_t most)
{
    uint32_t number = 0;
    if (!cfs_text_to_number(item.text, &number)) {
        cfs_ini_fail(ini, item.line,
                     "`%s` is no 32-bit number; write it in decimal, or in hex after 0x or $",
                     item.text);
    } else if (number < least || number > most) {
        cfs_ini_fail(ini, item.line, "%s is out of range; use %u to %u (0x%x)", item.text, least,
                     most, most);
    }
    return CLAMP(number, least, most);
}

struct cfs_extent cfs_item_range(cfs_ini *ini, struct cfs_item item, uint32_t most)
{
    g_autofree char *text = g_strdup(item.text);
    char *rest = text;
    char *start = strsep(&rest, "-");
    uint32_t first = cfs_item_number(ini, (struct cfs_item){g_strstrip(start), item.line}, 0, most);
    uint32_t last =
        rest ? cfs_item_number(ini, (struct cfs_item){g_strstrip(rest), item.line}, first, most)
             : first;
    return cfs_extent_between(first, last + 1);
}

uint32_t cfs_item_mask(cfs_ini *ini, struct cfs_item item, uint32_t most)
{
    uint32_t mask = cfs_item_number(ini, item, 1, most);
    uint32_t lowest = mask & -mask;
    if ((mask + lowest) & mask) {
        cfs_ini_fail(ini, item.line, "the bits of %s are not next to each other; correct the mask",
                     item.text);
    }
    return mask;
}

bool cfs_item_sides(cfs_ini *ini, struct cfs_item item, uint32_t most, uint32_t *width,
                    uint32_t *height)
{
    /* Skip a leading 0x when looking for the x between the width and the height. */
    g_autofree char *text = g_strdup(item.text);
    char *cross = strpbrk(text + (g_ascii_strncasecmp(text, "0x", 2) == 0 ? 2 : 0), "xX");
    *width = *height = 1;
    if (cross) {
        *cross = '\0';
        *width = cfs_item_number(ini, (struct cfs_item){g_strstrip(text), item.line}, 1, most);
        *height =
            cfs_item_number(ini, (struct cfs_item){g_strstrip(cross + 1), item.line}, 1, most);
    }
    return cross != NULL;
}

struct cfs_span cfs_item_bytes(cfs_ini *ini, struct cfs_item item)
{
    const char *text = item.text;
    size_t length = strlen(text);
    if (length > 2 && text[0] == '"' && text[length - 1] == '"') {
        return (struct cfs_span){(const uint8_t *)text + 1, length - 2};
    }
    uint8_t *bytes = cfs_ini_keep(ini, g_malloc(length));
    size_t count = 0;
    while (g_ascii_isxdigit(text[0]) && g_ascii_isxdigit(text[1])) {
        bytes[count++] =
            (uint8_t)(g_ascii_xdigit_value(text[0]) * 16 + g_ascii_xdigit_value(text[1]));
        text += 2 + strspn(text + 2, BLANKS);
    }
    return (struct cfs_span){bytes, *text ? 0 : count};
}

const char *cfs_item_name(cfs_ini *ini, struct cfs_item item)
{
    char *name = g_strdelimit(cfs_ini_keep(ini, g_ascii_strdown(item.text, -1)), BLANKS, '-');
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_DIGITS "-_");
    if (name[length] || !g_ascii_isalnum(*name) || length > CFS_PROFILE_NAME_LIMIT) {
        cfs_ini_fail(ini, item.line,
                     "`%s` cannot be a name; use up to %d ASCII letters, digits, - and _, "
                     "beginning with a letter or digit",
                     item.text, CFS_PROFILE_NAME_LIMIT);
    }
    return name;
}
