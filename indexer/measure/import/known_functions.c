#include "measure/import/known_functions.h"

#include "resolve/compiled/compiled.h"

/* Equal strings get one address, which can then stand for them in a key. */
static const char *keep(struct known_functions *functions, const char *string)
{
    if (!functions->strings)
        functions->strings = g_string_chunk_new(1 << 16);
    return g_string_chunk_insert_const(functions->strings, string);
}

uint32_t known_by_definition(struct known_functions *functions, struct source *source,
                             struct extent extent)
{
    const char *path = keep(functions, source_file(source)->path);
    uint32_t number = numbering_of(&functions->numbers, (uintptr_t)path, extent.name_offset);
    if (number < functions->list.count)
        return number;
    g_autoptr(GString) name = g_string_new(NULL);
    source_qualified_scope(source, extent.name_offset, name);
    g_autofree char *plain_name = slice_dup(extent.name);
    struct known_function function = {.name = keep(functions, name->str),
                                      .plain_name = keep(functions, plain_name),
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
    *vector_push(&functions->list) = function;
    return number;
}

uint32_t known_by_name(struct known_functions *functions, const struct samples *samples,
                       const struct site *site, uint32_t candidates, uint32_t one_of_them)
{
    g_autofree char *plain = symbol_demangle(samples->strings->pdata[site->symbol]);
    g_autofree char *in_script =
        site->flags & SITE_SCRIPT
            ? g_strdup_printf("%s (%s)", plain, (char *)samples->strings->pdata[site->file])
            : NULL;
    const char *name = keep(functions, in_script ? in_script : plain);
    /* A JIT's `read` is not libc's, but Java's `io/File.read` is one method, compiled or not. */
    uint32_t kinds = strchr(plain, '.') ? SITE_LABEL : SITE_LABEL | SITE_GENERATED;
    /* Without stacks, a call between two of one name could not be told from recursion. */
    uint64_t apart = samples->has_only_calls ? site->object : site->flags & kinds;
    uint32_t number =
        numbering_of(&functions->numbers, (uintptr_t)name, (apart + 1) << 32 | candidates);
    if (number < functions->list.count)
        return number;
    struct known_function function = {.name = name, .definition = NONE, .candidates = candidates};
    if (candidates) {
        function.plain_name = functions->list.items[one_of_them].plain_name;
        function.search_name = functions->list.items[one_of_them].search_name;
    }
    *vector_push(&functions->list) = function;
    return number;
}

uint32_t known_by_place(struct known_functions *functions, const struct samples *samples,
                        const struct site *site, const char *path)
{
    const char *name = keep(functions, samples->strings->pdata[site->symbol]);
    g_autofree char *key = g_strconcat(path, "//", name, NULL);
    uint32_t number =
        numbering_of(&functions->numbers, (uintptr_t)keep(functions, key), site->first_line);
    if (number == functions->list.count)
        *vector_push(&functions->list) = (struct known_function){
            .name = name,
            .path = keep(functions, path),
            .definition = NONE,
            .line = site->first_line ? site->first_line : MAX(site->line, 1)};
    return number;
}

void known_functions_release(struct known_functions *functions)
{
    vector_release(&functions->list);
    numbering_release(&functions->numbers);
    g_clear_pointer(&functions->strings, g_string_chunk_free);
}
