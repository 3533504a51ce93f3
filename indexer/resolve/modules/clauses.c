/* A file's clauses, ready to be looked up; and the text around a word. */
#include "resolve/modules/modules.h"

#include "facts/name.h"

/* Of a module's name, and of the blanks and the word before a selector. */
enum { TEXT_BYTES_MAX = 512 };

struct clause_table {
    bool is_read;
    struct file_clause *first[MODULE_CLAUSE_KINDS];
};

static const char by_name, by_word, by_alias;

static struct file_clause **slot_of(struct resolver *resolver, const char *index,
                                    const struct code_file *file, const char *name, uint32_t offset)
{
    return resolver_memo(resolver, index, file, name, offset, sizeof(void *));
}

static struct slice text_before(struct source *source, uint32_t end)
{
    uint32_t length = MIN(end, TEXT_BYTES_MAX);
    return source_range(source, end - length, length);
}

static struct written_word word_ending_at(struct resolver *resolver, struct source *source,
                                          uint32_t end)
{
    struct slice text = text_before(source, end);
    uint32_t length = 0;
    while (length < text.length && is_name_byte(text.data[text.length - length - 1]))
        length++;
    struct slice word = {text.data + text.length - length, length};
    return (struct written_word){length ? resolver_intern(resolver, word) : NULL, end - length};
}

/* Without blanks and quotes. */
static const char *plain_text(struct resolver *resolver, struct slice text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    for (size_t i = 0; i < text.length; i++)
        if (!strchr("\"'`\\[]", text.data[i]) &&
            (!g_ascii_isspace(text.data[i]) || (text.data[i] == ' ' && strchr("\"'", *text.data))))
            g_string_append_c(plain, text.data[i]);
    return resolver_intern(resolver, slice_of_string(plain));
}

/* "yaml" for "gopkg.in/yaml.v2" and for "host/go-yaml/v3". */
static const char *usual_package(struct resolver *resolver, const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    guint count = g_strv_length(parts);
    if (!count)
        return resolver->empty;
    const char *last = parts[count - 1];
    if (count > 1 && *last == 'v' && g_ascii_isdigit(last[1]))
        last = parts[count - 2];
    last += g_str_has_prefix(last, "go-") ? strlen("go-") : 0;
    return resolver_intern(resolver, (struct slice){last, strcspn(last, ".-")});
}

static struct written_word bound_by(struct resolver *resolver, const struct file_clause *clause,
                                    const struct module_clause *stored)
{
    if (clause->kind == CLAUSE_EXPORT_DEFAULT)
        return (struct written_word){resolver_intern(resolver, slice_of("default")), NONE};
    if (!clause_is_import(clause) && !clause_is_export(clause))
        return (struct written_word){0};
    if (clause->kind == CLAUSE_IMPORT_MODULE && clause->from) {
        if (!clause->last.text)
            return (struct written_word){usual_package(resolver, clause->from->text), NONE};
        if (file_rule(clause->file)->style == IMPORT_BY_CRATE) /* use a::b::{self}; */
            return (struct written_word){clause->from->last.text, NONE};
    }
    /* One match may hold both a @source and what it binds. */
    bool has_alias =
        stored->name_end && (clause->kind == CLAUSE_IMPORT || clause->kind == CLAUSE_EXPORT);
    return has_alias ? word_ending_at(resolver, clause->file->source, stored->name_end)
                     : clause->last;
}

static void read_clause(struct resolver *resolver, struct file_clause *clause,
                        const struct module_clause *stored)
{
    struct source *source = clause->file->source;
    bool is_from = stored->kind == CLAUSE_FROM;
    clause->start = is_from ? stored->name_start : stored->start;
    clause->end = is_from ? stored->name_end : stored->end;
    clause->start = MAX(clause->start, clause->end - MIN(clause->end, TEXT_BYTES_MAX));
    clause->last = word_ending_at(resolver, source, clause->end);
    clause->scope = scope_at(resolver, clause->file, stored->start);
    if (clause->scope && clause->scope->name_offset == stored->start)
        clause->scope = clause->scope->outer;
    if (is_from || stored->kind == CLAUSE_PACKAGE)
        clause->text =
            plain_text(resolver, source_range(source, clause->start, clause->end - clause->start));
    clause->bound = bound_by(resolver, clause, stored);
}

static void list_clause(struct resolver *resolver, struct clause_table *table,
                        struct file_clause *clause)
{
    struct code_file *file = clause->file;
    clause->next_of_kind = table->first[clause->kind];
    table->first[clause->kind] = clause;
    if (clause->bound.text) {
        struct file_clause **first = slot_of(resolver, &by_name, file, clause->bound.text, 0);
        clause->next_of_name = *first;
        *first = clause;
    }
    bool names_module = clause->kind != CLAUSE_IMPORT && clause->kind != CLAUSE_EXPORT;
    if (clause->bound.text && (names_module || clause->bound.offset != clause->last.offset))
        *slot_of(resolver, &by_alias, file, NULL, clause->bound.offset) = clause;
    struct slice path = source_range(file->source, clause->start, clause->end - clause->start);
    for (uint32_t at = 0; at < path.length; at++) {
        if (!is_name_byte(path.data[at]) || (at && is_name_byte(path.data[at - 1])))
            continue;
        struct file_clause **slot = slot_of(resolver, &by_word, file, NULL, clause->start + at);
        *slot = *slot && clause->kind != CLAUSE_FOREIGN && clause->kind > (*slot)->kind ? *slot
                                                                                        : clause;
    }
}

static const struct clause_table *table_of(struct resolver *resolver, struct code_file *file)
{
    static const char question;
    struct clause_table *table = resolver_memo(resolver, &question, file, NULL, 0, sizeof *table);
    if (table->is_read)
        return table;
    table->is_read = true;
    bool was_acquired = file_acquire(resolver, file);
    const module_clause_vector *stored = source_clauses(file->source);
    struct file_clause *all = arena_alloc(&resolver->arena, stored->count * sizeof *all);
    const struct file_clause *from = NULL;
    for (size_t i = 0; i < stored->count; i++) {
        while (from && stored->items[from - all].end <= stored->items[i].start)
            from = from->from;
        all[i] = (struct file_clause){stored->items[i].kind, file, .from = from};
        read_clause(resolver, &all[i], &stored->items[i]);
        from = all[i].kind == CLAUSE_FROM ? &all[i] : from;
    }
    for (size_t i = stored->count; i-- > 0;)
        list_clause(resolver, table, &all[i]);
    file_release(resolver, file, was_acquired);
    return table;
}

struct file_clause *clauses_of_kind(struct resolver *resolver, struct code_file *file,
                                    enum module_clause_kind kind)
{
    return table_of(resolver, file)->first[kind];
}

struct file_clause *clauses_binding(struct resolver *resolver, struct code_file *file,
                                    const char *name)
{
    table_of(resolver, file);
    return *slot_of(resolver, &by_name, file, name, 0);
}

struct file_clause *clause_with_word(struct resolver *resolver, struct code_file *file,
                                     uint32_t offset)
{
    table_of(resolver, file);
    return *slot_of(resolver, &by_word, file, NULL, offset);
}

struct file_clause *clause_with_alias(struct resolver *resolver, struct code_file *file,
                                      uint32_t offset)
{
    table_of(resolver, file);
    return *slot_of(resolver, &by_alias, file, NULL, offset);
}

struct file_clause *import_into(struct resolver *resolver, struct code_file *file, const char *name,
                                uint32_t offset)
{
    struct file_clause *clause =
        file_rule(file)->has_globals && file_rule(file)->style != IMPORT_BY_NOTHING
            ? clauses_binding(resolver, file, name)
            : NULL;
    while (clause && !(clause_is_import(clause) && clause->bound.offset == offset))
        clause = clause->next_of_name;
    return clause;
}

const char *file_package(struct resolver *resolver, struct code_file *file)
{
    const struct file_clause *clause = clauses_of_kind(resolver, file, CLAUSE_PACKAGE);
    return clause ? clause->text : resolver->empty;
}

bool declaration_is_foreign(struct resolver *resolver, const struct declaration *declaration)
{
    if (file_rule(declaration->file)->style == IMPORT_BY_NOTHING)
        return false;
    const struct file_clause *clause =
        clause_with_word(resolver, declaration->file, declaration->offset);
    return clause && clause->kind == CLAUSE_FOREIGN;
}

bool is_declared_local(struct resolver *resolver, const struct declaration *declaration)
{
    struct code_file *file = declaration->file;
    struct line line = source_line_at(file_source(resolver, file), declaration->offset);
    return file_rule(file)->style == IMPORT_BY_DOTS &&
           slice_starts_with(text_after(resolver, file, line.offset), slice_of("local "));
}

/* The end of the code before `offset`, past blanks and comments. */
static uint32_t code_end_before(struct source *source, uint32_t offset)
{
    for (;;) {
        struct slice text = text_before(source, offset);
        for (; text.length && g_ascii_isspace(text.data[text.length - 1]); text.length--)
            offset--;
        const struct span *span = offset ? source_span_at(source, offset - 1) : NULL;
        if (!span || span->kind != SPAN_COMMENT)
            return offset;
        offset = span->start;
    }
}

/* Python's `super()` and `super(Class, self)` are owners as the word alone is elsewhere. */
static struct written_word owner_ending_at(struct resolver *resolver, struct source *source,
                                           uint32_t end)
{
    struct slice text = text_before(source, end);
    const char *open = text.length && text.data[text.length - 1] == ')'
                           ? memrchr(text.data, '(', text.length)
                           : NULL;
    if (!open)
        return word_ending_at(resolver, source, end);
    struct written_word callee =
        word_ending_at(resolver, source, end - (uint32_t)(text.data + text.length - open));
    return g_strcmp0(callee.text, "super") == 0 ? callee : (struct written_word){0};
}

bool is_selected(struct resolver *resolver, struct code_file *file, uint32_t offset,
                 struct written_word *owner)
{
    struct source *source = file_source(resolver, file);
    uint32_t end = code_end_before(source, offset);
    struct slice text = text_before(source, end);
    const char *selectors = file_rule(file)->selectors;
    for (struct slice selector; (selector = language_next_word(&selectors)).length;) {
        if (text.length <= selector.length)
            continue;
        const char *start = text.data + text.length - selector.length;
        /* Not a spread, a range or a concatenation, and not Lua's ::label::. */
        if (memcmp(start, selector.data, selector.length) != 0 || start[-1] == *start)
            continue;
        uint32_t owner_end = code_end_before(source, end - (uint32_t)selector.length);
        *owner = owner_ending_at(resolver, source, owner_end);
        /* A line may end with the number `1.` */
        return !owner->text || !g_ascii_isdigit(*owner->text) || end == offset;
    }
    return false;
}

struct slice text_after(struct resolver *resolver, struct code_file *file, uint32_t offset)
{
    struct source *source = file_source(resolver, file);
    offset = MIN(offset, source_size(source));
    return slice_skip_space(
        source_range(source, offset, MIN(TEXT_BYTES_MAX, source_size(source) - offset)));
}
