/* What a declaration says of a symbol: its signature, members, bases, heirs and overrides. */
#include "resolve/calls/calls.h"
#include "resolve/meaning.h"

enum { SIGNATURE_BYTES_MAX = 1000 };

static void add_bases(struct resolver *resolver, struct scope *record, symbol_vector *relatives)
{
    for (const struct type *const *base = record_bases(resolver, record, NULL); *base; base++) {
        struct declaration *class = declaration_of_body(resolver, record_body(resolver, *base));
        if (class)
            *vector_push(relatives) = symbol_of(resolver, class);
        else if (*(*base)->name)
            *vector_push(relatives) = (struct symbol){
                (*base)->name,
                resolver_join(resolver, (*base)->owner ? (*base)->owner : "", (*base)->name),
                .kind = KIND_CLASS};
    }
}

static void add_symbols(struct resolver *resolver, struct declarations list,
                        symbol_vector *relatives)
{
    FOREACH_DECLARATION (each, list) {
        resolver_restart(resolver);
        *vector_push(relatives) = symbol_of(resolver, each);
    }
}

void resolve_relatives(struct source *source, const struct hit *hit, enum relation relation,
                       symbol_vector *relatives)
{
    relatives->count = 0;
    if (hit->role == ROLE_REF || hit->binding != NONE || !source_snapshot(source) ||
        !language_is_c_family(source_language(source)))
        return;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct declaration *own = declaration_at(resolver, resolver->origin,
                                             resolver_intern(resolver, hit->name), hit->offset);
    struct scope *record = own && scope_is_record(own->body) ? own->body : NULL;
    if (own && !record && own->kind == KIND_TYPEDEF && relation == RELATION_MEMBER)
        record = record_body(resolver, declaration_type(resolver, own, NULL));
    if (record && relation == RELATION_MEMBER)
        add_symbols(resolver,
                    declarations_unite(resolver, made_members(resolver, record),
                                       record_members(resolver, record)),
                    relatives);
    else if (record && relation == RELATION_BASE)
        add_bases(resolver, record, relatives);
    else if (record && relation == RELATION_DERIVED && file_is_cxx(record->file) &&
             record->kind != KIND_ENUM)
        add_symbols(resolver, record_heirs(resolver, record), relatives);
    else if (own && relation == RELATION_OVERRIDES)
        add_symbols(resolver, overridden_by(resolver, own), relatives);
    else if (own && relation == RELATION_OVERRIDDEN_BY)
        add_symbols(resolver, overriders_of(resolver, own), relatives);
    question_end(resolver, source, source_late_error(source));
}

/* The first token of the declaration of the name at index 0, but not that of a macro's use on an
 * earlier line, which needs no semicolon. */
static int signature_start(struct tokens *tokens, enum kind kind)
{
    unsigned commas;
    int start = declaration_start(tokens, 0);
    if (kind == KIND_ENUMERATOR)
        return 0;
    for (int at = start; at < 0 && at >= start; at = token_past(tokens, at, true)) {
        bool follows_macro = at > start && token_at(tokens, at).starts_line &&
                             kind_at(tokens, at - 1) == TOKEN_CLOSE_PAREN &&
                             kind_at(tokens, partner_of(tokens, at - 1) - 1) == TOKEN_NAME;
        if (follows_macro || (kind == KIND_ARGUMENT && kind_at(tokens, at - 1) == TOKEN_COMMA &&
                              enclosing_bracket(tokens, at, &commas) != LOST))
            start = at;
    }
    return start;
}

static bool ends_signature(struct tokens *tokens, int at, enum kind kind)
{
    enum token_kind token = kind_at(tokens, at);
    bool is_record = BIT(kind) & TAG_KINDS;
    return token == TOKEN_END || token == TOKEN_SEMICOLON || token == TOKEN_OPEN_BRACE ||
           token_closes(token) || (token == TOKEN_COMMA && !is_record) ||
           (token == TOKEN_ASSIGN && kind != KIND_FUNCTION && kind != KIND_TYPEDEF &&
            kind != KIND_ENUMERATOR) ||
           (token == TOKEN_COLON && !is_record && kind != KIND_MEMBER);
}

const char *resolve_signature(struct source *source, const struct hit *hit, uint32_t *start)
{
    if (hit->role == ROLE_REF || hit->inferred || hit->kind == KIND_MACRO ||
        hit->kind == KIND_LABEL || !source_snapshot(source) ||
        !language_is_c_family(source_language(source)))
        return NULL;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct tokens *tokens = tokens_at(resolver, resolver->origin, hit->offset);
    int first = signature_start(tokens, hit->kind),
        end = hit->kind == KIND_FUNCTION ? MAX(parameters_of(tokens, 0), 0) : 0;
    /* As in `int (*name)(void)`. */
    for (int open = enclosing_bracket(tokens, 0, &(unsigned){0});
         open >= first && kind_at(tokens, open) == TOKEN_OPEN_PAREN;
         open = enclosing_bracket(tokens, open, &(unsigned){0}))
        end = MAX(end, partner_of(tokens, open) + 1);
    while (!ends_signature(tokens, end, hit->kind))
        end = token_past(tokens, end, file_is_cxx(resolver->origin));
    g_autoptr(GString) text = g_string_new(NULL);
    for (int at = first; at < end && text->len < SIGNATURE_BYTES_MAX; at++) {
        struct piece piece = token_at(tokens, at);
        g_string_append(text, text->len && kind_at(tokens, at - 1) != TOKEN_SCOPE &&
                                      piece.offset > token_at(tokens, at - 1).offset +
                                                         token_at(tokens, at - 1).length &&
                                      !token_opens(kind_at(tokens, at - 1))
                                  ? " "
                                  : "");
        append_slice(text,
                     source_range(source, piece.offset, MIN(piece.length, SIGNATURE_BYTES_MAX)));
    }
    *start = token_at(tokens, first).offset;
    const char *signature = text->len ? resolver_intern(resolver, slice_of_string(text)) : NULL;
    question_end(resolver, source, source_late_error(source));
    return signature;
}
