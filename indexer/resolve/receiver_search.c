/* From the name of a struct to the names that lead to it. Each name that is found is looked up in
 * turn: a type's for what it declares, and any other for the macros that stand for it. */
#include "resolve/receivers.h"

#include "snapshot/files.h"
#include "snapshot/narrowing.h"
#include "snapshot/sweep.h"
#include "util/path.h"

enum { READS_MIN = 64, EXPANDED_VARIANTS_MAX = 8 };

struct receiver_search {
    struct receivers *receivers;
    GQueue unread;            /* keys of the receivers' flags */
    const char *name;         /* whose uses are being read */
    unsigned flags;           /* its own */
    const file_vector *users; /* the files that have the member's name */
    size_t reads_left;
    bool has_given_up;
};

/* Threads hand names over as text: a byte of flags, the name, and a NUL. No flags: give up. */
static void report(GString *found, const char *name, unsigned flags)
{
    g_string_append_c(found, (char)flags);
    g_string_append_len(found, name, (gssize)strlen(name) + 1);
}

static void report_declared(GString *found, const char *name, enum kind kind)
{
    report(found, name,
           kind == KIND_TYPEDEF   ? RECEIVER_TYPE
           : kind == KIND_MEMBER  ? RECEIVER_MEMBER
           : kind == KIND_UNKNOWN ? RECEIVER_MEMBER | RECEIVER_ORDINARY
                                  : RECEIVER_ORDINARY);
    /* As in event->kind##_context. */
    for (const char *cut = name + strspn(name, "_"); (cut = strchr(cut, '_')) && cut[1]; cut++) {
        g_autofree char *start = g_strndup(name, (size_t)(cut + 1 - name));
        report(found, start, RECEIVER_FRAGMENT);
        report(found, cut, RECEIVER_FRAGMENT);
    }
}

/* Reports whatever the use of a macro at `at` declares. False if no macro is used there. */
static bool report_expansion(GString *found, struct tokens *tokens, int at)
{
    struct declarations macros = macros_named(tokens, at);
    for (size_t i = 0; i < MIN(macros.count, EXPANDED_VARIANTS_MAX); i++) {
        int last;
        struct tokens *expansion = expand_macro(tokens, at, macros.items[i], &last);
        if (!tokens->resolver->steps_left)
            report(found, "", 0);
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
        if (piece.kind == TOKEN_OPEN_BRACE)
            at = partner_of(tokens, at);
        else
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

/* Reports what the name of a type, at index 0, helps to declare. */
static void report_declaration(GString *found, struct tokens *tokens)
{
    int start = 0, open = enclosing_bracket(tokens, start, &(unsigned){0});
    int next = 1;
    while (token_is_pointer(kind_at(tokens, next)) || kind_at(tokens, next) == TOKEN_QUALIFIER)
        next++;
    /* A parameter, as in PROTOTYPE(struct s *name); but not TYPE(struct s __rcu). */
    if (kind_at(tokens, open) == TOKEN_OPEN_PAREN && kind_at(tokens, next) == TOKEN_NAME &&
        end_of_item(tokens, next, false) == next + 1 &&
        kind_at(tokens, next + 1) != TOKEN_SEMICOLON && *token_at(tokens, next).text != '_')
        return;
    for (; kind_at(tokens, open) == TOKEN_OPEN_PAREN;
         open = enclosing_bracket(tokens, start, &(unsigned){0})) {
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
    FOREACH_DECLARATION(each, all)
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

/* Whether a macro may have the type of the name at index 0 of its body, or select from it a member
 * that it is given. */
static bool may_give_its_type(struct tokens *tokens, unsigned flags)
{
    int next = 1;
    if (flags == RECEIVER_FRAGMENT && !text_at_is(tokens, -1, "##") &&
        !text_at_is(tokens, next, "##"))
        return false;
    while (text_at_is(tokens, next, "##"))
        next += 2;
    if (flags & RECEIVER_TYPE)
        return true;
    while (kind_at(tokens, next) == TOKEN_OPEN_BRACKET || kind_at(tokens, next) == TOKEN_OPEN_PAREN)
        next = token_past(tokens, next, false);
    if (token_selects_member(kind_at(tokens, next))) {
        struct piece member = token_at(tokens, next + 1);
        const struct hit *hit =
            member.kind == TOKEN_NAME
                ? file_hit_at(tokens->resolver, tokens->file, member.text, member.offset)
                : NULL;
        return hit && hit->binding != NONE;
    }
    enum token_kind after = kind_at(tokens, next);
    if (after != TOKEN_END && after != TOKEN_SIGN && after != TOKEN_STEP &&
        !strchr("),;:?", *token_at(tokens, next).text))
        return false;
    return is_in_value(tokens);
}

static bool examine(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                    hit_vector *hits, GString *found, void *data, GError **error)
{
    const struct receiver_search *search = data;
    bool is_type = search->flags & RECEIVER_TYPE;
    source_written_hits_of(source, slice_of(search->name), &HIT_RANGE_WHOLE, hits);
    VECTOR_KEEP(struct hit, hit, hits, hit->role == ROLE_REF && hit->binding == NONE);
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        struct slice macro = source_macro_at(source, hit->offset).name;
        if (!macro.data && (!is_type || is_private_to_function(source, hit->offset)))
            continue;
        resolver_restart(resolver);
        struct tokens *tokens = tokens_at(resolver, resolver->origin, hit->offset);
        if (!macro.data)
            report_declaration(found, tokens);
        else if (may_give_its_type(tokens, search->flags))
            report(found, resolver_intern(resolver, macro),
                   is_type ? RECEIVER_TYPE : RECEIVER_ORDINARY | RECEIVER_MEMBER);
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
    if (!known || known == RECEIVER_FRAGMENT || (flags & ~known & RECEIVER_TYPE))
        g_queue_push_tail(&search->unread, key);
}

static bool take(const struct indexed_file *file G_GNUC_UNUSED, struct slice found, void *data)
{
    struct receiver_search *search = data;
    for (const char *at = found.data; at < found.data + found.length; at += strlen(at + 1) + 2) {
        search->has_given_up |= !*at;
        add_name(search, at + 1, (unsigned)*at);
    }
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

/* Unless `name` is NULL, it leads to the struct. */
static void note_in_file(struct receivers *receivers, const char *path, const char *name)
{
    GPtrArray *names = g_hash_table_lookup(receivers->names_by_path, path);
    if (!names)
        g_hash_table_insert(receivers->names_by_path, g_strdup(path), names = g_ptr_array_new());
    if (name)
        g_ptr_array_add(names, (char *)name);
}

static bool read_next_name(struct receiver_search *search, struct snapshot *snapshot,
                           GError **error)
{
    search->name = g_queue_pop_head(&search->unread);
    search->flags = receiver_flags(search->receivers, search->name);
    bool is_type = search->flags & RECEIVER_TYPE, is_fragment = search->flags == RECEIVER_FRAGMENT;
    g_autoptr(file_vector) files =
        snapshot_files_with_word(snapshot, search->name, WORD_USED, error);
    g_autoptr(file_vector) with_term = files && files->count && !is_type
                                           ? files_with_term(snapshot, search->name, error)
                                           : file_vector_new();
    if (!files || !with_term)
        return false;
    size_t kept = 0;
    VECTOR_FOREACH (const struct indexed_file, file, files) {
        bool is_user = vector_search(search->users, file, file_compare);
        if (is_user && !is_fragment)
            note_in_file(search->receivers, file->path, search->name);
        bool is_in_macro =
            (file->flags & WORD_FEEDS_MACRO) || vector_search(with_term, file, file_compare);
        /* The macros of a source file matter only where it has the member's name too. */
        if (language_is_c_family(file->language) &&
            (is_type || (is_in_macro && (is_user || !path_is_translation_unit(file->path)))))
            files->items[kept++] = *file;
    }
    files->count = kept;
    search->has_given_up |= files->count >= search->reads_left;
    if (search->has_given_up)
        return true;
    search->reads_left -= files->count + 1;
    return sweep_files(snapshot, files, &(struct sweep_job){examine, take, search, .stream = NULL},
                       error);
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
        FOREACH_DECLARATION(each, made)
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
        report(found, *owner, RECEIVER_TYPE);
    struct resolver *resolver = question_begin(snapshot, NULL);
    VECTOR_FOREACH (const struct selected_definition, member, &selector->definitions) {
        resolver_restart(resolver);
        note_in_file(search->receivers, member->file.path, NULL);
        report_around(found, resolver, resolver_file(resolver, &member->file), member->offset);
    }
    take(NULL, slice_of_string(found), search);
    return question_end(resolver, NULL, error);
}

bool receivers_find(const struct selector *selector, struct snapshot *snapshot,
                    const file_vector *users, struct receivers **found, GError **error)
{
    snapshot = snapshot_whole(snapshot);

    *found = g_new(struct receivers, 1);
    **found = (struct receivers){
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        files_with_term(snapshot, selector->name.name, error)};
    struct receiver_search search = {*found, G_QUEUE_INIT, .users = users,
                                     .reads_left = MAX(READS_MIN, 2 * users->count)};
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
