/* The JSON of `llvm-cov export`. It has counts for regions of the text, which become counts of
 * lines by the rule that llvm-cov applies when it exports LCOV. */
#include "measure/readers/json.h"
#include "measure/readers/tracefile.h"

/* A few bytes can claim a region of any length. */
enum { LINE_LIMIT_MILLIONS = 50 };

/* The fields of the arrays that stand for a segment, and for a region or a branch. */
enum { SEGMENT_LINE, SEGMENT_COUNT = 2, SEGMENT_HAS_COUNT, SEGMENT_IS_ENTRY, SEGMENT_IS_GAP };
enum { REGION_LINE, BRANCH_TRUE_COUNT = 4, BRANCH_FALSE_COUNT, BRANCH_FILE };

struct llvm_cov {
    struct input *input;
    struct tracefile *tracefile;
    uint64_t lines;         /* so far */
    GHashTable *conditions; /* the places of the functions' branches; NULL without functions */
};

/* From its place on, the text has this count. */
struct count_segment {
    uint32_t line;
    uint64_t count;
    bool has_count, is_entry, is_gap;
};

static struct count_segment segment_at(const json_t *segments, size_t place)
{
    const json_t *fields = json_array_get(segments, place);
    return (struct count_segment){json_line(json_array_get(fields, SEGMENT_LINE)),
                                  json_count(json_array_get(fields, SEGMENT_COUNT)),
                                  json_is_true(json_array_get(fields, SEGMENT_HAS_COUNT)),
                                  json_is_true(json_array_get(fields, SEGMENT_IS_ENTRY)),
                                  json_is_true(json_array_get(fields, SEGMENT_IS_GAP))};
}

/* A line has the greatest count of the region that reaches into it and those that start on it. */
static bool read_segments(struct llvm_cov *reader, struct coverage_record *record,
                          const json_t *segments)
{
    struct count_segment open = {0};
    for (size_t place = 0; place < json_array_size(segments);) {
        struct count_segment first = segment_at(segments, place);
        if (first.line <= open.line)
            return false;
        reader->lines += open.has_count ? first.line - open.line : 1;
        if (reader->lines > LINE_LIMIT_MILLIONS * UINT64_C(1000000))
            return input_refuse(reader->input, "it covers over %d million lines",
                                LINE_LIMIT_MILLIONS);
        for (uint32_t line = open.line + 1; open.has_count && line < first.line; line++)
            *vector_push(&record->lines) = (struct covered_line){.line = line, .hits = open.count};

        struct covered_line line = {.line = first.line, .hits = open.count};
        bool is_counted = open.has_count, is_skipped = !first.has_count && first.is_entry;
        for (; segment_at(segments, place).line == first.line; place++) {
            open = segment_at(segments, place);
            if (open.has_count && open.is_entry && !open.is_gap) {
                is_counted = true;
                line.hits = MAX(line.hits, open.count);
            }
        }
        if (is_counted && !is_skipped)
            *vector_push(&record->lines) = line;
    }
    return json_is_array(segments);
}

/* Where a branch of a file, a function or an expansion is. The caller frees it. */
static char *place_of(const json_t *owner, const json_t *branch)
{
    const json_t *paths = json_object_get(owner, "filenames");
    size_t file = json_count(json_array_get(branch, BRANCH_FILE));
    const json_t *path = paths ? json_array_get(paths, file) : json_object_get(owner, "filename");
    GString *place = g_string_new(json_string_value(path));
    for (size_t field = REGION_LINE; field < BRANCH_TRUE_COUNT; field++)
        g_string_append_printf(place, ":%u", json_line(json_array_get(branch, field)));
    return g_string_free(place, FALSE);
}

/* llvm-cov counts no branch for a constant, as in `while (1)`. A file's list has one all the same,
 * but its function's has not. */
static GHashTable *conditions_of(const json_t *functions)
{
    GHashTable *places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t i, j;
    const json_t *function, *branch;
    json_array_foreach (functions, i, function)
        json_array_foreach (json_object_get(function, "branches"), j, branch)
            g_hash_table_add(places, place_of(function, branch));
    return places;
}

/* Those of a macro count at the `line` where it is used; the others have 0 for that. */
static void read_branches(const struct llvm_cov *reader, struct coverage_record *record,
                          const json_t *owner, uint32_t line)
{
    size_t i;
    const json_t *fields;
    json_array_foreach (json_object_get(owner, "branches"), i, fields) {
        uint64_t counts[] = {json_count(json_array_get(fields, BRANCH_TRUE_COUNT)),
                             json_count(json_array_get(fields, BRANCH_FALSE_COUNT))};
        g_autofree char *place = counts[0] || counts[1] ? NULL : place_of(owner, fields);
        if (place && reader->conditions && !g_hash_table_contains(reader->conditions, place))
            continue;
        for (size_t way = 0; way < G_N_ELEMENTS(counts); way++) {
            struct covered_branch branch = {
                .line = line ? line : json_line(json_array_get(fields, REGION_LINE)),
                .branch = record->branches.count,
                .taken = counts[way],
                .is_evaluated = counts[0] || counts[1]};
            *vector_push(&record->branches) = branch;
        }
    }
}

static bool read_file(struct llvm_cov *reader, const json_t *entry)
{
    const char *path = json_string_value(json_object_get(entry, "filename"));
    if (json_object_get(entry, "summary") && !json_object_get(entry, "segments"))
        return input_refuse(reader->input, "it has only totals; export it without -summary-only");
    struct traced_file file = {0};
    bool ok =
        path && *path && read_segments(reader, &file.record, json_object_get(entry, "segments"));
    read_branches(reader, &file.record, entry, 0);
    size_t i;
    const json_t *expansion;
    json_array_foreach (json_object_get(entry, "expansions"), i, expansion) {
        const json_t *use = json_object_get(expansion, "source_region");
        read_branches(reader, &file.record, expansion, json_line(json_array_get(use, REGION_LINE)));
    }
    if (ok)
        traced_file_merge(tracefile_file(reader->tracefile, path), &file);
    coverage_record_release(&file.record);
    return ok;
}

static bool read_function(struct tracefile *tracefile, const json_t *entry)
{
    const char *path = json_string_value(json_array_get(json_object_get(entry, "filenames"), 0));
    const json_t *body = json_array_get(json_object_get(entry, "regions"), 0);
    return path && tracefile_add_function(tracefile, tracefile_file(tracefile, path),
                                          json_string_value(json_object_get(entry, "name")),
                                          json_line(json_array_get(body, REGION_LINE)),
                                          json_count(json_object_get(entry, "count")));
}

void llvm_cov_read(struct input *input, struct tracefile *tracefile)
{
    struct llvm_cov reader = {input, tracefile, 0, NULL};
    for (json_t *document; (document = input_json(input)); json_decref(document)) {
        const json_t *exports = json_object_get(document, "data"), *export, *item;
        bool ok = json_is_array(exports);
        size_t i, j;
        json_array_foreach (exports, i, export) {
            const json_t *functions = json_object_get(export, "functions");
            g_autoptr(GHashTable) conditions = functions ? conditions_of(functions) : NULL;
            reader.conditions = conditions;
            json_array_foreach (json_object_get(export, "files"), j, item)
                ok = ok && read_file(&reader, item);
            json_array_foreach (functions, j, item)
                ok = ok && read_function(tracefile, item);
        }
        if (!ok)
            input_refuse(input,
                         "expected files, segments and functions as 'llvm-cov export' has them");
    }
    if (!tracefile_settle(tracefile))
        input_refuse(input, "the file has no line counts");
}
