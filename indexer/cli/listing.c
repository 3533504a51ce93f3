#include "cli/listing.h"

#include "cli/paths.h"
#include "cli/terminal_row.h"
#include "query/occurrence_json.h"

struct listing {
    struct reader *reader;
    bool as_json;
    struct viewpoint viewpoint;
    struct source *source;
    GArray *hits;
    GString *shown_path;
    size_t files_shown;
};

static void append_piped_row(GString *text, const GString *path, struct line line)
{
    char number[sizeof ":4294967295:"];
    int length = g_snprintf(number, sizeof number, ":%u:", line.number);
    g_string_append_len(text, path->str, (gssize)path->len);
    g_string_append_len(text, number, length);
    g_string_append_len(text, line.text.data, (gssize)line.text.length);
    g_string_append_c(text, '\n');
}

/* Appends the row of the hit at `first`, and tells how many hits that row stands for. */
static guint append_row(struct listing *listing, const char *path, guint first)
{
    struct output *output = &listing->reader->output;
    const struct hit *hits = &g_array_index(listing->hits, struct hit, first);
    if (listing->as_json) {
        output_append_json(output, occurrence_json(listing->source, path, hits));
        return 1;
    }

    struct line line = source_line_at(listing->source, hits->offset);
    guint count = 1;
    while (first + count < listing->hits->len &&
           hits[count].offset < line.offset + line.text.length)
        count++;
    if (output->is_terminal)
        terminal_row_append(output, listing->source, line, hits, count);
    else
        append_piped_row(output->text, listing->shown_path, line);
    return count;
}

static void begin_file(struct listing *listing, const char *path)
{
    struct output *output = &listing->reader->output;
    listing->files_shown++;
    if (listing->as_json)
        return;
    viewpoint_path(&listing->viewpoint, path, listing->shown_path);
    if (!output->is_terminal)
        return;
    if (listing->files_shown > 1)
        g_string_append_c(output->text, '\n');
    output_append(output, STYLE_PATH, slice_of(listing->shown_path->str));
    g_string_append_c(output->text, '\n');
}

/* Nothing from a damaged record is written: the source is checked before each write. */
static bool print_file(struct listing *listing, const char *path, GError **error)
{
    if (listing->hits->len > 0)
        begin_file(listing, path);
    for (guint done = 0; done < listing->hits->len;) {
        done += append_row(listing, path, done);
        if (!output_is_full(&listing->reader->output))
            continue;
        if (!source_check(listing->source, error))
            return false;
        if (!reader_flush(listing->reader))
            break;
    }
    return source_check(listing->source, error);
}

enum exit_status listing_print(struct reader *reader, bool as_json, const GArray *files,
                               hit_chooser *choose, void *data, GError **error)
{
    struct listing listing = {
        .reader = reader,
        .as_json = as_json,
        .viewpoint = viewpoint_of(reader->query),
        .source = source_new(),
        .hits = g_array_new(FALSE, FALSE, sizeof(struct hit)),
        .shown_path = g_string_new(NULL),
    };
    bool ok = true;
    for (guint i = 0; ok && i < files->len && !reader->output.failure; i++) {
        const struct indexed_file *file = &g_array_index(files, struct indexed_file, i);
        ok = source_load(listing.source, reader->query, file, error);
        if (ok) {
            choose(listing.source, listing.hits, data);
            ok = print_file(&listing, file->path, error);
        }
    }
    viewpoint_clear(&listing.viewpoint);
    source_free(listing.source);
    g_array_unref(listing.hits);
    g_string_free(listing.shown_path, TRUE);
    return !ok ? EXIT_TROUBLE : listing.files_shown ? EXIT_DONE : EXIT_NOTHING_FOUND;
}
