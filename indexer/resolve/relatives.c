/* What a declaration says of a symbol: its signature, members, bases, heirs and overrides. */
#include "resolve/meaning.h"
#include "snapshot/files.h"

enum { BASES_DEPTH_MAX = 32, SIGNATURE_BYTES_MAX = 1000 };

static struct scope *body_of(struct resolver *resolver, const struct type *type)
{
    return type->form == TYPE_RECORD ? *record_bodies(resolver, type, NULL, &(enum certainty){0})
                                     : NULL;
}

static struct declaration *declaration_of_body(struct resolver *resolver, const struct scope *body)
{
    return body && !body->expansion
               ? declaration_at(resolver, body->file, body->name, body->name_offset)
               : NULL;
}

static void add_bases(struct resolver *resolver, struct scope *record, symbol_vector *relatives)
{
    for (const struct type *const *base = record_bases(resolver, record, NULL); *base; base++) {
        struct declaration *class = declaration_of_body(resolver, body_of(resolver, *base));
        if (class)
            *vector_push(relatives) = symbol_of(resolver, class);
        else if (*(*base)->name)
            *vector_push(relatives) = (struct symbol){
                (*base)->name,
                resolver_join(resolver, (*base)->owner ? (*base)->owner : "", (*base)->name),
                .kind = KIND_CLASS};
    }
}

/* The class in whose list of bases a name stands, or NULL. */
static struct scope *heir_at(struct resolver *resolver, struct code_file *file,
                             const struct hit *hit)
{
    struct scope *scope = hit->role == ROLE_REF ? scope_at(resolver, file, hit->offset) : NULL;
    if (!scope_is_record(scope) || hit->offset < scope->name_offset)
        return NULL;
    const struct brace *brace = brace_around(resolver, file, hit->offset);
    return !brace || brace->open < scope->start ? scope : NULL;
}

static void add_derived(struct resolver *resolver, struct scope *record, symbol_vector *relatives)
{
    g_autoptr(file_vector) files = resolver->error
                                       ? NULL
                                       : snapshot_files_with_word(resolver->snapshot, record->name,
                                                                  WORD_USED, &resolver->error);
    if (files)
        files_sort(files);
    for (size_t i = 0; files && i < files->count; i++) {
        struct code_file *file = resolver_file(resolver, &files->items[i]);
        bool was_acquired = file_acquire(resolver, file);
        const struct file_name *known = file_name(resolver, file, record->name);
        g_autoptr(GPtrArray) heirs = g_ptr_array_new();
        for (size_t j = 0; file_is_cxx(file) && j < known->count; j++)
            g_ptr_array_add(heirs, heir_at(resolver, file, &known->hits[j]));
        file_release(resolver, file, was_acquired);
        for (guint j = 0; j < heirs->len; j++) {
            resolver_restart(resolver);
            struct declaration *heir = declaration_of_body(resolver, heirs->pdata[j]);
            for (const struct type *const *base =
                     heir ? record_bases(resolver, heirs->pdata[j], NULL) : NULL;
                 base && *base; base++)
                if (body_of(resolver, *base) == record)
                    *vector_push(relatives) = symbol_of(resolver, heir);
        }
    }
}

static struct scope *class_of(struct resolver *resolver, struct declaration *method)
{
    if (method->kind != KIND_FUNCTION || !file_is_cxx(method->file))
        return NULL;
    return scope_is_record(method->scope) ? method->scope
           : *method->qualifier && method->body
               ? body_of(resolver, scope_class(resolver, method->body))
               : NULL;
}

/* Appends the virtual methods of the nearest bases of `record` that `method` overrides. */
static void find_overridden(struct resolver *resolver, struct scope *record,
                            struct declaration *method, unsigned depth, GPtrArray *found)
{
    const struct signature *wanted = declaration_signature(resolver, method);
    if (depth == BASES_DEPTH_MAX || !resolver_enter(resolver))
        return;
    for (const struct type *const *base = record_bases(resolver, record, NULL); *base; base++) {
        struct scope *body = body_of(resolver, *base);
        if (!body)
            continue;
        const char *name = method->name;
        g_autofree char *destructor = *name == '~' ? g_strconcat("~", body->name, NULL) : NULL;
        struct declarations own =
            file_name(resolver, body->file,
                      destructor ? resolver_intern(resolver, slice_of(destructor)) : name)
                ->declarations;
        KEEP_DECLARATIONS(resolver, each, own,
                          each->scope == body && each->kind == KIND_FUNCTION &&
                              declaration_signature(resolver, each)->count == wanted->count &&
                              each->signature->is_const == wanted->is_const);
        if (own.count > 1 || !declaration_has_word(resolver, method, "override"))
            KEEP_DECLARATIONS(resolver, each, own, each->signature->text == wanted->text);
        guint before = found->len;
        find_overridden(resolver, body, method, depth + 1, found);
        if (own.count &&
            (found->len > before || declaration_has_word(resolver, own.items[0], "virtual") ||
             declaration_has_word(resolver, own.items[0], "override"))) {
            g_ptr_array_set_size(found, (int)before);
            g_ptr_array_add(found, own.items[0]);
        }
    }
    resolver_leave(resolver);
}

static struct declarations overridden_by(struct resolver *resolver, struct declaration *method)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    resolver_restart(resolver);
    struct scope *class = class_of(resolver, method);
    if (class)
        find_overridden(resolver, class, method, 0, found);
    return declarations_of_array(resolver, found);
}

/* The declarations in the nearest heirs. */
static struct declarations overriders_of(struct resolver *resolver, struct declaration *method)
{
    static const char question;
    struct declarations *known = resolver_memo(resolver, &question, method, NULL, 0, sizeof *known);
    struct scope *class = known->items ? NULL : class_of(resolver, method);
    if (!class)
        return *known;
    struct declarations all =
        declarations_unite(resolver, declarations_named(resolver, method->name, DECLARATIONS, NULL),
                           declarations_named(resolver, method->name, DEFINITIONS, NULL));
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    FOREACH_DECLARATION(other, all)
    {
        struct declarations overridden =
            scope_is_record(other->scope) && other->scope != class ? overridden_by(resolver, other)
                                                                   : (struct declarations){0};
        FOREACH_DECLARATION(each, overridden)
        if (each == method ||
            (each->scope == class && declarations_have(definitions_of(resolver, each), method)))
            g_ptr_array_add(found, other);
    }
    return *known = declarations_of_array(resolver, found);
}

static bool derives_from(struct resolver *resolver, struct scope *record, const struct scope *base,
                         unsigned depth)
{
    for (const struct type *const *each =
             record && depth < BASES_DEPTH_MAX ? record_bases(resolver, record, NULL) : NULL;
         record != base && each && *each; each++)
        if (derives_from(resolver, body_of(resolver, *each), base, depth + 1))
            return true;
    return record == base;
}

static bool is_virtual(struct resolver *resolver, struct declaration *method)
{
    return method->kind == KIND_FUNCTION && scope_is_record(method->scope) &&
           file_is_cxx(method->file) &&
           (declaration_has_word(resolver, method, "virtual") ||
            overridden_by(resolver, method).count);
}

/* Whether the method at index 0 is called on a variable that is the object itself, and no
 * reference. */
static bool has_exact_receiver(struct tokens *tokens, const struct type *receiver)
{
    struct declarations objects =
        receiver && kind_at(tokens, -1) == TOKEN_DOT && kind_at(tokens, -2) == TOKEN_NAME
            ? resolve_token(tokens, -2, ALL_KINDS, false).found
            : (struct declarations){0};
    int at;
    struct tokens *declared =
        objects.count == 1 ? declaration_tokens(tokens->resolver, objects.items[0], &at) : NULL;
    return declared && token_at(declared, at - 1).text == receiver->name;
}

void resolve_overriders(struct source *source, const struct hit *call, symbol_vector *overriders)
{
    overriders->count = 0;
    if (call->qualifier.length || !source_snapshot(source) ||
        !language_is_cxx(source_language(source)))
        return;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct meaning meaning = meaning_of_hit(resolver, call);
    struct declarations all = meaning.found;
    KEEP_DECLARATIONS(resolver, each, all, is_virtual(resolver, each));
    struct tokens *tokens = tokens_at(resolver, resolver->origin, call->offset);
    const struct type *receiver = all.count ? implicit_receiver(tokens, &meaning) : NULL;
    all.count = has_exact_receiver(tokens, receiver) ? 0 : all.count;
    struct scope *class = receiver ? body_of(resolver, receiver) : NULL;
    /* `this` may be that of a class around the one whose method is called. */
    class = class && derives_from(resolver, class, all.items[0]->scope, 0) ? class : NULL;
    for (size_t named = all.count, i = 0; i < all.count; i++) {
        struct declaration *method = all.items[i];
        all = declarations_unite(resolver, all, overriders_of(resolver, method));
        resolver_restart(resolver);
        struct declarations definitions =
            i >= named && (!class || derives_from(resolver, method->scope, class, 0))
                ? definitions_of(resolver, method)
                : (struct declarations){0};
        if (definitions.count)
            *vector_push(overriders) = symbol_of(resolver, definitions.items[0]);
    }
    question_end(resolver, source, source_late_error(source));
}

static void add_symbols(struct resolver *resolver, struct declarations list,
                        symbol_vector *relatives)
{
    FOREACH_DECLARATION(each, list)
    {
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
        record = body_of(resolver, declaration_type(resolver, own, NULL));
    if (record && relation == RELATION_MEMBER)
        add_symbols(resolver,
                    declarations_unite(resolver, made_members(resolver, record),
                                       record_members(resolver, record)),
                    relatives);
    else if (record && relation == RELATION_BASE)
        add_bases(resolver, record, relatives);
    else if (record && relation == RELATION_DERIVED && file_is_cxx(record->file) &&
             record->kind != KIND_ENUM)
        add_derived(resolver, record, relatives);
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
