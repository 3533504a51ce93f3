#include "git/blame.h"

#include "git/diff.h"
#include "git/plain_repository.h"
#include "util/encoding.h"

static struct origin uncommitted;

struct traced_line {
    struct origin *origin;
    uint32_t number; /* in that commit */
};
DEFINE_VECTOR(traced_line_vector, struct traced_line)

static void origin_free(void *data)
{
    struct origin *origin = data;
    g_free(origin->id);
    g_free(origin->author);
    g_free(origin->subject);
    g_free(origin);
}

static void set_text(char **field, const char *value)
{
    g_free(*field);
    *field = g_strdup(value);
}

/* Reads "ID OLD-LINE LINE COUNT" into `by_line`. */
static struct origin *parse_group(struct blame *blame, const char *line,
                                  traced_line_vector *by_line)
{
    g_auto(GStrv) fields = g_strsplit(line, " ", 0);
    if (g_strv_length(fields) != 4)
        return NULL;
    struct origin *origin = g_hash_table_lookup(blame->origins, fields[0]);
    if (!origin) {
        origin = g_new(struct origin, 1);
        *origin = (struct origin){g_strdup(fields[0]), g_strdup(""), .subject = g_strdup("")};
        g_hash_table_insert(blame->origins, origin->id, origin);
    }
    guint64 first = g_ascii_strtoull(fields[2], NULL, 10) - 1;
    guint64 end = first + g_ascii_strtoull(fields[3], NULL, 10);
    uint32_t number = (uint32_t)g_ascii_strtoull(fields[1], NULL, 10);
    for (guint64 i = first; i < end && i < by_line->count; i++)
        by_line->items[i] = (struct traced_line){origin, number++};
    return origin;
}

/* A group is a first line, facts about a commit that is new, and a last line with a filename. */
static void parse(struct blame *blame, struct slice output, bool is_shallow,
                  traced_line_vector *by_line)
{
    struct origin *origin = NULL;
    for (struct slice field; git_next_field(&output, '\n', &field);) {
        g_autofree char *line = slice_dup(field);
        if (!origin)
            origin = parse_group(blame, line, by_line);
        else if (g_str_has_prefix(line, "author "))
            set_text(&origin->author, line + strlen("author "));
        else if (g_str_has_prefix(line, "author-time "))
            origin->time = g_ascii_strtoll(line + strlen("author-time "), NULL, 10);
        else if (g_str_has_prefix(line, "summary "))
            set_text(&origin->subject, line + strlen("summary "));
        else if (strcmp(line, "boundary") == 0)
            origin->is_boundary = is_shallow;
        else if (g_str_has_prefix(line, "filename "))
            origin = NULL;
    }
}

static guint count_line_feeds(struct slice bytes)
{
    guint count = 0;
    for (size_t i = 0; i < bytes.length; i++)
        count += bytes.data[i] == '\n';
    return count;
}

/* In UTF-16, a letter such as U+4E0A has the byte of an LF too, and git ends a line there. Leaves
 * one origin for each true line: the latest of its pieces. */
static void join_wide_lines(const char *encoding, struct slice text,
                            traced_line_vector *by_git_line)
{
    struct traced_line *lines = by_git_line->items;
    for (guint line = 0, piece = 0; text.length && piece < by_git_line->count; line++) {
        const char *end = memchr(text.data, '\n', text.length);
        size_t length = end ? (size_t)(end - text.data) : text.length;
        g_autoptr(GBytes) saved = encoding_encode(encoding, (struct slice){text.data, length});
        guint more = saved ? count_line_feeds(slice_of_gbytes(saved)) : 0;
        for (lines[line] = lines[piece++]; more-- && piece < by_git_line->count; piece++)
            if (lines[piece].origin && lines[line].origin &&
                lines[piece].origin->time > lines[line].origin->time)
                lines[line] = lines[piece];
        length += end != NULL;
        text = (struct slice){text.data + length, text.length - length};
    }
}

static void add_line(struct blame *blame, struct traced_line line)
{
    g_ptr_array_add(blame->lines, line.origin);
    *vector_push(&blame->numbers) = line.number;
}

/* From git's lines, which end only at an LF, to the committed text's, and on to the new text's. */
static void carry_over(struct blame *blame, const struct diff *diff,
                       const traced_line_vector *by_git_line)
{
    guint git_line = 0, next_hunk = 0;
    uint32_t removed_until = 0;
    for (uint32_t old = 0; old <= diff->lines[SIDE_OLD]->count; old++) {
        for (; next_hunk < diff->hunks->count; next_hunk++) {
            const struct hunk *hunk = &diff->hunks->items[next_hunk];
            if (hunk->start[SIDE_OLD] != old)
                break;
            for (uint32_t i = 0; i < hunk->count[SIDE_NEW]; i++)
                add_line(blame, (struct traced_line){&uncommitted, 0});
            removed_until = old + hunk->count[SIDE_OLD];
        }
        if (old == diff->lines[SIDE_OLD]->count)
            break;
        git_line += old > 0 && diff_line(diff, SIDE_OLD, old).data[-1] == '\n';
        if (old >= removed_until)
            add_line(blame, by_git_line->items[git_line]);
    }
}

static bool ask_git(struct blame *blame, const struct repository *repository, const char *commit,
                    const char *name, int64_t deadline, traced_line_vector *by_git_line,
                    GError **error)
{
    bool is_shallow = repository_is_shallow(repository, deadline);
    g_autoptr(GBytes) output = NULL;
    /* Git fails if blame.ignoreRevsFile is missing or malformed; the second try does without. */
    for (int try = 0; !output && try < 2; try++) {
        const char *ignoring = try ? "--no-ignore-revs-file" : "--incremental";
        struct git_call call = {repository->top,
                                GIT_ARGUMENTS("blame", "--incremental", ignoring, "--no-textconv",
                                              "--no-root", "--encoding=UTF-8", commit, "--", name),
                                deadline, .is_cut_short = &blame->is_cut_short,
                                .has_empty_index = true};
        output = try ? git_run_despite_settings(&call, error) : git_run_cached(&call, NULL);
    }
    if (output)
        parse(blame, git_output(output), is_shallow, by_git_line);
    return output != NULL;
}

/* Git cannot annotate other text than a commit's without running the repository's filters, and
 * only against today's HEAD. So the commit's text is annotated, and a diff does the rest. */
struct blame *blame_new(const struct repository *repository, const char *commit, const char *name,
                        const char *encoding, struct slice text, int64_t deadline, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) committed = repository_read(repository, commit, name, deadline, &problem);
    if (!committed && !g_error_matches(problem, HISTORY_ERROR, HISTORY_ABSENT)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    struct slice bytes = committed ? git_output(committed) : slice_of("");
    encoding = encoding_choose(bytes, encoding);
    g_autoptr(GBytes) converted = encoding ? encoding_decode(encoding, bytes, error) : NULL;
    if (encoding && !converted) {
        g_prefix_error(error, "in commit %.10s, ", commit);
        return NULL;
    }
    struct slice old = converted ? slice_of_gbytes(converted) : bytes;
    g_autoptr(Diff) diff = diff_new(old, text, deadline, error);
    if (!diff)
        return NULL;

    g_autoptr(Blame) blame = g_new0(struct blame, 1);
    blame->lines = g_ptr_array_new();
    blame->origins = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, origin_free);
    g_autoptr(traced_line_vector) by_git_line = traced_line_vector_new();
    for (size_t left = MAX(diff->lines[SIDE_OLD]->count, count_line_feeds(bytes) + 1); left; left--)
        *vector_push(by_git_line) = (struct traced_line){0};
    if (committed && !ask_git(blame, repository, commit, name, deadline, by_git_line, error))
        return NULL;
    if (encoding_is_wide(encoding))
        join_wide_lines(encoding, old, by_git_line);
    carry_over(blame, diff, by_git_line);
    return g_steal_pointer(&blame);
}

void blame_free(struct blame *blame)
{
    g_ptr_array_unref(blame->lines);
    vector_release(&blame->numbers);
    g_hash_table_unref(blame->origins);
    g_free(blame);
}
