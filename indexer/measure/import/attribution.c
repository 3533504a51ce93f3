#include "measure/import/attribution.h"

#include "resolve/resolve.h"
#include "snapshot/files.h"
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

static const char *keep(struct attributor *attributor, const char *string)
{
    return g_string_chunk_insert_const(attributor->out->strings, string);
}

static bool load(struct attributor *attributor, const struct indexed_file *file)
{
    if (!attributor->error && attributor->loaded != file &&
        source_check(attributor->source, &attributor->error))
        source_load(attributor->source, attributor->builder->snapshot, file, &attributor->error);
    attributor->loaded = file;
    return !attributor->error;
}

/* Of the file that is loaded. */
static uint32_t function_defined(struct attributor *attributor, struct extent extent)
{
    struct source *source = attributor->source;
    const char *path = keep(attributor, attributor->loaded->path);
    uint32_t number =
        numbering_of(&attributor->function_numbers, (uintptr_t)path, extent.name_offset);
    if (number < attributor->out->functions.count)
        return number;
    g_autoptr(GString) name = g_string_new(NULL);
    source_qualified_scope(source, extent.name_offset, name);
    g_autofree char *plain_name = slice_dup(extent.name);
    struct known_function function = {.name = keep(attributor, name->str),
                                      .plain_name = keep(attributor, plain_name),
                                      .path = path,
                                      .content = attributor->loaded->content,
                                      .definition = extent.name_offset};
    function.first_line = source_line_at(source, extent.start).number;
    function.line = source_line_at(source, extent.name_offset).number;
    function.last_line = source_line_at(source, extent.end - 1).number;
    *vector_push(&attributor->out->functions) = function;
    return number;
}

static uint32_t function_named(struct attributor *attributor, const struct site *site,
                               uint32_t candidates)
{
    uint32_t symbol = site->symbol;
    g_autofree char *plain = demangle(attributor->samples->strings->pdata[symbol]);
    const char *name = keep(attributor, plain);
    uint32_t number = numbering_of(&attributor->function_numbers, (uintptr_t)name,
                                   (uint64_t)(site->object + 1) << 32 | candidates);
    if (number == attributor->out->functions.count)
        *vector_push(&attributor->out->functions) = (struct known_function){
            .name = name,
            .plain_name =
                candidates ? keep(attributor, attributor->wanted[symbol].symbol.name.name) : NULL,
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

static void want(struct attributor *attributor, const struct site *site, GPtrArray *all)
{
    struct wanted *wanted = &attributor->wanted[site->symbol];
    wanted->may_be_unqualified |= (site->flags & SITE_UNQUALIFIED) != 0;
    if (wanted->symbol.name.name || (site->flags & SITE_GENERATED))
        return;
    const char *text = attributor->samples->strings->pdata[site->symbol];
    wanted->symbol = linker_symbol_parse(text);
    if (*wanted->symbol.name.name && !is_label(text, &wanted->symbol))
        g_ptr_array_add(all, wanted);
}

static int compare_wanted(const void *left, const void *right)
{
    const struct wanted *const *a = left, *const *b = right;
    return strcmp((*a)->symbol.name.name, (*b)->symbol.name.name);
}

static void offer(struct attributor *attributor, const struct hit *hit, struct wanted **symbols,
                  size_t count)
{
    struct extent extent = source_extent_of(attributor->source, hit);
    for (size_t i = 0; i < count && extent.name.data && extent.kind == KIND_FUNCTION; i++) {
        struct wanted *wanted = symbols[i];
        enum symbol_fit fit = symbol_fit(&wanted->symbol, attributor->source, hit);
        if (fit != FIT_NONE || (wanted->may_be_unqualified && !*wanted->symbol.name.qualifier))
            *vector_push(&wanted->candidates) =
                (struct function_match){function_defined(attributor, extent), fit};
    }
}

/* Symbols that share a name share one pass over the files that define it. */
static void find_candidates(struct attributor *attributor, struct wanted **symbols, size_t count)
{
    const char *name = symbols[0]->symbol.name.name;
    g_autoptr(file_vector) files = snapshot_files_with_name(attributor->builder->snapshot, name,
                                                            WORD_GLOBAL_DEF, &attributor->error);
    g_autoptr(hit_vector) hits = hit_vector_new();
    if (files)
        files_sort(files);
    for (size_t i = 0; files && i < files->count && load(attributor, &files->items[i]); i++) {
        source_hits_of(attributor->source, slice_of(name), hits);
        VECTOR_KEEP(struct hit, hit, hits, (hit_infer_head(hit), hit->role == ROLE_DEF));
        VECTOR_FOREACH (const struct hit, hit, hits)
            offer(attributor, hit, symbols, count);
    }
    attributor->loaded = NULL;
}

static void find_all_candidates(struct attributor *attributor)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    VECTOR_FOREACH (const struct site, site, &attributor->samples->sites)
        want(attributor, site, all);
    g_ptr_array_sort(all, compare_wanted);
    for (guint first = 0, end = 0; first < all->len && !attributor->error; first = end) {
        while (end < all->len && compare_wanted(&all->pdata[first], &all->pdata[end]) == 0)
            end++;
        find_candidates(attributor, (struct wanted **)all->pdata + first, end - first);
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
static uint32_t choose_host(struct attributor *attributor, const struct site *site,
                            const struct path_match *match, bool is_in_unit)
{
    enum { IN_FILE = 4, ON_LINE = 8 };
    uint32_t best = NONE, best_score = 0, ties = 0;
    VECTOR_FOREACH (const struct function_match, candidate,
                    &attributor->wanted[site->symbol].candidates) {
        const struct known_function *function =
            &attributor->out->functions.items[candidate->function];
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
    return ties == 1 ? best : function_named(attributor, site, ties);
}

/* NONE where the line holds no function, or parts of two. */
static uint32_t function_on_line(struct attributor *attributor, const struct indexed_file *file,
                                 uint32_t number)
{
    if (!load(attributor, file))
        return NONE;
    struct line line = source_line(attributor->source, number);
    struct extent found = {0};
    for (uint32_t at = 0; at < line.text.length; at++) {
        struct extent here = source_function_at(attributor->source, line.offset + at);
        if (here.name.data && found.name.data && here.name_offset != found.name_offset)
            return NONE;
        if (here.name.data)
            found = here;
    }
    return found.name.data ? function_defined(attributor, found) : NONE;
}

static struct resolved_site resolve_site(struct attributor *attributor, const struct site *site)
{
    const char *path = site->file == NONE ? NULL : attributor->samples->strings->pdata[site->file];
    const struct path_match *match =
        path ? path_matcher_find(attributor->builder->matcher, path, true) : NULL;
    bool is_in_unit = path && path_is_translation_unit(path);
    if ((site->flags & SITE_GENERATED) || (is_in_unit && match->files->len == 0))
        return (struct resolved_site){function_named(attributor, site, 0), NONE};

    struct resolved_site resolved = {choose_host(attributor, site, match, is_in_unit), NONE};
    struct known_function host = attributor->out->functions.items[resolved.host];
    const struct indexed_file *file = among(match, host.path);
    if (file && host.first_line <= site->line && site->line <= host.last_line) {
        resolved.holder = resolved.host;
        return resolved;
    }
    /* A library's `util.c` is not ours just because we have one. */
    if (!file && match && match->files->len == 1 && (host.plain_name || match->parts > 1))
        file = match->files->pdata[0];
    if (file && site->line)
        resolved.holder = function_on_line(attributor, file, site->line);
    return resolved;
}

/* Without stacks, nothing tells how much of a lambda's cost its function's total already has. */
static void set_lambda_apart(struct attributor *attributor, const struct site *site,
                             struct resolved_site *resolved)
{
    struct known_function lambda = attributor->out->functions.items[resolved->host];
    if (!attributor->samples->has_only_calls ||
        !attributor->wanted[site->symbol].symbol.is_lambda || !lambda.path)
        return;
    uint32_t number = function_named(attributor, site, 0);
    lambda.name = attributor->out->functions.items[number].name;
    lambda.plain_name = NULL;
    lambda.is_lambda = true;
    attributor->out->functions.items[number] = lambda;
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
    struct attributor attributor = {.builder = builder,
                                    .samples = samples,
                                    .out = attribution,
                                    .wanted = g_new0(struct wanted, samples->strings->len),
                                    .source = source_new()};
    attribution->strings = g_string_chunk_new(1 << 16);
    vector_resize(&attribution->sites, samples->sites.count);
    find_all_candidates(&attributor);

    /* File by file, so that each is loaded once. */
    g_autoptr(GPtrArray) sites = g_ptr_array_new();
    VECTOR_FOREACH (struct site, site, &samples->sites)
        g_ptr_array_add(sites, site);
    g_ptr_array_sort(sites, compare_places);
    for (guint i = 0; i < sites->len && !attributor.error; i++) {
        const struct site *site = sites->pdata[i];
        struct resolved_site resolved = resolve_site(&attributor, site);
        set_lambda_apart(&attributor, site, &resolved);
        attribution->sites.items[site - samples->sites.items] = resolved;
    }

    bool ok = !attributor.error && source_check(attributor.source, error);
    if (attributor.error)
        g_propagate_error(error, attributor.error);
    for (guint i = 0; i < samples->strings->len; i++) {
        linker_symbol_release(&attributor.wanted[i].symbol);
        vector_release(&attributor.wanted[i].candidates);
    }
    g_free(attributor.wanted);
    numbering_release(&attributor.function_numbers);
    source_free(attributor.source);
    return ok;
}

void attribution_release(struct attribution *attribution)
{
    vector_release(&attribution->functions);
    vector_release(&attribution->sites);
    g_clear_pointer(&attribution->strings, g_string_chunk_free);
}
