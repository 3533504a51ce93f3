#include "facts/typed_name.h"
#include "query/search/search_parts.h"
#include "query/symbols/definition.h"
#include "util/path.h"

/* How many files are read, of each enum relevance; and how many symbols are taken from one. */
static const guint files_read[] = {
    [RELEVANCE_DECLARES] = 4, [RELEVANCE_DEFINES_MEMBER] = 6, [RELEVANCE_DEFINES] = 14};
enum { SYMBOLS_A_FILE = 16, OWNERS_MAX = 7, DECLARING_FILES_MAX = 64 };

struct defining_file {
    uint32_t number;
    uint32_t users; /* an estimate */
    uint64_t order; /* the greatest is read first */
    uint64_t score; /* of its best symbol, once it has been read */
};

struct name_ranking {
    struct search *search;
    const struct term *term;
    /* For each file's number, and one more: how many files before it use the name. */
    uint32_t *users_before;
    VECTOR(struct defining_file) candidates;
    uint32_t declared_users; /* within the widest reach of a header that declares the name */
    guint owners;            /* whose postings have been read */
};

/* The only term that finds lines, if that is a plain name. In `struct page`, it is `page`. */
static const struct term *sole_name(const struct search *search)
{
    const struct term *sole = NULL;
    for (guint i = 0; i < search->terms->len; i++) {
        const struct term *term = search->terms->pdata[i];
        if (!term->is_wanted || !term->type->find)
            continue;
        if (sole && !is_declaring_keyword(slice_of(sole->clause->text), SEARCH_FULL))
            return NULL;
        sole = term;
    }
    return sole && term_is_spelt_out(sole) && !sole->clause->text[word_length(sole->clause->text)]
               ? sole
               : NULL;
}

static bool count_users(struct name_ranking *ranking, GError **error)
{
    const struct search_context *context = &ranking->search->context;
    u32_vector users = {0};
    bool ok =
        search_context_files_with(context, ranking->term->clause->text, WORD_NAME, &users, error);
    uint32_t *before = ranking->users_before = g_new0(uint32_t, context->catalogue->count + 1);
    VECTOR_FOREACH (const uint32_t, number, &users)
        before[*number + 1] = 1;
    for (uint32_t number = 0; number < context->catalogue->count; number++)
        before[number + 1] += before[number];
    vector_release(&users);
    return ok;
}

static bool is_header(const struct indexed_file *file)
{
    return language_is_c_family(file->language) && !path_is_translation_unit(file->path);
}

/* The folder in which a file's symbols are likely to be used: the one above `include`, else for
 * what a linker joins the top-level one, else its own. */
static struct slice reach_of(const struct indexed_file *file)
{
    const char *path = file->path, *include = strstr(path, "/include/"), *slash = strchr(path, '/');
    if (!slash || g_str_has_prefix(path, "include/"))
        return slice_of("");
    if (!include && (is_header(file) || !language_is_c_family(file->language)))
        return path_folder(path);
    return (struct slice){path, (size_t)((include ? include : slash) + 1 - path)};
}

/* How many folders lie between a file's reach and itself. The first below `include` is only the
 * library's name, as in include/linux/. */
static unsigned depth_in_reach(const struct indexed_file *file, struct slice reach)
{
    const char *below = file->path + reach.length;
    unsigned depth = 0, ignored = g_str_has_prefix(below, "include/") ? 2 : 0;
    for (; (below = strchr(below, '/')); below++)
        depth++;
    return depth - MIN(depth, ignored);
}

static uint32_t users_in(const struct name_ranking *ranking, struct file_span span)
{
    return ranking->users_before[span.end] - ranking->users_before[span.first];
}

static bool count_declared_users(struct name_ranking *ranking, GError **error)
{
    const struct search_context *context = &ranking->search->context;
    u32_vector numbers = {0};
    bool ok =
        search_context_files_with(context, ranking->term->clause->text, WORD_DECL, &numbers, error);
    for (size_t i = 0; i < MIN(numbers.count, DECLARING_FILES_MAX); i++) {
        const struct indexed_file *file = &context->catalogue->files[numbers.items[i]];
        uint32_t users = users_in(ranking, catalogue_span(context->catalogue, reach_of(file)));
        ranking->declared_users = MAX(ranking->declared_users, is_header(file) ? users : 0);
    }
    vector_release(&numbers);
    return ok;
}

static void find_candidates(struct name_ranking *ranking)
{
    const struct search_context *context = &ranking->search->context;
    struct slice reach = slice_of("/");
    struct file_span span = {0};
    VECTOR_FOREACH (const uint32_t, number, &ranking->search->order) {
        const struct indexed_file *file = &context->catalogue->files[*number];
        if (context->relevances[*number] < RELEVANCE_DECLARES)
            continue;
        struct slice last_reach = reach;
        reach = reach_of(file);
        if (!slice_equal(reach, last_reach))
            span = catalogue_span(context->catalogue, reach);
        /* Each folder is taken to have a quarter of the users of the one above. */
        uint32_t users = users_in(ranking, span) >> MIN(2 * depth_in_reach(file, reach), 31);
        /* Outside headers, what many files define is mostly static. */
        uint64_t tier = 2U * !context->catalogue->is_peripheral[*number] + is_header(file);
        *vector_push(&ranking->candidates) =
            (struct defining_file){*number, users, .order = tier << 32 | users};
    }
}

/* The files in `folder` that name both a member and its owner. */
static bool count_member_users(struct name_ranking *ranking, struct slice folder, const char *owner,
                               uint32_t *users, GError **error)
{
    const struct search_context *context = &ranking->search->context;
    struct file_span span = catalogue_span(context->catalogue, folder);
    u32_vector numbers = {0};
    bool ok =
        ranking->owners++ >= OWNERS_MAX ||
        search_context_files_with(context, qualified_last_part(owner), WORD_NAME, &numbers, error);
    *users = 0;
    VECTOR_FOREACH (const uint32_t, number, &numbers)
        if (*number >= span.first && *number < span.end)
            *users += users_in(ranking, (struct file_span){*number, *number + 1});
    vector_release(&numbers);
    return ok;
}

/* Whether other files can use what a source file defines, unless it is static. */
static bool has_linkage(enum language language, enum kind kind)
{
    if (language_is_c_family(language))
        return kind == KIND_FUNCTION || kind == KIND_VARIABLE;
    return kind != KIND_VARIABLE || language == LANGUAGE_ASSEMBLY;
}

/* `owner` may be NULL. */
static bool estimate_users(struct name_ranking *ranking, const struct defining_file *candidate,
                           enum kind kind, bool is_static, const char *owner, uint32_t *users,
                           GError **error)
{
    const struct indexed_file *file = &ranking->search->context.catalogue->files[candidate->number];
    *users = candidate->users;
    if (!is_header(file) && (is_static || !has_linkage(file->language, kind)))
        *users = 1;
    else if (owner)
        return count_member_users(ranking, kind == KIND_MEMBER ? reach_of(file) : slice_of(""),
                                  owner, users, error);
    else if (!is_header(file) && (kind == KIND_FUNCTION || kind == KIND_VARIABLE))
        *users = MAX(*users, 1) + ranking->declared_users / 2; /* half may mean another */
    return true;
}

/* What one user counts for. */
static uint64_t weight_of(enum kind kind, bool wants_tag)
{
    switch (kind) {
    case KIND_CLASS:
    case KIND_STRUCT:
    case KIND_UNION:
    case KIND_ENUM:
        return wants_tag ? 1 << 24 : 64;
    case KIND_MEMBER:
        return 1;
    case KIND_MACRO:
    case KIND_VARIABLE:
    case KIND_ENUMERATOR:
        return 24;
    default:
        return 48;
    }
}

static void add_symbol(shared_symbol_vector *symbols, struct shared_symbol symbol)
{
    for (size_t i = 0; i < symbols->count; i++) {
        struct shared_symbol *known = &symbols->items[i];
        bool is_same = known->id && symbol.id
                           ? known->id == symbol.id
                           : strcmp(known->qualified_name, symbol.qualified_name) == 0;
        if (!is_same)
            continue;
        uint64_t score = MAX(known->score, symbol.score);
        bool is_better = symbol.is_defined && (!known->is_defined || symbol.score > known->score);
        shared_symbol_clear(is_better ? known : &symbol);
        *known = is_better ? symbol : *known;
        known->score = score;
        return;
    }
    *vector_push(symbols) = symbol;
}

static char *parameters_of(struct source *source, const struct hit *hit)
{
    bool may_be_overloaded = hit->kind == KIND_FUNCTION && language_is_cxx(source_language(source));
    const char *signature =
        may_be_overloaded ? resolve_signature(source, hit, &(uint32_t){0}) : NULL;
    return g_strdup(signature ? strchr(signature, '(') : NULL);
}

static bool read_symbol(struct name_ranking *ranking, struct defining_file *candidate,
                        struct source *source, const struct hit *hit, size_t own_uses,
                        GError **error)
{
    const struct catalogue *catalogue = ranking->search->context.catalogue;
    const struct indexed_file *file = &catalogue->files[candidate->number];
    const char *name = ranking->term->clause->text;
    g_autofree char *owner = definition_container(source, hit);
    if (hit->role == ROLE_DECL && !owner)
        return true;
    /* To resolve a declaration is to search the include graph for its definition. */
    struct symbol resolved =
        hit->role == ROLE_DEF ? resolve_hit(source, hit).symbol : (struct symbol){0};
    if (hit->made_by && !resolved.id)
        resolved.id = (uint64_t)candidate->number << 32 | hit->offset;
    struct shared_symbol symbol = {
        .name = name,
        .path = file->path,
        .qualified_name = g_strconcat(owner ? owner : "", owner ? "::" : "", name, NULL),
        .parameters = parameters_of(source, hit),
        .id = resolved.id,
        .kind = hit->kind,
        .offset = hit->offset,
        .line = source_line_at(source, hit->offset).number,
        .is_defined = hit->role == ROLE_DEF,
        .is_peripheral = catalogue->is_peripheral[candidate->number]};
    uint32_t users;
    bool ok =
        estimate_users(ranking, candidate, hit->kind, resolved.is_private, owner, &users, error);
    /* Uses in its own file settle ties. */
    symbol.score = MAX(users, 1) * weight_of(hit->kind, ranking->term->clause->is_tag) * 256 +
                   MIN(own_uses, 255);
    candidate->score = MAX(candidate->score, symbol.is_defined ? symbol.score : 0);
    add_symbol(ranking->search->symbols, symbol);
    return ok;
}

static bool read_candidate(struct name_ranking *ranking, struct defining_file *candidate,
                           struct source *source, GError **error)
{
    const struct search_context *context = &ranking->search->context;
    const struct clause *clause = ranking->term->clause;
    if (!source_load(source, context->snapshot, &context->catalogue->files[candidate->number],
                     error))
        return false;
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_hits_of(source, slice_of(clause->text), hits);
    size_t own_uses = hits->count;
    if (ranking->term->lookup)
        selector_add_made(lookup_selector(ranking->term->lookup), source, hits);
    VECTOR_KEEP(struct hit, hit, hits,
                hit->role != ROLE_REF && hit->binding == NONE && kind_name(hit->kind) &&
                    (hit->role == ROLE_DEF || hit->kind == KIND_FUNCTION) &&
                    (!clause->narrowing.kinds || (clause->narrowing.kinds & BIT(hit->kind))));
    ranking->search->has_more_symbols |= hits->count > SYMBOLS_A_FILE;
    for (size_t i = 0; i < MIN(hits->count, SYMBOLS_A_FILE); i++)
        if (!read_symbol(ranking, candidate, source, &hits->items[i], own_uses, error))
            return false;
    return source_check(source, error);
}

static int compare_candidates(const void *left, const void *right)
{
    const struct defining_file *a = left, *b = right;
    if (a->order != b->order)
        return a->order > b->order ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static int compare_symbols(const void *left, const void *right)
{
    const struct shared_symbol *a = left, *b = right;
    if (a->is_peripheral != b->is_peripheral)
        return a->is_peripheral - b->is_peripheral;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    int order = strcmp(a->path, b->path);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

/* Fills search->symbols, and the scores of the candidates that it reads. */
static bool rank_symbols(struct name_ranking *ranking, GError **error)
{
    struct search *search = ranking->search;
    search->symbols = shared_symbol_vector_new();
    if (!(ranking->term = sole_name(search)) || !search->order.count)
        return true;
    bool ok = count_users(ranking, error) && count_declared_users(ranking, error);
    find_candidates(ranking);
    vector_sort(&ranking->candidates, compare_candidates);
    g_autoptr(Source) source = source_new();
    guint counts[G_N_ELEMENTS(files_read)] = {0};
    VECTOR_FOREACH (struct defining_file, candidate, &ranking->candidates) {
        enum relevance relevance = search->context.relevances[candidate->number];
        if (counts[relevance]++ < files_read[relevance])
            ok = ok && read_candidate(ranking, candidate, source, error);
        else
            search->has_more_symbols |= relevance > RELEVANCE_DECLARES;
    }
    vector_sort(search->symbols, compare_symbols);
    g_clear_pointer(&ranking->users_before, g_free);
    return ok;
}

const shared_symbol_vector *search_symbols(struct search *search, bool *has_more, GError **error)
{
    struct name_ranking ranking = {.search = search};
    bool ok = search->symbols || rank_symbols(&ranking, error);
    vector_release(&ranking.candidates);
    *has_more = search->has_more_symbols || (search_deferred_steps(search) & DEFERRED_MACROS);
    return ok ? search->symbols : NULL;
}

bool search_rank_definitions(struct search *search, GError **error)
{
    const struct search_context *context = &search->context;
    struct name_ranking ranking = {.search = search};
    bool ok = rank_symbols(&ranking, error);
    VECTOR_KEEP(struct defining_file, each, &ranking.candidates,
                context->relevances[each->number] > RELEVANCE_DECLARES);
    VECTOR_FOREACH (struct defining_file, each, &ranking.candidates)
        each->order = (uint64_t)!context->catalogue->is_peripheral[each->number] << 63 |
                      each->score << 1 | (context->relevances[each->number] == RELEVANCE_DEFINES);
    vector_sort(&ranking.candidates, compare_candidates);
    /* They are the first of the order already. */
    for (size_t i = 0; i < ranking.candidates.count; i++)
        search->order.items[i] = ranking.candidates.items[i].number;
    vector_release(&ranking.candidates);
    return ok;
}
