#include "extract/clang/worker/unknown.h"

#include "extract/clang/flags.h"
#include "facts/name.h"
#include "util/lines.h"

enum directive_kind { OPENS, CONTINUES, CLOSES, DEFINES };

struct directive {
    enum directive_kind kind;
    uint32_t offset;
    const char *text;  /* from its keyword on, without comments */
    const char *macro; /* that it defines or undefines */
    bool is_unknown;   /* its condition, or the macro's value */
    bool is_in_doubt;  /* the text from here to the next directive may not be the build's */
};

struct file_directives {
    VECTOR(struct directive) list;
    bool is_in_doubt; /* the build may not have included it */
};

struct doubt_search {
    struct unit *unit;
    const GRegex *tests;
    GHashTable *files;          /* struct unit_file to struct file_directives, for the tree's own */
    GHashTable *unknown_values; /* names of macros */
    GHashTable *doubted_macros; /* those of them that are defined in doubt */
    bool has_grown;
};

GRegex *unknown_take_flags(char **flags)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    char **kept = flags;
    for (; *flags; flags++) {
        if (g_str_has_prefix(*flags, FLAGS_UNKNOWN))
            g_string_append_printf(pattern, "|%s", *flags + strlen(FLAGS_UNKNOWN));
        else
            *kept++ = *flags;
    }
    *kept = NULL;
    return pattern->len ? g_regex_new(pattern->str + 1, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL)
                        : NULL;
}

/* Reads the logical line at `at` into `line`, without comments and the text of strings. Returns
 * where the next starts. */
static const char *read_line(const char *at, const char *end, GString *line)
{
    g_string_truncate(line, 0);
    for (int quote = 0; at < end && *at != '\n'; at++) {
        int next = at + 1 < end ? at[1] : 0;
        if (*at == '\\' && next) {
            at += next == '\r' && at + 2 < end ? 2 : 1;
        } else if (quote) {
            quote = *at == quote ? 0 : quote;
        } else if (*at == '/' && next == '*') {
            const char *close = memmem(at + 2, (size_t)(end - at - 2), "*/", 2);
            at = close ? close + 1 : end - 1;
        } else if (*at == '/' && next == '/') {
            quote = '\n';
        } else {
            quote = *at == '"' || *at == '\'' ? *at : 0;
            g_string_append_c(line, *at);
        }
    }
    return at + (at < end);
}

/* The first name at or after `*at`, which moves past it. Empty if there is none. */
static struct slice next_name(const char **at)
{
    while (**at && !is_name_byte(**at))
        ++*at;
    const char *start = *at;
    while (is_name_byte(**at))
        ++*at;
    return (struct slice){start, (size_t)(*at - start)};
}

static void add_directive(struct doubt_search *search, struct file_directives *file,
                          const char *text, uint32_t offset)
{
    struct directive directive = {.offset = offset};
    if (g_str_has_prefix(text, "if"))
        directive.kind = OPENS;
    else if (g_str_has_prefix(text, "el"))
        directive.kind = CONTINUES;
    else if (g_str_has_prefix(text, "endif"))
        directive.kind = CLOSES;
    else if (g_str_has_prefix(text, "define") || g_str_has_prefix(text, "undef"))
        directive.kind = DEFINES;
    else
        return;
    GStringChunk *strings = search->unit->strings;
    directive.text = text = g_string_chunk_insert(strings, text);
    if (directive.kind == DEFINES) {
        next_name(&text);
        struct slice name = next_name(&text);
        directive.macro = g_string_chunk_insert_len(strings, name.data, (gssize)name.length);
    }
    directive.is_unknown = g_regex_match(search->tests, text, 0, NULL);
    *vector_push(&file->list) = directive;
}

static struct file_directives *read_directives(struct doubt_search *search, struct slice text)
{
    struct file_directives *file = g_new0(struct file_directives, 1);
    g_autoptr(GString) line = g_string_new(NULL);
    const char *end = text.data + text.length;
    for (const char *at = text.data + bom_length(text), *next; at < end; at = next) {
        next = read_line(at, end, line);
        char *start = line->str + strspn(line->str, " \t\f");
        if (*start == '#')
            add_directive(search, file, g_strchug(start + 1), (uint32_t)(at - text.data));
    }
    return file;
}

static void free_directives(void *file)
{
    vector_release(&((struct file_directives *)file)->list);
    g_free(file);
}

static bool is_in_doubt(const struct doubt_search *search, struct file_position place)
{
    const struct file_directives *file = g_hash_table_lookup(search->files, place.file);
    if (!file)
        return false;
    size_t before = vector_count_below(file->list.items, file->list.count, sizeof(struct directive),
                                       offsetof(struct directive, offset), place.offset);
    return file->is_in_doubt || (before && file->list.items[before - 1].is_in_doubt);
}

static void note_inclusion(CXFile handle, CXSourceLocation *stack, unsigned depth,
                           CXClientData data)
{
    struct doubt_search *search = data;
    struct unit_file *included = unit_file_of(search->unit, handle);
    if (!included || !included->is_inside || !included->text.length)
        return;
    struct file_directives *file = g_hash_table_lookup(search->files, included);
    if (!file) {
        file = read_directives(search, included->text);
        g_hash_table_insert(search->files, included, file);
    }
    if (depth && !file->is_in_doubt && is_in_doubt(search, unit_place(search->unit, *stack)))
        file->is_in_doubt = search->has_grown = true;
}

/* Whether a macro is defined may be known although its value is not. */
static bool names_unknown_macro(const struct doubt_search *search, const char *text)
{
    g_autoptr(GString) word = g_string_new(NULL);
    for (struct slice name; (name = next_name(&text)).length;) {
        bool asks_if_defined = strcmp(word->str, "defined") == 0 ||
                               g_str_has_suffix(word->str, "ifdef") ||
                               g_str_has_suffix(word->str, "ifndef");
        append_slice(g_string_truncate(word, 0), name);
        if (g_hash_table_contains(asks_if_defined ? search->doubted_macros : search->unknown_values,
                                  word->str))
            return true;
    }
    return false;
}

/* Doubt lasts from an unknown condition to its #endif. */
static void spread_doubt(void *key G_GNUC_UNUSED, void *value, void *data)
{
    struct file_directives *file = value;
    struct doubt_search *search = data;
    int depth = 0, doubted_depth = 0;
    VECTOR_FOREACH (struct directive, directive, &file->list) {
        if (!directive->is_unknown && g_hash_table_size(search->unknown_values))
            directive->is_unknown = names_unknown_macro(search, directive->text);
        depth += directive->kind == OPENS;
        if (directive->kind == CLOSES && depth-- == doubted_depth)
            doubted_depth = 0;
        else if (directive->kind <= CONTINUES && directive->is_unknown && !doubted_depth)
            doubted_depth = depth;
        bool is_in_doubt = doubted_depth || file->is_in_doubt;
        search->has_grown |= is_in_doubt && !directive->is_in_doubt;
        directive->is_in_doubt = is_in_doubt;
        if (directive->macro && is_in_doubt)
            g_hash_table_add(search->doubted_macros, (char *)directive->macro);
        if (directive->macro && (is_in_doubt || directive->is_unknown))
            search->has_grown |= g_hash_table_add(search->unknown_values, (char *)directive->macro);
    }
}

/* An entity is in doubt if its definition is, or else all its declarations. Returns their ids. */
static GHashTable *doubted_entities(const struct doubt_search *search, const GList *files)
{
    GHashTable *doubted = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) settled = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (; files; files = files->next) {
        struct unit_file *file = files->data;
        VECTOR_FOREACH (const struct fact, fact, &file->facts) {
            void *id = (void *)&fact->entity->stored.id;
            if (fact->use.role == ROLE_REF || fact->entity->stored.kind == KIND_NAMESPACE)
                continue;
            if (!is_in_doubt(search, (struct file_position){file, fact->use.offset})) {
                if (g_hash_table_add(settled, id))
                    g_hash_table_remove(doubted, id);
            } else if (fact->use.role == ROLE_DEF) {
                g_hash_table_add(settled, id);
                g_hash_table_add(doubted, id);
            } else if (!g_hash_table_contains(settled, id)) {
                g_hash_table_add(doubted, id);
            }
        }
    }
    return doubted;
}

static void drop_doubted(const struct doubt_search *search)
{
    g_autoptr(GList) files = g_hash_table_get_keys(search->files);
    g_autoptr(GHashTable) entities = doubted_entities(search, files);
    for (GList *each = files; each; each = each->next) {
        struct unit_file *file = each->data;
        size_t kept = 0;
        VECTOR_FOREACH (const struct fact, fact, &file->facts)
            if (!g_hash_table_contains(entities, &fact->entity->stored.id) &&
                !g_hash_table_contains(search->doubted_macros, fact->entity->stored.name.data) &&
                !is_in_doubt(search, (struct file_position){file, fact->use.offset}))
                file->facts.items[kept++] = *fact;
        file->facts.count = kept;
    }
}

void unknown_drop_facts(struct unit *unit, const GRegex *tests)
{
    g_autoptr(GHashTable) files = g_hash_table_new_full(NULL, NULL, NULL, free_directives);
    g_autoptr(GHashTable) unknown_values = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) doubted_macros = g_hash_table_new(g_str_hash, g_str_equal);
    struct doubt_search search = {unit, tests, files, unknown_values, doubted_macros, false};
    do {
        search.has_grown = false;
        clang_getInclusions(unit->parsed, note_inclusion, &search);
        g_hash_table_foreach(files, spread_doubt, &search);
    } while (search.has_grown);
    drop_doubted(&search);
}
