/* Java's native methods, and the functions that implement them. The JVM finds one by its mangled
 * name, as in Java_net_Socket_open0, or is given it by RegisterNatives in a row of a table:
 *
 *     static JNINativeMethod methods[] = {{"open0", "(I)V", (void *)open_socket}};
 */
#include "resolve/bridges/bridges.h"

#include "facts/name.h"
#include "resolve/c/rules.h"
#include "store/terms.h"

#define PREFIX "Java_"

enum { ROW_BYTES_MAX = 400 };

static void append_mangled(GString *out, const char *name)
{
    g_autofree gunichar2 *units = g_utf8_to_utf16(name, -1, NULL, NULL, NULL);
    for (const gunichar2 *unit = units; unit && *unit; unit++) {
        if (*unit == '.' || *unit == '_')
            g_string_append(out, *unit == '.' ? "_" : "_1");
        else if (*unit < 0x80 && g_ascii_isalnum((char)*unit))
            g_string_append_c(out, (char)*unit);
        else
            g_string_append_printf(out, "_0%04x", *unit);
    }
}

/* As the JVM has it, "net.Socket$Peer". The caller frees it. */
static char *class_name_of(struct resolver *resolver, const struct declaration *method)
{
    GString *name = g_string_new(NULL);
    for (const struct scope *scope = method->scope; scope; scope = scope->outer)
        g_string_prepend(g_string_prepend(name, name->len ? "$" : ""), scope->name);
    const char *package = file_package(resolver, method->file);
    return g_string_free(g_string_prepend(g_string_prepend(name, *package ? "." : ""), package),
                         FALSE);
}

/* How many parameters a descriptor such as "(I[BLjava/lang/String;)V" has. */
static int count_parameters(const char *descriptor)
{
    int count = 0;
    for (const char *at = descriptor + 1; *at && *at != ')'; at += *at != '\0') {
        count += *at != '[';
        at += *at == 'L' ? strcspn(at, ";") : 0;
    }
    return count;
}

/* The same for what follows the two underscores of an overload's name. */
static int count_mangled_parameters(const char *mangled)
{
    g_autoptr(GString) descriptor = g_string_new("(");
    g_string_append(descriptor, mangled);
    g_string_replace(descriptor, "_2", ";", 0);
    g_string_replace(descriptor, "_3", "[", 0);
    return count_parameters(descriptor->str);
}

static bool has_parameters(struct resolver *resolver, const struct declaration *method, int count)
{
    int own = items_after(resolver, method->file, method->offset + method->length);
    return own < 0 || own == count;
}

static struct declarations functions_named(struct resolver *resolver, const char *name)
{
    struct declarations list = declarations_named(resolver, name, DEFINITIONS, NULL);
    KEEP_DECLARATIONS(resolver, each, list,
                      each->kind == KIND_FUNCTION &&
                          language_has_preprocessor(each->file->language));
    return list;
}

static struct declarations functions_by_name(struct resolver *resolver, struct declaration *method)
{
    g_autofree char *class = class_name_of(resolver, method);
    g_autoptr(GString) name = g_string_new(PREFIX);
    append_mangled(name, class);
    append_mangled(g_string_append_c(name, '_'), method->name);
    struct declarations found =
        functions_named(resolver, resolver_intern(resolver, slice_of_string(name)));
    g_string_append(name, "__");
    if (found.count || resolver->error)
        return found;
    g_autoptr(GPtrArray) overloads = g_ptr_array_new();
    struct terms *terms = terms_open(snapshot_store(resolver->snapshot), slice_of_string(name));
    for (struct slice term; terms_next(terms, &term);)
        if (slice_starts_with(term, slice_of_string(name)))
            g_ptr_array_add(overloads, (char *)resolver_intern(resolver, term));
    terms_close(terms, &resolver->error);
    for (guint i = 0; i < overloads->len; i++) {
        const char *word = overloads->pdata[i];
        if (has_parameters(resolver, method, count_mangled_parameters(word + name->len)))
            found = declarations_unite(resolver, found, functions_named(resolver, word));
    }
    return found;
}

/* One JNINativeMethod. */
struct native_row {
    struct code_file *file;
    const char *method;
    int parameters;
    struct written_word function;
    struct native_row *next;
};

/* The last name before the row's brace or the macro's parenthesis closes, or a comma. */
static struct written_word function_after(struct resolver *resolver, struct code_file *file,
                                          uint32_t offset)
{
    struct source *source = file_source(resolver, file);
    struct slice text =
        source_range(source, offset, MIN(ROW_BYTES_MAX, source_size(source) - offset));
    struct written_word last = {0};
    int depth = 0, commas = 0;
    for (uint32_t at = 0; at < text.length; at++) {
        uint32_t start = at;
        while (at < text.length && is_name_byte(text.data[at]))
            at++;
        if (at > start && commas && !source_span_at(source, offset + start))
            last = (struct written_word){
                resolver_intern(resolver, (struct slice){text.data + start, at - start}),
                offset + start};
        int byte = at < text.length ? text.data[at] : '}';
        depth += (byte == '(') - (byte == ')');
        commas += byte == ',' && depth <= 0;
        if (byte == '}' || byte == ';' || commas > 1 || (commas && depth < 0))
            break;
    }
    return last;
}

static const char *string_of(struct resolver *resolver, struct source *source, struct span span)
{
    struct slice text = source_range(source, span.start, span.end - span.start);
    return text.length > 2 && *text.data == '"'
               ? resolver_intern(resolver, (struct slice){text.data + 1, text.length - 2})
               : resolver->empty;
}

static void read_rows(struct resolver *resolver, struct code_file *file, struct native_row **rows)
{
    struct source *source = file_source(resolver, file);
    size_t count;
    const struct span *spans = source_spans(source, &count), *name = NULL;
    for (size_t i = 0; i < count; i++) {
        if (spans[i].kind != SPAN_STRING)
            continue;
        const char *descriptor = string_of(resolver, source, spans[i]);
        if (name && *descriptor == '(' && strchr(descriptor, ')')) {
            struct native_row *row = arena_alloc(&resolver->arena, sizeof *row);
            *row = (struct native_row){file, string_of(resolver, source, *name),
                                       count_parameters(descriptor),
                                       function_after(resolver, file, spans[i].end), *rows};
            *rows = row->function.text ? row : *rows;
        }
        name = &spans[i];
    }
}

/* Those of the files that have tables, and also `word` in one of the ways in `flags`. */
static const struct native_row *rows_with(struct resolver *resolver, const char *word,
                                          unsigned flags)
{
    struct native_row *rows = NULL;
    const file_vector *tables =
        files_with(resolver, resolver_intern(resolver, slice_of("JNINativeMethod")), WORD_NAME);
    const file_vector *files = tables->count ? files_with(resolver, word, flags) : tables;
    VECTOR_FOREACH (const struct indexed_file, file, files)
        if (vector_search(tables, file, file_compare))
            read_rows(resolver, resolver_file(resolver, file), &rows);
    return rows;
}

static struct declarations row_functions(struct resolver *resolver, const struct native_row *row)
{
    struct code_file *origin = resolver->origin;
    resolver->origin = row->file;
    struct declarations named =
        resolve_token(tokens_at(resolver, row->file, row->function.offset), 0, ALL_KINDS, false)
            .found;
    resolver->origin = origin;
    struct declarations found = {0};
    FOREACH_DECLARATION (each, named)
        if (each->kind == KIND_FUNCTION)
            found = declarations_unite(resolver, found, definitions_of(resolver, each));
    return found;
}

static uint64_t languages_with_packages(void)
{
    uint64_t languages = 0;
    for (enum language language = 0; language < language_count; language++)
        languages |= import_rule_of(language)->style == IMPORT_BY_PACKAGE ? BIT(language) : 0;
    return languages;
}

struct declarations jni_methods_named(struct resolver *resolver, const char *name)
{
    struct declarations list =
        declarations_in_languages(resolver, name, WORD_DECL, languages_with_packages());
    KEEP_DECLARATIONS(resolver, each, list, each->scope && declaration_is_foreign(resolver, each));
    return list;
}

/* A row does not name its class. Of several that have such a method, its file usually names one. */
static struct declarations row_methods(struct resolver *resolver, const struct native_row *row)
{
    struct declarations list = jni_methods_named(resolver, row->method);
    KEEP_DECLARATIONS(resolver, each, list, has_parameters(resolver, each, row->parameters));
    struct slice text = source_text(file_source(resolver, row->file));
    if (list.count > 1)
        PREFER_DECLARATIONS(
            resolver, each, list,
            strstr(row->file->indexed.path, each->scope->name) ||
                memmem(text.data, text.length, each->scope->name, strlen(each->scope->name)));
    return list;
}

struct declarations jni_functions(struct resolver *resolver, struct declaration *method)
{
    struct declarations found = functions_by_name(resolver, method);
    for (const struct native_row *row = rows_with(resolver, method->name, WORD_IN_STRING); row;
         row = row->next)
        if (row->method == method->name && declarations_have(row_methods(resolver, row), method))
            found = declarations_unite(resolver, found, row_functions(resolver, row));
    return found;
}

/* "set_up" for Java_a_B_set_1up__I. */
static const char *method_name_of(struct resolver *resolver, const char *mangled)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = mangled; *at; at++) {
        if (*at != '_') {
            g_string_append_c(name, *at);
        } else if (at[1] == '1') {
            g_string_append_c(name, *at++);
        } else if (at[1] == '0' && strspn(at + 2, "0123456789abcdef") >= 4) {
            g_autofree char *digits = g_strndup(at + 2, 4);
            g_string_append_unichar(name, (gunichar)g_ascii_strtoull(digits, NULL, 16));
            at += strlen("0xxxx");
        } else if (at[1] == '_' && at[2] != '0' && at[2] != '1') {
            break;
        } else {
            g_string_truncate(name, 0);
        }
    }
    return resolver_intern(resolver, slice_of_string(name));
}

struct declarations jni_methods(struct resolver *resolver, struct declaration *function)
{
    struct declarations found = {0};
    if (g_str_has_prefix(function->name, PREFIX))
        found = jni_methods_named(resolver, method_name_of(resolver, function->name));
    for (const struct native_row *row = rows_with(resolver, function->name, WORD_NAME); row;
         row = row->next)
        if (row->function.text == function->name)
            found = declarations_unite(resolver, found, row_methods(resolver, row));
    KEEP_DECLARATIONS(resolver, each, found,
                      declarations_have(linked_definitions(resolver, each), function));
    return found;
}

struct declarations jni_functions_named(struct resolver *resolver, const char *name)
{
    return g_str_has_prefix(name, PREFIX) || rows_with(resolver, name, WORD_NAME)
               ? functions_named(resolver, name)
               : (struct declarations){0};
}
