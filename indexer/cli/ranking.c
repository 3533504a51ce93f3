#include "cli/ranking.h"

#include "query/measured/measures.h"

struct row {
    struct heat_rank rank;
    size_t start, length; /* of its text */
    const char *path;
};

struct ranking {
    GString *text;
    GArray *rows;
};

size_t ranking_begin_row(GString *found, struct source *source, const struct hit *hits,
                         size_t count)
{
    struct row row = {.rank = source_hottest_rank(source, hits, count)};
    g_string_append_len(found, (const char *)&row, sizeof row);
    return found->len - sizeof row;
}

void ranking_end_row(GString *found, size_t row)
{
    size_t length = found->len - row - sizeof(struct row);
    memcpy(found->str + row + offsetof(struct row, length), &length, sizeof length);
}

struct ranking *ranking_new(void)
{
    struct ranking *ranking = g_new(struct ranking, 1);
    *ranking = (struct ranking){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(struct row))};
    return ranking;
}

void ranking_free(struct ranking *ranking)
{
    if (!ranking)
        return;
    g_string_free(ranking->text, TRUE);
    g_array_unref(ranking->rows);
    g_free(ranking);
}

void ranking_add(struct ranking *ranking, const char *path, struct slice found)
{
    struct row row;
    for (size_t at = 0; at < found.length; at += sizeof row + row.length) {
        memcpy(&row, found.data + at, sizeof row);
        row.start = ranking->text->len;
        row.path = path;
        g_string_append_len(ranking->text, found.data + at + sizeof row, (gssize)row.length);
        g_array_append_val(ranking->rows, row);
    }
}

static int compare_rows(const void *a, const void *b)
{
    return heat_rank_compare(&((const struct row *)a)->rank, &((const struct row *)b)->rank);
}

void ranking_print(struct ranking *ranking, struct reader *reader, const struct viewpoint *headings)
{
    struct output *output = &reader->output;
    g_autoptr(GString) shown_path = g_string_new(NULL);
    g_array_sort(ranking->rows, compare_rows);
    for (guint i = 0; i < ranking->rows->len; i++) {
        const struct row *row = &g_array_index(ranking->rows, struct row, i);
        if (headings && (i == 0 || row[-1].path != row->path)) {
            viewpoint_path(headings, row->path, shown_path);
            g_string_append(output->text, i ? "\n" : "");
            output_append(output, STYLE_PATH, slice_of(shown_path->str));
            g_string_append_c(output->text, '\n');
        }
        g_string_append_len(output->text, ranking->text->str + row->start, (gssize)row->length);
        if (output_is_full(output) && !reader_flush(reader))
            break;
    }
}
