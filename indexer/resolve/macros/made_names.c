#include "resolve/macros/made_names.h"

#include "extract/analyser.h"
#include "resolve/macros/expansion_check.h"
#include "resolve/macros/name_fragments.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"

enum {
    FILES_MAX = 300,
    BRIEF_FILES_MAX = 4,
    BRIEF_FRAGMENTS_MAX = 6,
    HEAD_FRAGMENTS_MAX = 12,
    STEPS_MAX = 2000,
    PARSED_BYTES_MAX = 6 << 20,
    WRAPPERS_MAX = 6, /* macros between a list and its use */
    USES_EACH = 64,   /* of one name in one file */
    USES_IN_FUNCTION = 4,
    RARE_FRAGMENT_FILES = 16,
};

struct made_search {
    struct expansion_checks checks;
    unsigned files_left;
    bool is_brief;
    const char *last_path; /* that was loaded */
    made_definition_vector *found;
};

static bool is_spent(const struct made_search *search)
{
    return !search->files_left || !search->checks.steps_left || !search->checks.bytes_left ||
           search->checks.error;
}

/* Loads a file, and gives the occurrences of `name` in it; NULL if it cannot or may not. */
static hit_vector *load_hits(struct made_search *search, struct source *source,
                             const struct indexed_file *file, const char *name)
{
    if (is_spent(search) ||
        !source_load(source, search->checks.snapshot, file, &search->checks.error))
        return NULL;
    search->files_left--;
    search->last_path = g_string_chunk_insert_const(search->checks.strings, file->path);
    hit_vector *hits = hit_vector_new();
    source_hits_of(source, slice_of(name), hits);
    return hits;
}

static void pass_over(struct made_search *search, const struct indexed_file *file)
{
    search->checks.passed_over = g_string_chunk_insert_const(search->checks.strings, file->path);
}

static bool follow(struct made_search *search, struct source *source,
                   const struct indexed_file *file, const struct hit *hit,
                   struct made_definition *made);

/* Tries the uses of a macro whose body holds the followed piece, its own file's first. */
static bool follow_uses(struct made_search *search, const struct macro *wrapper,
                        struct made_definition *made)
{
    g_autoptr(file_vector) files = snapshot_files_with_word(search->checks.snapshot, wrapper->name,
                                                            WORD_NAME, &search->checks.error);
    if (!files)
        return false;
    keep_preprocessed(files);
    files_sort_by_nearness(files, wrapper->file.path);
    g_autoptr(Source) source = source_new();
    bool is_made = false;
    for (size_t i = 0; i < files->count && !is_made; i++) {
        const struct indexed_file *file = &files->items[i];
        g_autoptr(hit_vector) hits = load_hits(search, source, file, wrapper->name);
        if (hits && hits->count > USES_EACH)
            pass_over(search, file);
        for (guint j = 0; hits && j < MIN(hits->count, USES_EACH) && !is_made; j++)
            is_made = follow(search, source, file, &hits->items[j], made);
    }
    return is_made;
}

static bool is_macro_or_parameter(struct made_search *search, const struct macro *wrapper,
                                  const char *name)
{
    for (size_t i = 0; i < wrapper->parameters.count; i++)
        if (wrapper->parameters.items[i] == name)
            return true;
    return macro_table_all(search->checks.table, name, wrapper->file.path)->len > 0;
}

/* Whether the piece at `at` of a macro's body can become a definition, so that the macro's uses are
 * worth reading: as a macro's whole argument, or as the very name after what may be its type. */
static bool is_promising(struct made_search *search, const struct macro *wrapper, size_t at)
{
    const struct piece *piece = &wrapper->body.items[at];
    const char *before = at > 0 ? piece[-1].text : ",";
    const char *after = at + 1 < wrapper->body.count ? piece[1].text : ",";
    if (search->checks.wrappers->len)
        return true;
    size_t call = pieces_enclosing_call(&wrapper->body, at);
    if (call != at && strchr("(,", *before) && strchr("),", *after))
        return is_macro_or_parameter(search, wrapper, wrapper->body.items[call].text);
    if (piece->text != search->checks.name || *before == '#' || *after == '#')
        return false;
    if (strchr("{,", *before))
        return strchr(",=};", *after);
    return (piece_is_name(piece - 1) && strcmp(before, "return") != 0) || strchr("*&>})", *before);
}

/* Whether following a reference leads to a definition of the name. */
static bool follow(struct made_search *search, struct source *source,
                   const struct indexed_file *file, const struct hit *hit,
                   struct made_definition *made)
{
    GPtrArray *wrappers = search->checks.wrappers;
    bool is_use = hit->role == ROLE_REF && hit->binding == NONE && hit->kind != KIND_MACRO;
    if (!is_use || is_spent(search))
        return false;
    struct extent enclosing = source_macro_at(source, hit->offset);
    if (!enclosing.name.data)
        return expansion_check_use(&search->checks, source, file, hit->offset, made);
    if (wrappers->len == WRAPPERS_MAX) {
        pass_over(search, file);
        return false;
    }

    struct macro *wrapper = macro_read(source, file, enclosing.name_offset, search->checks.strings);
    bool is_worth_it = false;
    for (size_t at = 0; at < wrapper->body.count; at++) {
        wrapper->body.items[at].is_followed = wrapper->body.items[at].offset == hit->offset;
        is_worth_it |= wrapper->body.items[at].is_followed && is_promising(search, wrapper, at);
    }
    g_ptr_array_add(wrappers, wrapper);
    bool is_made = is_worth_it && follow_uses(search, wrapper, made);
    g_ptr_array_set_size(wrappers, (int)wrappers->len - 1);
    return is_made;
}

static bool try_hit(struct made_search *search, struct source *source,
                    const struct indexed_file *file, const struct hit *hit)
{
    struct made_definition made = {.file = *file, .offset = hit->offset, .length = hit->length};
    if (!follow(search, source, file, hit, &made))
        return false;
    made.file.path = store_keep_path(snapshot_store(search->checks.snapshot), made.file.path);
    *vector_push(search->found) = made;
    return true;
}

/* What a function's own macros make is of use only in it, so only a file that uses the name can. */
static void search_file(struct made_search *search, const struct indexed_file *file,
                        const char *fragment, bool uses_name)
{
    g_autoptr(Source) source = source_new();
    g_autoptr(hit_vector) hits = load_hits(search, source, file, fragment);
    for (guint i = 0, tried = 0; hits && i < hits->count; i++) {
        const struct hit *hit = &hits->items[i];
        if (!hit->feeds_macro)
            continue;
        struct extent function = source_function_at(source, hit->offset);
        bool is_in_body = function.name.data && !hit->heads_function &&
                          !source_macro_at(source, hit->offset).name.data &&
                          source_line_at(source, hit->offset).offset > function.name_offset;
        if (is_in_body && !(uses_name && (search->checks.kinds & BIT(KIND_LOCAL))))
            continue;
        if (tried++ == USES_EACH) {
            pass_over(search, file);
            break;
        }
        try_hit(search, source, file, hit);
    }
}

static bool holds(file_vector *files, const struct indexed_file *file)
{
    return files && vector_search(files, file, file_compare);
}

static int compare_rarity(const void *a, const void *b)
{
    const struct fragment *left = a, *right = b;
    return left->is_odd != right->is_odd ? left->is_odd - right->is_odd
                                         : (int)left->files->count - (int)right->files->count;
}

/* SYSCALL_DEFINE3(write, ...) { is the likeliest maker of sys_write, however common `write` is. */
static void search_heads(struct made_search *search, const struct fragment *fragment)
{
    enum { HEAD_FILES_MAX = 40 };
    g_autoptr(Source) source = source_new();
    unsigned files_left = search->files_left, tried = 0;
    VECTOR_FOREACH (const struct indexed_file, file, fragment->files) {
        if (!(file->flags & WORD_NON_MEMBER_DEF) || tried++ >= HEAD_FILES_MAX)
            continue;
        g_autoptr(hit_vector) hits = load_hits(search, source, file, fragment->text);
        for (size_t i = 0; hits && i < hits->count; i++)
            if (hits->items[i].heads_function)
                try_hit(search, source, file, &hits->items[i]);
    }
    search->files_left = files_left;
}

/* First the heads of functions. Then the files that also use the name, since most such names are
 * static, or that have the rest of it in a macro. Then the others, by the rarest fragments; a
 * common one only if macros have its rest. */
static void search_fragments(struct made_search *search, file_vector *users)
{
    struct expansion_checks *checks = &search->checks;
    g_autoptr(fragment_vector) fragments = fragments_of(checks->name);
    for (size_t i = 1; !search->is_brief && i < MIN(fragments->count, HEAD_FRAGMENTS_MAX) &&
                       !search->found->count;
         i++) {
        if (!fragment_find_files(&fragments->items[i], checks->snapshot, SIZE_MAX, &checks->error))
            return;
        search_heads(search, &fragments->items[i]);
    }
    for (int wants_near = 1; wants_near >= 0 && !search->found->count && !is_spent(search);
         wants_near--) {
        if (!wants_near && !search->is_brief)
            vector_sort(fragments, compare_rarity);
        for (size_t i = 0; i < fragments->count && !search->found->count && !is_spent(search);
             i++) {
            struct fragment *fragment = &fragments->items[i];
            if (search->is_brief && i == BRIEF_FRAGMENTS_MAX)
                break;
            if (!fragment->files &&
                !fragment_find_files(fragment, checks->snapshot,
                                     search->is_brief ? BRIEF_FILES_MAX : SIZE_MAX, &checks->error))
                return;
            if (!wants_near && fragment->files->count > RARE_FRAGMENT_FILES &&
                !fragment_has_its_rest(fragment))
                continue;
            VECTOR_FOREACH (const struct indexed_file, file, fragment->files) {
                bool is_near = holds(users, file) || holds(fragment->with_prefix, file) ||
                               holds(fragment->with_suffix, file);
                /* Beside a written definition, a macro only exports or registers it. */
                const struct indexed_file *user = vector_search(users, file, file_compare);
                if (is_near == wants_near &&
                    !(search->is_brief && user && (user->flags & WORD_GLOBAL_DEF)))
                    search_file(search, file, fragment->text, holds(users, file));
            }
        }
    }
}

/* The nearest macro before `offset` that is given the name, else the name's first use. */
static void search_function(struct made_search *search, const struct indexed_file *file,
                            uint32_t offset)
{
    g_autoptr(Source) source = source_new();
    g_autoptr(hit_vector) hits = load_hits(search, source, file, search->checks.name);
    struct extent function = source_function_at(source, offset);
    bool may_be_local = hits && function.name.data && !source_macro_at(source, offset).name.data;
    for (guint i = may_be_local ? hits->count : 0, tried = 0; i-- > 0;) {
        const struct hit *hit = &hits->items[i];
        if (hit->offset < function.start)
            break;
        bool is_first = i == 0 || hit[-1].offset < function.start;
        if (hit->offset <= offset && !(hit->access & ACCESS_CALL) &&
            (is_first || (hit->feeds_macro && tried++ < USES_IN_FUNCTION)) &&
            try_hit(search, source, file, hit))
            break;
    }
}

static int compare_definitions(const void *a, const void *b)
{
    const struct made_definition *left = a, *right = b;
    int order = file_compare(&left->file, &right->file);
    return order ? order : (left->offset > right->offset) - (left->offset < right->offset);
}

/* Several parts may have led to one head. */
static void put_in_order(made_definition_vector *found)
{
    vector_sort(found, compare_definitions);
    size_t kept = 0;
    VECTOR_FOREACH (struct made_definition, made, found) {
        if (kept && compare_definitions(&found->items[kept - 1], made) == 0)
            made_definition_clear(made);
        else
            found->items[kept++] = *made;
    }
    found->count = kept;
}

static void run(struct made_search *search, const struct made_request *request)
{
    struct expansion_checks *checks = &search->checks;
    if (request->file) {
        checks->kinds = BIT(KIND_LOCAL) | BIT(KIND_ARGUMENT);
        search_function(search, request->file, request->offset);
        return;
    }
    checks->kinds = ~(BIT(KIND_ARGUMENT) | (request->skips_locals ? BIT(KIND_LOCAL) : 0));
    g_autoptr(file_vector) users =
        snapshot_files_with_word(checks->snapshot, checks->name, WORD_NAME, &checks->error);
    if (!users)
        return;
    files_sort(users);
    search_fragments(search, users);
}

made_definition_vector *made_definitions_find(struct snapshot *snapshot,
                                              const struct made_request *request, char **cut_at,
                                              GError **error)
{
    g_autoptr(made_definition_vector) found = made_definition_vector_new();
    snapshot = snapshot_whole(snapshot);
    g_free(*cut_at);
    *cut_at = strlen(request->name) > FRAGMENTS_NAME_BYTES_MAX ? g_strdup("") : NULL;
    if (*cut_at)
        return g_steal_pointer(&found);

    g_autoptr(GStringChunk) strings = g_string_chunk_new(1 << 14);
    g_autoptr(GPtrArray) wrappers = g_ptr_array_new_with_free_func(macro_free);
    struct made_search search = {
        .checks = {.snapshot = snapshot,
                   .name = g_string_chunk_insert_const(strings, request->name),
                   .qualifier = slice_of(request->qualifier),
                   .strings = strings,
                   .table = macro_table_new(snapshot, strings),
                   .wrappers = wrappers,
                   .steps_left = STEPS_MAX,
                   .bytes_left = PARSED_BYTES_MAX},
        .files_left = request->is_brief ? BRIEF_FILES_MAX : FILES_MAX,
        .is_brief = request->is_brief,
        .last_path = "",
        .found = found};
    run(&search, request);
    put_in_order(found);
    *cut_at = g_strdup(request->is_brief   ? NULL
                       : is_spent(&search) ? search.last_path
                       : found->count      ? NULL
                                           : search.checks.passed_over);
    analyser_free(search.checks.analyser);
    GError **failure = &search.checks.error;
    if (macro_table_close(search.checks.table, *failure ? NULL : failure) && !*failure)
        return g_steal_pointer(&found);
    g_propagate_error(error, *failure);
    return NULL;
}
