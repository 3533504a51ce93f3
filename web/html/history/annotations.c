#include "web/html/history/annotations.h"

#include "web/html/history/commits.h"
#include "web/http/html.h"
#include "web/http/url.h"

/* A long run names its commit again, so that some label is always in view. */
enum { LINES_PER_LABEL = 25, AGE_STEPS = 5, TITLED_AUTHOR_BYTES = 80 };

struct annotations annotations_of(const struct request *request, const struct blame *blame)
{
    struct annotations annotations = {request, blame, .oldest = INT64_MAX, .newest = INT64_MIN};
    GHashTableIter origins;
    g_hash_table_iter_init(&origins, blame->origins);
    for (void *value; g_hash_table_iter_next(&origins, NULL, &value);) {
        const struct origin *origin = value;
        annotations.oldest = MIN(annotations.oldest, origin->time);
        annotations.newest = MAX(annotations.newest, origin->time);
    }
    return annotations;
}

/* From 0 for the file's newest commit. */
static int age_of(const struct annotations *annotations, const struct origin *origin)
{
    double span = (double)annotations->newest - (double)annotations->oldest + 1;
    return (int)(((double)annotations->newest - (double)origin->time) / span * AGE_STEPS);
}

static void write_label(GString *out, const struct request *request, const struct origin *origin,
                        uint32_t number)
{
    if (!origin || !origin->id) {
        html_markup(out, origin ? "<i>Not committed</i>" : "<i>Not known in time</i>");
        return;
    }
    html_markup(out, "<a href=\"");
    if (origin->is_boundary)
        commit_url(out, request, "/xref/", request->path, origin->id);
    else
        commit_diff_url(out, request, request->path, origin->id);
    url_end(out, request);
    g_string_append_printf(out, "#%u\" title=\"", number);
    html_attribute(out, commit_short_id(origin->id));
    html_markup(out, " ");
    html_attribute(out, slice_of(origin->subject));
    html_markup(out, "&#10;");
    html_attribute(out, slice_of(origin->author));
    html_markup(out, "\">");
    html_date(out, origin->time);
    html_markup(out, "<b>");
    html_text(out, slice_of(origin->author));
    html_markup(out, "</b><span>");
    html_text(out, slice_of(origin->is_boundary ? "(or older: a shallow clone)" : origin->subject));
    html_markup(out, "</span></a>");
}

/* For each line, in the words that OpenGrok's clients look for. */
static void write_title(GString *out, const struct origin *origin)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(origin->time);
    g_autofree char *day = time ? g_date_time_format(time, "%F") : NULL;
    html_markup(out, "\" title=\"revision: ");
    html_attribute(out, commit_short_id(origin->id));
    html_markup(out, "&#10;author: ");
    html_attribute(out,
                   (struct slice){origin->author, strnlen(origin->author, TITLED_AUTHOR_BYTES)});
    g_string_append_printf(out, "&#10;date: %s", day ? day : "unknown");
}

void annotations_write(GString *out, uint32_t line, void *data)
{
    struct annotations *annotations = data;
    const GPtrArray *lines = annotations->blame->lines;
    if (line > lines->len)
        return;
    const struct origin *origin = lines->pdata[line - 1];
    bool starts_run = line == 1 || origin != lines->pdata[line - 2];

    html_markup(out, starts_run ? "<span class=\"blame first" : "<span class=\"blame");
    if (origin && origin->id) {
        g_string_append_printf(out, " age%d", age_of(annotations, origin));
        write_title(out, origin);
    }
    html_markup(out, "\">");
    if (starts_run || line - annotations->last_label >= LINES_PER_LABEL) {
        write_label(out, annotations->request, origin, annotations->blame->numbers.items[line - 1]);
        annotations->last_label = line;
    }
    html_markup(out, "</span>");
}
