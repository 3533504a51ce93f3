#include "web/html/folded_list.h"

#include "web/http/html.h"

struct folded_list folded_list(GString *out, size_t count, size_t shown, size_t written_max)
{
    g_assert(shown > 0 && shown <= written_max);
    html_markup(out, "<ul>");
    /* A fold would take as much room as its one item. */
    return (struct folded_list){out, count, shown + (count == shown + 1),
                                written_max + (count == written_max + 1), SIZE_MAX};
}

bool folded_list_next(struct folded_list *list)
{
    GString *out = list->out;
    size_t index = ++list->index;
    html_markup(out, index ? "</li>" : "");
    if (index < MIN(list->count, list->written_max)) {
        if (index == list->shown) {
            html_markup(out, "</ul><details><summary>");
            html_count(out, list->count - index);
            html_markup(out, " more</summary><ul>");
        }
        html_markup(out, "<li>");
        return true;
    }
    if (index < list->count) {
        html_markup(out, "<li class=\"hint\">and ");
        html_count(out, list->count - index);
        html_markup(out, " more</li>");
    }
    html_markup(out, index > list->shown ? "</ul></details>" : "</ul>");
    return false;
}
