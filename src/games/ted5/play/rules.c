#include "cartfs/games/ted5/play/rules.h"

struct tally {
    uint32_t count;
    uint32_t x, y; /* of the first */
};

static struct tally count_matches(const struct cfs_play_map *map, const struct cfs_play_rule *rule)
{
    const struct cfs_grid *plane = &map->planes[rule->plane];
    struct tally tally = {0};
    for (uint32_t y = 0; y < plane->height; y++) {
        for (uint32_t x = 0; x < plane->width; x++) {
            uint32_t code = cfs_span_le16(plane->cells, 2 * (y * plane->width + x));
            if (rule->matches((struct cfs_play_cell){map, code, x, y})) {
                tally = tally.count ? tally : (struct tally){0, x, y};
                tally.count++;
            }
        }
    }
    return tally;
}

/* NULL if the map keeps the rule. */
static char *describe_fault(const struct cfs_play_map *map, const struct cfs_play_rule *rule)
{
    struct tally tally = count_matches(map, rule);
    if (rule->most == CFS_PLAY_REQUIRED) {
        return tally.count ? NULL : g_strdup_printf("has no %s; %s", rule->what, rule->effect);
    }
    if (tally.count <= rule->most) {
        return NULL;
    }
    if (!rule->effect) {
        return g_strdup_printf("has %u %s; the stock game quits past %zu", tally.count, rule->what,
                               rule->most);
    }
    if (rule->most > 0) {
        return g_strdup_printf("has %u %s; %s", tally.count, rule->what, rule->effect);
    }
    g_autofree char *more = g_strdup_printf(", and %u more", tally.count - 1);
    return g_strdup_printf("has %s at %u,%u (0x%04x)%s; %s", rule->what, tally.x, tally.y,
                           cfs_play_code_at(map, rule->plane, tally.x, tally.y),
                           tally.count > 1 ? more : "", rule->effect);
}

void cfs_play_warn_of_map(const struct cfs_play_map *map, const char *fault)
{
    g_autofree char *folder = g_strdup_printf("maps/%02u", map->slot);
    cfs_notes_add(map->warnings, folder, "%s", fault);
}

void cfs_play_check(const struct cfs_play_map *map, const struct cfs_play_rule *rules, size_t count)
{
    for (const struct cfs_play_rule *rule = rules; rule < rules + count; rule++) {
        bool is_due = map->planes[rule->plane].width > 0 &&
                      (rule->spans_planes ? map->changed : map->changed & 1U << rule->plane);
        g_autofree char *fault = is_due ? describe_fault(map, rule) : NULL;
        if (fault && rule->spans_planes) {
            cfs_play_warn_of_map(map, fault);
        } else if (fault) {
            cfs_notes_add(map->warnings, map->ted5->planes[map->slot][rule->plane]->path, "%s",
                          fault);
        }
    }
}
