/* Heirs and overrides, and so what a virtual call may reach. */
#include "resolve/c/tokens.h"

#include "snapshot/files.h"

enum { BASES_DEPTH_MAX = 32, HEIRS_MAX = 5000 };

struct scope *record_body(struct resolver *resolver, const struct type *type)
{
    return type->form == TYPE_RECORD ? *record_bodies(resolver, type, NULL, &(enum certainty){0})
                                     : NULL;
}

struct declaration *declaration_of_body(struct resolver *resolver, const struct scope *body)
{
    return body && !body->expansion
               ? declaration_at(resolver, body->file, body->name, body->name_offset)
               : NULL;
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

struct declarations record_heirs(struct resolver *resolver, struct scope *record)
{
    static const char question;
    struct declarations *known = resolver_memo(resolver, &question, record, NULL, 0, sizeof *known);
    if (known->items)
        return *known;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(file_vector) files = resolver->error
                                       ? NULL
                                       : snapshot_files_with_word(resolver->snapshot, record->name,
                                                                  WORD_USED, &resolver->error);
    if (files)
        files_sort(files);
    for (size_t i = 0; files && i < files->count; i++) {
        struct code_file *file = resolver_file(resolver, &files->items[i]);
        bool was_acquired = file_acquire(resolver, file);
        const struct file_name *uses = file_name(resolver, file, record->name);
        g_autoptr(GPtrArray) heirs = g_ptr_array_new();
        for (size_t j = 0; file_is_cxx(file) && j < uses->count; j++)
            g_ptr_array_add(heirs, heir_at(resolver, file, &uses->hits[j]));
        file_release(resolver, file, was_acquired);
        for (guint j = 0; j < heirs->len; j++) {
            resolver_restart(resolver);
            struct declaration *heir = declaration_of_body(resolver, heirs->pdata[j]);
            for (const struct type *const *base =
                     heir ? record_bases(resolver, heirs->pdata[j], NULL) : NULL;
                 base && *base; base++)
                if (record_body(resolver, *base) == record && !g_ptr_array_find(found, heir, NULL))
                    g_ptr_array_add(found, heir);
        }
    }
    return *known = declarations_of_array(resolver, found);
}

static struct declaration *destructor_of(struct resolver *resolver, struct scope *record)
{
    g_autofree char *name = g_strconcat("~", record->name, NULL);
    struct declarations own =
        file_name(resolver, record->file, resolver_intern(resolver, slice_of(name)))->declarations;
    KEEP_DECLARATIONS(resolver, each, own, each->scope == record);
    return own.count ? own.items[0] : NULL;
}

/* Those of the nearest heirs that have one. */
static struct declarations heirs_destructors(struct resolver *resolver, struct scope *record)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    struct declarations heirs = record_heirs(resolver, record);
    for (size_t i = 0; i < MIN(heirs.count, HEIRS_MAX); i++) {
        struct scope *body = heirs.items[i]->body;
        struct declaration *own = body ? destructor_of(resolver, body) : NULL;
        if (own)
            g_ptr_array_add(found, own);
        else if (body)
            heirs = declarations_unite(resolver, heirs, record_heirs(resolver, body));
    }
    return declarations_of_array(resolver, found);
}

static struct scope *class_of(struct resolver *resolver, struct declaration *method)
{
    if (method->kind != KIND_FUNCTION || !file_is_cxx(method->file))
        return NULL;
    return scope_is_record(method->scope) ? method->scope
           : *method->qualifier && method->body
               ? record_body(resolver, scope_class(resolver, method->body))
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
        struct scope *body = record_body(resolver, *base);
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

struct declarations overridden_by(struct resolver *resolver, struct declaration *method)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    resolver_restart(resolver);
    struct scope *class = class_of(resolver, method);
    if (class)
        find_overridden(resolver, class, method, 0, found);
    return declarations_of_array(resolver, found);
}

static bool is_virtual(struct resolver *resolver, struct declaration *method)
{
    return method->kind == KIND_FUNCTION && scope_is_record(method->scope) &&
           file_is_cxx(method->file) &&
           (declaration_has_word(resolver, method, "virtual") ||
            overridden_by(resolver, method).count);
}

struct declarations overriders_of(struct resolver *resolver, struct declaration *method)
{
    static const char question;
    struct declarations *known = resolver_memo(resolver, &question, method, NULL, 0, sizeof *known);
    struct scope *class = known->items ? NULL : class_of(resolver, method);
    if (!class)
        return *known;
    if (*method->name == '~') {
        struct declaration *declared = destructor_of(resolver, class);
        return declared && is_virtual(resolver, declared)
                   ? *known = heirs_destructors(resolver, class)
                   : *known;
    }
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
        if (derives_from(resolver, record_body(resolver, *each), base, depth + 1))
            return true;
    return record == base;
}

/* Whether the method at `at` is called on a variable that is the object itself, and no
 * reference. */
static bool has_exact_receiver(struct tokens *tokens, int at, const struct type *receiver)
{
    struct declarations objects =
        receiver && kind_at(tokens, at - 1) == TOKEN_DOT && kind_at(tokens, at - 2) == TOKEN_NAME
            ? resolve_token(tokens, at - 2, ALL_KINDS, false).found
            : (struct declarations){0};
    int name;
    struct tokens *declared =
        objects.count == 1 ? declaration_tokens(tokens->resolver, objects.items[0], &name) : NULL;
    return declared && token_at(declared, name - 1).text == receiver->name;
}

/* `class` is that of the receiver, or NULL. */
static struct declarations overriders_within(struct resolver *resolver, struct declarations methods,
                                             struct scope *class)
{
    struct declarations found = {0};
    KEEP_DECLARATIONS(resolver, each, methods, is_virtual(resolver, each));
    /* `this` may be that of a class around the one whose method is called. */
    class = methods.count && class && derives_from(resolver, class, methods.items[0]->scope, 0)
                ? class
                : NULL;
    for (size_t named = methods.count, i = 0; i < methods.count; i++) {
        struct declaration *method = methods.items[i];
        methods = declarations_unite(resolver, methods, overriders_of(resolver, method));
        resolver_restart(resolver);
        struct declarations definitions =
            i >= named && (!class || derives_from(resolver, method->scope, class, 0))
                ? definitions_of(resolver, method)
                : (struct declarations){0};
        definitions.count = MIN(definitions.count, 1);
        found = declarations_unite(resolver, found, definitions);
    }
    return found;
}

struct declarations call_overriders(struct tokens *tokens, int at, const struct meaning *callee)
{
    struct resolver *resolver = tokens->resolver;
    if (!file_is_cxx(tokens->file) || !callee->found.count ||
        !scope_is_record(callee->found.items[0]->scope) || kind_at(tokens, at - 1) == TOKEN_SCOPE)
        return (struct declarations){0};
    unsigned steps_left = resolver->steps_left;
    const struct type *receiver = implicit_receiver(tokens, callee);
    struct declarations found =
        has_exact_receiver(tokens, at, receiver)
            ? (struct declarations){0}
            : overriders_within(resolver, callee->found,
                                receiver ? record_body(resolver, receiver) : NULL);
    resolver->steps_left = steps_left;
    return found;
}

/* Its own, or else that of its nearest base that has one; or NULL. */
static struct declaration *nearest_destructor(struct resolver *resolver, struct scope *record,
                                              unsigned depth)
{
    struct declaration *found = record ? destructor_of(resolver, record) : NULL;
    for (const struct type *const *base =
             record && depth < BASES_DEPTH_MAX ? record_bases(resolver, record, NULL) : NULL;
         !found && base && *base; base++)
        found = nearest_destructor(resolver, record_body(resolver, *base), depth + 1);
    return found;
}

struct declaration *destructor_called(struct tokens *tokens, int at,
                                      struct declarations *overriders)
{
    struct resolver *resolver = tokens->resolver;
    bool is_array = kind_at(tokens, at + 1) == TOKEN_OPEN_BRACKET;
    int first = at + (is_array ? 3 : 1), last = end_of_item(tokens, first, true) - 1;
    const struct type *pointer = last >= first ? type_of_expression(tokens, first, last) : NULL;
    struct scope *class =
        pointer && pointer->form == TYPE_POINTER ? record_body(resolver, pointer->target) : NULL;
    struct declaration *named = nearest_destructor(resolver, class, 0);
    *overriders = named && !is_array
                      ? overriders_within(resolver, declarations_of_one(resolver, named), class)
                      : (struct declarations){0};
    return named;
}
