#include "cli/output/ranking.h"

#include "measure/measures.h"

struct ranked_row {
    struct heat_rank rank;
    size_t start, length; /* of its text */
    const char *path;
};
DEFINE_VECTOR(ranked_row_vector, struct ranked_row)

struct ranking {
    GString *text;
    ranked_row_vector *rows;
};

size_t ranking_begin_row(GString *found, struct source *source, const struct hit *hits,
                         size_t count)
{
    struct ranked_row row = {.rank = source_hottest_rank(source, hits, count)};
    g_string_append_len(found, (const char *)&row, sizeof row);
    return found->len - sizeof row;
}

void ranking_end_row(GString *found, size_t row)
{
    size_t length = found->len - row - sizeof(struct ranked_row);
    memcpy(found->str + row + offsetof(struct ranked_row, length), &length, sizeof length);
}

struct ranking *ranking_new(void)
{
    struct ranking *ranking = g_new(struct ranking, 1);
    *ranking = (struct ranking){g_string_new(NULL), ranked_row_vector_new()};
    return ranking;
}

void ranking_free(struct ranking *ranking)
{
    if (!ranking)
        return;
    g_string_free(ranking->text, TRUE);
    ranked_row_vector_free(ranking->rows);
    g_free(ranking);
}

void ranking_add(struct ranking *ranking, const char *path, struct slice found)
{
    struct ranked_row row;
    for (size_t at = 0; at < found.length; at += sizeof row + row.length) {
        memcpy(&row, found.data + at, sizeof row);
        row.start = ranking->text->len;
        row.path = path;
        g_string_append_len(ranking->text, found.data + at + sizeof row, (gssize)row.length);
        *vector_push(ranking->rows) = row;
    }
}

static int compare_rows(const void *a, const void *b)
{
    return heat_rank_compare(&((const struct ranked_row *)a)->rank,
                             &((const struct ranked_row *)b)->rank);
}

void ranking_print(struct ranking *ranking, struct session *session,
                   const struct viewpoint *headings)
{
    struct output *output = &session->output;
    g_autoptr(GString) shown_path = g_string_new(NULL);
    vector_sort(ranking->rows, compare_rows);
    const char *heading = NULL;
    VECTOR_FOREACH (const struct ranked_row, row, ranking->rows) {
        if (!session_admit_row(session))
            continue;
        if (headings && row->path != heading) {
            viewpoint_path(headings, row->path, shown_path);
            g_string_append(output->text, heading && !output->is_compact ? "\n" : "");
            heading = row->path;
            output_append(output, STYLE_PATH, slice_of(shown_path->str));
            g_string_append_c(output->text, '\n');
        }
        g_string_append_len(output->text, ranking->text->str + row->start, (gssize)row->length);
        if (output_is_full(output) && !session_flush(session))
            break;
    }
}
