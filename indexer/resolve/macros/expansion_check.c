#include "resolve/macros/expansion_check.h"

#include "extract/analyser.h"
#include "facts/typed_name.h"
#include "preproc/expansion.h"
#include "preproc/include_graph.h"

enum { BYTES_BEFORE = 600, BYTES_AFTER = 2000, USE_BYTES_MAX = 16000, STEPS_EACH = 96 };

struct expansion_check {
    struct expansion_checks *checks;
    struct source *source;
    const struct indexed_file *file;
    uint32_t start, end; /* of the use */
    struct made_definition *made;
    bool is_head;       /* of a function, whose arguments are wanted */
    enum kind declared; /* as what an earlier expansion declared the name, if any did */
};

/* The text that an expansion goes into, and the part of it that it replaces. */
struct expansion_context {
    struct source *source;
    uint32_t start, end;
};

static void find_macros(const struct piece *name, const struct macro *origin, GPtrArray *macros,
                        void *data)
{
    const struct expansion_check *check = data;
    const GPtrArray *wrappers = check->checks->wrappers;
    if (!name->is_followed) {
        macro_table_find(check->checks->table, name->text, origin, check->source, check->file,
                         check->start, macros);
        return;
    }
    for (guint i = 0; i < wrappers->len; i++)
        if (((const struct macro *)wrappers->pdata[i])->name == name->text)
            g_ptr_array_add(macros, wrappers->pdata[i]);
}

/* Whether the name stands where a declarator can: outside parentheses, as in (*name), or as an
 * argument after its type. */
static bool may_declare(const struct expansion_check *check, const piece_vector *pieces)
{
    int depth = 0;
    VECTOR_FOREACH (const struct piece, piece, pieces) {
        depth += piece_is(piece, '(') - piece_is(piece, ')');
        if (piece->is_followed && piece->text == check->checks->name &&
            (depth <= 0 || piece_is(piece - 1, '*') ||
             (check->is_head && !piece_is(piece - 1, ',') && !piece_is(piece - 1, '('))))
            return true;
    }
    return false;
}

static void prepend_word(GString *name, const struct analysis *analysis, uint32_t word)
{
    if (word == NONE)
        return;
    struct slice text = word_table_text(&analysis->words, word);
    if (!text.length)
        return;
    g_string_prepend(name, name->len ? "::" : "");
    g_string_prepend_len(name, text.data, (gssize)text.length);
}

/* The qualified name of what holds a definition; with `skips_enums`, as if they had no names. */
static char *container_name(const struct analysis *analysis, const struct occurrence *definition,
                            bool skips_enums)
{
    const struct region *inner = NULL;
    VECTOR_FOREACH (const struct region, region, &analysis->regions)
        if (region->start <= definition->offset && definition->offset < region->end &&
            region->name_offset != definition->offset && (!inner || region->start >= inner->start))
            inner = region;
    GString *name = g_string_new(NULL);
    prepend_word(name, analysis, definition->qualifier);
    for (; inner; inner = inner->parent == NONE ? NULL : &analysis->regions.items[inner->parent]) {
        if (!skips_enums || inner->kind != KIND_ENUM)
            prepend_word(name, analysis, inner->word);
        prepend_word(name, analysis, inner->qualifier);
    }
    return g_string_free(name, FALSE);
}

static bool is_wanted_container(const struct expansion_checks *checks, const char *container)
{
    return strlen(container) >= checks->qualifier.length &&
           qualifiers_agree(slice_of(container), checks->qualifier);
}

/* Takes an occurrence of the followed piece for the definition, if it is the one that is wanted. */
static bool take(struct expansion_check *check, const struct analysis *analysis,
                 const struct occurrence *found)
{
    const struct expansion_checks *checks = check->checks;
    if (found->role == ROLE_DECL && !check->declared)
        check->declared = found->kind;
    /* Where one variant of a macro declares a function, no other defines a variable: such a one
     * is for the assembler. */
    if (found->role != ROLE_DEF || (found->kind == KIND_ARGUMENT) != check->is_head ||
        (check->declared == KIND_FUNCTION && found->kind == KIND_VARIABLE) ||
        !(BIT(found->kind) & checks->kinds))
        return false;
    g_autofree char *container = container_name(analysis, found, false);
    g_autofree char *open_container = container_name(analysis, found, true);
    if (!is_wanted_container(checks, container) && !is_wanted_container(checks, open_container))
        return false;
    check->made->kind = found->kind;
    check->made->container = g_steal_pointer(&container);
    check->made->open_container = g_steal_pointer(&open_container);
    return true;
}

static bool defines_in(struct expansion_check *check, struct expansion_context context,
                       const piece_vector *pieces)
{
    struct expansion_checks *checks = check->checks;
    struct slice whole = source_text(context.source);
    g_autoptr(GString) text = g_string_new_len(whole.data, context.start);
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL); /* offsets in `text` */
    VECTOR_FOREACH (const struct piece, piece, pieces) {
        g_string_append(text, piece->is_spaced ? " " : "");
        if (piece->is_followed && piece->text == checks->name)
            g_hash_table_add(followed, GSIZE_TO_POINTER(text->len));
        g_string_append(text, piece->text);
    }
    g_string_append_len(text, whole.data + context.end,
                        (gssize)MIN(whole.length - context.end, BYTES_AFTER));
    if (text->len > checks->bytes_left) {
        checks->bytes_left = 0;
        return false;
    }
    checks->bytes_left -= text->len;

    if (!checks->analyser)
        checks->analyser = analyser_new(NULL);
    /* A header that is C as it stands may expand to C++. */
    enum language language = source_language(context.source);
    const struct analysis *analysis =
        analyser_run(checks->analyser, slice_of_string(text),
                     language == LANGUAGE_C ? LANGUAGE_C_OR_CXX : language);
    VECTOR_FOREACH (const struct occurrence, found, &analysis->occurrences) {
        if (found->offset >= context.start &&
            g_hash_table_contains(followed, GSIZE_TO_POINTER(found->offset)) &&
            take(check, analysis, found))
            return true;
    }
    return false;
}

/* The line after `macro` that includes the file of the use, as a list of X-macros is included. */
static bool find_inclusion(const struct expansion_check *check, const struct macro *macro,
                           struct expansion_context *context)
{
    VECTOR_FOREACH_BETWEEN (struct include, include, source_includes(context->source), start,
                            macro->offset, NONE) {
        struct line line = source_line_at(context->source, include->start);
        context->start = line.offset;
        context->end = line.offset + (uint32_t)line.text.length;
        return include_may_mean(include, check->file->path);
    }
    return false;
}

static bool defines(struct expansion_check *check, const piece_vector *pieces,
                    const struct macro *last)
{
    struct expansion_checks *checks = check->checks;
    struct expansion_context context = {.source = source_new()};
    bool is_included = strcmp(last->file.path, check->file->path) != 0 && !checks->error &&
                       source_load(context.source, checks->snapshot, &last->file, &checks->error) &&
                       find_inclusion(check, last, &context);
    bool is_defined = defines_in(
        check,
        is_included ? context : (struct expansion_context){check->source, check->start, check->end},
        pieces);
    source_free(context.source);
    return is_defined;
}

static bool accept_stage(const piece_vector *pieces, const GPtrArray *macros, void *data)
{
    struct expansion_check *check = data;
    if (!may_declare(check, pieces) || !defines(check, pieces, macros->pdata[macros->len - 1]))
        return false;
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < macros->len; i++)
        g_string_append_printf(names, "%s%s", i ? " > " : "",
                               ((const struct macro *)macros->pdata[i])->name);
    check->made->macros = g_string_free(names, FALSE);
    return true;
}

/* Leaves in `pieces` just the use, with the piece at `offset` followed. */
static bool read_use(struct expansion_check *check, uint32_t offset, piece_vector *pieces)
{
    uint32_t from = source_line_at(check->source, offset - MIN(offset, BYTES_BEFORE)).offset;
    pieces_read(check->source, MAX(from, offset - MIN(offset, BYTES_AFTER)), offset + BYTES_AFTER,
                false, check->checks->strings, pieces);
    size_t at = 0;
    while (at < pieces->count && pieces->items[at].offset != offset)
        at++;
    if (at + 1 >= pieces->count)
        return false;
    pieces->items[at].is_followed = true;
    size_t first = piece_is(&pieces->items[at + 1], '(') ? at : pieces_enclosing_call(pieces, at);
    if (piece_is(&pieces->items[first + 1], '(') &&
        pieces_closer(pieces->items, pieces->count, first + 1) == pieces->count) {
        uint32_t last_read = pieces->items[--pieces->count].offset;
        pieces_read(check->source, last_read, offset + USE_BYTES_MAX, false, check->checks->strings,
                    pieces);
    }
    size_t last = piece_is(&pieces->items[first + 1], '(')
                      ? pieces_closer(pieces->items, pieces->count, first + 1)
                      : first;
    if (last == pieces->count)
        return false;
    check->start = pieces->items[first].offset;
    check->end = pieces->items[last].offset + (uint32_t)strlen(pieces->items[last].text);
    pieces->count = last + 1 - first;
    memmove(pieces->items, pieces->items + first, pieces->count * sizeof *pieces->items);
    return true;
}

/* A part in a macro's body is the same for each function that the macro heads: the name in the
 * head tells them apart. */
static void move_to_head(const struct expansion_check *check, struct extent function)
{
    struct slice name = source_headed_name(check->source, function);
    if (!name.length ||
        !memmem(check->checks->name, strlen(check->checks->name), name.data, name.length))
        return;
    check->made->file = *check->file;
    check->made->file.path = g_string_chunk_insert_const(check->checks->strings, check->file->path);
    check->made->offset = function.name_offset;
    check->made->length = (uint32_t)name.length;
}

bool expansion_check_use(struct expansion_checks *checks, struct source *source,
                         const struct indexed_file *file, uint32_t offset,
                         struct made_definition *made)
{
    struct expansion_check check = {.checks = checks, .source = source, .file = file, .made = made};
    unsigned steps = MIN(checks->steps_left, STEPS_EACH);
    piece_vector pieces = {0};
    bool is_use = read_use(&check, offset, &pieces);
    /* A function's arguments are those of the last head that the macro writes. */
    struct extent function = source_function_at(source, offset);
    bool heads = is_use && function.name.data && check.start <= function.name_offset &&
                 function.name_offset < check.end;
    check.is_head = heads && (checks->kinds & BIT(KIND_ARGUMENT));
    struct expansion expansion = {.strings = checks->strings,
                                  .goal = checks->name,
                                  .follows_last = check.is_head,
                                  .find = find_macros,
                                  .accept = accept_stage,
                                  .data = &check,
                                  .steps_left = steps};
    bool is_made = is_use && expansion_search(&expansion, &pieces);
    if (is_made && heads && checks->wrappers->len)
        move_to_head(&check, function);
    vector_release(&pieces);
    if (expansion.is_cut)
        checks->passed_over = g_string_chunk_insert_const(checks->strings, file->path);
    checks->steps_left -= MIN(checks->steps_left, steps - expansion.steps_left + 1);
    return is_made;
}
