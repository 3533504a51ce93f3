#include "cli/listing.h"

#include "cli/paths.h"
#include "cli/ranking.h"
#include "cli/terminal_row.h"
#include "query/measured/measures.h"
#include "query/occurrence_json.h"
#include "query/sweep.h"

struct listing {
    struct reader *reader;
    struct line_listing request;
    hit_chooser *choose_occurrences; /* instead of the request's */
    struct output blank;             /* the reader's, without its text, for any thread to copy */
    struct viewpoint viewpoint;
    struct ranking *ranking; /* NULL unless the rows are sorted by heat */
    size_t files_shown;
};

/* The rows of one file, while they are written. */
struct rows {
    const struct listing *listing;
    struct output output;
    struct source *source;
    const char *path;
    GString *shown_path;
    uint32_t last_line;
};

static bool has_context(const struct listing *listing)
{
    return listing->request.before || listing->request.after;
}

static void append_piped_row(struct rows *rows, struct line line, char separator)
{
    char number[sizeof ":4294967295:"];
    char *start = number + sizeof number;
    *--start = separator;
    for (uint32_t rest = line.number; rest; rest /= 10)
        *--start = (char)('0' + rest % 10);
    *--start = separator;

    GString *text = rows->output.text;
    g_string_append_len(text, rows->shown_path->str, (gssize)rows->shown_path->len);
    g_string_append_len(text, start, number + sizeof number - start);
    g_string_append_len(text, line.text.data, (gssize)line.text.length);
    g_string_append_c(text, '\n');
}

/* A line without hits is context. */
static void append_line(struct rows *rows, struct line line, const struct hit *hits, guint count)
{
    struct output *output = &rows->output;
    bool as_json = rows->listing->request.as_json;
    if (has_context(rows->listing) && !as_json && rows->last_line &&
        line.number > rows->last_line + 1)
        g_string_append(output->text, output->is_terminal ? "    --\n" : "--\n");
    rows->last_line = line.number;

    if (as_json)
        output_append_json(output, line_json(rows->path, line, count ? hits : NULL));
    else if (output->is_terminal)
        terminal_row_append(output, rows->source, line, hits, count);
    else
        append_piped_row(rows, line, count ? ':' : '-');
}

static void append_context(struct rows *rows, uint32_t first, uint32_t last)
{
    last = MIN(last, source_line_count(rows->source));
    for (uint32_t number = MAX(first, rows->last_line + 1); number <= last; number++)
        append_line(rows, source_line(rows->source, number), NULL, 0);
}

static void append_lines(struct rows *rows, const struct hit *hits, guint total)
{
    const struct line_listing *request = &rows->listing->request;
    uint32_t context_end = 0;
    for (guint first = 0, end; first < total; first = end) {
        struct line line = source_line_at(rows->source, hits[first].offset);
        for (end = first + 1; end < total && hits[end].offset < line.offset + line.text.length;)
            end++;
        if (line.number <= rows->last_line)
            continue;
        append_context(rows, 1, MIN(context_end, line.number - 1));
        append_context(rows, line.number - MIN(line.number, request->before), line.number - 1);
        append_line(rows, line, hits + first, end - first);
        context_end = line.number + request->after;
    }
    append_context(rows, 1, context_end);
}

static void append_file(struct rows *rows, const struct hit *hits, guint count)
{
    const struct listing *listing = rows->listing;
    struct output *output = &rows->output;
    if (listing->request.as_json && listing->choose_occurrences) {
        for (guint i = 0; i < count; i++)
            output_append_json(output, occurrence_json(rows->source, rows->path, &hits[i]));
        return;
    }
    if (listing->request.as_json && count == 0) {
        output_append_json(output, line_json(rows->path, (struct line){0}, NULL));
    } else if (!listing->request.as_json &&
               (output->is_terminal ? !listing->ranking : count == 0)) {
        output_append(output, STYLE_PATH, slice_of(rows->shown_path->str));
        g_string_append_c(output->text, '\n');
    }
    append_lines(rows, hits, count);
}

static void append_ranked(struct rows *rows, const struct hit *hits, guint total)
{
    bool is_row_a_hit = rows->listing->request.as_json && rows->listing->choose_occurrences;
    guint first = 0;
    do {
        guint end = MIN(first + 1, total);
        struct line line =
            total ? source_line_at(rows->source, hits[first].offset) : (struct line){0};
        while (!is_row_a_hit && end < total && hits[end].offset < line.offset + line.text.length)
            end++;
        const struct hit *row_hits = total ? hits + first : NULL;
        size_t row = ranking_begin_row(rows->output.text, rows->source, row_hits, end - first);
        rows->last_line = 0;
        append_file(rows, row_hits, end - first);
        ranking_end_row(rows->output.text, row);
        first = end;
    } while (first < total);
}

static bool examine(struct source *source, const struct indexed_file *file, GArray *hits,
                    GString *found, void *data, GError **error)
{
    const struct listing *listing = data;
    enum file_verdict verdict;
    g_array_set_size(hits, 0);
    if (listing->choose_occurrences) {
        listing->choose_occurrences(source, hits, listing->request.data);
        verdict = hits->len ? FILE_SHOWN : FILE_LEFT_OUT;
    } else {
        verdict = listing->request.choose(source, file, hits, listing->request.data, error);
    }
    source_keep_covered(source, hits, listing->reader->covered);
    if (verdict == FILE_SHOWN && (hits->len || !listing->reader->covered)) {
        g_autoptr(GString) shown_path = g_string_new(NULL);
        viewpoint_path(&listing->viewpoint, file->path, shown_path);
        struct rows rows = {listing, listing->blank, source, file->path, shown_path, 0};
        rows.output.text = found;
        (listing->ranking ? append_ranked : append_file)(&rows, (const struct hit *)hits->data,
                                                         hits->len);
    }
    return verdict != FILE_FAILED;
}

static bool flush(struct listing *listing)
{
    time_limit_pause(listing->request.time_limit); /* a pager may hold us up for hours */
    bool ok = reader_flush(listing->reader);
    time_limit_resume(listing->request.time_limit);
    return ok;
}

static bool show(struct listing *listing, const struct indexed_file *file, struct slice found)
{
    struct output *output = &listing->reader->output;
    if (found.length == 0)
        return true;
    if (listing->ranking) {
        ranking_add(listing->ranking, file->path, found);
        listing->files_shown++;
        return true;
    }
    if (listing->files_shown++ && !listing->request.as_json)
        g_string_append(output->text, output->is_terminal    ? "\n"
                                      : has_context(listing) ? "--\n"
                                                             : "");
    g_string_append_len(output->text, found.data, (gssize)found.length);
    return !output_is_full(output) || flush(listing);
}

static bool take(const struct indexed_file *file, struct slice found, void *data)
{
    struct listing *listing = data;
    struct time_limit *limit = listing->request.time_limit;
    return show(listing, file, found) && (!limit || time_limit_left_ms(limit) > 0);
}

static enum exit_status print(struct listing *listing, const GArray *files, GError **error)
{
    struct reader *reader = listing->reader;
    listing->blank = reader->output;
    listing->blank.text = NULL;
    listing->viewpoint = viewpoint_of(reader->query);
    listing->ranking = reader->sort == SORT_PATH ? NULL : ranking_new();
    struct sweep_job job = {.examine = examine,
                            .take = take,
                            .data = listing,
                            .is_text_enough = listing->request.is_text_enough &&
                                              !reader->output.is_terminal && !reader->covered &&
                                              !listing->ranking};
    bool ok = sweep_files(reader->query, files, &job, error);
    if (ok && listing->ranking) {
        bool has_headings = reader->output.is_terminal && !listing->request.as_json;
        ranking_print(listing->ranking, reader, has_headings ? &listing->viewpoint : NULL);
    }
    ranking_free(listing->ranking);
    viewpoint_clear(&listing->viewpoint);
    return !ok ? EXIT_TROUBLE : listing->files_shown ? EXIT_DONE : EXIT_NOTHING_FOUND;
}

enum exit_status listing_print(struct reader *reader, bool as_json, const GArray *files,
                               hit_chooser *choose, void *data, GError **error)
{
    struct listing listing = {.reader = reader,
                              .request = {.as_json = as_json, .data = data},
                              .choose_occurrences = choose};
    return print(&listing, files, error);
}

enum exit_status listing_print_lines(struct reader *reader, const GArray *files,
                                     const struct line_listing *request, GError **error)
{
    return print(&(struct listing){.reader = reader, .request = *request}, files, error);
}
