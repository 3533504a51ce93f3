/* What macros declare: members in the body of a record, and the types of what resolve/macros/
 * finds. */
#include "resolve/c/rules.h"

#include "resolve/macros/made_names.h"
#include "snapshot/files.h"
#include "util/path.h"

enum { STATEMENT_MACROS_MAX = 8 };

struct scope *made_scope(struct tokens *expansion, int open, int close, const char *name)
{
    struct resolver *resolver = expansion->resolver;
    struct scope *scope = arena_alloc(&resolver->arena, sizeof *scope);
    *scope = (struct scope){expansion->file,
                            scope_at(resolver, expansion->file, expansion->offset),
                            KIND_STRUCT,
                            name,
                            resolver->empty,
                            (uint32_t)open + 1,
                            (uint32_t)MAX(close, open + 1),
                            expansion->offset,
                            .is_transparent = !*name,
                            .expansion = tokens_keep(expansion)};
    return scope;
}

enum kind kind_declared_at(struct tokens *tokens, int at, enum kind of_data)
{
    enum token_kind before = kind_at(tokens, at - 1), after = kind_at(tokens, at + 1);
    if (kind_at(tokens, at) != TOKEN_NAME || token_is_tag(before))
        return token_is_tag(before) && after == TOKEN_OPEN_BRACE ? KIND_STRUCT : KIND_UNKNOWN;
    bool follows_type = before == TOKEN_NAME || before == TOKEN_TYPE || before == TOKEN_QUALIFIER ||
                        token_is_pointer(before) || before == TOKEN_GREATER ||
                        before == TOKEN_CLOSE_BRACE || before == TOKEN_CLOSE_PAREN ||
                        before == TOKEN_COMMA || before == TOKEN_USING;
    if (!follows_type)
        return KIND_UNKNOWN;
    if (after == TOKEN_OPEN_PAREN)
        return before == TOKEN_COMMA || before == TOKEN_CLOSE_BRACE ||
                       kind_at(tokens, at + 2) == TOKEN_STAR
                   ? KIND_UNKNOWN
                   : KIND_FUNCTION;
    bool ends = after == TOKEN_SEMICOLON || after == TOKEN_COMMA || after == TOKEN_OPEN_BRACKET ||
                after == TOKEN_COLON || after == TOKEN_ASSIGN || after == TOKEN_END ||
                after == TOKEN_ATTRIBUTE || (after == TOKEN_CLOSE_PAREN && before == TOKEN_STAR);
    return !ends ? KIND_UNKNOWN
           : before == TOKEN_USING ||
                   kind_at(tokens, declaration_start(tokens, at)) == TOKEN_TYPEDEF
               ? KIND_TYPEDEF
               : of_data;
}

/* Sees each name that the statements of an expansion declare. True ends the walk. */
typedef bool declarator_visitor(struct tokens *tokens, int at, enum kind kind, void *data);

static bool walk_declarations(struct tokens *tokens, int first, int end, declarator_visitor *visit,
                              void *data);

/* Whether the name at `at` may be a macro that stands for whole declarations. */
static bool may_be_statement_macro(struct tokens *tokens, int at)
{
    enum token_kind next = kind_at(tokens, at + 1);
    return kind_at(tokens, at) == TOKEN_NAME &&
           (next == TOKEN_OPEN_PAREN || next == TOKEN_SEMICOLON || next == TOKEN_CLOSE_BRACE ||
            next == TOKEN_END || token_at(tokens, at + 1).starts_line || tokens->macro);
}

/* Walks the expansions of a macro at `at`. Gives the last token of its use, or LOST if it is none.
 */
static int walk_macro(struct tokens *tokens, int at, declarator_visitor *visit, void *data,
                      bool *is_over)
{
    struct declarations macros =
        may_be_statement_macro(tokens, at) ? macros_named(tokens, at) : (struct declarations){0};
    int end = LOST;
    for (size_t i = 0; i < MIN(macros.count, STATEMENT_MACROS_MAX) && !*is_over; i++) {
        int last;
        struct tokens *expansion = expand_macro(tokens, at, macros.items[i], &last);
        if (!expansion)
            continue;
        /* One that gives only a type, as in TAILQ_ENTRY(x) link; declares nothing itself. */
        bool is_type = kind_at(tokens, last + 1) == TOKEN_NAME &&
                       !token_at(tokens, last + 1).starts_line &&
                       kind_at(expansion, (int)expansion->after.count - 1) != TOKEN_SEMICOLON;
        if (is_type || kind_at(tokens, last + 1) == TOKEN_STAR)
            continue;
        end = last;
        *is_over = walk_declarations(expansion, 0, (int)expansion->after.count, visit, data);
    }
    return end;
}

static bool walk_declarations(struct tokens *tokens, int first, int end, declarator_visitor *visit,
                              void *data)
{
    if (!resolver_enter(tokens->resolver))
        return false;
    bool is_over = false, starts_statement = true, is_in_value = false;
    for (int at = first; at < end && at >= first && !is_over && kind_at(tokens, at) != TOKEN_END;) {
        enum token_kind kind = kind_at(tokens, at);
        int macro_end = starts_statement ? walk_macro(tokens, at, visit, data, &is_over) : LOST;
        enum kind declared = tokens->macro && !is_in_value && macro_end == LOST
                                 ? kind_declared_at(tokens, at, KIND_MEMBER)
                                 : KIND_UNKNOWN;
        is_over = is_over || (declared != KIND_UNKNOWN && visit(tokens, at, declared, data));
        int next =
            macro_end != LOST ? macro_end + 1 : token_past(tokens, at, file_is_cxx(tokens->file));
        /* The members of `union { ... };` are the record's own, and (*name) is a declarator. */
        bool is_unnamed =
            kind == TOKEN_OPEN_BRACE && token_is_tag(kind_at(tokens, at - 1)) &&
            (kind_at(tokens, next) == TOKEN_SEMICOLON || kind_at(tokens, next) == TOKEN_END);
        if (is_unnamed ||
            (kind == TOKEN_OPEN_PAREN && kind_at(tokens, at + 1) == TOKEN_STAR && !is_in_value))
            next = at + 1;
        /* for (int i = 0; ...) and if (auto p = ...) */
        bool opens_head = tokens->macro && (kind == TOKEN_FOR || kind == TOKEN_IF) &&
                          kind_at(tokens, at + 1) == TOKEN_OPEN_PAREN;
        next += opens_head;
        is_in_value = (is_in_value || kind == TOKEN_ASSIGN || declared == KIND_FUNCTION) &&
                      kind != TOKEN_SEMICOLON && kind != TOKEN_OPEN_BRACE;
        starts_statement = macro_end != LOST || opens_head || kind == TOKEN_SEMICOLON ||
                           kind == TOKEN_OPEN_BRACE || kind == TOKEN_COLON ||
                           (starts_statement && (kind == TOKEN_STATIC || kind == TOKEN_EXTERN ||
                                                 kind == TOKEN_QUALIFIER));
        at = next;
    }
    resolver_leave(tokens->resolver);
    return is_over;
}

static const char *macro_chain(struct resolver *resolver, const struct tokens *expansion)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (; expansion && expansion->macro; expansion = expansion->outer)
        g_string_prepend(g_string_prepend(names, names->len ? " > " : ""), expansion->macro->name);
    return resolver_intern(resolver, slice_of_string(names));
}

struct member_gathering {
    struct scope *record;
    GPtrArray *members;
    const struct tokens *last_expansion;
    struct tokens *kept;
};

static bool add_member(struct tokens *tokens, int at, enum kind kind, void *data)
{
    struct member_gathering *gathering = data;
    struct resolver *resolver = tokens->resolver;
    struct piece name = token_at(tokens, at);
    if (gathering->last_expansion != tokens)
        gathering->kept = tokens_keep(gathering->last_expansion = tokens);
    struct declaration *member = arena_alloc(&resolver->arena, sizeof *member);
    *member = (struct declaration){name.file,
                                   name.text,
                                   resolver->empty,
                                   name.offset,
                                   name.length,
                                   ROLE_DEF,
                                   kind,
                                   .is_inferred = true,
                                   .made_by = macro_chain(resolver, tokens),
                                   .scope = gathering->record,
                                   .expansion = gathering->kept,
                                   .at = at};
    if (kind == KIND_STRUCT)
        member->body = made_scope(tokens, at + 1, partner_of(tokens, at + 1), name.text);
    g_ptr_array_add(gathering->members, member);
    return false;
}

struct declarations made_members(struct resolver *resolver, struct scope *record)
{
    if (record->has_made_members || record->kind == KIND_ENUM ||
        !language_is_c_family(record->file->language))
        return record->made_members;
    record->has_made_members = true;
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    struct member_gathering gathering = {record, members, NULL, NULL};
    if (record->expansion) {
        walk_declarations(record->expansion, (int)record->start, (int)record->end, add_member,
                          &gathering);
    } else {
        struct tokens *tokens = tokens_at(resolver, record->file, record->start);
        int open = 0;
        while (kind_at(tokens, open) != TOKEN_OPEN_BRACE && kind_at(tokens, open) != TOKEN_END)
            open = token_past(tokens, open, false);
        /* Names in the body are looked up from inside it. */
        tokens = tokens_at(resolver, record->file,
                           kind_at(tokens, open) == TOKEN_END ? record->start
                                                              : token_at(tokens, open).offset);
        walk_declarations(tokens, 1, partner_of(tokens, 0), add_member, &gathering);
    }
    return record->made_members = declarations_of_array(resolver, members);
}

static bool take_if_named(struct tokens *tokens, int at, enum kind kind, void *data)
{
    struct declaration *made = data;
    if (token_at(tokens, at).text != made->name ||
        ((BIT(made->kind) & TAG_KINDS) != 0) != (kind == KIND_STRUCT))
        return false;
    made->expansion = tokens_keep(tokens);
    made->at = at;
    if (kind == KIND_STRUCT)
        made->body = made_scope(tokens, at + 1, partner_of(tokens, at + 1), made->name);
    return true;
}

void find_expansion(struct resolver *resolver, struct declaration *made)
{
    if (made->has_sought_expansion || !language_is_c_family(made->file->language))
        return;
    made->has_sought_expansion = true;
    struct tokens *tokens = tokens_at(resolver, made->file, made->offset);
    unsigned commas;
    int open = enclosing_bracket(tokens, 0, &commas);
    bool is_over = false;
    if (kind_at(tokens, open) == TOKEN_OPEN_PAREN && !tokens->is_directive) {
        struct declarations macros = macros_named(tokens, open - 1);
        for (size_t i = 0; i < MIN(macros.count, STATEMENT_MACROS_MAX) && !is_over; i++) {
            int last;
            struct tokens *expansion = expand_macro(tokens, open - 1, macros.items[i], &last);
            is_over = expansion && walk_declarations(expansion, 0, (int)expansion->after.count,
                                                     take_if_named, made);
        }
    }
}

static bool take_last_type(struct tokens *tokens, int at, enum kind kind, void *type)
{
    if (kind == KIND_MEMBER)
        *(const struct type **)type = read_declared_type(tokens, at, KIND_VARIABLE);
    return false;
}

const struct type *type_declared_by_macro(struct tokens *tokens, int at)
{
    const struct type *type = &unknown_type;
    walk_macro(tokens, at, take_last_type, &type, &(bool){false});
    return type;
}

static bool is_whole_argument(struct tokens *tokens, int at)
{
    enum token_kind before = kind_at(tokens, at - 1), after = kind_at(tokens, at + 1);
    return (before == TOKEN_OPEN_PAREN || before == TOKEN_COMMA) &&
           (after == TOKEN_CLOSE_PAREN || after == TOKEN_COMMA);
}

static bool is_at_margin(struct tokens *tokens, int at)
{
    uint32_t offset = token_at(tokens, at).offset;
    return source_line_at(file_source(tokens->resolver, tokens->file), offset).offset == offset;
}

struct declaration *field_of_macro_use(struct tokens *tokens, int at)
{
    enum { LOOK_BACK = 2000 };
    struct resolver *resolver = tokens->resolver;
    if (tokens->macro || tokens->is_directive ||
        source_function_at(file_source(resolver, tokens->file), tokens->offset).name.data)
        return NULL;
    const char *name = token_at(tokens, at).text;
    int field = LOST, depth = 0, least = 0;
    /* The nearest whole argument of that name, two macros deep in an earlier argument. The
     * outermost macro stands at the margin. */
    for (int each = at - 1; each > at - LOOK_BACK && field == LOST; each--) {
        enum token_kind kind = kind_at(tokens, each);
        depth += token_closes(kind) - token_opens(kind);
        least = MIN(least, depth);
        if (kind == TOKEN_END || (kind == TOKEN_NAME && token_at(tokens, each).starts_line &&
                                  is_at_margin(tokens, each)))
            break;
        if (token_at(tokens, each).text == name && least < 0 && depth >= least + 2 &&
            is_whole_argument(tokens, each))
            field = each;
    }
    if (field == LOST)
        return NULL;
    struct piece piece = token_at(tokens, field);
    struct declaration *declaration = arena_alloc(&resolver->arena, sizeof *declaration);
    *declaration = (struct declaration){
        tokens->file,
        name,
        resolver->empty,
        piece.offset,
        piece.length,
        ROLE_DEF,
        KIND_MEMBER,
        .is_inferred = true,
        .made_by = token_at(tokens, enclosing_bracket(tokens, field, &(unsigned){0}) - 1).text,
        .owner_name = resolver->empty,
        .has_sought_expansion = true};
    return declaration;
}

static struct declaration *declaration_of_made(struct resolver *resolver, const char *name,
                                               const struct made_definition *made, bool is_local)
{
    struct code_file *file = resolver_file(resolver, &made->file);
    file_source(resolver, file);
    struct declaration *declaration = arena_alloc(&resolver->arena, sizeof *declaration);
    *declaration = (struct declaration){
        file,
        name,
        resolver->empty,
        made->offset,
        made->length,
        ROLE_DEF,
        made->kind,
        .is_local = is_local,
        .is_inferred = true,
        .made_by = resolver_intern(resolver, slice_of(made->macros)),
        .owner_name = resolver_intern(resolver, slice_of(made->open_container)),
        .enum_name = resolver_intern(resolver, slice_of(made->container))};
    return declaration;
}

enum effort { EFFORT_NONE, EFFORT_BRIEF, EFFORT_FULL };

static bool defines_external(struct resolver *resolver, const struct indexed_file *file,
                             const char *name)
{
    struct declarations declared =
        file_name(resolver, resolver_file(resolver, file), name)->declarations;
    FOREACH_DECLARATION (each, declared)
        if (each->role == ROLE_DEF && !each->is_inferred &&
            language_is_c_family(each->file->language) && !declaration_is_internal(resolver, each))
            return true;
    return false;
}

/* The search takes many times a lookup, so it is spared where what is written explains the uses: a
 * definition in the tree's include/, or an external one that its own part of the tree uses.
 * Members, locals and the static functions of some other part explain nothing. */
static enum effort effort_for(struct resolver *resolver, const char *name)
{
    enum { READ_MAX = 8, FEW_USERS = 300 };
    g_autoptr(file_vector) defining = file_vector_new();
    enum effort least = EFFORT_NONE;
    bool is_public = false;
    VECTOR_FOREACH (const struct indexed_file, file, files_with(resolver, name, WORD_GLOBAL_DEF)) {
        if (!(file->flags & WORD_NON_MEMBER_DEF)) {
            least = EFFORT_BRIEF;
            continue;
        }
        *vector_push(defining) = *file;
        is_public |= g_str_has_prefix(file->path, "include/");
    }
    if (resolver->error || (is_public && least == EFFORT_NONE))
        return least;
    g_autoptr(file_vector) users =
        defining->count
            ? snapshot_files_with_word(resolver->snapshot, name, WORD_NAME, &resolver->error)
            : NULL;
    /* Other structs may get a member of this name from a macro, and other ports their variant. */
    if ((least == EFFORT_BRIEF || defining->count > 1) && users && users->count <= FEW_USERS)
        return EFFORT_FULL;
    enum effort effort = is_public ? EFFORT_NONE : EFFORT_FULL;
    for (size_t i = 0; users && i < MIN(defining->count, READ_MAX) && effort != EFFORT_NONE; i++) {
        const struct indexed_file *file = &defining->items[i];
        size_t top_folder = strcspn(file->path, "/") + 1, neighbours = 0;
        bool is_in_header = false, is_declared_public = false;
        VECTOR_FOREACH (const struct indexed_file, user, users) {
            neighbours += strncmp(user->path, file->path, top_folder) == 0;
            is_in_header |= (user->flags & WORD_DECL) && !path_is_translation_unit(user->path);
            is_declared_public |=
                (user->flags & WORD_DECL) && g_str_has_prefix(user->path, "include/");
        }
        if (is_declared_public && has_own_headers(resolver, file->path))
            continue;
        /* The only definition of what a header declares need not be read, unless it is in a header
         * too, and so most likely static. */
        if ((is_in_header && defining->count == 1 && neighbours > 1 &&
             path_is_translation_unit(file->path)) ||
            defines_external(resolver, file, name))
            effort = neighbours > 1 ? EFFORT_NONE : EFFORT_BRIEF;
        else if (neighbours == users->count)
            effort = EFFORT_BRIEF;
    }
    return MAX(effort, least);
}

bool made_search_is_long(struct resolver *resolver, const char *name)
{
    return effort_for(resolver, name) == EFFORT_FULL;
}

struct declarations made_declarations(struct resolver *resolver, const char *name,
                                      const char *qualifier, struct code_file *file,
                                      uint32_t offset, bool includes_locals)
{
    static const char question;
    uintptr_t function =
        file ? source_function_at(file_source(resolver, file), offset).name_offset : 0;
    struct declarations *known =
        resolver_memo(resolver, &question, name, file ? (const void *)file : qualifier,
                      2 * function + includes_locals, sizeof *known);
    if (known->items || resolver->error)
        return *known;
    enum effort effort = !file && includes_locals ? effort_for(resolver, name) : EFFORT_FULL;
    if (effort == EFFORT_NONE || resolver->error)
        return *known;
    struct made_request request = {
        name,  qualifier, !includes_locals, effort == EFFORT_BRIEF, file ? &file->indexed : NULL,
        offset};
    g_autofree char *cut_at = NULL;
    g_autoptr(made_definition_vector) found =
        made_definitions_find(resolver->snapshot, &request, &cut_at, &resolver->error);
    if (cut_at)
        resolver->cut_at = resolver_intern(resolver, slice_of(cut_at));
    struct declarations list = declarations_with_room(resolver, found ? found->count : 0);
    for (size_t i = 0; found && i < found->count; i++)
        list.items[list.count++] = declaration_of_made(resolver, name, &found->items[i],
                                                       file || found->items[i].kind == KIND_LOCAL);
    /* A later use in the function may see a local that an earlier one does not. */
    if (list.count || !file)
        *known = list;
    return list;
}

struct declarations made_records(struct resolver *resolver, const struct type *type)
{
    struct declarations list =
        resolver->may_search_macros || (!type->owner && *type->name)
            ? made_declarations(resolver, type->name, resolver->empty, NULL, 0, false)
            : (struct declarations){0};
    KEEP_DECLARATIONS(resolver, each, list,
                      (BIT(each->kind) & TAG_KINDS) &&
                          (find_expansion(resolver, each), each->body));
    return list;
}
