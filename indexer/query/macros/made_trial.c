#include "query/macros/made_trial.h"

#include "base/path.h"
#include "query/macros/expansion.h"
#include "query/typed_name.h"
#include "syntax/analyser.h"

enum { BYTES_BEFORE = 600, BYTES_AFTER = 2000, USE_BYTES_MAX = 16000, STEPS_EACH = 96 };

struct trial {
    struct trials *trials;
    struct source *source;
    const struct indexed_file *file;
    uint32_t start, end; /* of the use */
    struct made_definition *made;
    bool is_head;       /* of a function, whose arguments are wanted */
    enum kind declared; /* as what an earlier expansion declared the name, if any did */
};

/* The text that an expansion goes into, and the part of it that it replaces. */
struct setting {
    struct source *source;
    uint32_t start, end;
};

static void find_macros(const struct piece *name, const struct macro *origin, GPtrArray *macros,
                        void *data)
{
    const struct trial *trial = data;
    const GPtrArray *carriers = trial->trials->carriers;
    if (!name->is_followed) {
        macro_table_find(trial->trials->table, name->text, origin, trial->source, trial->file,
                         trial->start, macros);
        return;
    }
    for (guint i = 0; i < carriers->len; i++)
        if (((const struct macro *)carriers->pdata[i])->name == name->text)
            g_ptr_array_add(macros, carriers->pdata[i]);
}

/* Whether the name stands where a declarator can: outside parentheses, as in (*name), or as an
 * argument after its type. */
static bool may_declare(const struct trial *trial, const piece_vector *pieces)
{
    int depth = 0;
    for (size_t at = 0; at < pieces->count; at++) {
        const struct piece *piece = &pieces->items[at];
        depth += piece_is(piece, '(') - piece_is(piece, ')');
        if (piece->is_followed && piece->text == trial->trials->name &&
            (depth <= 0 || piece_is(piece - 1, '*') ||
             (trial->is_head && !piece_is(piece - 1, ',') && !piece_is(piece - 1, '('))))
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

static bool is_wanted_container(const struct trials *trials, const char *container)
{
    return strlen(container) >= trials->qualifier.length &&
           qualifiers_agree(slice_of(container), trials->qualifier);
}

/* Takes an occurrence of the followed piece for the definition, if it is the one that is wanted. */
static bool take(struct trial *trial, const struct analysis *analysis,
                 const struct occurrence *found)
{
    const struct trials *trials = trial->trials;
    if (found->role == ROLE_DECL && !trial->declared)
        trial->declared = found->kind;
    /* Where one variant of a macro declares a function, no other defines a variable: such a one
     * is for the assembler. */
    if (found->role != ROLE_DEF || (found->kind == KIND_ARGUMENT) != trial->is_head ||
        (trial->declared == KIND_FUNCTION && found->kind == KIND_VARIABLE) ||
        !(BIT(found->kind) & trials->kinds))
        return false;
    g_autofree char *container = container_name(analysis, found, false);
    g_autofree char *open_container = container_name(analysis, found, true);
    if (!is_wanted_container(trials, container) && !is_wanted_container(trials, open_container))
        return false;
    trial->made->kind = found->kind;
    trial->made->container = g_steal_pointer(&container);
    trial->made->open_container = g_steal_pointer(&open_container);
    return true;
}

static bool defines_in(struct trial *trial, struct setting setting, const piece_vector *pieces)
{
    struct trials *trials = trial->trials;
    struct slice whole = source_text(setting.source);
    g_autoptr(GString) text = g_string_new_len(whole.data, setting.start);
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL); /* offsets in `text` */
    VECTOR_FOREACH (const struct piece, piece, pieces) {
        g_string_append(text, piece->is_spaced ? " " : "");
        if (piece->is_followed && piece->text == trials->name)
            g_hash_table_add(followed, GSIZE_TO_POINTER(text->len));
        g_string_append(text, piece->text);
    }
    g_string_append_len(text, whole.data + setting.end,
                        (gssize)MIN(whole.length - setting.end, BYTES_AFTER));
    if (text->len > trials->bytes_left) {
        trials->bytes_left = 0;
        return false;
    }
    trials->bytes_left -= text->len;

    if (!trials->analyser)
        trials->analyser = analyser_new(NULL);
    /* A header that is C as it stands may expand to C++. */
    enum language language = source_language(setting.source);
    const struct analysis *analysis =
        analyser_run(trials->analyser, (struct slice){text->str, text->len},
                     language == LANGUAGE_C ? LANGUAGE_C_OR_CXX : language);
    VECTOR_FOREACH (const struct occurrence, found, &analysis->occurrences) {
        if (found->offset >= setting.start &&
            g_hash_table_contains(followed, GSIZE_TO_POINTER(found->offset)) &&
            take(trial, analysis, found))
            return true;
    }
    return false;
}

/* The line after `macro` that includes the file of the use, as a list of X-macros is included. */
static bool find_inclusion(const struct trial *trial, const struct macro *macro,
                           struct setting *setting)
{
    struct slice name = slice_of(path_name(trial->file->path));
    size_t count;
    const struct span *spans = source_spans(setting->source, &count);
    for (size_t i = 0; i < count; i++) {
        if (spans[i].kind != SPAN_INCLUDE || spans[i].start < macro->offset)
            continue;
        struct line line = source_line_at(setting->source, spans[i].start);
        setting->start = line.offset;
        setting->end = line.offset + (uint32_t)line.text.length;
        return memmem(line.text.data, line.text.length, name.data, name.length);
    }
    return false;
}

static bool defines(struct trial *trial, const piece_vector *pieces, const struct macro *last)
{
    struct trials *trials = trial->trials;
    struct setting setting = {.source = source_new()};
    bool is_included = strcmp(last->file.path, trial->file->path) != 0 && !trials->error &&
                       source_load(setting.source, trials->query, &last->file, &trials->error) &&
                       find_inclusion(trial, last, &setting);
    bool is_defined = defines_in(
        trial, is_included ? setting : (struct setting){trial->source, trial->start, trial->end},
        pieces);
    source_free(setting.source);
    return is_defined;
}

static bool accept_stage(const piece_vector *pieces, const GPtrArray *macros, void *data)
{
    struct trial *trial = data;
    if (!may_declare(trial, pieces) || !defines(trial, pieces, macros->pdata[macros->len - 1]))
        return false;
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < macros->len; i++)
        g_string_append_printf(names, "%s%s", i ? " > " : "",
                               ((const struct macro *)macros->pdata[i])->name);
    trial->made->macros = g_string_free(names, FALSE);
    return true;
}

/* Leaves in `pieces` just the use, with the piece at `offset` followed. */
static bool read_use(struct trial *trial, uint32_t offset, piece_vector *pieces)
{
    uint32_t from = source_line_at(trial->source, offset - MIN(offset, BYTES_BEFORE)).offset;
    pieces_read(trial->source, MAX(from, offset - MIN(offset, BYTES_AFTER)), offset + BYTES_AFTER,
                false, trial->trials->strings, pieces);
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
        pieces_read(trial->source, last_read, offset + USE_BYTES_MAX, false, trial->trials->strings,
                    pieces);
    }
    size_t last = piece_is(&pieces->items[first + 1], '(')
                      ? pieces_closer(pieces->items, pieces->count, first + 1)
                      : first;
    if (last == pieces->count)
        return false;
    trial->start = pieces->items[first].offset;
    trial->end = pieces->items[last].offset + (uint32_t)strlen(pieces->items[last].text);
    pieces->count = last + 1 - first;
    memmove(pieces->items, pieces->items + first, pieces->count * sizeof *pieces->items);
    return true;
}

/* A part in a macro's body is the same for each function that the macro heads: the name in the
 * head tells them apart. */
static void move_to_head(const struct trial *trial, struct extent function)
{
    struct slice name = source_headed_name(trial->source, function);
    if (!name.length ||
        !memmem(trial->trials->name, strlen(trial->trials->name), name.data, name.length))
        return;
    trial->made->file = *trial->file;
    trial->made->file.path = g_string_chunk_insert_const(trial->trials->strings, trial->file->path);
    trial->made->offset = function.name_offset;
    trial->made->length = (uint32_t)name.length;
}

bool made_trial(struct trials *trials, struct source *source, const struct indexed_file *file,
                uint32_t offset, struct made_definition *made)
{
    struct trial trial = {.trials = trials, .source = source, .file = file, .made = made};
    unsigned steps = MIN(trials->steps_left, STEPS_EACH);
    piece_vector pieces = {0};
    bool is_use = read_use(&trial, offset, &pieces);
    /* A function's arguments are those of the last head that the macro writes. */
    struct extent function = source_function_at(source, offset);
    bool heads = is_use && function.name.data && trial.start <= function.name_offset &&
                 function.name_offset < trial.end;
    trial.is_head = heads && (trials->kinds & BIT(KIND_ARGUMENT));
    struct expansion expansion = {.strings = trials->strings,
                                  .goal = trials->name,
                                  .follows_last = trial.is_head,
                                  .find = find_macros,
                                  .accept = accept_stage,
                                  .data = &trial,
                                  .steps_left = steps};
    bool is_made = is_use && expansion_search(&expansion, &pieces);
    if (is_made && heads && trials->carriers->len)
        move_to_head(&trial, function);
    vector_release(&pieces);
    if (expansion.is_cut)
        trials->passed_over = g_string_chunk_insert_const(trials->strings, file->path);
    trials->steps_left -= MIN(trials->steps_left, steps - expansion.steps_left + 1);
    return is_made;
}
