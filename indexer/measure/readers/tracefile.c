#include "measure/readers/tracefile.h"

#include "util/count.h"
#include "util/vector.h"

static void free_file(void *item)
{
    struct traced_file *file = item;
    coverage_record_release(&file->record);
    g_free(file);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

void tracefile_init(struct tracefile *tracefile)
{
    *tracefile = (struct tracefile){
        .strings = g_string_chunk_new(1 << 16),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_file),
        .tests = g_tree_new(compare_names),
    };
}

void tracefile_release(struct tracefile *tracefile)
{
    g_tree_unref(tracefile->tests);
    g_hash_table_unref(tracefile->files);
    g_string_chunk_free(tracefile->strings);
}

struct traced_file *tracefile_file(struct tracefile *tracefile, const char *path)
{
    struct traced_file *file = g_hash_table_lookup(tracefile->files, path);
    if (!file) {
        file = g_new0(struct traced_file, 1);
        file->path = g_string_chunk_insert(tracefile->strings, path);
        g_hash_table_insert(tracefile->files, (void *)file->path, file);
    }
    return file;
}

bool tracefile_add_function(struct tracefile *tracefile, struct traced_file *file,
                            const char *symbol, uint32_t line, uint64_t hits)
{
    if (!symbol || !*symbol)
        return false;
    *vector_push(&file->record.functions) = (struct covered_function){
        g_string_chunk_insert_const(tracefile->strings, symbol), line, NONE, hits, false};
    return true;
}

uint32_t checksum_digest(const char *checksum)
{
    return g_str_hash(checksum) | 1;
}

static int compare_lines(const void *left, const void *right)
{
    const struct covered_line *a = left, *b = right;
    return count_compare(a->line, b->line);
}

static int compare_branches(const void *left, const void *right)
{
    const struct covered_branch *a = left, *b = right;
    return a->line != b->line     ? count_compare(a->line, b->line)
           : a->block != b->block ? count_compare(a->block, b->block)
                                  : count_compare(a->branch, b->branch);
}

static int compare_symbols(const void *left, const void *right)
{
    const struct covered_function *a = left, *b = right;
    return a->symbol == b->symbol ? 0 : strcmp(a->symbol, b->symbol);
}

static int compare_function_lines(const void *left, const void *right)
{
    const struct covered_function *a = left, *b = right;
    return a->line != b->line ? count_compare(a->line, b->line) : compare_symbols(a, b);
}

static void settle_lines(struct traced_file *file)
{
    struct covered_line *kept = NULL;
    vector_sort(&file->record.lines, compare_lines);
    VECTOR_FOREACH (const struct covered_line, line, &file->record.lines) {
        if (!kept || kept->line != line->line) {
            kept = kept ? kept + 1 : file->record.lines.items;
            *kept = *line;
            continue;
        }
        count_add(&kept->hits, line->hits);
        if (!kept->checksum)
            kept->checksum = line->checksum;
        else if (line->checksum && line->checksum != kept->checksum)
            file->conflict = line->line;
    }
    file->record.lines.count = kept ? (size_t)(kept - file->record.lines.items) + 1 : 0;
}

static void settle_branches(struct coverage_record *record)
{
    struct covered_branch *kept = NULL;
    vector_sort(&record->branches, compare_branches);
    VECTOR_FOREACH (const struct covered_branch, branch, &record->branches) {
        if (!kept || compare_branches(kept, branch) != 0) {
            kept = kept ? kept + 1 : record->branches.items;
            *kept = *branch;
            continue;
        }
        count_add(&kept->taken, branch->taken);
        kept->is_evaluated |= branch->is_evaluated;
        kept->is_exception |= branch->is_exception;
    }
    record->branches.count = kept ? (size_t)(kept - record->branches.items) + 1 : 0;
}

static void settle_functions(struct coverage_record *record)
{
    struct covered_function *kept = NULL;
    vector_sort(&record->functions, compare_symbols);
    VECTOR_FOREACH (const struct covered_function, function, &record->functions) {
        if (!kept || kept->symbol != function->symbol) {
            kept = kept ? kept + 1 : record->functions.items;
            *kept = *function;
            continue;
        }
        count_add(&kept->hits, function->hits);
        if (function->line && (!kept->line || function->line < kept->line))
            kept->line = function->line;
    }
    record->functions.count = kept ? (size_t)(kept - record->functions.items) + 1 : 0;
    vector_sort(&record->functions, compare_function_lines);
}

static size_t size_of(const struct coverage_record *record)
{
    return record->lines.count + record->branches.count + record->functions.count;
}

void traced_file_settle(struct traced_file *file)
{
    settle_lines(file);
    settle_branches(&file->record);
    settle_functions(&file->record);
    file->settled_size = size_of(&file->record);
}

void traced_file_tidy(struct traced_file *file)
{
    enum { SLACK = 64 };
    if (size_of(&file->record) > file->settled_size + file->settled_size / 2 + SLACK)
        traced_file_settle(file);
}

void traced_file_merge(struct traced_file *file, const struct traced_file *other)
{
    VECTOR_FOREACH (const struct covered_line, line, &other->record.lines)
        *vector_push(&file->record.lines) = *line;
    VECTOR_FOREACH (const struct covered_branch, branch, &other->record.branches)
        *vector_push(&file->record.branches) = *branch;
    VECTOR_FOREACH (const struct covered_function, function, &other->record.functions)
        *vector_push(&file->record.functions) = *function;
    file->conflict = MAX(file->conflict, other->conflict);
    traced_file_settle(file);
}

static gboolean settle_or_drop(G_GNUC_UNUSED void *path, void *item, G_GNUC_UNUSED void *data)
{
    struct traced_file *file = item;
    traced_file_settle(file);
    return file->record.lines.count == 0;
}

bool tracefile_settle(struct tracefile *tracefile)
{
    g_hash_table_foreach_remove(tracefile->files, settle_or_drop, NULL);
    return g_hash_table_size(tracefile->files) > 0;
}
