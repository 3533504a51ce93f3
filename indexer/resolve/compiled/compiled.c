#include "resolve/compiled/module_symbol.h"
#include "resolve/compiled/search.h"
#include "snapshot/files.h"

/* One way to read a symbol: `pack.cold` may be a part of C's `pack`, or Go's `cold`. */
struct symbol_reading {
    struct linker_symbol symbol;
    size_t place; /* in the request */
    bool is_in_module, is_rust;
};

static void reading_clear(struct symbol_reading *reading)
{
    linker_symbol_release(&reading->symbol);
}

DEFINE_OWNING_VECTOR(reading_vector, struct symbol_reading, reading_clear)

/* A file that defines a name, and the readings that have that name. */
struct name_in_file {
    struct indexed_file file;
    const struct symbol_reading *readings;
    size_t count;
};

DEFINE_VECTOR(name_in_file_vector, struct name_in_file)

bool search_load(struct compiled_search *search, const struct indexed_file *file)
{
    return !search->error && source_check(search->source, &search->error) &&
           source_load(search->source, search->snapshot, file, &search->error);
}

static bool defines_function(struct source *source, struct hit *hit)
{
    hit_infer_head(hit);
    struct extent extent =
        hit->role == ROLE_DEF ? source_extent_of(source, hit) : (struct extent){0};
    return extent.name.data && extent.kind == KIND_FUNCTION;
}

void search_functions(struct compiled_search *search, const char *name, hit_vector *hits)
{
    source_hits_of(search->source, slice_of(name), hits);
    VECTOR_KEEP(struct hit, hit, hits, defines_function(search->source, hit));
}

/* A JIT's label, such as `RegExp: main`, may end in what looks like a name. */
static bool is_jit_label(const char *text, const struct linker_symbol *symbol)
{
    const char *first = *symbol->name.qualifier ? symbol->name.qualifier : symbol->name.name;
    size_t length = strcspn(first, ":");
    return !symbol->parameters && !symbol->is_lambda && !g_str_has_prefix(text, "_Z") &&
           !g_str_has_prefix(text, "(anonymous namespace)") && strncmp(text, first, length) != 0;
}

/* gcc names OpenMP bodies and target clones `scale._omp_fn.0` and `blend.avx2`. */
static size_t length_without_clone(const char *text)
{
    static const char *const clones[] = {"._omp_", ".default", ".resolver", ".ifunc",
                                         ".arch_", ".avx",     ".sse",      ".ssse",
                                         ".fma",   ".popcnt",  ".bmi",      ".simdclone"};
    const char *dot = strchr(text, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(clones); i++)
        if (g_str_has_prefix(dot, clones[i]))
            return (size_t)(dot - text);
    return strlen(text);
}

static void add_reading(reading_vector *readings, struct symbol_reading reading, bool is_possible)
{
    if (is_possible && *reading.symbol.name.name)
        *vector_push(readings) = reading;
    else
        reading_clear(&reading);
}

static void read_symbol(struct compiled_symbol *symbol, size_t place, reading_vector *readings)
{
    g_autofree char *origin = g_strndup(symbol->text, length_without_clone(symbol->text));
    struct symbol_reading native = {.symbol = linker_symbol_parse(origin), .place = place};
    symbol->is_lambda = native.symbol.is_lambda;
    add_reading(readings, native, !is_jit_label(symbol->text, &native.symbol));
    struct symbol_reading in_module = {.place = place, .is_in_module = true};
    if (module_symbol_parse(symbol->text, &in_module.symbol, &in_module.is_rust))
        add_reading(readings, in_module, true);
}

static int compare_readings(const void *a, const void *b)
{
    return strcmp(((const struct symbol_reading *)a)->symbol.name.name,
                  ((const struct symbol_reading *)b)->symbol.name.name);
}

static void offer(struct compiled_search *search, const struct hit *hit,
                  const struct symbol_reading *reading)
{
    struct source *source = search->source;
    const struct compiled_request *request = search->request;
    const struct linker_symbol *symbol = &reading->symbol;
    /* In a language with modules, a qualifier must fit those too. */
    if (!reading->is_in_module && *symbol->name.qualifier &&
        source_language(source) >= LANGUAGE_FIRST_GRAMMAR)
        return;
    enum symbol_fit fit = reading->is_in_module
                              ? module_symbol_fit(symbol, reading->is_rust, source, hit)
                              : symbol_fit(symbol, source, hit);
    if (fit == FIT_NONE &&
        (!request->symbols[reading->place].may_be_unqualified || *symbol->name.qualifier))
        return;
    search->is_found[reading->place] = true;
    request->on_found(&(struct compiled_function){reading->place, source,
                                                  source_extent_of(source, hit), fit, false},
                      request->data);
}

static int compare_by_file(const void *a, const void *b)
{
    return file_compare(&((const struct name_in_file *)a)->file,
                        &((const struct name_in_file *)b)->file);
}

/* File by file, so that each is loaded once. */
static void offer_definitions(struct compiled_search *search, name_in_file_vector *names)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    vector_sort(names, compare_by_file);
    VECTOR_FOREACH (const struct name_in_file, name, names) {
        bool is_loaded = name > names->items && compare_by_file(name - 1, name) == 0;
        if (!is_loaded && !search_load(search, &name->file))
            return;
        search_functions(search, name->readings->symbol.name.name, hits);
        VECTOR_FOREACH (const struct hit, hit, hits)
            for (size_t i = 0; i < name->count; i++)
                offer(search, hit, &name->readings[i]);
    }
}

static void search_whole_names(struct compiled_search *search, reading_vector *readings)
{
    g_autoptr(name_in_file_vector) names = name_in_file_vector_new();
    vector_sort(readings, compare_readings);
    for (size_t first = 0, end = 0; first < readings->count; first = end) {
        const struct symbol_reading *alike = &readings->items[first];
        while (end < readings->count && compare_readings(alike, &readings->items[end]) == 0)
            end++;
        g_autoptr(file_vector) files = snapshot_files_with_name(
            search->snapshot, alike->symbol.name.name, WORD_GLOBAL_DEF, &search->error);
        if (!files)
            return;
        VECTOR_FOREACH (const struct indexed_file, file, files)
            *vector_push(names) = (struct name_in_file){*file, alike, end - first};
    }
    offer_definitions(search, names);
}

bool resolve_compiled(struct snapshot *snapshot, const struct compiled_request *request,
                      GError **error)
{
    g_autoptr(reading_vector) readings = reading_vector_new();
    for (size_t i = 0; i < request->count; i++)
        if (request->symbols[i].text)
            read_symbol(&request->symbols[i], i, readings);
    g_autofree bool *is_found = g_new0(bool, request->count);
    g_autoptr(Source) source = source_new();
    struct compiled_search search = {snapshot, request, is_found, source, NULL};
    search_whole_names(&search, readings);
    search_made_functions(&search);
    search_prefixed_labels(&search);
    if (!search.error)
        return source_check(source, error);
    g_propagate_error(error, search.error);
    return false;
}
