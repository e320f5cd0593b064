/* Writes a list of objects as an object layer. */
#include <inttypes.h>

#include "cartfs/base/text.h"
#include "cartfs/views/tiled/objects.h"

char *cfs_tiled_sum_rows(const cfs_rows *rows)
{
    g_autoptr(GByteArray) values = g_byte_array_new();
    for (guint i = 0; i < rows->len; i++) {
        for (guint column = 0; column < cfs_rows_at(rows, i)->len; column++) {
            cfs_append_int(values, 4, CFS_LITTLE_ENDIAN,
                           cfs_row_value(cfs_rows_at(rows, i), column));
        }
    }
    return g_strdup_printf("%08x", cfs_span_crc32(cfs_span_of_array(values)));
}

/* `name` may be NULL. */
static void open_object(GString *out, uint32_t id, const char *name, struct cfs_point position)
{
    g_string_append_printf(out, "  <object id=\"%u\"", id);
    if (name) {
        g_autofree char *line = cfs_text_one_line(name);
        g_autofree char *escaped = g_markup_escape_text(line, -1);
        g_string_append_printf(out, " name=\"%s\"", escaped);
    }
    g_string_append_printf(out, " x=\"%" PRId64 "\" y=\"%" PRId64 "\"", position.x, position.y);
}

static void write_properties(GString *out, const cfs_objects *objects, const GArray *row,
                             uint32_t target_id)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t column = 0; column < objects->field_count; column++) {
        uint32_t value = cfs_row_value(row, column);
        bool is_rare = column < 32 && objects->layer->shape->rare_fields >> column & 1;
        if (cfs_tiled_is_property(objects, column) && (value != 0 || !is_rare)) {
            g_autofree char *name = g_markup_escape_text(objects->fields[column].name, -1);
            g_string_append_printf(lines, "    <property name=\"%s\" type=\"int\" value=\"%d\"/>\n",
                                   name, (int32_t)value);
        }
    }
    if (cfs_objects_have(objects, CFS_OBJECT_TARGET_X)) {
        g_string_append_printf(
            lines, "    <property name=\"" CFS_TILED_TARGET "\" type=\"object\" value=\"%u\"/>\n",
            target_id);
    }
    if (lines->len > 0) {
        g_string_append_printf(out, "   <properties>\n%s   </properties>\n", lines->str);
    }
}

static void write_polygon(GString *out, struct cfs_figure figure)
{
    struct cfs_point corners[4];
    figure.origin = (struct cfs_point){0, 0};
    size_t count = cfs_figure_corners(&figure, corners);
    g_string_append(out, "   <polygon points=\"");
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(out, "%s%" PRId64 ",%" PRId64, i ? " " : "", corners[i].x,
                               corners[i].y);
    }
    g_string_append(out, "\"/>\n");
}

static void write_object(GString *out, const cfs_objects *objects, guint index, uint32_t id)
{
    const struct cfs_object_layer *layer = objects->layer;
    const GArray *row = cfs_rows_at(objects->rows, index);
    struct cfs_figure figure = cfs_objects_figure(objects, row);
    g_autofree char *caption =
        layer->shape->caption ? layer->shape->caption(layer, row, index) : NULL;
    uint32_t kind = cfs_objects_value(objects, row, CFS_OBJECT_KIND);
    open_object(out, id, caption ? caption : cfs_objects_kind_name(objects, kind), figure.origin);
    if (figure.outline == CFS_OUTLINE_RECTANGLE) {
        g_string_append_printf(out, " width=\"%" PRId64 "\" height=\"%" PRId64 "\"", figure.size.x,
                               figure.size.y);
    }
    g_string_append(out, ">\n");
    write_properties(out, objects, row, id + objects->rows->len);
    if (figure.outline == CFS_OUTLINE_POINT) {
        g_string_append(out, "   <point/>\n");
    } else if (figure.outline != CFS_OUTLINE_RECTANGLE) {
        write_polygon(out, figure);
    }
    g_string_append(out, "  </object>\n");
}

void cfs_tiled_write_objects(GString *out, const struct cfs_object_layer *layer, uint32_t layer_id,
                             uint32_t *next_id)
{
    g_autoptr(cfs_objects) objects = cfs_objects_read(layer);
    struct cfs_colour colour = layer->shape->colour;
    g_autofree char *name = g_markup_escape_text(layer->name, -1);
    /* Tiled lets objects be raised and lowered only in a layer that is drawn by index. */
    g_string_append_printf(
        out, " <objectgroup id=\"%u\" name=\"%s\" color=\"#%02x%02x%02x\" draworder=\"index\"%s>\n",
        layer_id, name, colour.red, colour.green, colour.blue,
        cfs_object_layer_is_guide(layer) || layer->asset->read_only ? " locked=\"1\"" : "");
    if (!cfs_object_layer_is_guide(layer) && layer->asset->kind->shape.type != CFS_SHAPE_GRID) {
        g_autofree char *sum = cfs_tiled_sum_rows(objects->rows);
        g_string_append_printf(out,
                               "  <properties>\n   <property name=\"" CFS_TILED_SUM
                               "\" value=\"%s\"/>\n  </properties>\n",
                               sum);
    }
    for (guint i = 0; i < objects->rows->len; i++) {
        write_object(out, objects, i, (*next_id)++);
    }
    for (guint i = 0; cfs_objects_have(objects, CFS_OBJECT_TARGET_X) && i < objects->rows->len;
         i++) {
        open_object(out, (*next_id)++, NULL,
                    cfs_objects_figure(objects, cfs_rows_at(objects->rows, i)).target);
        g_string_append(out, " type=\"" CFS_TILED_TARGET "\">\n   <point/>\n  </object>\n");
    }
    g_string_append(out, " </objectgroup>\n");
}
