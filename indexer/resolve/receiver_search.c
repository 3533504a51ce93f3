/* From the name of a struct to the names that lead to it. Each name that is found is looked up in
 * turn: a type's for what it declares, and any other for the macros that stand for it. */
#include "resolve/receivers.h"

#include "resolve/macros/name_fragments.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"
#include "snapshot/sweep.h"
#include "util/path.h"

/* With fewer files that have the member's name, it is quick enough to resolve each use. */
enum { USERS_MIN = 400, EXPANDED_VARIANTS_MAX = 32 };

enum { READS_FOR_NAME = 2 }; /* at the least, as a rule */

struct receiver_search {
    struct receivers *receivers;
    GQueue unread;            /* keys of the receivers' flags */
    const char *name;         /* whose uses are being read */
    unsigned flags;           /* its own */
    const file_vector *users; /* the files that have the member's name */
    size_t reads_left;
    bool has_given_up;
};

/* Threads hand names over as text: a byte of flags, the name, and a NUL. */
static void report(GString *found, const char *name, unsigned flags)
{
    g_string_append_c(found, (char)flags);
    g_string_append_len(found, name, (gssize)strlen(name) + 1);
}

/* A limit hid some names, so the search is of no use. */
static void report_cut(GString *found)
{
    report(found, "", 0);
}

/* With the parts that it may be pasted from, as in event->kind##_context and struct header##bits.
 */
static void report_with_parts(GString *found, const char *name, unsigned flags)
{
    report(found, name, flags | RECEIVER_IS_WHOLE);
    if (flags == RECEIVER_TYPE && *name == '_' && name[1]) /* typedef struct _##name name; */
        report(found, name + 1, flags | RECEIVER_IS_WHOLE);
    for (size_t cut = strspn(name, "_") + 1; cut < strlen(name); cut++) {
        g_autofree char *start = g_strndup(name, cut);
        if (name_has_boundary(name, cut) && name[cut] != '_')
            report(found, start, flags);
        if (name_has_boundary(name, cut) && name[cut - 1] != '_' && !g_ascii_isdigit(name[cut]))
            report(found, name + cut, flags);
    }
}

static void report_declared(GString *found, const char *name, enum kind kind)
{
    report_with_parts(found, name,
                      kind == KIND_TYPEDEF   ? RECEIVER_TYPE
                      : kind == KIND_MEMBER  ? RECEIVER_MEMBER
                      : kind == KIND_UNKNOWN ? RECEIVER_MEMBER | RECEIVER_ORDINARY
                                             : RECEIVER_ORDINARY);
}

/* Reports whatever the use of a macro at `at` declares. False if no macro is used there. */
static bool report_expansion(GString *found, struct tokens *tokens, int at)
{
    struct declarations macros = macros_named(tokens, at);
    for (size_t i = 0; i < MIN(macros.count, EXPANDED_VARIANTS_MAX); i++) {
        int last;
        struct tokens *expansion = expand_macro(tokens, at, macros.items[i], &last);
        if (!tokens->resolver->steps_left || macros.count > EXPANDED_VARIANTS_MAX)
            report_cut(found);
        bool declares_function = false;
        for (int each = 0; expansion && each < (int)expansion->after.count; each++) {
            if (kind_at(expansion, each) == TOKEN_OPEN_BRACE &&
                kind_at(expansion, each - 1) == TOKEN_CLOSE_PAREN && declares_function)
                each = MAX(each, partner_of(expansion, each));
            if (kind_at(expansion, each) != TOKEN_NAME || report_expansion(found, expansion, each))
                continue;
            enum kind kind = kind_declared_at(expansion, each, KIND_MEMBER);
            declares_function |= kind == KIND_FUNCTION;
            /* As in `struct s *PREFIXED(name);`, the expansion may be only the declarator. */
            if (kind != KIND_UNKNOWN || expansion->after.count == 1)
                report_declared(found, token_at(expansion, each).text,
                                kind == KIND_MEMBER ? KIND_UNKNOWN : kind);
        }
    }
    return macros.count > 0;
}

/* Reports the names that are declared from `at` to the end of the declaration. */
static void report_declarators(GString *found, struct tokens *tokens, int at)
{
    for (int depth = 0;; at++) {
        struct piece piece = token_at(tokens, at);
        if (piece.kind == TOKEN_END || piece.kind == TOKEN_SEMICOLON ||
            piece.kind == TOKEN_CLOSE_BRACE)
            return;
        if (piece.kind == TOKEN_OPEN_BRACE && (at = partner_of(tokens, at)) == LOST)
            report_cut(found);
        else if (piece.kind != TOKEN_OPEN_BRACE)
            depth += token_opens(piece.kind) - token_closes(piece.kind);
        if (piece.kind != TOKEN_NAME)
            continue;
        struct declaration *declared =
            declaration_at(tokens->resolver, piece.file, piece.text, piece.offset);
        if (declared && !declared->is_local && !(BIT(declared->kind) & TAG_KINDS))
            report_declared(found, declared->name, declared->kind);
        if (depth <= 0 && (!declared || kind_at(tokens, at + 1) == TOKEN_OPEN_PAREN))
            report_expansion(found, tokens, at);
        if (declared && declared->kind == KIND_FUNCTION && declared->role == ROLE_DEF)
            return;
    }
}

/* The parenthesis around `at`, or LOST. It does not read back through the function before. */
static int enclosing_parenthesis(struct tokens *tokens, int at)
{
    for (;;) {
        enum token_kind kind = kind_at(tokens, --at);
        if (token_opens(kind) || kind == TOKEN_END || kind == TOKEN_SEMICOLON ||
            kind == TOKEN_CLOSE_BRACE)
            return kind == TOKEN_OPEN_PAREN ? at : LOST;
        if (token_closes(kind))
            at = partner_of(tokens, at);
    }
}

/* Reports what the name of a type, at index 0, helps to declare. */
static void report_declaration(GString *found, struct tokens *tokens)
{
    int start = 0, open = enclosing_parenthesis(tokens, start);
    int next = 1;
    while (token_is_pointer(kind_at(tokens, next)) || kind_at(tokens, next) == TOKEN_QUALIFIER)
        next++;
    /* As in WRAPPED(struct s *name), whatever the macro makes of that. */
    if (kind_at(tokens, open) == TOKEN_OPEN_PAREN && kind_at(tokens, next) == TOKEN_NAME &&
        end_of_item(tokens, next, false) == next + 1 && !macros_named(tokens, next).count) {
        if (kind_at(tokens, open - 1) == TOKEN_NAME && macros_named(tokens, open - 1).count)
            report_declared(found, token_at(tokens, next).text, KIND_UNKNOWN);
        return;
    }
    for (; kind_at(tokens, open) == TOKEN_OPEN_PAREN; open = enclosing_parenthesis(tokens, start)) {
        start = open - 1;
        if (kind_at(tokens, start) == TOKEN_CLOSE_PAREN ||
            (kind_at(tokens, start) == TOKEN_NAME && !macros_named(tokens, start).count))
            return; /* a parameter's */
        start += kind_at(tokens, start) == TOKEN_OPEN_PAREN;
    }
    report_declarators(found, tokens, start);
}

/* A function's locals and parameters matter only inside it. */
static bool is_private_to_function(struct source *source, uint32_t offset)
{
    struct extent function = source_function_at(source, offset);
    uint32_t record = source_region_at(source, offset, TAG_KINDS);
    return function.name.data && offset > function.name_offset &&
           (record == NONE || source_region(source, record).extent.start < function.start);
}

/* Whether a bracket passes on the value of what is inside it. A function does not, nor a block. */
static bool passes_value(struct tokens *tokens, int open)
{
    struct piece before = token_at(tokens, open - 1);
    if (kind_at(tokens, open) != TOKEN_OPEN_PAREN)
        return kind_at(tokens, open) == TOKEN_OPEN_BRACE && before.kind == TOKEN_OPEN_PAREN;
    if (before.kind != TOKEN_NAME)
        return !token_starts_statement(before.kind) && !text_at_is(tokens, open - 1, "sizeof");
    const struct hit *callee =
        file_hit_at(tokens->resolver, tokens->file, before.text, before.offset);
    if (!callee || callee->role != ROLE_REF || callee->binding != NONE)
        return true;
    struct declarations all = declarations_named(tokens->resolver, before.text, DEFINITIONS, NULL);
    FOREACH_DECLARATION (each, all)
        if (each->kind == KIND_MACRO)
            return true;
    return !all.count; /* a builtin, or a system's macro */
}

/* Whether the value of a macro may be that of the token at index 0 of its body. */
static bool is_in_value(struct tokens *tokens)
{
    for (int at = -1; kind_at(tokens, at) != TOKEN_END; at--) {
        enum token_kind kind = kind_at(tokens, at);
        if (token_closes(kind))
            at = partner_of(tokens, at);
        else if (token_opens(kind) && !passes_value(tokens, at))
            return false;
    }
    return true;
}

/* Whether the body of a macro has `->p` or `.p`, where p is one of its parameters. */
static bool selects_parameter(struct resolver *resolver, struct declaration *declaration)
{
    const struct macro *macro =
        declaration && declaration->has_parameters ? macro_of(resolver, declaration) : NULL;
    for (size_t at = 1; macro && at < macro->body.count; at++)
        for (size_t i = 0;
             token_selects_member(macro->body.items[at - 1].kind) && i < macro->parameters.count;
             i++)
            if (macro->parameters.items[i] == macro->body.items[at].text)
                return true;
    return false;
}

/* Whether the macro `around`, or one that it gives the name at index 0 to, selects a parameter. */
static bool may_select_from(struct tokens *tokens, struct declaration *around)
{
    int open = enclosing_bracket(tokens, 0, &(unsigned){0});
    struct declarations callees =
        around && around->has_parameters && kind_at(tokens, open - 1) == TOKEN_NAME
            ? declarations_named(tokens->resolver, token_at(tokens, open - 1).text, DEFINITIONS,
                                 NULL)
            : (struct declarations){0};
    FOREACH_DECLARATION (each, callees)
        if (selects_parameter(tokens->resolver, each))
            return true;
    return selects_parameter(tokens->resolver, around);
}

/* The flags that a macro gets from the name at index 0 of its body, which has `flags`. */
static unsigned flags_of_macro(struct tokens *tokens, struct declaration *macro, unsigned flags)
{
    int next = 1;
    const char *name = token_at(tokens, 0).text;
    bool is_pasted = text_at_is(tokens, -1, "##") || text_at_is(tokens, next, "##") ||
                     *name == '_' || g_str_has_suffix(name, "_");
    if (!(flags & RECEIVER_IS_WHOLE) && !is_pasted)
        return 0;
    if (flags & RECEIVER_TYPE)
        return RECEIVER_TYPE;
    while (text_at_is(tokens, next, "##"))
        next += 2;
    while (kind_at(tokens, next) == TOKEN_OPEN_BRACKET || kind_at(tokens, next) == TOKEN_OPEN_PAREN)
        next = token_past(tokens, next, false);
    enum token_kind after = kind_at(tokens, next);
    bool is_value = (flags & (RECEIVER_ORDINARY | RECEIVER_MEMBER)) &&
                    (after == TOKEN_END || after == TOKEN_SIGN || after == TOKEN_STEP ||
                     after == TOKEN_ASSIGN || strchr("),;:?", *token_at(tokens, next).text)) &&
                    is_in_value(tokens);
    bool selects =
        flags & RECEIVER_SELECTS ? macro && macro->has_parameters : may_select_from(tokens, macro);
    return (is_value ? RECEIVER_ORDINARY | RECEIVER_MEMBER : 0) | (selects ? RECEIVER_SELECTS : 0);
}

static bool names_type(unsigned flags)
{
    return (flags & RECEIVER_TYPE) && (flags & RECEIVER_IS_WHOLE);
}

static bool examine(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                    hit_vector *hits, GString *found, void *data, GError **error)
{
    const struct receiver_search *search = data;
    bool is_type = names_type(search->flags);
    source_written_hits_of(source, slice_of(search->name), &HIT_RANGE_WHOLE, hits);
    VECTOR_KEEP(struct hit, hit, hits, hit->role == ROLE_REF && hit->binding == NONE);
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        struct extent macro = source_macro_at(source, hit->offset);
        if (!macro.name.data && (!is_type || is_private_to_function(source, hit->offset)))
            continue;
        resolver_restart(resolver);
        struct tokens *tokens = tokens_at(resolver, resolver->origin, hit->offset);
        if (!macro.name.data) {
            report_declaration(found, tokens);
            continue;
        }
        const char *name = resolver_intern(resolver, macro.name);
        unsigned flags = flags_of_macro(
            tokens, declaration_at(resolver, resolver->origin, name, macro.name_offset),
            search->flags);
        if (flags)
            report(found, name, flags | RECEIVER_IS_WHOLE);
    }
    return question_end(resolver, source, error);
}

static void add_name(struct receiver_search *search, const char *name, unsigned flags)
{
    GHashTable *table = search->receivers->flags;
    unsigned known = receiver_flags(search->receivers, name);
    if (!*name || (known | flags) == known)
        return;
    /* A table keeps the key that it has, and so the files' lists may borrow it. */
    g_hash_table_insert(table, g_strdup(name), GUINT_TO_POINTER(known | flags));
    void *key = NULL;
    g_hash_table_lookup_extended(table, name, &key, NULL);
    if (!g_queue_find(&search->unread, key))
        g_queue_push_tail(&search->unread, key);
}

static bool add_reported(const struct indexed_file *file G_GNUC_UNUSED, struct slice found,
                         void *data)
{
    struct receiver_search *search = data;
    for (const char *at = found.data; at < found.data + found.length; at += strlen(at + 1) + 2) {
        search->has_given_up |= !*at;
        add_name(search, at + 1, (unsigned)*at);
    }
    search->has_given_up |= (size_t)search->unread.length * READS_FOR_NAME > search->reads_left;
    return !search->has_given_up;
}

static file_vector *files_with_term(struct snapshot *snapshot, const char *name, GError **error)
{
    g_autofree char *term = g_strconcat(MEMBER_TERM_PREFIX, name, NULL);
    file_vector *files = snapshot_files_with_word(snapshot, term, WORD_FEEDS_MACRO, error);
    if (files)
        files_sort(files);
    return files;
}

/* With NULL for `name`, this only keeps the file among those that are read. */
static void note_in_file(struct receivers *receivers, const char *path, const char *name)
{
    GPtrArray *names = g_hash_table_lookup(receivers->names_by_path, path);
    if (!names)
        g_hash_table_insert(receivers->names_by_path, g_strdup(path), names = g_ptr_array_new());
    if (name)
        g_ptr_array_add(names, (char *)name);
}

/* Notes which users have the name at hand, and gives the files in which it may lead to more. */
static file_vector *files_to_read(struct receiver_search *search, struct snapshot *snapshot,
                                  GError **error)
{
    bool is_type = names_type(search->flags), is_whole = search->flags & RECEIVER_IS_WHOLE;
    g_autoptr(file_vector) files = snapshot_files_with_word(snapshot, search->name,
                                                            is_type    ? WORD_NAME
                                                            : is_whole ? WORD_USED
                                                                       : WORD_FEEDS_MACRO,
                                                            error);
    g_autoptr(file_vector) with_term =
        files ? files_with_term(snapshot, search->name, error) : NULL;
    if (!with_term)
        return NULL;
    VECTOR_FOREACH (const struct indexed_file, file, files)
        if (is_whole && vector_search(search->users, file, file_compare))
            note_in_file(search->receivers, file->path, search->name);
    VECTOR_KEEP(struct indexed_file, file, files, is_type || (file->flags & WORD_FEEDS_MACRO));
    vector_append(files, with_term->items, with_term->count);
    files_unite(files);
    VECTOR_KEEP(struct indexed_file, file, files,
                language_is_c_family(file->language) &&
                    (is_type || !path_is_translation_unit(file->path) ||
                     vector_search(search->users, file, file_compare)));
    return g_steal_pointer(&files);
}

static bool read_next_name(struct receiver_search *search, struct snapshot *snapshot,
                           GError **error)
{
    search->name = g_queue_pop_head(&search->unread);
    search->flags = receiver_flags(search->receivers, search->name);
    g_autoptr(file_vector) files = files_to_read(search, snapshot, error);
    if (!files)
        return false;
    search->has_given_up |= files->count >= search->reads_left;
    if (search->has_given_up)
        return true;
    search->reads_left -= files->count + 1;
    return sweep_files(snapshot, files,
                       &(struct sweep_job){examine, add_reported, search, .stream = NULL}, error);
}

/* Reports what is declared after each body around a member: `b` and `c` in
 * `struct a { struct { int member; } b; } c;`. A macro may name such a group too. */
static void report_around(GString *found, struct resolver *resolver, struct code_file *file,
                          uint32_t member)
{
    uint32_t start = member;
    for (struct scope *scope = scope_at(resolver, file, member); scope_is_record(scope);
         scope = scope->outer) {
        struct declarations made = made_members(resolver, scope);
        FOREACH_DECLARATION (each, made)
            report_declared(found, each->name, each->kind);
        start = scope->start;
    }
    for (const struct brace *brace = brace_around(resolver, file, member);
         brace && brace->open >= start && brace->close != NONE; brace = brace_outer(file, brace))
        report_declarators(found, tokens_at(resolver, file, brace->close), 1);
}

static bool add_first_names(struct receiver_search *search, const struct selector *selector,
                            struct snapshot *snapshot, GError **error)
{
    g_autoptr(GString) found = g_string_new(NULL);
    for (char **owner = (char **)selector->owners->pdata; *owner; owner++)
        report_with_parts(found, *owner, RECEIVER_TYPE);
    struct resolver *resolver = question_begin(snapshot, NULL);
    VECTOR_FOREACH (const struct selected_definition, member, &selector->definitions) {
        resolver_restart(resolver);
        note_in_file(search->receivers, member->file.path, NULL);
        report_around(found, resolver, resolver_file(resolver, &member->file), member->offset);
    }
    add_reported(NULL, slice_of_string(found), search);
    return question_end(resolver, NULL, error);
}

bool receivers_find(const struct selector *selector, struct snapshot *snapshot,
                    const file_vector *users, struct receivers **found, GError **error)
{
    if (users->count < USERS_MIN)
        return true;
    snapshot = snapshot_whole(snapshot);

    *found = g_new(struct receivers, 1);
    **found = (struct receivers){
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        files_with_term(snapshot, selector->name.name, error)};
    struct receiver_search search = {*found, G_QUEUE_INIT, .users = users,
                                     .reads_left = users->count / 2};
    bool ok = (*found)->with_term && add_first_names(&search, selector, snapshot, error);
    while (ok && !search.has_given_up && search.unread.length) {
        ok = read_next_name(&search, snapshot, error);
    }
    g_queue_clear(&search.unread);
    if (!ok || search.has_given_up)
        g_clear_pointer(found, receivers_free);
    return ok;
}

void receivers_free(struct receivers *receivers)
{
    if (!receivers)
        return;
    g_hash_table_unref(receivers->flags);
    g_hash_table_unref(receivers->names_by_path);
    g_clear_pointer(&receivers->with_term, file_vector_free);
    g_free(receivers);
}
