#include "preproc/expansion.h"

#include "facts/name.h"

enum { DEPTH_MAX = 48, PIECES_MAX = 1 << 17 };

/* The macros expanded on the way to a stage. A piece's origin is a place in this list, from 1. */
struct trail {
    GPtrArray *macros;
    uint32_t origins[DEPTH_MAX]; /* of the name that each was expanded for */
};

struct token_range {
    size_t start, end;
};

/* A macro is not expanded within itself. */
static bool is_inside_itself(const struct trail *trail, const struct piece *name)
{
    for (uint32_t origin = name->origin; origin; origin = trail->origins[origin - 1])
        if (((const struct macro *)trail->macros->pdata[origin - 1])->name == name->text)
            return true;
    return false;
}

static struct token_range argument_range(const struct macro *macro, const piece_vector *pieces,
                                         struct token_range arguments, size_t parameter)
{
    bool takes_rest = macro->is_variadic && parameter + 1 == macro->parameters.count;
    size_t depth = 0;
    for (size_t at = arguments.start; at < arguments.end; at++) {
        const struct piece *piece = &pieces->items[at];
        depth += (size_t)(piece_is(piece, '(') - piece_is(piece, ')'));
        if (depth || !piece_is(piece, ',') || (parameter == 0 && takes_rest))
            continue;
        if (parameter-- == 0)
            return (struct token_range){arguments.start, at};
        arguments.start = at + 1;
    }
    return parameter == 0 ? arguments : (struct token_range){0, 0};
}

static size_t parameter_of(const struct macro *macro, const struct piece *piece)
{
    size_t parameter = 0;
    while (parameter < macro->parameters.count && macro->parameters.items[parameter] != piece->text)
        parameter++;
    return parameter;
}

/* Appends `piece`, or joins it to the last one. */
static void emit(const struct expansion *expansion, piece_vector *out, struct piece piece,
                 bool pastes)
{
    struct piece *last = pastes ? vector_last(out) : NULL;
    if (!last || !is_name_byte(last->text[0]) || !is_name_byte(piece.text[0])) {
        piece.is_spaced &= !pastes;
        *vector_push(out) = piece;
        return;
    }
    g_autofree char *joined = g_strconcat(last->text, piece.text, NULL);
    last->text = g_string_chunk_insert_const(expansion->strings, joined);
    last->kind = word_kind(slice_of(joined));
    /* A pasted name is written where its argument is. */
    if (piece.file && piece.origin < last->origin) {
        last->file = piece.file;
        last->offset = piece.offset;
        last->length = piece.length;
    }
    last->is_followed = (last->is_followed || piece.is_followed) && strstr(expansion->goal, joined);
}

static void substitute(const struct expansion *expansion, const struct macro *macro,
                       uint32_t origin, const piece_vector *pieces, struct token_range arguments,
                       piece_vector *out)
{
    size_t operand_start = out->count; /* of what a ## would paste onto */
    bool pastes = false;
    for (size_t at = 0; at < macro->body.count && out->count < PIECES_MAX; at++) {
        struct piece piece = macro->body.items[at];
        if (strcmp(piece.text, "##") == 0) {
            pastes = true;
            continue;
        }
        if (!pastes)
            operand_start = out->count;
        pastes &= out->count > operand_start;
        size_t parameter = parameter_of(macro, &piece);
        if (parameter < macro->parameters.count) {
            struct token_range given = argument_range(macro, pieces, arguments, parameter);
            for (size_t from = given.start; from < given.end; from++) {
                struct piece copy = pieces->items[from];
                copy.is_spaced |= from == given.start;
                emit(expansion, out, copy, pastes && from == given.start);
            }
        } else {
            if (macro->has_parameters && piece_is(&piece, '#')) {
                piece.text = "\"\"";
                piece.kind = TOKEN_STRING;
                at++;
            }
            piece.origin = origin;
            piece.is_spaced |= at == 0;
            emit(expansion, out, piece, pastes);
        }
        pastes = false;
    }
}

void macro_substitute(const struct macro *macro, const piece_vector *arguments, uint32_t origin,
                      GStringChunk *strings, piece_vector *out)
{
    substitute(&(struct expansion){.strings = strings, .goal = ""}, macro, origin, arguments,
               (struct token_range){0, arguments->count}, out);
}

static void append_range(piece_vector *out, const piece_vector *pieces, struct token_range range)
{
    for (size_t at = range.start; at < range.end; at++)
        *vector_push(out) = pieces->items[at];
}

static void follow_only_the_last(piece_vector *pieces)
{
    bool is_later = false;
    for (size_t at = pieces->count; at-- > 0;) {
        pieces->items[at].is_followed &= !is_later;
        is_later |= pieces->items[at].is_followed;
    }
}

static bool search(struct expansion *expansion, struct trail *trail, const piece_vector *pieces);

/* `close` is the end of the arguments after the name at `name`, or the count if it has none. */
static bool try_macro(struct expansion *expansion, struct trail *trail, const piece_vector *pieces,
                      size_t name, size_t close, const struct macro *macro)
{
    if (macro->has_parameters && close == pieces->count)
        return false;
    if (expansion->steps_left == 0 || trail->macros->len == DEPTH_MAX) {
        expansion->is_cut = true;
        return false;
    }
    expansion->steps_left--;
    trail->origins[trail->macros->len] = pieces->items[name].origin;
    g_ptr_array_add(trail->macros, (void *)macro);

    piece_vector next = {0};
    append_range(&next, pieces, (struct token_range){0, name});
    substitute(expansion, macro, trail->macros->len, pieces, (struct token_range){name + 2, close},
               &next);
    append_range(&next, pieces,
                 (struct token_range){(macro->has_parameters ? close : name) + 1, pieces->count});
    if (expansion->follows_last)
        follow_only_the_last(&next);
    expansion->is_cut |= next.count >= PIECES_MAX;
    bool is_found = next.count < PIECES_MAX && search(expansion, trail, &next);
    vector_release(&next);
    g_ptr_array_set_size(trail->macros, (int)trail->macros->len - 1);
    return is_found;
}

static size_t next_followed(const piece_vector *pieces, size_t at)
{
    while (at < pieces->count && !pieces->items[at].is_followed)
        at++;
    return at;
}

static bool search(struct expansion *expansion, struct trail *trail, const piece_vector *pieces)
{
    if (trail->macros->len && expansion->accept(pieces, trail->macros, expansion->data))
        return true;
    g_autoptr(GPtrArray) macros = g_ptr_array_new();
    size_t followed = next_followed(pieces, 0);
    for (size_t at = 0; followed < pieces->count; at++) {
        const struct piece *name = &pieces->items[at];
        bool is_call = at + 1 < pieces->count && piece_is(name + 1, '(');
        size_t close =
            is_call ? pieces_closer(pieces->items, pieces->count, at + 1) : pieces->count;
        if (piece_is_name(name) && (at == followed || (is_call && followed < close)) &&
            !is_inside_itself(trail, name))
            expansion->find(name, name->origin ? trail->macros->pdata[name->origin - 1] : NULL,
                            macros, expansion->data);
        for (guint i = 0; i < macros->len; i++)
            if (try_macro(expansion, trail, pieces, at, close, macros->pdata[i]))
                return true;
        if (macros->len)
            return false;
        if (at == followed)
            followed = next_followed(pieces, at + 1);
    }
    return false;
}

bool expansion_search(struct expansion *expansion, const piece_vector *pieces)
{
    g_autoptr(GPtrArray) macros = g_ptr_array_new();
    struct trail trail = {.macros = macros};
    return search(expansion, &trail, pieces);
}
