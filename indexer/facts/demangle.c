#include "facts/demangle.h"

#include "facts/name.h"

#include <stdlib.h>

/* From the C++ runtime, whose own header is not for C. */
char *runtime_demangle(const char *mangled, char *buffer, size_t *length,
                       int *status) __asm__("__cxa_demangle");

/* NULL unless `symbol` is mangled. The runtime would read a plain `f` as the type `float`. */
static char *try_demangle(const char *symbol)
{
    if (!g_str_has_prefix(symbol, "_Z"))
        return NULL;
    size_t length = strcspn(symbol, "@");
    g_autofree char *bare = g_strndup(symbol, length);
    int status;
    char *plain = runtime_demangle(bare, NULL, NULL, &status);
    char *whole = plain ? g_strconcat(plain, symbol + length, NULL) : NULL;
    free(plain);
    return whole;
}

char *demangle(const char *symbol)
{
    char *plain = try_demangle(symbol);
    return plain ? plain : g_strdup(symbol);
}

/* Where the suffixes of a compiler's clone or a linker's stub start, or else the end. */
static size_t length_without_suffixes(const char *text)
{
    static const char *const suffixes[] = {".cold",     ".isra",       ".constprop", ".part",
                                           ".lto_priv", ".localalias", ".llvm",      ".__uniq",
                                           "@plt",      "@@",          "@GLIBC"};
    size_t length = strlen(text);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        const char *found = strstr(text, suffixes[i]);
        bool is_whole = found && (*found == '@' || !is_name_byte(found[strlen(suffixes[i])]));
        if (is_whole && found > text)
            length = MIN(length, (size_t)(found - text));
    }
    return length;
}

/* As in `fill(int)`. `TEST(A,B)` is the head of a macro, and `fill()` says nothing of types. */
static bool has_parameter_types(const char *text)
{
    const char *open = strrchr(text, '(');
    return open && text + strcspn(text, "abcdefghijklmnopqrstuvwxyz") < open &&
           (g_str_has_suffix(text, ") const") || (g_str_has_suffix(text, ")") && open[1] != ')'));
}

bool is_linker_symbol(const char *text)
{
    g_autofree char *plain = try_demangle(text);
    return plain || text[length_without_suffixes(text)] || has_parameter_types(text);
}

/* Just past the bracket that closes the one at `at`, or the end. Inside other brackets, an angle
 * may be an operator. */
static const char *skip_group(const char *at)
{
    bool counts_angles = *at == '<';
    int angles = 0, others = 0;
    do {
        others += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        if (counts_angles && others == 0)
            angles += (*at == '<') - (*at == '>');
        at++;
    } while (*at && (angles > 0 || others > 0));
    return at;
}

static bool skip_prefix(const char **at, const char *prefix)
{
    bool is_there = g_str_has_prefix(*at, prefix);
    *at += is_there ? strlen(prefix) : 0;
    return is_there;
}

/* The end of an operator's name; `at` is just past the keyword. */
static const char *operator_end(const char *at)
{
    if (skip_prefix(&at, "()") || skip_prefix(&at, "[]"))
        return at;
    size_t signs = strspn(at, "+-*/%^&|~!=<>,");
    if (signs == 0) {
        while (*at && *at != '(' && *at != '<' && !g_str_has_prefix(at, "[abi:"))
            at++;
    }
    return at + signs;
}

static bool starts_lambda(const char *at)
{
    return g_str_has_prefix(at, "{lambda") || g_str_has_prefix(at, "$_") ||
           g_str_has_prefix(at, "'lambda");
}

/* Reads a parameter list and its qualifiers. Gives what follows if that is a local name, or NULL.
 */
static const char *read_parameters(const char *at, struct linker_symbol *symbol)
{
    const char *end = skip_group(at);
    g_free(symbol->parameters);
    symbol->parameters = end[-1] == ')' ? g_strndup(at + 1, (size_t)(end - at) - 2) : NULL;
    symbol->is_const = skip_prefix(&end, " const");
    skip_prefix(&end, " volatile");
    end += strspn(end, " &");
    return g_str_has_prefix(end, "::") ? end : NULL;
}

/* Leaves the qualified name in `name`. A blank ends a return type, or words such as "thunk to". */
static void read_demangled(const char *at, GString *name, struct linker_symbol *symbol)
{
    while (at && *at) {
        const char *start = at;
        if (skip_prefix(&at, "(anonymous namespace)::") || skip_prefix(&at, "(*"))
            continue;
        if (starts_lambda(at)) {
            symbol->is_lambda = true;
            g_string_truncate(name, name->len - (g_str_has_suffix(name->str, "::") ? 2 : 0));
            return;
        }
        if (*at == '(' && name->len) {
            at = read_parameters(at, symbol);
            if (at && !starts_lambda(at + 2))
                g_clear_pointer(&symbol->parameters, g_free);
        } else if (strchr("(<[{", *at)) {
            at = skip_group(at);
        } else if (is_name_byte(*at)) {
            while (is_name_byte(*at))
                at++;
            if (slice_equal((struct slice){start, (size_t)(at - start)}, slice_of("operator")))
                at = operator_end(at);
            g_string_append_len(name, start, at - start);
        } else if (*at++ != ' ') {
            g_string_append_c(name, *start);
        } else if (*at != '<' && *at != '[') {
            g_string_truncate(name, 0);
        }
    }
}

struct linker_symbol linker_symbol_parse(const char *text)
{
    g_autofree char *bare = g_strndup(text, length_without_suffixes(text));
    g_autofree char *plain = demangle(bare);
    g_autoptr(GString) name = g_string_new(NULL);
    struct linker_symbol symbol = {0};
    read_demangled(plain, name, &symbol);
    symbol.name = typed_name_parse(name->str);
    return symbol;
}

void linker_symbol_release(struct linker_symbol *symbol)
{
    typed_name_release(&symbol->name);
    g_clear_pointer(&symbol->parameters, g_free);
}
