/* From a tracefile to the files of an import. */
#include "measure/import/builder.h"

#include "measure/fingerprint.h"
#include "measure/imports.h"
#include "util/vector.h"

/* A traced file, and the file of the tree that it is taken for. */
struct path_claim {
    const struct traced_file *traced;
    const struct indexed_file *file;
    const struct path_match *match;
};

typedef VECTOR(struct path_claim) claim_vector;

static unsigned strength(const struct path_claim *claim)
{
    return claim->match->is_whole ? UINT_MAX : claim->match->parts;
}

static int compare_claims(const void *left, const void *right)
{
    const struct path_claim *a = left, *b = right;
    int order = strcmp(a->file->path, b->file->path);
    if (order == 0)
        order = (strength(a) < strength(b)) - (strength(a) > strength(b));
    return order ? order : strcmp(a->traced->path, b->traced->path);
}

static const char *matched_path(const struct path_match *match, guint place)
{
    return ((const struct indexed_file *)match->files->pdata[place])->path;
}

static void collect_claims(struct import_builder *builder, const struct tracefile *tracefile,
                           claim_vector *claims)
{
    g_autofree void **paths = g_hash_table_get_keys_as_array(tracefile->files, NULL);
    path_matcher_survey(builder->matcher, (const char *const *)paths, false);
    GHashTableIter files;
    g_hash_table_iter_init(&files, tracefile->files);
    for (void *item; g_hash_table_iter_next(&files, NULL, &item);) {
        struct traced_file *traced = item;
        const struct path_match *match = path_matcher_find(builder->matcher, traced->path, false);
        if (match->files->len == 1)
            *vector_push(claims) = (struct path_claim){traced, match->files->pdata[0], match};
        else if (match->rejected)
            import_builder_note(
                builder, "not matched: %s ends like %s, but is not where the other files are",
                traced->path, match->rejected);
        else if (match->files->len == 0)
            import_builder_note(builder, "not matched: %s is not in the index", traced->path);
        else
            import_builder_note(builder, "not matched: %s could be %s or %s%s", traced->path,
                                matched_path(match, 0), matched_path(match, 1),
                                match->files->len > 2 ? ", among others" : "");
        builder->report->unmatched_files += match->files->len != 1;
    }
    vector_sort(claims, compare_claims);
}

/* llvm-cov puts `file.cpp:` or `file.cpp;` before the name of a static function. */
static const char *without_unit(const char *symbol)
{
    size_t length = strcspn(symbol, ":;(<");
    bool has_unit = (symbol[length] == ':' || symbol[length] == ';') &&
                    memchr(symbol, '.', length) && symbol[length + 1] != ':';
    return has_unit ? symbol + length + 1 : symbol;
}

static void count(const struct coverage_record *record, struct tally *tallies)
{
    tallies[TALLY_LINES].total = record->lines.count;
    tallies[TALLY_FUNCTIONS].total = record->functions.count;
    tallies[TALLY_BRANCHES].total = record->branches.count;
    VECTOR_FOREACH (const struct covered_line, line, &record->lines)
        tallies[TALLY_LINES].hit += line->hits > 0;
    VECTOR_FOREACH (const struct covered_function, function, &record->functions)
        tallies[TALLY_FUNCTIONS].hit += function->hits > 0;
    VECTOR_FOREACH (const struct covered_branch, branch, &record->branches)
        tallies[TALLY_BRANCHES].hit += branch->taken > 0;
}

static bool add_file(struct import_builder *builder, struct traced_file *traced,
                     struct source *source, GError **error)
{
    struct coverage_record *record = &traced->record;
    struct import_file file = {.hash = content_hash_of(source_text(source))};
    VECTOR_FOREACH (struct covered_function, function, &record->functions)
        function->symbol = without_unit(function->symbol);
    file.path = g_strdup(source_file(source)->path);
    file.stale = placement_settle(traced, source);
    fingerprint_take(&record->fingerprint, source);
    file.record = coverage_record_write(record);
    count(record, file.tallies);
    tallies_add(builder->report->tallies, file.tallies);
    if (file.stale)
        import_builder_note(builder, "stale: %s: %s", file.path, file.stale);
    else if (source_file(source)->mtime > builder->measured_at && !record->lines.items->checksum)
        g_ptr_array_add(builder->newer_paths, g_strdup(file.path));
    *vector_push(builder->files) = file;
    return source_check(source, error);
}

/* Paths that end in a file's whole path are that file on several machines, and are summed. Of
 * paths that share only part of it, the longest match is the file, and a tie leaves it open. */
static bool settle_claims(struct import_builder *builder, const struct path_claim *claims,
                          size_t count, struct traced_file *sum)
{
    bool is_tied =
        count > 1 && !claims->match->is_whole && strength(claims + 1) == strength(claims);
    for (size_t i = 0; i < count; i++) {
        if (claims[i].match->is_whole || (i == 0 && !is_tied)) {
            traced_file_merge(sum, claims[i].traced);
            continue;
        }
        import_builder_note(builder, "not matched: %s ends like %s, but so does %s",
                            claims[i].traced->path, claims->file->path,
                            claims[i == 0].traced->path);
        builder->report->unmatched_files++;
    }
    return !is_tied;
}

bool build_coverage(struct import_builder *builder, const struct tracefile *tracefile,
                    GError **error)
{
    claim_vector claims = {0};
    collect_claims(builder, tracefile, &claims);
    g_autoptr(Source) source = source_new();
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < claims.count; first = end) {
        while (end < claims.count && claims.items[end].file == claims.items[first].file)
            end++;
        struct traced_file sum = {0};
        if (settle_claims(builder, claims.items + first, end - first, &sum))
            ok = source_load(source, builder->snapshot, claims.items[first].file, error) &&
                 add_file(builder, &sum, source, error);
        coverage_record_release(&sum.record);
    }
    vector_release(&claims);
    return ok && (builder->files->count > 0 ||
                  fail(error, ERROR_NOT_FOUND,
                       "no file of the tracefile was matched to the tree %s; --map FROM=TO says "
                       "where its folders are",
                       snapshot_root(builder->snapshot)));
}
