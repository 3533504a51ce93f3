#include "query/search/facets.h"

#include "measure/measures.h"
#include "query/search/search_parts.h"
#include "resolve/resolve.h"
#include "snapshot/files.h"
#include "snapshot/sweep.h"
#include "util/path.h"

/* Unless all must be read: so many files are read whole, and of more only a sample. */
enum { READ_FILES_MAX = 32, SAMPLED_FILES = 3 };

static void add_value(struct facet *facet, struct slice name, guint files)
{
    if (files)
        *vector_push(&facet->values) = (struct facet_value){name, files};
}

static void count_languages(const struct search *search, struct facet *facet)
{
    guint counts[LANGUAGE_LIMIT] = {0};
    VECTOR_FOREACH (const uint32_t, number, &search->order)
        counts[search->context.catalogue->files[*number].language] +=
            search->verdicts[*number] == VERDICT_YES;
    for (enum language language = 0; language < language_count; language++)
        add_value(facet, slice_of(language_name(language)), counts[language]);
}

/* Those just below the deepest folder that holds all the files. */
static void count_folders(const struct search *search, struct facet *facet)
{
    const struct catalogue *catalogue = search->context.catalogue;
    const uint8_t *verdicts = search->verdicts;
    const uint8_t *first = memchr(verdicts, VERDICT_YES, catalogue->count);
    const uint8_t *last = memrchr(verdicts, VERDICT_YES, catalogue->count);
    const char *path = catalogue->files[first - verdicts].path;
    int shared = path_shared_bytes(path, catalogue->files[last - verdicts].path);
    while (shared > 0 && path[shared - 1] != '/')
        shared--;

    for (const uint8_t *at = first; at;) {
        path = catalogue->files[at - verdicts].path;
        const char *slash = strchr(path + shared, '/');
        struct slice folder = {path, slash ? (size_t)(slash + 1 - path) : 0};
        const uint8_t *end = slash ? verdicts + catalogue_span(catalogue, folder).end : at + 1;
        guint files = 0;
        for (; at < end; at++)
            files += *at == VERDICT_YES;
        add_value(facet, folder, slash ? files : 0);
        at = at <= last ? memchr(at, VERDICT_YES, (size_t)(last - at) + 1) : NULL;
    }
}

/* The term that kind: and access: would narrow, if it is the only one and is required. */
static const struct term *sole_name_term(const struct search *search)
{
    const struct term *sole = NULL;
    for (guint i = 0; i < search->terms->len; i++) {
        const struct term *term = search->terms->pdata[i];
        if (term->clause->field > SEARCH_REFS) {
            /* A file may pass `covered` or the assumptions by this term's lines alone. */
            if ((search->covered || search->target) && term->is_wanted && term->type->find)
                return NULL;
            continue;
        }
        if (sole || term->type != &word_term ||
            !g_ptr_array_find(search->root->parts, term->clause, NULL))
            return NULL;
        sole = term;
    }
    return sole;
}

/* Whether, with kind: or access:, it becomes the lookup of one name. */
static bool is_one_name(const struct term *term)
{
    return term_is_spelt_out(term) && (term->lookup || !term->ignores_case);
}

/* How one file uses the name. */
struct name_uses {
    unsigned kinds, defined_kinds, possible_kinds; /* BIT(enum kind) */
    unsigned access;
};

struct facet_reading {
    struct search *search;
    const struct term *term;
    unsigned defined_kinds; /* of its one name, anywhere; BIT(enum kind) */
    VECTOR(struct name_uses) files;
};

static bool examine(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                    hit_vector *hits, GString *found, void *data, GError **error G_GNUC_UNUSED)
{
    const struct facet_reading *count = data;
    struct name_uses uses = {0};
    /* Resolving is slow, and what one name is defined as mostly spares it. */
    bool is_pattern = !is_one_name(count->term);
    bool may_be_function = is_pattern || (count->defined_kinds & BIT(KIND_FUNCTION));
    for (struct hit_range range = source_ranges(source); hit_range_next(&range);) {
        hits->count = 0;
        count->term->type->find(count->term, source, 0, &range, hits);
        source_keep_covered(source, hits, count->search->covered);
        if (count->search->target)
            target_filter(count->search->target, source, hits);
        VECTOR_FOREACH (const struct hit, hit, hits) {
            if (is_pattern && search_context_is_late(&count->search->context))
                break;
            uses.kinds |= BIT(is_pattern ? resolved_kind(source, hit) : hit->kind);
            uses.possible_kinds |= possible_kinds(source, hit);
            uses.defined_kinds |= hit->role == ROLE_DEF ? BIT(hit->kind) : 0;
            uses.access |= may_be_function ? resolve_access(source, hit) : hit->access;
        }
    }
    g_string_append_len(found, (const char *)&uses, sizeof uses);
    return true;
}

static bool take(const struct indexed_file *file G_GNUC_UNUSED, struct slice found, void *data)
{
    struct facet_reading *count = data;
    memcpy(vector_push(&count->files), found.data, found.length);
    return !search_context_is_late(&count->search->context);
}

/* The kinds that the name is defined as anywhere, also outside the search's filters. Of more than
 * `limit` files it reads a sample, and clears `*is_exact`. */
static bool find_defined_kinds(const struct term *term, size_t limit, unsigned *kinds,
                               bool *is_exact, GError **error)
{
    struct snapshot *snapshot = term->context->snapshot;
    const char *name = term->lookup ? lookup_name(term->lookup) : term->clause->text;
    g_autoptr(file_vector) files = snapshot_files_with_word(snapshot, name, WORD_GLOBAL_DEF, error);
    if (!files)
        return false;
    if (files->count > limit) {
        *is_exact = false;
        VECTOR_KEEP(struct indexed_file, file, files, file->flags & WORD_NON_MEMBER_DEF);
        files->count = MIN(files->count, SAMPLED_FILES);
    }
    g_autoptr(Source) source = source_new();
    g_autoptr(hit_vector) hits = hit_vector_new();
    VECTOR_FOREACH (const struct indexed_file, file, files) {
        if (!source_load(source, snapshot, file, error))
            return false;
        source_hits_of(source, slice_of(name), hits);
        VECTOR_FOREACH (const struct hit, hit, hits)
            *kinds |= hit->role == ROLE_DEF ? BIT(hit->kind) : 0;
        if (!source_check(source, error))
            return false;
    }
    return true;
}

/* A lookup by kind takes a reference of unknown kind for any kind that the name is defined as. */
static void count_kinds(const struct facet_reading *count, bool has_all_definitions,
                        struct facet *facet)
{
    struct name_uses all = {.defined_kinds = count->defined_kinds};
    VECTOR_FOREACH (const struct name_uses, uses, &count->files) {
        all.kinds |= uses->kinds;
        all.defined_kinds |= uses->defined_kinds;
    }
    bool has_unknown = (all.kinds & BIT(KIND_UNKNOWN)) && is_one_name(count->term);
    facet->is_exact &= !has_unknown || has_all_definitions;
    for (enum kind kind = KIND_UNKNOWN + 1; kind < KIND_COUNT; kind++) {
        bool takes_unknown = has_unknown && (all.defined_kinds & BIT(kind));
        guint files = 0;
        VECTOR_FOREACH (const struct name_uses, uses, &count->files)
            files += ((takes_unknown ? uses->possible_kinds : uses->kinds) & BIT(kind)) != 0;
        add_value(facet, slice_of(kind_name(kind)), files);
    }
}

static void count_accesses(const struct facet_reading *count, struct facet *facet)
{
    for (unsigned access = 1; access < BIT(ACCESS_COUNT); access *= 2) {
        guint files = 0;
        VECTOR_FOREACH (const struct name_uses, uses, &count->files)
            files += (uses->access & access) != 0;
        add_value(facet, slice_of(access_name(access)), files);
    }
}

static bool count_uses(struct search *search, const struct term *term, size_t limit,
                       struct facets *facets, GError **error)
{
    g_autoptr(file_vector) files = file_vector_new();
    size_t total = 0;
    VECTOR_FOREACH (const uint32_t, number, &search->order)
        if (search->verdicts[*number] == VERDICT_YES && term->verdicts[*number] != VERDICT_NO &&
            total++ < limit)
            *vector_push(files) = search->context.catalogue->files[*number];
    files->count = total > limit ? SAMPLED_FILES : total;
    struct facet_reading count = {search, .term = term};
    struct sweep_job job = {.examine = examine, .take = take, .data = &count};
    bool has_all_definitions = true;
    bool ok = (!is_one_name(term) || find_defined_kinds(term, limit, &count.defined_kinds,
                                                        &has_all_definitions, error)) &&
              sweep_files(search->context.snapshot, files, &job, error);

    struct facet *kinds = &facets->of[FACET_KIND], *accesses = &facets->of[FACET_ACCESS];
    kinds->is_exact = accesses->is_exact =
        kinds->is_exact && count.files.count == total && !search_is_cut_short(search);
    if (!term->clause->narrowing.kinds)
        count_kinds(&count, has_all_definitions, kinds);
    if (!term->clause->narrowing.access && term->clause->field != SEARCH_DEFS)
        count_accesses(&count, accesses);
    vector_release(&count.files);
    return ok;
}

/* With kind: or access:, a word of `full` is taken as `refs`. */
static bool count_uses_of_word(struct search *search, const struct term *word, size_t limit,
                               struct facets *facets, GError **error)
{
    struct clause name = *word->clause;
    name.field = SEARCH_REFS;
    struct term *term = term_new(&search->context, &name, false, &(struct search_place){0}, error);
    if (!term)
        return false;
    bool ok = term->type->judge(term, search->verdicts, error) &&
              count_uses(search, term, limit, facets, error);
    term_free(term);
    return ok;
}

static int compare_values(const void *left, const void *right)
{
    const struct facet_value *a = left, *b = right;
    return a->files != b->files ? (a->files < b->files) - (a->files > b->files)
                                : slice_compare(a->name, b->name);
}

bool search_facets(struct search *search, struct search_total total, bool counts_all,
                   struct facets *facets, GError **error)
{
    for (struct facet *facet = facets->of; facet < facets->of + FACET_COUNT; facet++)
        facet->is_exact = total.is_exact;
    if (total.files == 0)
        return true;
    count_languages(search, &facets->of[FACET_LANGUAGE]);
    count_folders(search, &facets->of[FACET_FOLDER]);
    const struct term *term = sole_name_term(search);
    size_t limit = counts_all ? SIZE_MAX : READ_FILES_MAX;
    if (term && !(term->grep ? count_uses_of_word : count_uses)(search, term, limit, facets, error))
        return false;
    for (struct facet *facet = facets->of; facet < facets->of + FACET_COUNT; facet++)
        vector_sort(&facet->values, compare_values);
    if (facets->of[FACET_LANGUAGE].values.count == 1)
        facets->of[FACET_LANGUAGE].values.count = 0;
    return true;
}

void facets_clear(struct facets *facets)
{
    for (struct facet *facet = facets->of; facet < facets->of + FACET_COUNT; facet++)
        vector_release(&facet->values);
}
