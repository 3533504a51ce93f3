#include "measure/import/attribution.h"

#include "resolve/lookup.h"
#include "resolve/symbol_fit.h"
#include "util/count.h"

struct function_match {
    uint32_t function;
    enum symbol_fit fit;
};

/* What is known of a string that some site has for its symbol. */
struct wanted {
    struct linker_symbol symbol; /* zero if no source can define it */
    bool may_be_unqualified;
    VECTOR(struct function_match) candidates;
};

struct attributor {
    struct import_builder *builder;
    const struct samples *samples;
    struct attribution *out;
    struct wanted *wanted; /* by string */
    struct numbering function_numbers;
    struct source *source;
    const struct indexed_file *loaded;
    GError *error;
};

static const char *keep(struct attributor *resolver, const char *string)
{
    return g_string_chunk_insert_const(resolver->out->strings, string);
}

static bool load(struct attributor *resolver, const struct indexed_file *file)
{
    if (!resolver->error && resolver->loaded != file &&
        source_check(resolver->source, &resolver->error))
        source_load(resolver->source, resolver->builder->snapshot, file, &resolver->error);
    resolver->loaded = file;
    return !resolver->error;
}

/* Of the file that is loaded. */
static uint32_t function_defined(struct attributor *resolver, struct extent extent)
{
    struct source *source = resolver->source;
    const char *path = keep(resolver, resolver->loaded->path);
    uint32_t number =
        numbering_of(&resolver->function_numbers, (uintptr_t)path, extent.name_offset);
    if (number < resolver->out->functions.count)
        return number;
    g_autoptr(GString) name = g_string_new(NULL);
    source_qualified_scope(source, extent.name_offset, name);
    g_autofree char *plain_name = slice_dup(extent.name);
    struct known_function function = {.name = keep(resolver, name->str),
                                      .plain_name = keep(resolver, plain_name),
                                      .path = path,
                                      .content = resolver->loaded->content,
                                      .definition = extent.name_offset};
    function.first_line = source_line_at(source, extent.start).number;
    function.line = source_line_at(source, extent.name_offset).number;
    function.last_line = source_line_at(source, extent.end - 1).number;
    *vector_push(&resolver->out->functions) = function;
    return number;
}

static uint32_t function_named(struct attributor *resolver, const struct site *site,
                               uint32_t candidates)
{
    uint32_t symbol = site->symbol;
    g_autofree char *plain = demangle(resolver->samples->strings->pdata[symbol]);
    const char *name = keep(resolver, plain);
    uint32_t number = numbering_of(&resolver->function_numbers, (uintptr_t)name,
                                   (uint64_t)(site->object + 1) << 32 | candidates);
    if (number == resolver->out->functions.count)
        *vector_push(&resolver->out->functions) = (struct known_function){
            .name = name,
            .plain_name =
                candidates ? keep(resolver, resolver->wanted[symbol].symbol.name.name) : NULL,
            .definition = NONE,
            .candidates = candidates};
    return number;
}

/* A JIT's label, such as `RegExp: main`, may end in what looks like a name. */
static bool is_label(const char *text, const struct linker_symbol *symbol)
{
    const char *first = *symbol->name.qualifier ? symbol->name.qualifier : symbol->name.name;
    size_t length = strcspn(first, ":");
    return !symbol->parameters && !symbol->is_lambda && !g_str_has_prefix(text, "_Z") &&
           !g_str_has_prefix(text, "(anonymous namespace)") && strncmp(text, first, length) != 0;
}

static void want(struct attributor *resolver, const struct site *site, GPtrArray *all)
{
    struct wanted *wanted = &resolver->wanted[site->symbol];
    wanted->may_be_unqualified |= (site->flags & SITE_UNQUALIFIED) != 0;
    if (wanted->symbol.name.name || (site->flags & SITE_GENERATED))
        return;
    const char *text = resolver->samples->strings->pdata[site->symbol];
    wanted->symbol = linker_symbol_parse(text);
    if (*wanted->symbol.name.name && !is_label(text, &wanted->symbol))
        g_ptr_array_add(all, wanted);
}

static int compare_wanted(const void *left, const void *right)
{
    const struct wanted *const *a = left, *const *b = right;
    return strcmp((*a)->symbol.name.name, (*b)->symbol.name.name);
}

static void offer(struct attributor *resolver, const struct hit *hit, struct wanted **callables,
                  size_t count)
{
    struct extent extent = source_extent_of(resolver->source, hit);
    for (size_t i = 0; i < count && extent.name.data && extent.kind == KIND_FUNCTION; i++) {
        struct wanted *wanted = callables[i];
        enum symbol_fit fit = symbol_fit(&wanted->symbol, resolver->source, hit);
        if (fit != FIT_NONE || (wanted->may_be_unqualified && !*wanted->symbol.name.qualifier))
            *vector_push(&wanted->candidates) =
                (struct function_match){function_defined(resolver, extent), fit};
    }
}

/* Symbols that share a name share one pass over the files that define it. */
static void find_candidates(struct attributor *resolver, struct wanted **callables, size_t count)
{
    struct lookup_request request = {.name = callables[0]->symbol.name.name,
                                     .roles = BIT(ROLE_DEF)};
    g_autoptr(Lookup) lookup = lookup_new(resolver->builder->snapshot, &request, &resolver->error);
    g_autoptr(hit_vector) hits = hit_vector_new();
    for (guint i = 0; lookup && i < lookup_files(lookup)->count; i++) {
        const struct indexed_file *file = &lookup_files(lookup)->items[i];
        if (!(file->flags & WORD_GLOBAL_DEF) || !load(resolver, file))
            continue;
        lookup_hits(lookup, resolver->source, hits);
        for (size_t j = 0; j < hits->count; j++)
            offer(resolver, &hits->items[j], callables, count);
    }
    resolver->loaded = NULL;
}

static void find_all_candidates(struct attributor *resolver)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    VECTOR_FOREACH (const struct site, site, &resolver->samples->sites)
        want(resolver, site, all);
    g_ptr_array_sort(all, compare_wanted);
    for (guint first = 0, end = 0; first < all->len && !resolver->error; first = end) {
        while (end < all->len && compare_wanted(&all->pdata[first], &all->pdata[end]) == 0)
            end++;
        find_candidates(resolver, (struct wanted **)all->pdata + first, end - first);
    }
}

static const struct indexed_file *among(const struct path_match *match, const char *path)
{
    for (size_t i = 0; match && path && i < match->files->len; i++)
        if (strcmp(((const struct indexed_file *)match->files->pdata[i])->path, path) == 0)
            return match->files->pdata[i];
    return NULL;
}

/* The candidate with the most evidence: the site's line, then its file, then the name. */
static uint32_t choose_host(struct attributor *resolver, const struct site *site,
                            const struct path_match *match, bool is_in_unit)
{
    enum { IN_FILE = 4, ON_LINE = 8 };
    uint32_t best = NONE, best_score = 0, ties = 0;
    VECTOR_FOREACH (const struct function_match, candidate,
                    &resolver->wanted[site->symbol].candidates) {
        const struct known_function *function =
            &resolver->out->functions.items[candidate->function];
        bool is_unqualified = site->flags & SITE_UNQUALIFIED;
        uint32_t score = is_unqualified ? FIT_PARTLY : candidate->fit;
        if (score && among(match, function->path))
            score += function->first_line <= site->line && site->line <= function->last_line
                         ? ON_LINE
                         : IN_FILE * is_in_unit;
        if (score == 0 || score < best_score)
            continue;
        ties = score > best_score ? 1 : ties + 1;
        best = candidate->function;
        best_score = score;
    }
    return ties == 1 ? best : function_named(resolver, site, ties);
}

/* NONE where the line holds no function, or parts of two. */
static uint32_t function_on_line(struct attributor *resolver, const struct indexed_file *file,
                                 uint32_t number)
{
    if (!load(resolver, file))
        return NONE;
    struct line line = source_line(resolver->source, number);
    struct extent found = {0};
    for (uint32_t at = 0; at < line.text.length; at++) {
        struct extent here = source_function_at(resolver->source, line.offset + at);
        if (here.name.data && found.name.data && here.name_offset != found.name_offset)
            return NONE;
        if (here.name.data)
            found = here;
    }
    return found.name.data ? function_defined(resolver, found) : NONE;
}

static struct resolved_site resolve_site(struct attributor *resolver, const struct site *site)
{
    const char *path = site->file == NONE ? NULL : resolver->samples->strings->pdata[site->file];
    const struct path_match *match =
        path ? path_matcher_find(resolver->builder->matcher, path, true) : NULL;
    bool is_in_unit = path && path_is_translation_unit(path);
    if ((site->flags & SITE_GENERATED) || (is_in_unit && match->files->len == 0))
        return (struct resolved_site){function_named(resolver, site, 0), NONE};

    struct resolved_site resolved = {choose_host(resolver, site, match, is_in_unit), NONE};
    struct known_function host = resolver->out->functions.items[resolved.host];
    const struct indexed_file *file = among(match, host.path);
    if (file && host.first_line <= site->line && site->line <= host.last_line) {
        resolved.holder = resolved.host;
        return resolved;
    }
    /* A library's `util.c` is not ours just because we have one. */
    if (!file && match && match->files->len == 1 && (host.plain_name || match->parts > 1))
        file = match->files->pdata[0];
    if (file && site->line)
        resolved.holder = function_on_line(resolver, file, site->line);
    return resolved;
}

/* Without stacks, nothing tells how much of a lambda's cost its function's total already has. */
static void set_lambda_apart(struct attributor *resolver, const struct site *site,
                             struct resolved_site *resolved)
{
    struct known_function lambda = resolver->out->functions.items[resolved->host];
    if (!resolver->samples->has_only_calls || !resolver->wanted[site->symbol].symbol.is_lambda ||
        !lambda.path)
        return;
    uint32_t number = function_named(resolver, site, 0);
    lambda.name = resolver->out->functions.items[number].name;
    lambda.plain_name = NULL;
    lambda.is_lambda = true;
    resolver->out->functions.items[number] = lambda;
    *resolved = (struct resolved_site){
        number, resolved->holder == resolved->host ? number : resolved->holder};
}

static int compare_places(const void *left, const void *right)
{
    const struct site *const *a = left, *const *b = right;
    return (*a)->file != (*b)->file ? count_compare((*a)->file, (*b)->file)
                                    : count_compare((*a)->line, (*b)->line);
}

bool attribute_sites(struct import_builder *builder, const struct samples *samples,
                     struct attribution *attribution, GError **error)
{
    struct attributor resolver = {.builder = builder,
                                  .samples = samples,
                                  .out = attribution,
                                  .wanted = g_new0(struct wanted, samples->strings->len),
                                  .source = source_new()};
    attribution->strings = g_string_chunk_new(1 << 16);
    vector_resize(&attribution->sites, samples->sites.count);
    find_all_candidates(&resolver);

    /* File by file, so that each is loaded once. */
    g_autoptr(GPtrArray) sites = g_ptr_array_new();
    VECTOR_FOREACH (struct site, site, &samples->sites)
        g_ptr_array_add(sites, site);
    g_ptr_array_sort(sites, compare_places);
    for (guint i = 0; i < sites->len && !resolver.error; i++) {
        const struct site *site = sites->pdata[i];
        struct resolved_site resolved = resolve_site(&resolver, site);
        set_lambda_apart(&resolver, site, &resolved);
        attribution->sites.items[site - samples->sites.items] = resolved;
    }

    bool ok = !resolver.error && source_check(resolver.source, error);
    if (resolver.error)
        g_propagate_error(error, resolver.error);
    for (guint i = 0; i < samples->strings->len; i++) {
        linker_symbol_release(&resolver.wanted[i].symbol);
        vector_release(&resolver.wanted[i].candidates);
    }
    g_free(resolver.wanted);
    numbering_release(&resolver.function_numbers);
    source_free(resolver.source);
    return ok;
}

void attribution_release(struct attribution *attribution)
{
    vector_release(&attribution->functions);
    vector_release(&attribution->sites);
    g_clear_pointer(&attribution->strings, g_string_chunk_free);
}
