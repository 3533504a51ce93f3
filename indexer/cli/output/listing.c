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
    bool is_grouped;         /* rows stand under their file's path */
    /* The sweep only counts the rows of each file. Those that are shown are then read again. */
    bool is_counting;
    bool has_found;
    size_t files_shown;
    GError *failure; /* of that second reading */
};

/* The rows of one file, while they are written. */
struct rows {
    const struct listing *listing;
    struct output output;
    struct source *source;
    const char *path;
    GString *shown_path;
    uint32_t last_line, context_end;
    uint32_t last_match, matches; /* the last line with hits, and how many such lines there were */
    size_t count;
    bool is_begun;
    struct listing *streamed; /* the listing, if the text is the reader's own; else NULL */
    bool is_over;             /* no more rows are wanted */
};

static bool flush(struct listing *listing)
{
    time_limit_pause(listing->session->time_limit); /* a pager may hold us up for hours */
    bool ok = session_flush(listing->session);
    time_limit_resume(listing->session->time_limit);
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
    return listing->session->as_vimgrep ||
           (listing->request.as_json && listing->request.is_by_occurrence);
}

static void end_plain_row(struct rows *rows, const struct hit *hits, size_t count)
{
    g_autoptr(GString) notes = NULL;
    for (size_t i = 0; i < count && !notes; i++)
        notes = hits[i].note ? g_string_new(NULL) : NULL;
    if (notes) {
        terminal_row_join_notes(notes, hits, count);
        g_string_append_c(g_string_prepend(notes, "  ["), ']');
        output_append(&rows->output, STYLE_NOTE, slice_of_string(notes));
    }
    g_string_append_c(rows->output.text, '\n');
}

static void append_piped_row(struct rows *rows, struct line line, const struct hit *hits,
                             size_t count)
{
    char separator = count ? ':' : '-';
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
    end_plain_row(rows, hits, count);
}

static void append_vimgrep_row(struct rows *rows, struct line line, const struct hit *hit)
{
    struct output *output = &rows->output;
    output_append(output, STYLE_PATH, slice_of_string(rows->shown_path));
    if (hit)
        g_string_append_printf(output->text, ":%u:%u:", line.number, hit->offset - line.offset + 1);
    else
        g_string_append_printf(output->text, "-%u-", line.number);
    output_append(output, STYLE_PLAIN, line.text);
    end_plain_row(rows, hit, hit != NULL);
}

static json_t *hit_json(const struct rows *rows, const struct hit *hit)
{
    const struct line_listing *request = &rows->listing->request;
    json_t *object = occurrence_json(rows->source, rows->path, hit);
    if (request->amend_json)
        request->amend_json(object, hit, request->data);
    return object;
}

/* A line without hits is context. */
static void append_line(struct rows *rows, struct line line, const struct hit *hits, guint count)
{
    const struct listing *listing = rows->listing;
    struct output *output = &rows->output;
    bool as_json = listing->request.as_json;
    if (listing->session->has_context && !as_json && rows->last_line &&
        line.number > rows->last_line + 1)
        g_string_append(output->text,
                        listing->is_grouped && !output->is_compact ? "    --\n" : "--\n");
    rows->last_line = line.number;

    if (as_json && count && is_row_a_hit(listing))
        output_append_json(output, hit_json(rows, hits));
    else if (as_json)
        output_append_json(output, line_json(rows->path, line, count ? hits : NULL));
    else if (listing->is_grouped)
        terminal_row_append(output, rows->source, line, hits, count);
    else if (listing->session->as_vimgrep)
        append_vimgrep_row(rows, line, count ? hits : NULL);
    else
        append_piped_row(rows, line, hits, count);
    end_row(rows);
}

static void append_context(struct rows *rows, uint32_t first, uint32_t last)
{
    last = MIN(last, source_line_count(rows->source));
    for (uint32_t number = MAX(first, rows->last_line + 1);
         number <= last && !rows->is_over &&
         rows->output.text->len < rows->listing->session->bounds.byte_limit;
         number++)
        append_line(rows, source_line(rows->source, number), NULL, 0);
}

static void append_match(struct rows *rows, struct line line, const struct hit *hits, guint count)
{
    const struct session *session = rows->listing->session;
    if (session->has_context) {
        append_context(rows, 1, MIN(rows->context_end, line.number - 1));
        append_context(rows, line.number - MIN(line.number, session->before), line.number - 1);
    }
    append_line(rows, line, hits, count);
    rows->context_end = line.number + session->after;
}

static void append_path(struct output *output, const GString *shown_path)
{
    output_append(output, STYLE_PATH, slice_of_string(shown_path));
    g_string_append_c(output->text, '\n');
}

/* Counts a row, and tells whether to write it. The first in a file gets the heading. */
static bool begin_row(struct rows *rows)
{
    const struct listing *listing = rows->listing;
    rows->count++;
    if (listing->is_counting && !(rows->streamed && session_admit_row(listing->session)))
        return false;
    if (!rows->is_begun && listing->is_grouped && !listing->ranking)
        append_path(&rows->output, rows->shown_path);
    rows->is_begun = true;
    return true;
}

/* Whether a line with hits is within the limit for one file. */
static bool admit_line(struct rows *rows, uint32_t number)
{
    if (number != rows->last_match && rows->matches == rows->listing->session->file_limit)
        return false;
    rows->matches += number != rows->last_match;
    rows->last_match = number;
    return true;
}

static void append_whole_file(struct rows *rows)
{
    if (!begin_row(rows))
        return;
    if (rows->listing->request.as_json)
        output_append_json(&rows->output, line_json(rows->path, (struct line){0}, NULL));
    else if (rows->listing->session->as_vimgrep)
        append_vimgrep_row(rows, (struct line){1, 0, slice_of("")}, &(struct hit){0});
    else if (!rows->listing->is_grouped)
        append_path(&rows->output, rows->shown_path);
}

/* `total` is 0 for a file that is shown by its path. */
static void append_hits(struct rows *rows, const struct hit *hits, guint total)
{
    bool is_by_hit = is_row_a_hit(rows->listing);
    if (total == 0)
        append_whole_file(rows);
    for (guint first = 0, end; first < total && !rows->is_over; first = end) {
        struct line line = source_line_at(rows->source, hits[first].offset);
        for (end = first + 1;
             !is_by_hit && end < total && hits[end].offset < line.offset + line.text.length;)
            end++;
        if ((is_by_hit || line.number > rows->last_match) && admit_line(rows, line.number) &&
            begin_row(rows))
            append_match(rows, line, hits + first, end - first);
    }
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
        if (total && !admit_line(rows, line.number))
            return;
        const struct hit *row_hits = total ? hits + first : NULL;
        size_t row = ranking_begin_row(rows->output.text, rows->source, row_hits, end - first);
        rows->last_line = rows->context_end = 0;
        if (!total)
            append_whole_file(rows);
        else if (begin_row(rows))
            append_match(rows, line, row_hits, end - first);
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
    if (is_shown && !rows->count && listing->session->file_limit && !listing->session->covered)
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
    bool ok = append_file(&rows, file, hits, error);
    if (listing->is_counting && rows.count)
        g_string_append_len(found, (const char *)&rows.count, sizeof rows.count);
    return ok;
}

static void begin_file(struct listing *listing)
{
    struct output *output = &listing->session->output;
    if (!listing->files_shown++ || listing->request.as_json || output->is_compact)
        return;
    if (listing->is_grouped)
        g_string_append_c(output->text, '\n');
    else if (listing->session->has_context)
        g_string_append(output->text, "--\n");
}

static bool has_time(const struct listing *listing)
{
    struct session *session = listing->session;
    struct bounds *bounds = &session->bounds;
    bounds->is_cut_short |= (session->time_limit && time_limit_left_ms(session->time_limit) < 0) ||
                            (bounds->deadline && session_rows_left(session) &&
                             g_get_monotonic_time() > bounds->deadline);
    return !bounds->is_cut_short;
}

static bool stream(struct source *source, const struct indexed_file *file, hit_vector *hits,
                   void *data, GError **error)
{
    struct listing *listing = data;
    struct rows rows = {.listing = listing,
                        .output = listing->session->output,
                        .source = source,
                        .streamed = listing};
    listing->has_found = true;
    begin_file(listing);
    return append_file(&rows, file, hits, error) && source_check(source, error) && !rows.is_over &&
           has_time(listing);
}

static void append_summary(struct listing *listing, const struct indexed_file *file, size_t count)
{
    struct output *output = &listing->session->output;
    bool has_count = listing->session->summary == SUMMARY_COUNT;
    if (listing->request.as_json) {
        json_t *object = json_object();
        path_json_set(object, file->path);
        if (has_count)
            json_object_set_new(object, "count", json_integer((json_int_t)count));
        output_append_json(output, object);
        return;
    }
    g_autoptr(GString) shown_path = g_string_new(NULL);
    viewpoint_path(&listing->viewpoint, file->path, shown_path);
    output_append(output, STYLE_PATH, slice_of_string(shown_path));
    g_string_append_printf(output->text, has_count ? ":%zu\n" : "\n", count);
}

static bool show_counted(struct listing *listing, const struct indexed_file *file, size_t count)
{
    struct session *session = listing->session;
    if (session->summary && session_admit_row(session))
        append_summary(listing, file, count);
    if (session->summary || session_pass_over(session, count))
        return true;
    g_autoptr(Source) source = source_new();
    g_autoptr(hit_vector) hits = hit_vector_new();
    return source_load(source, session->snapshot, file, &listing->failure) &&
           stream(source, file, hits, listing, &listing->failure);
}

static bool show(struct listing *listing, const struct indexed_file *file, struct slice found)
{
    struct output *output = &listing->session->output;
    if (found.length == 0)
        return true;
    listing->has_found = true;
    if (listing->ranking) {
        ranking_add(listing->ranking, file->path, found);
    } else if (listing->is_counting) {
        size_t count;
        memcpy(&count, found.data, sizeof count);
        if (!show_counted(listing, file, count))
            return false;
    } else {
        begin_file(listing);
        append_slice(output->text, found);
    }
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
    listing->is_grouped =
        session->output.is_terminal && !listing->request.as_json && !session->as_vimgrep;
    listing->is_counting =
        !listing->ranking && (session->summary || session->bounds.limit != SIZE_MAX);
    struct sweep_job job = {.examine = examine,
                            .take = take,
                            .stream = listing->ranking ? NULL : stream,
                            .data = listing,
                            .is_text_enough = listing->request.is_text_enough &&
                                              (!listing->is_grouped || listing->is_counting) &&
                                              !session->covered && !listing->ranking};
    bool ok = sweep_files(session->snapshot, files, &job, error);
    if (ok && listing->failure) {
        g_propagate_error(error, g_steal_pointer(&listing->failure));
        ok = false;
    }
    g_clear_error(&listing->failure);
    if (ok && listing->ranking)
        ranking_print(listing->ranking, session, listing->is_grouped ? &listing->viewpoint : NULL);
    ranking_free(listing->ranking);
    viewpoint_clear(&listing->viewpoint);
    return !ok ? EXIT_TROUBLE : listing->has_found ? EXIT_DONE : EXIT_NOTHING_FOUND;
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
