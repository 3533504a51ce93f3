#include "query/symbols/option.h"

#include "preproc/conditions.h"
#include "preproc/include_graph.h"
#include "util/lines.h"

enum { SOURCE_DEPTH_MAX = 32, SOURCE_MENTIONS_MAX = 2000 };

static const struct {
    const char *name, *label;
} list_names[OPTION_LIST_COUNT] = {{"depends_on", "depends on"},
                                   {"selects", "selects"},
                                   {"implies", "implies"},
                                   {"defaults", "default"}};

const char *option_list_name(enum option_list list)
{
    return list_names[list].name;
}

const char *option_list_label(enum option_list list)
{
    return list_names[list].label;
}

static void prepend_conditions(GPtrArray *list, struct source *source, uint32_t offset)
{
    g_autofree char **conditions = source_conditions(source, offset);
    for (int i = 0; conditions[i]; i++)
        g_ptr_array_insert(list, i, conditions[i]);
}

/* The only line that sources the file at `path`: sets `*offset`, and returns its file's path. NULL
 * if there are none or several, as for a file that each architecture sources. */
static const char *find_sourcing(struct snapshot *snapshot, const char *path, uint32_t *offset,
                                 GError **error)
{
    g_autoptr(file_vector) files = possible_includers(snapshot, path, SOURCE_MENTIONS_MAX, error);
    g_autoptr(Source) source = source_new();
    const char *found = NULL;
    size_t count = 0;
    for (size_t i = 0; files && i < files->count && !*error; i++) {
        const struct indexed_file *file = &files->items[i];
        if (file->language != LANGUAGE_KCONFIG || !source_load(source, snapshot, file, error))
            continue;
        VECTOR_FOREACH (const struct include, include, source_includes(source)) {
            if (include_means(snapshot, file->path, include, path, error)) {
                found = file->path;
                *offset = include->start;
                count++;
            }
        }
    }
    return count == 1 && !*error ? found : NULL;
}

static void add_inherited(GPtrArray *list, struct source *own, uint32_t offset)
{
    struct snapshot *snapshot = source_snapshot(own);
    GError **error = source_late_error(own);
    g_autoptr(Source) source = source_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const char *path = source_file(own)->path;
    prepend_conditions(list, own, offset);
    g_hash_table_add(seen, (char *)path);
    while (snapshot && !*error && g_hash_table_size(seen) < SOURCE_DEPTH_MAX &&
           (path = find_sourcing(snapshot, path, &offset, error)) &&
           g_hash_table_add(seen, (char *)path) && source_load_path(source, snapshot, path, error))
        prepend_conditions(list, source, offset);
}

static void add_type(struct option_entry *entry, const char *text)
{
    char *type = entry->type ? g_strjoin(" ", entry->type, text, NULL) : g_strdup(text);
    g_free(entry->type);
    entry->type = type;
}

static void add_attribute(struct option_entry *entry, char *line)
{
    static const char *const types[] = {"bool", "tristate", "string", "int", "hex", NULL};
    g_autofree char *keyword = g_strndup(line, strspn(line, G_CSET_a_2_z "_"));
    const char *value = g_strstrip(line + strlen(keyword));
    enum option_list list = OPTION_LIST_COUNT;
    if (strcmp(keyword, "depends") == 0) {
        list = OPTION_DEPENDS_ON;
        value += g_str_has_prefix(value, "on") ? strlen("on") + (value[2] == ' ') : 0;
    } else if (strcmp(keyword, "select") == 0 || strcmp(keyword, "imply") == 0) {
        list = *keyword == 's' ? OPTION_SELECTS : OPTION_IMPLIES;
    } else if (g_str_has_prefix(keyword, "def")) {
        list = OPTION_DEFAULTS;
        if (g_str_has_prefix(keyword, "def_") && !entry->type)
            add_type(entry, keyword + strlen("def_"));
    } else if (g_strv_contains(types, keyword) || strcmp(keyword, "prompt") == 0) {
        if (*keyword != 'p' && !entry->type)
            add_type(entry, keyword);
        if (*value && (!entry->type || !strchr(entry->type, '"')))
            add_type(entry, value);
    }
    if (list != OPTION_LIST_COUNT)
        g_ptr_array_add(entry->lists[list], g_strdup(value));
}

/* Reads each logical line, less its comment. Help is a comment too. */
static void add_attributes(struct option_entry *entry, struct source *source, uint32_t at,
                           uint32_t end)
{
    struct slice text = source_text(source);
    g_autoptr(GString) line = g_string_new(NULL);
    for (; at < end; at++) {
        const struct span *span = source_span_at(source, at);
        char byte = text.data[at];
        if (span && span->kind == SPAN_COMMENT) {
            at = span->end - 1;
        } else if (byte == '\n' || byte == '\r') {
            add_attribute(entry, line->str);
            g_string_truncate(line, 0);
        } else if (byte == '\\' && line_end_from(text, at) == at + 1) {
            at = (uint32_t)next_line_from(text, at) - 1;
        } else if (span || !g_ascii_isspace(byte)) {
            g_string_append_c(line, byte);
        } else if (line->len && line->str[line->len - 1] != ' ') {
            g_string_append_c(line, ' ');
        }
    }
    add_attribute(entry, line->str);
}

struct option_entry *option_entry_read(struct source *source, const struct hit *definition)
{
    if (definition->kind != KIND_OPTION || definition->role != ROLE_DEF ||
        source_language(source) != LANGUAGE_KCONFIG)
        return NULL;
    struct option_entry *entry = g_new0(struct option_entry, 1);
    for (enum option_list list = 0; list < OPTION_LIST_COUNT; list++)
        entry->lists[list] = g_ptr_array_new_with_free_func(g_free);
    add_inherited(entry->lists[OPTION_DEPENDS_ON], source, definition->offset);
    add_attributes(entry, source, definition->offset + definition->length,
                   MIN(source_extent_of(source, definition).end, source_text(source).length));
    return entry;
}

void option_entry_free(struct option_entry *entry)
{
    if (!entry)
        return;
    g_free(entry->type);
    for (enum option_list list = 0; list < OPTION_LIST_COUNT; list++)
        g_ptr_array_unref(entry->lists[list]);
    g_free(entry);
}

static char *without_indentation(struct slice text)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t at = 0; at < text.length; at = next_line_from(text, at)) {
        g_autofree char *line = g_strndup(text.data + at, line_end_from(text, at) - at);
        g_string_append_printf(out, "%s%s", at ? "\n" : "", g_strstrip(line));
    }
    return g_strdup(out->str);
}

/* The value of a quoted argument of CMake, given less its quotes. */
static char *cmake_help(struct slice text)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t at = 0; at < text.length; at++) {
        bool is_escaped = text.data[at] == '\\' && at + 1 < text.length;
        at += is_escaped;
        char byte = text.data[at];
        if (is_escaped && (byte == '\n' || byte == '\r'))
            at = next_line_from(text, at) - 1;
        else
            g_string_append_c(out, !is_escaped   ? byte
                                   : byte == 'n' ? '\n'
                                   : byte == 't' ? '\t'
                                                 : byte);
    }
    return without_indentation(slice_of_string(out));
}

char *option_help(struct source *source, const struct hit *definition)
{
    if (definition->kind != KIND_OPTION)
        return NULL;
    struct slice text = source_text(source);
    uint32_t end = source_extent_of(source, definition).end;
    size_t count;
    const struct span *spans = source_spans(source, &count);
    bool is_cmake = source_language(source) == LANGUAGE_CMAKE;
    for (size_t i = vector_count_below(spans, count, sizeof *spans, offsetof(struct span, start),
                                       definition->offset);
         i < count && spans[i].end <= end; i++) {
        struct slice help = {text.data + spans[i].start, spans[i].end - spans[i].start};
        if (!is_cmake && spans[i].kind == SPAN_COMMENT && *help.data != '#')
            return without_indentation(help);
        if (is_cmake && help.length > 2 && *help.data == '"' && help.data[help.length - 1] == '"')
            return cmake_help((struct slice){help.data + 1, help.length - 2});
    }
    return NULL;
}
