/* LCOV tracefiles, as lcov 1.x, lcov 2.x and llvm-cov write them. Like lcov, this ignores the
 * totals that a file states, and counts for itself. */
#include "measure/readers/tracefile.h"

#include "util/count.h"
#include "util/hash.h"

struct lcov {
    struct input *input;
    struct tracefile *tracefile;
    struct traced_file *file; /* NULL between records */
    GHashTable *leaders;      /* the record's FNL lines, by index */
};

/* Racing threads make gcov's counts negative, which lcov takes for 0. Perl writes a sum that has
 * overflowed as 1.8e+19. */
static bool scan_hits(char **at, uint64_t *hits)
{
    bool is_negative = scan_text(at, "-");
    char *start = *at;
    if (!scan_count(at, hits))
        return false;
    if (**at == '.' || **at == 'e') {
        double value = g_ascii_strtod(start, at);
        *hits = value < (double)COUNT_MAX ? (uint64_t)value : COUNT_MAX;
    }
    if (is_negative)
        *hits = 0;
    return true;
}

static bool read_line_count(struct lcov *lcov, char *at)
{
    struct covered_line line = {0};
    if (!scan_u32(&at, &line.line) || !scan_text(&at, ",") || !scan_hits(&at, &line.hits) ||
        (*at && !scan_text(&at, ",")))
        return false;
    at[strcspn(at, ",")] = '\0';
    line.checksum = *at ? checksum_digest(at) : 0;
    *vector_push(&lcov->file->record.lines) = line;
    return true;
}

static bool read_branch(struct lcov *lcov, char *at)
{
    struct covered_branch branch = {0};
    if (!scan_u32(&at, &branch.line) || !scan_text(&at, ","))
        return false;
    bool is_unreachable = false;
    for (; g_ascii_isalpha(*at); at++) {
        branch.is_exception |= *at == 'e';
        is_unreachable |= *at == 'U';
    }
    if (!scan_u32(&at, &branch.block) || !scan_text(&at, ","))
        return false;
    /* A branch is a number or an expression, which may hold commas. */
    char *name = at, *taken = strrchr(at, ',');
    if (!taken)
        return false;
    if (!scan_count(&at, &branch.branch) || at != taken)
        branch.branch = XXH3_64bits(name, (size_t)(taken - name));
    branch.is_evaluated = strcmp(++taken, "-") != 0;
    if (branch.is_evaluated && (!scan_hits(&taken, &branch.taken) || *taken))
        return false;
    if (!is_unreachable)
        *vector_push(&lcov->file->record.branches) = branch;
    return true;
}

static bool add_function(struct lcov *lcov, const char *symbol, uint32_t line, uint64_t hits)
{
    return tracefile_add_function(lcov->tracefile, lcov->file, symbol, line, hits);
}

static bool read_function(struct lcov *lcov, char *at)
{
    uint32_t line, last_line;
    if (!scan_u32(&at, &line) || !scan_text(&at, ","))
        return false;
    char *name = at;
    bool has_end = scan_u32(&at, &last_line) && scan_text(&at, ",");
    return add_function(lcov, has_end ? at : name, line, 0);
}

static bool read_function_count(struct lcov *lcov, char *at)
{
    uint64_t hits;
    return scan_hits(&at, &hits) && scan_text(&at, ",") && add_function(lcov, at, 0, hits);
}

static bool read_leader(struct lcov *lcov, char *at)
{
    uint32_t index, line;
    if (!scan_u32(&at, &index) || !scan_text(&at, ",") || !scan_u32(&at, &line))
        return false;
    g_hash_table_insert(lcov->leaders, GUINT_TO_POINTER(index), GUINT_TO_POINTER(line));
    return !*at || *at == ',';
}

static bool read_alias(struct lcov *lcov, char *at)
{
    uint32_t index;
    uint64_t hits;
    void *line;
    if (!scan_u32(&at, &index) || !scan_text(&at, ",") || !scan_hits(&at, &hits) ||
        !scan_text(&at, ","))
        return false;
    if (!g_hash_table_lookup_extended(lcov->leaders, GUINT_TO_POINTER(index), NULL, &line))
        return input_refuse(lcov->input, "FNA names function %u, which has no FNL line", index);
    return add_function(lcov, at, GPOINTER_TO_UINT(line), hits);
}

static const struct {
    const char *tag, *fields;
    bool (*read)(struct lcov *lcov, char *at);
} counts[] = {
    {"DA:", "LINE,COUNT[,CHECKSUM]", read_line_count},
    {"BRDA:", "LINE,BLOCK,BRANCH,COUNT", read_branch},
    {"FN:", "LINE,[END,]NAME", read_function},
    {"FNDA:", "COUNT,NAME", read_function_count},
    {"FNL:", "INDEX,LINE[,END]", read_leader},
    {"FNA:", "INDEX,COUNT,NAME", read_alias},
};

static bool read_count(struct lcov *lcov, char *line)
{
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (!scan_text(&line, counts[i].tag))
            continue;
        if (!lcov->file)
            input_refuse(lcov->input, "%s comes with no SF: line before it", counts[i].tag);
        else if (!counts[i].read(lcov, line))
            input_refuse(lcov->input, "expected %s%s with numbers of at most 64 bits",
                         counts[i].tag, counts[i].fields);
        return true;
    }
    return false;
}

static void begin_record(struct lcov *lcov, const char *path)
{
    if (lcov->file)
        input_refuse(lcov->input, "the record of %s has no end_of_record", lcov->file->path);
    else if (!*path)
        input_refuse(lcov->input, "SF: names no file");
    else
        lcov->file = tracefile_file(lcov->tracefile, path);
    g_hash_table_remove_all(lcov->leaders);
}

static void read_other(struct lcov *lcov, char *line)
{
    if (scan_text(&line, "SF:") || scan_text(&line, "KF:")) {
        begin_record(lcov, line);
    } else if (strcmp(line, "end_of_record") == 0) {
        if (lcov->file)
            traced_file_tidy(lcov->file);
        lcov->file = NULL;
    } else if (*line != '#' && input_line_is_cut(lcov->input)) {
        input_refuse(lcov->input, "the file is truncated: it ends in the middle of a line");
    } else if (scan_text(&line, "TN:") && *line) {
        g_tree_insert(lcov->tracefile->tests,
                      g_string_chunk_insert_const(lcov->tracefile->strings, line), NULL);
    }
}

void lcov_read(struct input *input, struct tracefile *tracefile)
{
    /* A record that never ends must not pile up its repeats either. */
    enum { LINES_BETWEEN_TIDYING = 1 << 16 };
    g_autoptr(GHashTable) leaders = g_hash_table_new(NULL, NULL);
    struct lcov lcov = {input, tracefile, NULL, leaders};
    size_t lines = 0;
    for (char *line; (line = input_line(input));) {
        line += strspn(line, " \t");
        if (!read_count(&lcov, line))
            read_other(&lcov, line);
        if (++lines % LINES_BETWEEN_TIDYING == 0 && lcov.file)
            traced_file_tidy(lcov.file);
    }
    if (lcov.file)
        input_refuse(input, "the file is truncated: the record of %s has no end_of_record",
                     lcov.file->path);
    if (!tracefile_settle(tracefile))
        input_refuse(input, "the tracefile has no line counts (DA:)");
}
