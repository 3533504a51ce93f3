#include "web/html/symbol_facts.h"

#include "facts/typed_name.h"
#include "web/html/folded_list.h"
#include "web/http/html.h"
#include "web/http/url.h"

enum {
    ROWS_SHOWN = 5,
    DECLARATIONS_SHOWN = 2,
    CHOICES_SHOWN = 8,
    RELATIVES_SHOWN = 60,
    ROWS_MAX = 500
};

static void write_entity_link(GString *out, const struct request *request, struct entity_link link)
{
    html_markup(out, "<a href=\"");
    entity_url_filtered(out, request, &link, 0);
    link_finish(out, request, slice_of(link.name), "");
}

static void write_text_row(GString *out, const char *label, const char *text)
{
    if (!text)
        return;
    g_string_append_printf(out, "<dt>%s</dt><dd><code>", label);
    html_text(out, slice_of(text));
    html_markup(out, "</code></dd>\n");
}

static void write_layout(GString *out, const struct entity_info *info)
{
    g_string_append_printf(
        out,
        "<dt>Layout</dt><dd><details open><summary>%" G_GUINT64_FORMAT " bytes, aligned to "
        "%" G_GUINT64_FORMAT "</summary><table class=\"layout\"><tr><th>Offset</th>"
        "<th>Size</th><th>Field</th></tr>\n",
        info->size, info->alignment);
    VECTOR_FOREACH (const struct layout_part, part, &info->layout) {
        g_autofree char *start = layout_amount(part->start);
        g_autofree char *length = layout_amount(part->length);
        g_string_append_printf(out, "<tr%s><td>%s</td><td>%s</td><td>",
                               part->is_field ? "" : " class=\"gap\"", start, length);
        html_text(out, slice_of(part->text));
        html_markup(out, "</td></tr>\n");
    }
    html_markup(out, "</table></details></dd>\n");
}

static void write_option(GString *out, const struct option_entry *option)
{
    html_markup(out, "<dl class=\"entry\">");
    write_text_row(out, "type", option->type);
    for (enum option_list list = 0; list < OPTION_LIST_COUNT; list++) {
        const GPtrArray *items = option->lists[list];
        g_autoptr(GString) lines = g_string_new(NULL);
        for (guint i = 0; i < items->len; i++)
            g_string_append_printf(lines, "%s%s", i ? "\n" : "", (char *)items->pdata[i]);
        write_text_row(out, option_list_label(list), items->len ? lines->str : NULL);
    }
    html_markup(out, "</dl>");
}

static void write_line_at(GString *out, const struct request *request,
                          const struct entity_place *place)
{
    link_to_line(out, request, place->path, place->line, "");
    html_markup(out, " <code>");
    html_text(out, slice_of(place->text));
    html_markup(out, "</code>");
    if (place->option)
        write_option(out, place->option);
}

static void write_places(GString *out, const struct request *request,
                         const struct entity_info *info, enum role role)
{
    VECTOR(struct entity_place) places = {0};
    vector_append(&places, info->places.items, info->places.count);
    VECTOR_KEEP(struct entity_place, place, &places, place->role == role);
    if (places.count) {
        html_markup(out, role == ROLE_DEF ? "<dt>Definition</dt><dd>" : "<dt>Declaration</dt><dd>");
        for (struct folded_list list = folded_list(
                 out, places.count, role == ROLE_DEF ? ROWS_SHOWN : DECLARATIONS_SHOWN, ROWS_MAX);
             folded_list_next(&list);)
            write_line_at(out, request, &places.items[list.index]);
        html_markup(out, "</dd>\n");
    }
    vector_release(&places);
}

/* A member is shown without its owner, which is the page's title. Overloads share a link. */
static void write_relative(GString *out, const struct request *request, enum relation relation,
                           const struct relative *relative, bool is_overloaded)
{
    struct slice label = slice_of(relation == RELATION_MEMBER ? qualified_last_part(relative->name)
                                                              : relative->name);
    if (!relative->id && !relative->path) {
        html_text(out, label);
        return;
    }
    struct location at = {is_overloaded ? NULL : relative->path, .offset = relative->offset};
    html_markup(out, "<a href=\"");
    entity_url_filtered(out, request, &(struct entity_link){relative->name, relative->id, at}, 0);
    link_finish(out, request, label, "");
}

static void write_relatives(GString *out, const struct request *request,
                            const struct entity_info *info, enum relation relation)
{
    static const char *const labels[] = {"Bases", "Derived", "Overrides", "Overridden by",
                                         "Members"};
    if (info->relatives[relation].count == 0)
        return;
    g_autoptr(GHashTable) is_overloaded = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    VECTOR_FOREACH (struct relative, relative, &info->relatives[relation]) {
        bool is_repeat = !relative->id && g_hash_table_contains(is_overloaded, relative->name);
        g_hash_table_insert(is_overloaded, relative->name, GINT_TO_POINTER(is_repeat));
        if (!is_repeat)
            g_ptr_array_add(distinct, relative);
    }
    g_string_append_printf(out, "<dt>%s</dt><dd class=\"relatives\">", labels[relation]);
    for (struct folded_list list = folded_list(out, distinct->len, RELATIVES_SHOWN, ROWS_MAX);
         folded_list_next(&list);) {
        const struct relative *relative = distinct->pdata[list.index];
        write_relative(out, request, relation, relative,
                       g_hash_table_lookup(is_overloaded, relative->name));
    }
    html_markup(out, "</dd>\n");
}

void symbol_write_facts(GString *out, const struct request *request, const struct entity_info *info)
{
    write_text_row(out, "Signature", info->signature);
    write_text_row(out, "Comment", info->comment);
    write_places(out, request, info, ROLE_DEF);
    write_places(out, request, info, ROLE_DECL);
    for (size_t i = 0; i < info->mangled.count; i++)
        write_text_row(out, "Mangled", info->mangled.items[i]);
    for (enum relation relation = 0; relation < RELATION_COUNT; relation++)
        write_relatives(out, request, info, relation);
    if (info->alignment)
        write_layout(out, info);
}

static void write_symbol(GString *out, const struct request *request,
                         const struct entity_info *info, const struct entity_place *place)
{
    struct location at = {info->id ? NULL : place->path, .offset = place->offset};
    write_entity_link(out, request, (struct entity_link){info->name, info->id, at});
    g_string_append_printf(out, " <span>%s</span>", info->kind ? kind_name(info->kind) : "");
}

void symbol_write_choices(GString *out, const struct request *request,
                          const entity_info_vector *infos)
{
    for (struct folded_list list = folded_list(out, infos->count, CHOICES_SHOWN, ROWS_MAX);
         folded_list_next(&list);) {
        const struct entity_info *info = &infos->items[list.index];
        write_symbol(out, request, info, entity_main_place(info));
        html_markup(out, " ");
        write_line_at(out, request, entity_main_place(info));
    }
}

void symbol_write_definitions(GString *out, const struct request *request,
                              const entity_info_vector *infos)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    g_autoptr(GPtrArray) symbols = g_ptr_array_new(); /* for each place */
    VECTOR_FOREACH (struct entity_info, info, infos) {
        VECTOR_FOREACH (struct entity_place, place, &info->places) {
            if (place->role == entity_main_place(info)->role) {
                g_ptr_array_add(places, place);
                g_ptr_array_add(symbols, info);
            }
        }
    }
    for (struct folded_list list = folded_list(out, places->len, CHOICES_SHOWN, ROWS_MAX);
         folded_list_next(&list);) {
        write_line_at(out, request, places->pdata[list.index]);
        html_markup(out, " <small>");
        write_symbol(out, request, symbols->pdata[list.index], places->pdata[list.index]);
        html_markup(out, "</small>");
    }
}
