#include "cli/output/listing.h"

#include "cli/output/paths.h"
#include "cli/output/ranking.h"
#include "cli/output/terminal_row.h"
#include "measure/measures.h"
#include "query/symbols/occurrence_json.h"
#include "snapshot/sweep.h"

struct listing {
    struct session *session;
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
    uint32_t last_line, context_end;
    bool is_begun;
    struct listing *streamed; /* the listing, if the text is the reader's own; else NULL */
    bool is_over;             /* no more rows are wanted */
};

static bool flush(struct listing *listing)
{
    time_limit_pause(listing->request.time_limit); /* a pager may hold us up for hours */
    bool ok = session_flush(listing->session);
    time_limit_resume(listing->request.time_limit);
    return ok;
}

static void end_row(struct rows *rows)
{
    if (!rows->streamed)
        rows->is_over = !rows->listing->ranking && rows->output.text->len > SWEEP_FOUND_MAX;
    else if (output_is_full(&rows->output))
        rows->is_over = !source_check(rows->source, NULL) || !flush(rows->streamed);
}

static bool is_row_a_hit(const struct listing *listing)
{
    return listing->request.as_json && listing->request.is_by_occurrence;
}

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
    append_slice(text, line.text);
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
    end_row(rows);
}

static void append_context(struct rows *rows, uint32_t first, uint32_t last)
{
    last = MIN(last, source_line_count(rows->source));
    for (uint32_t number = MAX(first, rows->last_line + 1); number <= last && !rows->is_over;
         number++)
        append_line(rows, source_line(rows->source, number), NULL, 0);
}

static void append_lines(struct rows *rows, const struct hit *hits, guint total)
{
    const struct line_listing *request = &rows->listing->request;
    for (guint first = 0, end; first < total && !rows->is_over; first = end) {
        struct line line = source_line_at(rows->source, hits[first].offset);
        for (end = first + 1; end < total && hits[end].offset < line.offset + line.text.length;)
            end++;
        if (line.number <= rows->last_line)
            continue;
        append_context(rows, 1, MIN(rows->context_end, line.number - 1));
        append_context(rows, line.number - MIN(line.number, request->before), line.number - 1);
        append_line(rows, line, hits + first, end - first);
        rows->context_end = line.number + request->after;
    }
}

/* `count` is 0 for a file that is shown by its path. */
static void append_hits(struct rows *rows, const struct hit *hits, guint count)
{
    const struct listing *listing = rows->listing;
    struct output *output = &rows->output;
    if (is_row_a_hit(listing)) {
        for (guint i = 0; i < count && !rows->is_over; i++) {
            output_append_json(output, occurrence_json(rows->source, rows->path, &hits[i]));
            end_row(rows);
        }
        return;
    }
    if (listing->request.as_json && count == 0) {
        output_append_json(output, line_json(rows->path, (struct line){0}, NULL));
    } else if (!listing->request.as_json && !rows->is_begun &&
               (output->is_terminal ? !listing->ranking : count == 0)) {
        output_append(output, STYLE_PATH, slice_of(rows->shown_path->str));
        g_string_append_c(output->text, '\n');
    }
    rows->is_begun = true;
    append_lines(rows, hits, count);
}

static void append_ranked(struct rows *rows, const struct hit *hits, guint total)
{
    guint first = 0;
    do {
        guint end = MIN(first + 1, total);
        struct line line =
            total ? source_line_at(rows->source, hits[first].offset) : (struct line){0};
        while (!is_row_a_hit(rows->listing) && end < total &&
               hits[end].offset < line.offset + line.text.length)
            end++;
        const struct hit *row_hits = total ? hits + first : NULL;
        size_t row = ranking_begin_row(rows->output.text, rows->source, row_hits, end - first);
        rows->last_line = rows->context_end = 0;
        append_hits(rows, row_hits, end - first);
        append_context(rows, 1, rows->context_end);
        ranking_end_row(rows->output.text, row);
        first = end;
    } while (first < total);
}

static enum file_verdict choose_hits(const struct rows *rows, const struct indexed_file *file,
                                     struct hit_range *range, hit_vector *hits, GError **error)
{
    const struct listing *listing = rows->listing;
    hits->count = 0;
    if (!listing->choose_occurrences)
        return listing->request.choose(rows->source, file, range, hits, listing->request.data,
                                       error);
    listing->choose_occurrences(rows->source, range, hits, listing->request.data);
    return hits->count ? FILE_SHOWN : FILE_LEFT_OUT;
}

/* Takes `rows` with its listing, source and output. */
static bool append_file(struct rows *rows, const struct indexed_file *file, hit_vector *hits,
                        GError **error)
{
    const struct listing *listing = rows->listing;
    void (*append)(struct rows *, const struct hit *, guint) =
        listing->ranking ? append_ranked : append_hits;
    g_autoptr(GString) shown_path = g_string_new(NULL);
    viewpoint_path(&listing->viewpoint, file->path, shown_path);
    rows->path = file->path;
    rows->shown_path = shown_path;
    bool is_shown = false;
    for (struct hit_range range = source_ranges(rows->source);
         !rows->is_over && hit_range_next(&range);) {
        enum file_verdict verdict = choose_hits(rows, file, &range, hits, error);
        if (verdict == FILE_FAILED)
            return false;
        is_shown |= verdict == FILE_SHOWN;
        source_keep_covered(rows->source, hits, listing->session->covered);
        if (verdict == FILE_SHOWN && hits->count)
            append(rows, hits->items, hits->count);
    }
    if (is_shown && !rows->is_begun && !listing->session->covered)
        append(rows, NULL, 0);
    append_context(rows, 1, rows->context_end);
    return true;
}

static bool examine(struct source *source, const struct indexed_file *file, hit_vector *hits,
                    GString *found, void *data, GError **error)
{
    const struct listing *listing = data;
    struct rows rows = {.listing = listing, .output = listing->blank, .source = source};
    rows.output.text = found;
    return append_file(&rows, file, hits, error);
}

static void begin_file(struct listing *listing)
{
    struct output *output = &listing->session->output;
    if (listing->files_shown++ && !listing->request.as_json)
        g_string_append(output->text, output->is_terminal    ? "\n"
                                      : has_context(listing) ? "--\n"
                                                             : "");
}

static bool has_time(const struct listing *listing)
{
    return !listing->request.time_limit || time_limit_left_ms(listing->request.time_limit) > 0;
}

static bool stream(struct source *source, const struct indexed_file *file, hit_vector *hits,
                   void *data, GError **error)
{
    struct listing *listing = data;
    struct rows rows = {.listing = listing,
                        .output = listing->session->output,
                        .source = source,
                        .streamed = listing};
    begin_file(listing);
    return append_file(&rows, file, hits, error) && source_check(source, error) && !rows.is_over &&
           has_time(listing);
}

static bool show(struct listing *listing, const struct indexed_file *file, struct slice found)
{
    struct output *output = &listing->session->output;
    if (found.length == 0)
        return true;
    if (listing->ranking) {
        ranking_add(listing->ranking, file->path, found);
        listing->files_shown++;
        return true;
    }
    begin_file(listing);
    append_slice(output->text, found);
    return !output_is_full(output) || flush(listing);
}

static bool take(const struct indexed_file *file, struct slice found, void *data)
{
    struct listing *listing = data;
    return show(listing, file, found) && has_time(listing);
}

static enum exit_status print(struct listing *listing, const file_vector *files, GError **error)
{
    struct session *session = listing->session;
    listing->blank = session->output;
    listing->blank.text = NULL;
    listing->viewpoint = viewpoint_of(session->snapshot);
    listing->ranking = session->sort == SORT_PATH ? NULL : ranking_new();
    struct sweep_job job = {.examine = examine,
                            .take = take,
                            .stream = listing->ranking ? NULL : stream,
                            .data = listing,
                            .is_text_enough = listing->request.is_text_enough &&
                                              !session->output.is_terminal && !session->covered &&
                                              !listing->ranking};
    bool ok = sweep_files(session->snapshot, files, &job, error);
    if (ok && listing->ranking) {
        bool has_headings = session->output.is_terminal && !listing->request.as_json;
        ranking_print(listing->ranking, session, has_headings ? &listing->viewpoint : NULL);
    }
    ranking_free(listing->ranking);
    viewpoint_clear(&listing->viewpoint);
    return !ok ? EXIT_TROUBLE : listing->files_shown ? EXIT_DONE : EXIT_NOTHING_FOUND;
}

enum exit_status listing_print(struct session *session, bool as_json, const file_vector *files,
                               hit_chooser *choose, void *data, GError **error)
{
    struct listing listing = {
        .session = session,
        .request = {.as_json = as_json, .is_by_occurrence = true, .data = data},
        .choose_occurrences = choose};
    return print(&listing, files, error);
}

enum exit_status listing_print_lines(struct session *session, const file_vector *files,
                                     const struct line_listing *request, GError **error)
{
    return print(&(struct listing){.session = session, .request = *request}, files, error);
}
