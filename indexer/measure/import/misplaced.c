#include "measure/import/misplaced.h"

#include "measure/fingerprint.h"
#include "util/count.h"
#include "util/stamp.h"

/* Debug information has its own errors. So unless a file is newer than the profile, one of its
 * lines in this many must not fit. */
enum { MISFIT_PART = 4 };

struct mention {
    uint32_t enclosing; /* the number of the name of the function or macro that it is in */
    uint32_t name;
};

struct file_judge {
    const struct samples *samples;
    struct attribution *attribution;
    struct source *source;
    struct fingerprint text;
    struct numbering names;          /* by hash */
    VECTOR(struct mention) mentions; /* by `enclosing`; read when first needed */
    uint32_t reached_from;           /* a function, or NONE */
    GHashTable *reached;             /* a set of numbers of names */
};

static uint32_t name_number(struct file_judge *judge, struct slice name)
{
    return numbering_of(&judge->names, word_hash(name), name.length);
}

static int compare_mentions(const void *a, const void *b)
{
    return count_compare(((const struct mention *)a)->enclosing,
                         ((const struct mention *)b)->enclosing);
}

static void read_mentions(struct file_judge *judge)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_hits(judge->source, hits);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        struct extent enclosing = source_macro_at(judge->source, hit->offset);
        enclosing =
            enclosing.name.data ? enclosing : source_function_at(judge->source, hit->offset);
        if (!enclosing.name.data)
            continue;
        struct mention mention = {name_number(judge, enclosing.name),
                                  name_number(judge, hit->name)};
        *vector_push(&judge->mentions) = mention;
    }
    vector_sort(&judge->mentions, compare_mentions);
}

/* Whether `function` names `name`, itself or through others of the file. */
static bool leads_to(struct file_judge *judge, uint32_t function, const char *name)
{
    if (judge->reached_from == NONE)
        read_mentions(judge);
    if (judge->reached_from != function) {
        g_autoptr(u32_vector) queue = u32_vector_new();
        const char *start = judge->attribution->functions.list.items[function].plain_name;
        *vector_push(queue) = name_number(judge, slice_of(start));
        g_hash_table_remove_all(judge->reached);
        for (size_t i = 0; i < queue->count; i++) {
            uint32_t enclosing = queue->items[i];
            VECTOR_FOREACH_BETWEEN (struct mention, mention, &judge->mentions, enclosing, enclosing,
                                    enclosing)
                if (g_hash_table_add(judge->reached, GUINT_TO_POINTER(mention->name)))
                    *vector_push(queue) = mention->name;
        }
    }
    judge->reached_from = function;
    return g_hash_table_contains(judge->reached,
                                 GUINT_TO_POINTER(name_number(judge, slice_of(name))));
}

/* Templates call methods and operators, and constructors run initialisers, with no name in sight.
 */
static bool is_always_called_by_name(const struct known_function *function)
{
    return function->plain_name && strcmp(function->name, function->plain_name) == 0 &&
           !g_str_has_prefix(function->name, "operator");
}

static bool line_fits(struct file_judge *judge, const struct site *site,
                      const struct resolved_site *resolved)
{
    const struct known_function *functions = judge->attribution->functions.list.items;
    const struct known_function *function = &functions[resolved->function];
    uint32_t line = site->line ? site->line : site->first_line;
    if (function->definition == NONE && (site->flags & SITE_SCRIPT))
        return line <= judge->text.lines.count;
    if (!fingerprint_has_code(&judge->text, line))
        return false;
    if (resolved->enclosing == resolved->function || !function->plain_name ||
        g_strcmp0(function->path, resolved->file->path) != 0)
        return true;
    if (site->flags & SITE_SCRIPT)
        return false;
    if (resolved->enclosing == NONE)
        return !is_always_called_by_name(function);
    const struct known_function *enclosing = &functions[resolved->enclosing];
    /* With a head in each arm of an #if, two functions have one body. */
    bool shares_body =
        enclosing->first_line <= function->line && function->line <= enclosing->last_line;
    return shares_body || !is_always_called_by_name(enclosing) ||
           leads_to(judge, resolved->function, enclosing->plain_name);
}

/* `sites` are the numbers of those in the loaded file. Gives the reason, or NULL if they fit. */
static char *judge_file(struct file_judge *judge, const uint32_t *sites, size_t count,
                        bool is_newer)
{
    size_t misfits = 0;
    uint32_t first = NONE;
    for (size_t i = 0; i < count; i++) {
        if (line_fits(judge, &judge->samples->sites.items[sites[i]],
                      &judge->attribution->sites.items[sites[i]]))
            continue;
        first = misfits++ ? first : sites[i];
    }
    if (misfits == 0 || (!is_newer && misfits * MISFIT_PART < count))
        return NULL;
    const struct site *site = &judge->samples->sites.items[first];
    uint32_t function = judge->attribution->sites.items[first].function;
    return g_strdup_printf("%s was measured at line %u, which is no part of it",
                           judge->attribution->functions.list.items[function].name,
                           site->line ? site->line : site->first_line);
}

/* A program that is still where it ran may show that it is older than its profile. */
static int64_t built_before(const struct import_builder *builder, const struct samples *samples,
                            const struct site *site)
{
    const char *object = site->object ? samples->strings->pdata[site->object - 1] : "";
    struct stat status;
    return *object == '/' && stat(object, &status) == 0
               ? MIN(builder->measured_at, nanoseconds_of(status.st_mtim))
               : builder->measured_at;
}

static int compare_sites(const void *left, const void *right, void *data)
{
    const struct resolved_site *all = data;
    const struct resolved_site *a = &all[*(const uint32_t *)left],
                               *b = &all[*(const uint32_t *)right];
    return a->file != b->file ? file_compare(a->file, b->file)
                              : count_compare(a->function, b->function);
}

static void check_file(struct import_builder *builder, struct file_judge *judge,
                       const uint32_t *sites, size_t count)
{
    const struct indexed_file *file = source_file(judge->source);
    const struct site *first = &judge->samples->sites.items[*sites];
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    judge->reached = reached;
    fingerprint_take(&judge->text, judge->source);
    bool is_newer = file->mtime > built_before(builder, judge->samples, first);
    char *reason = judge_file(judge, sites, count, is_newer);
    if (reason)
        g_hash_table_insert(judge->attribution->stale, g_strdup(file->path), reason);
    else if (is_newer)
        g_ptr_array_add(builder->newer_paths, g_strdup(file->path));
    for (size_t i = 0; reason && i < count; i++)
        judge->attribution->sites.items[sites[i]].enclosing = NONE;
    fingerprint_release(&judge->text);
    numbering_release(&judge->names);
    vector_release(&judge->mentions);
}

bool drop_misplaced_lines(struct import_builder *builder, const struct samples *samples,
                          struct attribution *attribution, GError **error)
{
    const struct resolved_site *resolved = attribution->sites.items;
    g_autoptr(u32_vector) sites = u32_vector_new();
    for (uint32_t i = 0; i < attribution->sites.count; i++)
        if (resolved[i].file &&
            (samples->sites.items[i].line || samples->sites.items[i].first_line))
            *vector_push(sites) = i;
    vector_sort_with(sites, compare_sites, resolved);

    g_autoptr(Source) source = source_new();
    for (size_t first = 0, end = 0; first < sites->count; first = end) {
        const struct indexed_file *file = resolved[sites->items[first]].file;
        while (end < sites->count && resolved[sites->items[end]].file == file)
            end++;
        if (!source_load(source, builder->snapshot, file, error))
            return false;
        struct file_judge judge = {samples, attribution, source, .reached_from = NONE};
        check_file(builder, &judge, sites->items + first, end - first);
        if (!source_check(source, error))
            return false;
    }
    return true;
}
