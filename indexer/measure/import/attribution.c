#include "measure/import/attribution.h"

#include "measure/import/misplaced.h"
#include "measure/import/objects.h"
#include "resolve/compiled/compiled.h"
#include "util/count.h"

struct function_match {
    uint32_t function;
    enum symbol_fit fit;
};

struct host_choice {
    uint32_t function, score, ties;
};

/* What is known of a string that some site has for its symbol. */
struct wanted {
    VECTOR(struct function_match) candidates;
    struct host_choice by_line; /* what the sites chose whose lines are in a candidate */
};

struct attributor {
    struct import_builder *builder;
    const struct samples *samples;
    struct attribution *out;
    struct compiled_symbol *symbols; /* by string */
    struct wanted *wanted;           /* likewise */
    bool *is_foreign;                /* by object */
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

static uint32_t function_defined(struct attributor *attributor, struct source *source,
                                 struct extent extent)
{
    const char *path = keep(attributor, source_file(source)->path);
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
                                      .definition = extent.name_offset};
    const char *language = language_name(source_language(source));
    function.is_compiled = language_has_preprocessor(source_language(source)) ||
                           strcmp(language, "go") == 0 || strcmp(language, "rust") == 0;
    if (source_language(source) >= LANGUAGE_FIRST_GRAMMAR)
        function.search_name = function.plain_name;
    function.first_line = source_line_at(source, extent.start).number;
    function.line = source_line_at(source, extent.name_offset).number;
    function.last_line = source_line_at(source, extent.end - 1).number;
    *vector_push(&attributor->out->functions) = function;
    return number;
}

static uint32_t function_named(struct attributor *attributor, const struct site *site,
                               uint32_t candidates, uint32_t one_of_them)
{
    g_autofree char *plain = symbol_demangle(attributor->samples->strings->pdata[site->symbol]);
    g_autofree char *in_script =
        site->flags & SITE_SCRIPT
            ? g_strdup_printf("%s (%s)", plain,
                              (char *)attributor->samples->strings->pdata[site->file])
            : NULL;
    const char *name = keep(attributor, in_script ? in_script : plain);
    /* A JIT's `read` is not libc's, but Java's `io/File.read` is one method, compiled or not. */
    uint32_t kinds = strchr(plain, '.') ? SITE_LABEL : SITE_LABEL | SITE_GENERATED;
    /* Without stacks, a call between two of one name could not be told from recursion. */
    uint64_t apart = attributor->samples->has_only_calls ? site->object : site->flags & kinds;
    uint32_t number = numbering_of(&attributor->function_numbers, (uintptr_t)name,
                                   (apart + 1) << 32 | candidates);
    if (number < attributor->out->functions.count)
        return number;
    struct known_function function = {.name = name, .definition = NONE, .candidates = candidates};
    if (candidates) {
        function.plain_name = attributor->out->functions.items[one_of_them].plain_name;
        function.search_name = attributor->out->functions.items[one_of_them].search_name;
    }
    *vector_push(&attributor->out->functions) = function;
    return number;
}

static void add_candidate(const struct compiled_function *found, void *data)
{
    struct attributor *attributor = data;
    uint32_t number = function_defined(attributor, found->source, found->extent);
    struct known_function *function = &attributor->out->functions.items[number];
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

enum { IN_FILE = 4, ON_LINE = 8 };

/* The candidate with the most evidence: the site's line, then its file, then the name. */
static struct host_choice best_candidate(struct attributor *attributor, const struct site *site)
{
    const struct path_match *match = match_of(attributor, site);
    struct host_choice best = {NONE, 0, 0};
    VECTOR_FOREACH (const struct function_match, candidate,
                    &attributor->wanted[site->symbol].candidates) {
        const struct known_function *function =
            &attributor->out->functions.items[candidate->function];
        bool is_unqualified = site->flags & SITE_UNQUALIFIED;
        uint32_t score = is_unqualified ? FIT_PARTLY : candidate->fit;
        if (score && among(match, function->path))
            score += function->first_line <= site->line && site->line <= function->last_line
                         ? ON_LINE
                         : IN_FILE * is_in_unit(attributor, site);
        bool is_possible =
            site->flags & SITE_GENERATED
                ? !function->is_compiled
                : !attributor->is_foreign[site->object] && (!site->object || function->is_compiled);
        if (score == 0 || score < best.score || (score < ON_LINE && !is_possible))
            continue;
        best = (struct host_choice){candidate->function, score,
                                    score > best.score ? 1 : best.ties + 1};
    }
    return best;
}

static void find_hosts_by_line(struct attributor *attributor)
{
    VECTOR_FOREACH (const struct site, site, &attributor->samples->sites) {
        struct host_choice best = best_candidate(attributor, site);
        struct host_choice *known = &attributor->wanted[site->symbol].by_line;
        if (best.ties != 1 || best.score < ON_LINE)
            continue;
        known->ties += known->ties == 0 || known->function != best.function;
        known->function = best.function;
    }
}

/* A line in a header tells nothing, but the symbol's other lines may all be in one definition. */
static uint32_t choose_host(struct attributor *attributor, const struct site *site)
{
    struct host_choice best = best_candidate(attributor, site);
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
    return found.name.data ? function_defined(attributor, attributor->source, found) : NONE;
}

/* Code of a script that the index has no definition for, such as an anonymous function. */
static uint32_t function_placed(struct attributor *attributor, const struct site *site)
{
    const char *name = keep(attributor, attributor->samples->strings->pdata[site->symbol]);
    const char *path = keep(attributor, attributor->loaded->path);
    g_autofree char *key = g_strconcat(path, "//", name, NULL);
    uint32_t number = numbering_of(&attributor->function_numbers, (uintptr_t)keep(attributor, key),
                                   site->first_line);
    if (number == attributor->out->functions.count)
        *vector_push(&attributor->out->functions) = (struct known_function){
            .name = name,
            .path = path,
            .definition = NONE,
            .line = site->first_line ? site->first_line : MAX(site->line, 1)};
    return number;
}

/* Python starts a function at its first decorator. */
static bool is_decorator(struct source *source, uint32_t number)
{
    return slice_starts_with(slice_skip_space(source_line(source, number).text), slice_of("@"));
}

/* Of the file's functions of that name, the innermost around the line, or else the only one. */
static struct resolved_site resolve_in_script(struct attributor *attributor,
                                              const struct site *site,
                                              const struct indexed_file *file)
{
    const char *name = attributor->samples->strings->pdata[site->symbol];
    for (const char *at = name; (at = strpbrk(at, ". "));)
        name = ++at;
    uint32_t line = site->first_line ? site->first_line : site->line, count = 0;
    bool wants_next = is_decorator(attributor->source, line);
    struct resolved_site resolved = {NONE, NONE, file};
    g_autoptr(hit_vector) hits = hit_vector_new();
    if (*name)
        source_hits_of(attributor->source, slice_of(name), hits);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        struct extent extent = source_function_at(attributor->source, hit->offset);
        if (hit->role != ROLE_DEF || !extent.name.data || extent.name_offset != hit->offset)
            continue;
        resolved.host = function_defined(attributor, attributor->source, extent);
        const struct known_function *function = &attributor->out->functions.items[resolved.host];
        if ((wants_next || function->first_line <= line) && line <= function->last_line)
            resolved.holder = resolved.host;
        wants_next &= function->first_line <= line;
        count++;
    }
    if (resolved.holder != NONE)
        resolved.host = resolved.holder;
    else if (count > 1 && line == 0)
        resolved = (struct resolved_site){function_named(attributor, site, count, resolved.host),
                                          NONE, NULL};
    else if (count != 1)
        resolved.host = resolved.holder = function_placed(attributor, site);
    return resolved;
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
    if ((site->flags & (SITE_SCRIPT | SITE_LABEL)) ||
        (match && is_in_unit(attributor, site) && match->files->len == 0))
        return (struct resolved_site){function_named(attributor, site, 0, NONE), NONE, NULL};

    struct resolved_site resolved = {choose_host(attributor, site), NONE, NULL};
    struct known_function host = attributor->out->functions.items[resolved.host];
    resolved.file = among(match, host.path);
    if (resolved.file && host.first_line <= site->line && site->line <= host.last_line) {
        resolved.holder = resolved.host;
        return resolved;
    }
    /* A library's `util.c` is not ours just because we have one. */
    if (!resolved.file && only && (host.plain_name || match->parts > 1))
        resolved.file = only;
    if (resolved.file && site->line)
        resolved.holder = function_on_line(attributor, resolved.file, site->line);
    return resolved;
}

/* Without stacks, nothing tells how much of a lambda's cost its function's total already has. */
static void set_lambda_apart(struct attributor *attributor, const struct site *site,
                             struct resolved_site *resolved)
{
    struct known_function lambda = attributor->out->functions.items[resolved->host];
    if (!attributor->samples->has_only_calls || !attributor->symbols[site->symbol].is_lambda ||
        !lambda.path)
        return;
    uint32_t number = function_named(attributor, site, 0, NONE);
    lambda.name = attributor->out->functions.items[number].name;
    lambda.plain_name = NULL;
    lambda.is_lambda = true;
    attributor->out->functions.items[number] = lambda;
    resolved->holder = resolved->holder == resolved->host ? number : resolved->holder;
    resolved->host = number;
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
                                    .symbols =
                                        g_new0(struct compiled_symbol, samples->strings->len),
                                    .wanted = g_new0(struct wanted, samples->strings->len),
                                    .source = source_new()};
    attribution->strings = g_string_chunk_new(1 << 16);
    vector_resize(&attribution->sites, samples->sites.count);
    attribution->stale = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    find_candidates(&attributor);
    survey(&attributor);
    find_hosts_by_line(&attributor);

    /* File by file, so that each is loaded once. */
    g_autoptr(GPtrArray) sites = g_ptr_array_new();
    VECTOR_FOREACH (struct site, site, &samples->sites)
        g_ptr_array_add(sites, site);
    g_ptr_array_sort(sites, compare_places);
    for (guint i = 0; i < sites->len && !attributor.error; i++) {
        const struct site *site = sites->pdata[i];
        struct resolved_site resolved = resolve_site(&attributor, site);
        set_lambda_apart(&attributor, site, &resolved);
        attribution->functions.items[resolved.host].is_jit |= (site->flags & SITE_GENERATED) != 0;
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
    numbering_release(&attributor.function_numbers);
    source_free(attributor.source);
    return ok;
}

void attribution_release(struct attribution *attribution)
{
    vector_release(&attribution->functions);
    vector_release(&attribution->sites);
    g_clear_pointer(&attribution->stale, g_hash_table_unref);
    g_clear_pointer(&attribution->strings, g_string_chunk_free);
}
