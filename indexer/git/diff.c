#include "git/diff.h"

#include "util/lines.h"

#include <glib/gstdio.h>

static const char *const file_names[SIDE_COUNT] = {"old", "new"};

/* Fills the side's `lines`, and gives those that are compared, with an LF after each. */
static GString *split(struct slice text, struct diff *diff, enum side side)
{
    slice_vector *lines = diff->lines[side];
    for (size_t at = bom_length(text); at < text.length; at = next_line_from(text, at))
        *vector_push(lines) = (struct slice){text.data + at, line_end_from(text, at) - at};
    uint32_t start = diff->compared.start[side] = MIN(diff->compared.start[side], lines->count);
    diff->compared.count[side] = MIN(diff->compared.count[side], lines->count - start);
    GString *plain = g_string_sized_new(text.length + 1);
    for (uint32_t i = 0; i < diff->compared.count[side]; i++)
        g_string_append_c(append_slice(plain, lines->items[start + i]), '\n');
    return plain;
}

/* Reads "-12,3" or "+12", and returns what follows. An empty range names the line before it. */
static const char *parse_range(const char *text, struct hunk *hunk, enum side side)
{
    char *end = NULL;
    uint32_t first = (uint32_t)g_ascii_strtoull(text + 1, &end, 10);
    hunk->count[side] = *end == ',' ? (uint32_t)g_ascii_strtoull(end + 1, &end, 10) : 1;
    hunk->start[side] = first - (hunk->count[side] > 0);
    return end + 1;
}

static void parse_hunks(struct slice output, hunk_vector *hunks)
{
    for (struct slice line; git_next_field(&output, '\n', &line);) {
        if (!slice_starts_with(line, slice_of("@@ -")))
            continue;
        struct hunk hunk;
        parse_range(parse_range(line.data + strlen("@@ "), &hunk, SIDE_OLD), &hunk, SIDE_NEW);
        *vector_push(hunks) = hunk;
    }
}

/* Git compares only files and its own objects, and the repository is not ours to write to. */
static GBytes *compare_as_files(GString *const *texts, int64_t deadline, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("sextant-XXXXXX", error);
    if (!folder)
        return NULL;
    char *paths[SIDE_COUNT];
    bool ok = true;
    for (int side = 0; side < SIDE_COUNT; side++) {
        paths[side] = g_build_filename(folder, file_names[side], NULL);
        ok = ok && g_file_set_contents_full(paths[side], texts[side]->str, (gssize)texts[side]->len,
                                            G_FILE_SET_CONTENTS_NONE, 0600, error);
    }
    struct git_call call = {folder,
                            GIT_ARGUMENTS("diff", "--no-index", "--text", "--no-color",
                                          "--no-ext-diff", "--no-textconv", "--unified=0",
                                          "--inter-hunk-context=0", "--", file_names[SIDE_OLD],
                                          file_names[SIDE_NEW]),
                            deadline, .may_exit_1 = true};
    GBytes *output = ok ? git_run(&call, error) : NULL;
    for (int side = 0; side < SIDE_COUNT; side++) {
        g_unlink(paths[side]);
        g_free(paths[side]);
    }
    g_rmdir(folder);
    return output;
}

struct diff *diff_new(struct slice old, struct slice new, int64_t deadline, GError **error)
{
    return diff_new_in(old, new, (struct hunk){.count = {UINT32_MAX, UINT32_MAX}}, deadline, error);
}

struct diff *diff_new_in(struct slice old, struct slice new, struct hunk lines, int64_t deadline,
                         GError **error)
{
    g_autoptr(Diff) diff = g_new(struct diff, 1);
    diff->compared = lines;
    for (int side = 0; side < SIDE_COUNT; side++)
        diff->lines[side] = slice_vector_new();
    diff->hunks = hunk_vector_new();
    g_autoptr(GString) plain_old = split(old, diff, SIDE_OLD);
    g_autoptr(GString) plain_new = split(new, diff, SIDE_NEW);
    if (g_string_equal(plain_old, plain_new))
        return g_steal_pointer(&diff);

    g_autoptr(GBytes) output =
        compare_as_files((GString *[]){plain_old, plain_new}, deadline, error);
    if (!output)
        return NULL;
    parse_hunks(git_output(output), diff->hunks);
    VECTOR_FOREACH (struct hunk, hunk, diff->hunks)
        for (int side = 0; side < SIDE_COUNT; side++)
            hunk->start[side] += diff->compared.start[side];
    return g_steal_pointer(&diff);
}

void diff_free(struct diff *diff)
{
    for (int side = 0; side < SIDE_COUNT; side++)
        slice_vector_free(diff->lines[side]);
    hunk_vector_free(diff->hunks);
    g_free(diff);
}
