#include "query/made_trial.h"

#include "query/expansion.h"
#include "syntax/analyser.h"

enum { BYTES_BEFORE = 600, BYTES_AFTER = 2000, STEPS_EACH = 48 };

struct trial {
    struct trials *trials;
    struct source *source;
    const struct indexed_file *file;
    uint32_t start, end; /* of the use */
    struct made_definition *made;
};

/* The text that an expansion goes into, and the part of it that it replaces. */
struct setting {
    struct source *source;
    uint32_t start, end;
};

static void find_macros(const struct piece *name, GPtrArray *macros, void *data)
{
    const struct trial *trial = data;
    const GPtrArray *carriers = trial->trials->carriers;
    if (!name->is_followed) {
        macro_table_find(trial->trials->table, name->text, trial->source, trial->file, trial->start,
                         macros);
        return;
    }
    for (guint i = 0; i < carriers->len; i++)
        if (((const struct macro *)carriers->pdata[i])->name == name->text)
            g_ptr_array_add(macros, carriers->pdata[i]);
}

/* Whether the name stands where a declarator can: outside parentheses, or as in (*name). */
static bool may_declare(const piece_vector *pieces, const char *name)
{
    int depth = 0;
    for (size_t at = 0; at < pieces->count; at++) {
        const struct piece *piece = &pieces->items[at];
        depth += piece_is(piece, '(') - piece_is(piece, ')');
        if (piece->is_followed && piece->text == name && (depth <= 0 || piece_is(piece - 1, '*')))
            return true;
    }
    return false;
}

static void prepend_word(GString *name, const struct analysis *analysis, uint32_t word)
{
    if (word == NONE)
        return;
    struct slice text = word_table_text(&analysis->words, word);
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

static bool defines_in(struct trial *trial, struct setting setting, const piece_vector *pieces)
{
    struct trials *trials = trial->trials;
    struct slice whole = source_text(setting.source);
    g_autoptr(GString) text = g_string_new_len(whole.data, setting.start);
    VECTOR_FOREACH (const struct piece, piece, pieces)
        g_string_append(g_string_append(text, piece->is_spaced ? " " : ""), piece->text);
    size_t expansion_end = text->len;
    g_string_append_len(text, whole.data + setting.end,
                        (gssize)MIN(whole.length - setting.end, BYTES_AFTER));
    if (text->len > trials->bytes_left) {
        trials->bytes_left = 0;
        return false;
    }
    trials->bytes_left -= text->len;

    if (!trials->analyser)
        trials->analyser = analyser_new(NULL);
    bool is_cxx = source_language(setting.source) == LANGUAGE_CXX;
    const struct analysis *analysis =
        analyser_run(trials->analyser, (struct slice){text->str, text->len},
                     is_cxx ? LANGUAGE_CXX : LANGUAGE_C_OR_CXX);
    VECTOR_FOREACH (const struct occurrence, found, &analysis->occurrences) {
        if (found->offset < setting.start || found->offset >= expansion_end ||
            found->role != ROLE_DEF || found->kind == KIND_ARGUMENT ||
            !slice_equal(word_table_text(&analysis->words, found->word), slice_of(trials->name)))
            continue;
        trial->made->kind = found->kind;
        trial->made->container = container_name(analysis, found, false);
        trial->made->open_container = container_name(analysis, found, true);
        return true;
    }
    return false;
}

/* The line after `macro` that includes the file of the use, as a list of X-macros is included. */
static bool find_inclusion(const struct trial *trial, const struct macro *macro,
                           struct setting *setting)
{
    const char *slash = strrchr(trial->file->path, '/');
    struct slice name = slice_of(slash ? slash + 1 : trial->file->path);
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
    if (!may_declare(pieces, trial->trials->name) ||
        !defines(trial, pieces, macros->pdata[macros->len - 1]))
        return false;
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < macros->len; i++)
        g_string_append_printf(names, "%s%s", i ? " > " : "",
                               ((const struct macro *)macros->pdata[i])->name);
    trial->made->macros = g_string_free(names, FALSE);
    return true;
}

/* The name of the innermost call that has the piece at `at` as an argument, or `at`. */
static size_t enclosing_call(const piece_vector *pieces, size_t at)
{
    size_t depth = 0;
    for (size_t before = at; before-- > 1;) {
        const struct piece *piece = &pieces->items[before];
        depth += piece_is(piece, ')');
        if (piece_is(piece, '(') && depth-- == 0)
            return piece_is_name(piece - 1) ? before - 1 : at;
    }
    return at;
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
    size_t first = piece_is(&pieces->items[at + 1], '(') ? at : enclosing_call(pieces, at);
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

bool made_trial(struct trials *trials, struct source *source, const struct indexed_file *file,
                uint32_t offset, struct made_definition *made)
{
    struct trial trial = {.trials = trials, .source = source, .file = file, .made = made};
    unsigned steps = MIN(trials->steps_left, STEPS_EACH);
    struct expansion expansion = {trials->strings, find_macros, accept_stage, &trial, steps};
    piece_vector pieces = {0};
    bool is_made = read_use(&trial, offset, &pieces) && expansion_search(&expansion, &pieces);
    vector_release(&pieces);
    trials->steps_left -= MIN(trials->steps_left, steps - expansion.steps_left + 1);
    return is_made;
}
