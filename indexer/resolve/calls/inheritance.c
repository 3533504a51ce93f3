/* Heirs and overrides, and so what a virtual call may reach. */
#include "resolve/calls/calls.h"

#include "snapshot/files.h"

enum { ALIASES_MAX = 8 };

/* A list that grows while it is read, and takes each declaration once. */
typedef struct declaration_set {
    GPtrArray *list;
    GHashTable *seen;
} DeclarationSet;

static struct declaration_set set_new(void)
{
    return (struct declaration_set){g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
}

static void set_clear(struct declaration_set *set)
{
    g_ptr_array_unref(set->list);
    g_hash_table_unref(set->seen);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DeclarationSet, set_clear)

static void set_add(struct declaration_set *set, struct declaration *declaration)
{
    if (declaration && g_hash_table_add(set->seen, declaration))
        g_ptr_array_add(set->list, declaration);
}

static void set_add_all(struct declaration_set *set, struct declarations list)
{
    FOREACH_DECLARATION (each, list)
        set_add(set, each);
}

/* The class in whose list of bases a name stands, or NULL. */
static struct scope *heir_at(struct resolver *resolver, struct code_file *file, uint32_t offset)
{
    struct scope *scope = scope_at(resolver, file, offset);
    if (!scope_is_record(scope) || offset < scope->name_offset)
        return NULL;
    const struct brace *brace = brace_around(resolver, file, offset);
    return !brace || brace->open < scope->start ? scope : NULL;
}

/* The name that `using A = B;` or `typedef B A;` gives to the one at `offset`, or NULL. */
static const char *alias_at(struct resolver *resolver, struct code_file *file, uint32_t offset)
{
    struct source *source = file_source(resolver, file);
    struct slice line = source_line_at(source, offset).text;
    if (!g_strstr_len(line.data, (gssize)line.length, "using") &&
        !g_strstr_len(line.data, (gssize)line.length, "typedef"))
        return NULL;
    struct tokens *tokens = tokens_at(resolver, file, offset);
    int first = qualified_name_start(tokens, 0), next = token_past(tokens, 0, true);
    if (kind_at(tokens, first - 1) == TOKEN_TYPEDEF && kind_at(tokens, next + 1) == TOKEN_SEMICOLON)
        return token_at(tokens, next).text;
    return kind_at(tokens, first - 3) == TOKEN_USING && kind_at(tokens, next) == TOKEN_SEMICOLON
               ? token_at(tokens, first - 2).text
               : NULL;
}

/* Adds the classes that have `name` among their bases to `classes`, and its aliases to `names`. */
static void find_heirs_by_name(struct resolver *resolver, const char *name, GPtrArray *classes,
                               GPtrArray *names)
{
    g_autoptr(file_vector) files =
        resolver->error
            ? NULL
            : snapshot_files_with_word(resolver->snapshot, name, WORD_USED, &resolver->error);
    if (files)
        files_sort(files);
    for (size_t i = 0; files && i < files->count; i++) {
        struct code_file *file = resolver_file(resolver, &files->items[i]);
        bool was_acquired = file_acquire(resolver, file);
        const struct file_name *uses = file_name(resolver, file, name);
        for (size_t j = 0; file_is_cxx(file) && j < uses->count; j++) {
            const struct hit *use = &uses->hits[j];
            struct scope *heir =
                use->role == ROLE_REF ? heir_at(resolver, file, use->offset) : NULL;
            const char *alias = use->role == ROLE_REF && !heir && names->len < ALIASES_MAX
                                    ? alias_at(resolver, file, use->offset)
                                    : NULL;
            if (heir)
                g_ptr_array_add(classes, heir);
            if (alias && !g_ptr_array_find(names, alias, NULL))
                g_ptr_array_add(names, (char *)alias);
        }
        file_release(resolver, file, was_acquired);
    }
}

struct declarations record_heirs(struct resolver *resolver, struct scope *record)
{
    static const char question;
    struct declarations *known = resolver_memo(resolver, &question, record, NULL, 0, sizeof *known);
    if (known->items)
        return *known;
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)record->name);
    for (guint i = 0; i < names->len; i++)
        find_heirs_by_name(resolver, names->pdata[i], classes, names);
    g_auto(DeclarationSet) found = set_new();
    for (guint i = 0; i < classes->len; i++) {
        resolver_restart(resolver);
        for (const struct type *const *base = record_bases(resolver, classes->pdata[i], NULL);
             *base; base++)
            if (record_body(resolver, *base) == record)
                set_add(&found, declaration_of_body(resolver, classes->pdata[i]));
    }
    return *known = declarations_of_array(resolver, found.list);
}

/* The methods of a record that `method` could override, by their name and parameters. */
static struct declarations counterparts_in(struct resolver *resolver, struct scope *record,
                                           struct declaration *method)
{
    const struct signature *wanted = declaration_signature(resolver, method);
    g_autofree char *destructor =
        *method->name == '~' ? g_strconcat("~", record->name, NULL) : NULL;
    const char *name = destructor ? resolver_intern(resolver, slice_of(destructor)) : method->name;
    struct declarations all = file_name(resolver, record->file, name)->declarations;
    struct declarations own = {0};
    /* A file may have thousands of classes with this method, and its declarations are in order. */
    size_t first = 0;
    for (size_t high = all.count; first < high;) {
        size_t middle = first + (high - first) / 2;
        if (all.items[middle]->offset < record->start)
            first = middle + 1;
        else
            high = middle;
    }
    for (own.items = all.count ? all.items + first : NULL;
         first + own.count < all.count && own.items[own.count]->offset < record->end;)
        own.count++;
    KEEP_DECLARATIONS(resolver, each, own,
                      each->scope == record && each->kind == KIND_FUNCTION &&
                          declaration_signature(resolver, each)->count == wanted->count &&
                          each->signature->is_const == wanted->is_const);
    return own;
}

/* Of those, the one that it does. Types may be spelt in many ways, so a lone one need not read the
 * same, unless another method of the same class does. */
static struct declaration *counterpart_in(struct resolver *resolver, struct scope *base,
                                          struct declaration *method, struct scope *class)
{
    struct declarations theirs = counterparts_in(resolver, base, method);
    FOREACH_DECLARATION (each, theirs)
        if (each->signature->text == method->signature->text)
            return each;
    return theirs.count == 1 && counterparts_in(resolver, class, method).count <= 1 &&
                   (declaration_has_word(resolver, method, "override") ||
                    parameters_may_agree(resolver, theirs.items[0], method))
               ? theirs.items[0]
               : NULL;
}

static struct declaration *destructor_of(struct resolver *resolver, struct scope *record)
{
    g_autofree char *name = g_strconcat("~", record->name, NULL);
    struct declarations own =
        file_name(resolver, record->file, resolver_intern(resolver, slice_of(name)))->declarations;
    KEEP_DECLARATIONS(resolver, each, own, each->scope == record);
    return own.count ? own.items[0] : NULL;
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

/* Adds the direct bases of `record` to `queue`, unless they have been there. */
static void add_bases(struct resolver *resolver, struct scope *record, GPtrArray *queue,
                      GHashTable *seen)
{
    resolver_restart(resolver);
    for (const struct type *const *base = record_bases(resolver, record, NULL); *base; base++) {
        struct scope *body = record_body(resolver, *base);
        if (body && g_hash_table_add(seen, body))
            g_ptr_array_add(queue, body);
    }
}

/* The methods of the nearest bases that it overrides if they are virtual. */
static struct declarations hidden_by(struct resolver *resolver, struct declaration *method)
{
    static const char question;
    struct declarations *known = resolver_memo(resolver, &question, method, NULL, 0, sizeof *known);
    struct scope *class = known->items ? NULL : class_of(resolver, method);
    if (!class)
        return *known;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_hash_table_add(seen, class);
    add_bases(resolver, class, bases, seen);
    for (guint i = 0; i < bases->len; i++) {
        struct declaration *theirs = counterpart_in(resolver, bases->pdata[i], method, class);
        if (theirs)
            g_ptr_array_add(found, theirs);
        else
            add_bases(resolver, bases->pdata[i], bases, seen);
    }
    return *known = declarations_of_array(resolver, found);
}

static bool is_virtual(struct resolver *resolver, struct declaration *method)
{
    static const char question;
    enum { UNKNOWN, NO, YES };
    if (method->kind != KIND_FUNCTION || !scope_is_record(method->scope) ||
        !file_is_cxx(method->file))
        return false;
    int *known = resolver_memo(resolver, &question, method, NULL, 0, sizeof *known);
    g_auto(DeclarationSet) above = set_new();
    set_add(&above, method);
    for (guint i = 0; *known == UNKNOWN && i < above.list->len; i++) {
        struct declaration *each = above.list->pdata[i];
        if (*(int *)resolver_memo(resolver, &question, each, NULL, 0, sizeof *known) == YES ||
            declaration_has_word(resolver, each, "virtual") ||
            declaration_has_word(resolver, each, "override"))
            *known = YES;
        else
            set_add_all(&above, hidden_by(resolver, each));
    }
    *known = *known == YES ? YES : NO;
    return *known == YES;
}

struct declarations overridden_by(struct resolver *resolver, struct declaration *method)
{
    struct declarations found = hidden_by(resolver, method);
    KEEP_DECLARATIONS(resolver, each, found, is_virtual(resolver, each));
    return found;
}

/* Those of the nearest heirs that have one. */
static struct declarations heirs_destructors(struct resolver *resolver, struct scope *record)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_auto(DeclarationSet) heirs = set_new();
    set_add_all(&heirs, record_heirs(resolver, record));
    for (guint i = 0; i < heirs.list->len; i++) {
        struct scope *body = ((struct declaration *)heirs.list->pdata[i])->body;
        struct declaration *own = body ? destructor_of(resolver, body) : NULL;
        if (own)
            g_ptr_array_add(found, own);
        else if (body)
            set_add_all(&heirs, record_heirs(resolver, body));
    }
    return declarations_of_array(resolver, found);
}

struct override {
    struct declaration *method;
    const struct override *next;
};

/* The list of the methods that override a declaration, last first. One pass over all the methods of
 * a name fills the lists of them all. */
static const struct override *overrides_of(struct resolver *resolver, struct declaration *method)
{
    static const char question;
    bool *is_read = resolver_memo(resolver, &question, method->name, NULL, 1, sizeof *is_read);
    for (enum name_search search = DECLARATIONS; !*is_read; search = DEFINITIONS) {
        struct declarations all = declarations_named(resolver, method->name, search, NULL);
        FOREACH_DECLARATION (other, all) {
            struct declarations overridden = scope_is_record(other->scope)
                                                 ? overridden_by(resolver, other)
                                                 : (struct declarations){0};
            FOREACH_DECLARATION (each, overridden) {
                const struct override **list =
                    resolver_memo(resolver, &question, each, NULL, 0, sizeof(void *));
                struct override *added = arena_alloc(&resolver->arena, sizeof *added);
                *added = (struct override){other, *list};
                *list = added;
            }
        }
        *is_read = search == DEFINITIONS;
    }
    return *(const struct override **)resolver_memo(resolver, &question, method, NULL, 0,
                                                    sizeof(void *));
}

struct declarations overriders_of(struct resolver *resolver, struct declaration *method)
{
    struct scope *class = class_of(resolver, method);
    struct declaration *declared = !class || scope_is_record(method->scope)
                                       ? method
                                       : counterpart_in(resolver, class, method, class);
    if (!class || !declared || !is_virtual(resolver, declared))
        return (struct declarations){0};
    if (*method->name == '~')
        return heirs_destructors(resolver, class);
    size_t count = 0;
    for (const struct override *each = overrides_of(resolver, declared); each; each = each->next)
        count++;
    struct declarations found = declarations_with_room(resolver, count);
    found.count = count;
    for (const struct override *each = overrides_of(resolver, declared); each; each = each->next)
        found.items[--count] = each->method;
    return found;
}

struct declarations descendants_of(struct resolver *resolver, struct declaration *declaration)
{
    g_auto(DeclarationSet) all = set_new();
    set_add(&all, declaration);
    for (guint i = 0; i < all.list->len; i++) {
        struct declaration *each = all.list->pdata[i];
        set_add_all(&all, scope_is_record(each->body) && file_is_cxx(each->file)
                              ? record_heirs(resolver, each->body)
                              : overriders_of(resolver, each));
    }
    g_ptr_array_remove_index(all.list, 0);
    return declarations_of_array(resolver, all.list);
}

static bool derives_from(struct resolver *resolver, struct scope *record, const struct scope *base)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(queue, record);
    for (guint i = 0; i < queue->len; i++) {
        if (queue->pdata[i] == base)
            return true;
        add_bases(resolver, queue->pdata[i], queue, seen);
    }
    return false;
}

/* Whether the method at `at` is called on an object whose class is that of `receiver` and no heir:
 * a variable that is no reference, a temporary, or `*this` while it is built or destroyed. */
static bool has_exact_receiver(struct tokens *tokens, int at, const struct type *receiver)
{
    struct resolver *resolver = tokens->resolver;
    if (!receiver)
        return false;
    if (!token_selects_member(kind_at(tokens, at - 1))) {
        const struct scope *function = scope_at(resolver, tokens->file, tokens->offset);
        return function && function->kind == KIND_FUNCTION &&
               strcmp(function->name + (*function->name == '~'), receiver->name) == 0;
    }
    if (kind_at(tokens, at - 1) == TOKEN_DOT && token_closes(kind_at(tokens, at - 2)))
        return token_at(tokens, partner_of(tokens, at - 2) - 1).text == receiver->name;
    struct declarations objects =
        kind_at(tokens, at - 1) == TOKEN_DOT && kind_at(tokens, at - 2) == TOKEN_NAME
            ? resolve_token(tokens, at - 2, ALL_KINDS, false).found
            : (struct declarations){0};
    int name;
    struct tokens *declared =
        objects.count == 1 ? declaration_tokens(resolver, objects.items[0], &name) : NULL;
    return declared && token_at(declared, name - 1).text == receiver->name;
}

/* `class` is that of the receiver, or NULL. */
static struct declarations overriders_within(struct resolver *resolver, struct declarations methods,
                                             struct scope *class)
{
    static const char question;
    struct declarations *known =
        resolver_memo(resolver, &question, methods.items[0], class, methods.count, sizeof *known);
    if (known->items)
        return *known;
    g_auto(DeclarationSet) found = set_new();
    FOREACH_DECLARATION (method, methods) {
        struct declarations all = descendants_of(resolver, method);
        /* `this` may be that of a class around the one whose method is called. */
        bool is_narrowed = all.count && class && class != method->scope &&
                           derives_from(resolver, class, method->scope);
        FOREACH_DECLARATION (each, all) {
            resolver_restart(resolver);
            struct declarations definitions =
                !is_narrowed || derives_from(resolver, each->scope, class)
                    ? definitions_of(resolver, each)
                    : (struct declarations){0};
            set_add(&found, definitions.count ? definitions.items[0] : NULL);
        }
    }
    return *known = declarations_of_array(resolver, found.list);
}

struct declarations call_overriders(struct tokens *tokens, int at, const struct meaning *callee)
{
    struct resolver *resolver = tokens->resolver;
    if (!file_is_cxx(tokens->file) || !callee->found.count ||
        !scope_is_record(callee->found.items[0]->scope) || kind_at(tokens, at - 1) == TOKEN_SCOPE)
        return (struct declarations){0};
    unsigned steps_left = resolver->steps_left;
    const struct type *receiver = implicit_receiver(tokens, callee);
    struct declarations found = overriders_within(
        resolver, callee->found, receiver ? record_body(resolver, receiver) : NULL);
    found.count = found.count && has_exact_receiver(tokens, at, receiver) ? 0 : found.count;
    resolver->steps_left = steps_left;
    return found;
}

/* Its own, or else that of its nearest base that has one; or NULL. */
static struct declaration *nearest_destructor(struct resolver *resolver, struct scope *record)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(queue, record);
    for (guint i = 0; i < queue->len; i++) {
        struct declaration *own = destructor_of(resolver, queue->pdata[i]);
        if (own)
            return own;
        add_bases(resolver, queue->pdata[i], queue, seen);
    }
    return NULL;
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
    struct declaration *named = class ? nearest_destructor(resolver, class) : NULL;
    *overriders = named && !is_array
                      ? overriders_within(resolver, declarations_of_one(resolver, named), class)
                      : (struct declarations){0};
    return named;
}
