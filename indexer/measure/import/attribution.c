#include "measure/import/attribution.h"

#include "measure/import/misplaced.h"
#include "measure/import/objects.h"
#include "resolve/compiled/compiled.h"
#include "util/count.h"

struct function_match {
    uint32_t function;
    enum symbol_fit fit;
};

/* What is known of a string that some site has for its symbol. */
struct wanted {
    VECTOR(struct function_match) candidates;
    struct compiled_choice by_line; /* what the sites chose whose lines are in a candidate */
    bool is_prefixed_label; /* so a generator made its code, and may name any file as the source */
};

struct attributor {
    struct import_builder *builder;
    const struct samples *samples;
    struct known_functions *functions;
    struct compiled_symbol *symbols; /* by string */
    struct wanted *wanted;           /* likewise */
    bool *is_foreign;                /* by object */
    struct source *source;
    const struct indexed_file *loaded;
    GError *error;
};

static struct known_function *function_at(const struct attributor *attributor, uint32_t number)
{
    return &attributor->functions->list.items[number];
}

static bool has_line(const struct known_function *function, uint32_t line)
{
    return function->first_line <= line && line <= function->last_line;
}

static uint32_t function_named(struct attributor *attributor, const struct site *site,
                               uint32_t candidates, uint32_t one_of_them)
{
    return known_by_name(attributor->functions, attributor->samples, site, candidates, one_of_them);
}

static bool load(struct attributor *attributor, const struct indexed_file *file)
{
    if (!attributor->error && attributor->loaded != file &&
        source_check(attributor->source, &attributor->error))
        source_load(attributor->source, attributor->builder->snapshot, file, &attributor->error);
    attributor->loaded = file;
    return !attributor->error;
}

static void add_candidate(const struct compiled_function *found, void *data)
{
    struct attributor *attributor = data;
    uint32_t number = known_by_definition(attributor->functions, found->source, found->extent);
    struct known_function *function = function_at(attributor, number);
    attributor->wanted[found->symbol].is_prefixed_label = found->has_prefix;
    if (found->has_prefix)
        function->search_name = function->plain_name;
    *vector_push(&attributor->wanted[found->symbol].candidates) =
        (struct function_match){number, found->fit};
}

static void find_candidates(struct attributor *attributor)
{
    const struct samples *samples = attributor->samples;
    VECTOR_FOREACH (const struct site, site, &samples->sites) {
        struct compiled_symbol *symbol = &attributor->symbols[site->symbol];
        symbol->may_be_unqualified |= (site->flags & SITE_UNQUALIFIED) != 0;
        if (!(site->flags & (SITE_SCRIPT | SITE_LABEL)))
            symbol->text = samples->strings->pdata[site->symbol];
    }
    struct compiled_request request = {attributor->symbols, samples->strings->len, samples->machine,
                                       add_candidate, attributor};
    resolve_compiled(attributor->builder->snapshot, &request, &attributor->error);
}

/* Learns which of the profile's objects and source files are not the tree's. */
static void survey(struct attributor *attributor)
{
    const struct samples *samples = attributor->samples;
    g_autofree bool *is_defined = g_new0(bool, samples->strings->len);
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    VECTOR_FOREACH (const struct site, site, &samples->sites) {
        is_defined[site->symbol] = attributor->wanted[site->symbol].candidates.count > 0;
        if (site->file != NONE)
            g_hash_table_add(paths, samples->strings->pdata[site->file]);
    }
    attributor->is_foreign = find_foreign_objects(samples, is_defined);
    g_autofree void **list = g_hash_table_get_keys_as_array(paths, NULL);
    path_matcher_survey(attributor->builder->matcher, (const char *const *)list, true);
}

static const struct indexed_file *among(const struct path_match *match, const char *path)
{
    for (size_t i = 0; match && path && i < match->files->len; i++)
        if (strcmp(((const struct indexed_file *)match->files->pdata[i])->path, path) == 0)
            return match->files->pdata[i];
    return NULL;
}

static const struct path_match *match_of(struct attributor *attributor, const struct site *site)
{
    return site->file == NONE
               ? NULL
               : path_matcher_find(attributor->builder->matcher,
                                   attributor->samples->strings->pdata[site->file], true);
}

/* Whether its file is one that nothing is inlined from, as a rule. */
static bool is_in_unit(const struct attributor *attributor, const struct site *site)
{
    const char *path = site->file == NONE ? "" : attributor->samples->strings->pdata[site->file];
    return path_is_translation_unit(path) || g_str_has_suffix(path, ".go");
}

static struct compiled_choice best_candidate(struct attributor *attributor, const struct site *site)
{
    const struct path_match *match = match_of(attributor, site);
    struct compiled_sample sample = {.is_unqualified = site->flags & SITE_UNQUALIFIED,
                                     .is_generated = site->flags & SITE_GENERATED,
                                     .has_object = site->object != 0,
                                     .object_is_foreign = attributor->is_foreign[site->object],
                                     .file_is_unit = is_in_unit(attributor, site)};
    struct compiled_choice best = {.function = NONE};
    VECTOR_FOREACH (const struct function_match, candidate,
                    &attributor->wanted[site->symbol].candidates) {
        const struct known_function *function = function_at(attributor, candidate->function);
        compiled_choice_offer(
            &best, &sample,
            &(struct compiled_candidate){.function = candidate->function,
                                         .fit = candidate->fit,
                                         .is_compiled = function->is_compiled,
                                         .has_file = among(match, function->path) != NULL,
                                         .has_line = has_line(function, site->line)});
    }
    return best;
}

static void choose_by_lines(struct attributor *attributor)
{
    VECTOR_FOREACH (const struct site, site, &attributor->samples->sites) {
        struct compiled_choice best = best_candidate(attributor, site);
        struct compiled_choice *known = &attributor->wanted[site->symbol].by_line;
        if (best.ties != 1 || !best.is_by_line)
            continue;
        known->ties += known->ties == 0 || known->function != best.function;
        known->function = best.function;
    }
}

/* A line in a header tells nothing, but the symbol's other lines may all be in one definition. */
static uint32_t choose_function(struct attributor *attributor, const struct site *site)
{
    struct compiled_choice best = best_candidate(attributor, site);
    if (best.ties > 1 && site->line && attributor->wanted[site->symbol].by_line.ties == 1)
        best = attributor->wanted[site->symbol].by_line;
    return best.ties == 1 ? best.function
                          : function_named(attributor, site, best.ties, best.function);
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
    return found.name.data ? known_by_definition(attributor->functions, attributor->source, found)
                           : NONE;
}

static struct resolved_site resolve_in_script(struct attributor *attributor,
                                              const struct site *site,
                                              const struct indexed_file *file)
{
    uint32_t line = site->first_line ? site->first_line : site->line;
    struct script_function found = resolve_script_function(
        attributor->source, attributor->samples->strings->pdata[site->symbol], line);
    if (!found.has_line && (found.count == 0 || (found.count > 1 && line))) {
        uint32_t placed =
            known_by_place(attributor->functions, attributor->samples, site, file->path);
        return (struct resolved_site){placed, placed, file};
    }
    uint32_t defined = known_by_definition(attributor->functions, attributor->source, found.extent);
    if (found.has_line || found.count == 1)
        return (struct resolved_site){defined, found.has_line ? defined : NONE, file};
    return (struct resolved_site){function_named(attributor, site, found.count, defined), NONE,
                                  NULL};
}

/* A relative path starts where scripts are looked for, so `json/__init__.py` is not our
 * `pkg/__init__.py`. An absolute one may be a copy's. */
static bool may_be_script(const struct attributor *attributor, const struct site *site,
                          const struct path_match *match)
{
    const char *path = attributor->samples->strings->pdata[site->file];
    return match->is_whole || g_path_is_absolute(path) || strchr(path, ':');
}

static struct resolved_site resolve_site(struct attributor *attributor, const struct site *site)
{
    const struct path_match *match = match_of(attributor, site);
    const struct indexed_file *only =
        match && match->files->len == 1 ? match->files->pdata[0] : NULL;
    if ((site->flags & SITE_SCRIPT) && only && may_be_script(attributor, site, match) &&
        load(attributor, only))
        return resolve_in_script(attributor, site, only);
    bool is_in_foreign_unit = match && match->files->len == 0 && is_in_unit(attributor, site) &&
                              !attributor->wanted[site->symbol].is_prefixed_label;
    if ((site->flags & (SITE_SCRIPT | SITE_LABEL)) || is_in_foreign_unit)
        return (struct resolved_site){function_named(attributor, site, 0, NONE), NONE, NULL};

    struct resolved_site resolved = {choose_function(attributor, site), NONE, NULL};
    struct known_function function = *function_at(attributor, resolved.function);
    resolved.file = among(match, function.path);
    if (resolved.file && has_line(&function, site->line)) {
        resolved.enclosing = resolved.function;
        return resolved;
    }
    /* A library's `util.c` is not ours just because we have one. */
    if (!resolved.file && only && (function.plain_name || match->parts > 1))
        resolved.file = only;
    if (resolved.file && site->line)
        resolved.enclosing = function_on_line(attributor, resolved.file, site->line);
    return resolved;
}

/* Without stacks, nothing tells how much of a lambda's cost its function's total already has. */
static void set_lambda_apart(struct attributor *attributor, const struct site *site,
                             struct resolved_site *resolved)
{
    struct known_function lambda = *function_at(attributor, resolved->function);
    if (!attributor->samples->has_only_calls || !attributor->symbols[site->symbol].is_lambda ||
        !lambda.path)
        return;
    uint32_t number = function_named(attributor, site, 0, NONE);
    lambda.name = function_at(attributor, number)->name;
    lambda.plain_name = NULL;
    lambda.is_lambda = true;
    *function_at(attributor, number) = lambda;
    resolved->enclosing = resolved->enclosing == resolved->function ? number : resolved->enclosing;
    resolved->function = number;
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
                                    .functions = &attribution->functions,
                                    .symbols =
                                        g_new0(struct compiled_symbol, samples->strings->len),
                                    .wanted = g_new0(struct wanted, samples->strings->len),
                                    .source = source_new()};
    vector_resize(&attribution->sites, samples->sites.count);
    attribution->stale = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    find_candidates(&attributor);
    survey(&attributor);
    choose_by_lines(&attributor);

    /* File by file, so that each is loaded once. */
    g_autoptr(GPtrArray) sites = g_ptr_array_new();
    VECTOR_FOREACH (struct site, site, &samples->sites)
        g_ptr_array_add(sites, site);
    g_ptr_array_sort(sites, compare_places);
    for (guint i = 0; i < sites->len && !attributor.error; i++) {
        const struct site *site = sites->pdata[i];
        struct resolved_site resolved = resolve_site(&attributor, site);
        set_lambda_apart(&attributor, site, &resolved);
        function_at(&attributor, resolved.function)->is_jit |= (site->flags & SITE_GENERATED) != 0;
        attribution->sites.items[site - samples->sites.items] = resolved;
    }

    bool ok = !attributor.error && source_check(attributor.source, error) &&
              drop_misplaced_lines(builder, samples, attribution, error);
    if (attributor.error)
        g_propagate_error(error, attributor.error);
    for (guint i = 0; i < samples->strings->len; i++)
        vector_release(&attributor.wanted[i].candidates);
    g_free(attributor.symbols);
    g_free(attributor.wanted);
    g_free(attributor.is_foreign);
    source_free(attributor.source);
    return ok;
}

void attribution_release(struct attribution *attribution)
{
    known_functions_release(&attribution->functions);
    vector_release(&attribution->sites);
    g_clear_pointer(&attribution->stale, g_hash_table_unref);
}
