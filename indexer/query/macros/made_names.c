#include "query/macros/made_names.h"

#include "query/files.h"
#include "query/macros/made_stems.h"
#include "query/macros/made_trial.h"
#include "syntax/analyser.h"

enum {
    FILES_MAX = 300,
    STEPS_MAX = 2000,
    PARSED_BYTES_MAX = 6 << 20,
    CARRIERS_MAX = 6, /* macros between a list and its use */
    USES_EACH = 64,   /* of one name in one file */
    USES_IN_FUNCTION = 4,
    RARE_STEM_FILES = 16,
};

struct hunt {
    struct trials trials;
    unsigned files_left;
    const char *last_path; /* that was loaded */
    GArray *found;
};

static bool is_spent(const struct hunt *hunt)
{
    return !hunt->files_left || !hunt->trials.steps_left || !hunt->trials.bytes_left ||
           hunt->trials.error;
}

/* Loads a file, and gives the occurrences of `name` in it; NULL if it cannot or may not. */
static GArray *load_hits(struct hunt *hunt, struct source *source, const struct indexed_file *file,
                         const char *name)
{
    if (is_spent(hunt) || !source_load(source, hunt->trials.query, file, &hunt->trials.error))
        return NULL;
    hunt->files_left--;
    hunt->last_path = g_string_chunk_insert_const(hunt->trials.strings, file->path);
    GArray *hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    source_hits_of(source, slice_of(name), hits);
    return hits;
}

static void pass_over(struct hunt *hunt, const struct indexed_file *file)
{
    hunt->trials.passed_over = g_string_chunk_insert_const(hunt->trials.strings, file->path);
}

static bool follow(struct hunt *hunt, struct source *source, const struct indexed_file *file,
                   const struct hit *hit, struct made_definition *made);

static int compare_paths(const void *a, const void *b, void *first)
{
    const char *left = ((const struct indexed_file *)a)->path;
    const char *right = ((const struct indexed_file *)b)->path;
    int order = (strcmp(right, first) == 0) - (strcmp(left, first) == 0);
    return order ? order : strcmp(left, right);
}

/* Tries the uses of a macro whose body holds the followed piece, its own file's first. */
static bool follow_uses(struct hunt *hunt, const struct macro *carrier,
                        struct made_definition *made)
{
    g_autoptr(GArray) files =
        query_files_with_word(hunt->trials.query, carrier->name, WORD_NAME, &hunt->trials.error);
    if (!files)
        return false;
    keep_preprocessed(files);
    g_array_sort_with_data(files, compare_paths, carrier->file.path);
    struct source *source = source_new();
    bool is_made = false;
    for (guint i = 0; i < files->len && !is_made; i++) {
        const struct indexed_file *file = &g_array_index(files, struct indexed_file, i);
        g_autoptr(GArray) hits = load_hits(hunt, source, file, carrier->name);
        if (hits && hits->len > USES_EACH)
            pass_over(hunt, file);
        for (guint j = 0; hits && j < MIN(hits->len, USES_EACH) && !is_made; j++)
            is_made = follow(hunt, source, file, &g_array_index(hits, struct hit, j), made);
    }
    source_free(source);
    return is_made;
}

static bool is_macro_or_parameter(struct hunt *hunt, const struct macro *carrier, const char *name)
{
    for (size_t i = 0; i < carrier->parameters.count; i++)
        if (carrier->parameters.items[i] == name)
            return true;
    return macro_table_all(hunt->trials.table, name, carrier->file.path)->len > 0;
}

/* Whether the piece at `at` of a macro's body can become a definition, so that the macro's uses are
 * worth reading: as a macro's whole argument, or as the very name after what may be its type. */
static bool is_promising(struct hunt *hunt, const struct macro *carrier, size_t at)
{
    const struct piece *piece = &carrier->body.items[at];
    const char *before = at > 0 ? piece[-1].text : ",";
    const char *after = at + 1 < carrier->body.count ? piece[1].text : ",";
    if (hunt->trials.carriers->len)
        return true;
    size_t call = pieces_enclosing_call(&carrier->body, at);
    if (call != at && strchr("(,", *before) && strchr("),", *after))
        return is_macro_or_parameter(hunt, carrier, carrier->body.items[call].text);
    if (piece->text != hunt->trials.name || *before == '#' || *after == '#')
        return false;
    if (strchr("{,", *before))
        return strchr(",=};", *after);
    return (piece_is_name(piece - 1) && strcmp(before, "return") != 0) || strchr("*&>})", *before);
}

/* Whether following a reference leads to a definition of the name. */
static bool follow(struct hunt *hunt, struct source *source, const struct indexed_file *file,
                   const struct hit *hit, struct made_definition *made)
{
    GPtrArray *carriers = hunt->trials.carriers;
    bool is_use = hit->role == ROLE_REF && hit->binding == NONE && hit->kind != KIND_MACRO;
    if (!is_use || is_spent(hunt))
        return false;
    struct extent holder = source_macro_at(source, hit->offset);
    if (!holder.name.data)
        return made_trial(&hunt->trials, source, file, hit->offset, made);
    if (carriers->len == CARRIERS_MAX) {
        pass_over(hunt, file);
        return false;
    }

    struct macro *carrier = macro_read(source, file, holder.name_offset, hunt->trials.strings);
    bool is_worth_it = false;
    for (size_t at = 0; at < carrier->body.count; at++) {
        carrier->body.items[at].is_followed = carrier->body.items[at].offset == hit->offset;
        is_worth_it |= carrier->body.items[at].is_followed && is_promising(hunt, carrier, at);
    }
    g_ptr_array_add(carriers, carrier);
    bool is_made = is_worth_it && follow_uses(hunt, carrier, made);
    g_ptr_array_set_size(carriers, (int)carriers->len - 1);
    return is_made;
}

static bool try_hit(struct hunt *hunt, struct source *source, const struct indexed_file *file,
                    const struct hit *hit)
{
    struct made_definition made = {.file = *file, .offset = hit->offset, .length = hit->length};
    if (!follow(hunt, source, file, hit, &made))
        return false;
    made.file.path = g_strdup(made.file.path);
    g_array_append_val(hunt->found, made);
    return true;
}

/* What a function's own macros make is of use only in it, so only a file that uses the name can. */
static void search_file(struct hunt *hunt, const struct indexed_file *file, const char *stem,
                        bool uses_name)
{
    struct source *source = source_new();
    g_autoptr(GArray) hits = load_hits(hunt, source, file, stem);
    for (guint i = 0, tried = 0; hits && i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        if (!hit->feeds_macro)
            continue;
        struct extent function = source_function_at(source, hit->offset);
        bool is_in_body = function.name.data && !hit->heads_function &&
                          !source_macro_at(source, hit->offset).name.data &&
                          source_line_at(source, hit->offset).offset > function.name_offset;
        if (is_in_body && !(uses_name && (hunt->trials.kinds & BIT(KIND_LOCAL))))
            continue;
        if (tried++ == USES_EACH) {
            pass_over(hunt, file);
            break;
        }
        try_hit(hunt, source, file, hit);
    }
    source_free(source);
}

static bool holds(GArray *files, const struct indexed_file *file)
{
    return files && g_array_binary_search(files, file, file_compare, NULL);
}

static int compare_rarity(const void *a, const void *b)
{
    const struct stem *left = a, *right = b;
    return left->is_odd != right->is_odd ? left->is_odd - right->is_odd
                                         : (int)left->files->len - (int)right->files->len;
}

/* First the files that also use the name, since most such names are static, or that have the rest
 * of it in a macro. Then the others, by the rarest stems; a common one only if macros have its
 * rest. */
static void search_stems(struct hunt *hunt, GArray *users)
{
    struct trials *trials = &hunt->trials;
    g_autoptr(GArray) stems = stems_of(trials->name);
    for (int wants_near = 1; wants_near >= 0 && !hunt->found->len && !is_spent(hunt);
         wants_near--) {
        if (!wants_near)
            g_array_sort(stems, compare_rarity);
        for (guint i = 0; i < stems->len && !hunt->found->len && !is_spent(hunt); i++) {
            struct stem *stem = &g_array_index(stems, struct stem, i);
            if (wants_near && !stem_find_files(stem, trials->query, &trials->error))
                return;
            if (!wants_near && stem->files->len > RARE_STEM_FILES && !stem_has_its_rest(stem))
                continue;
            for (guint j = 0; j < stem->files->len; j++) {
                const struct indexed_file *file =
                    &g_array_index(stem->files, struct indexed_file, j);
                bool is_near = holds(users, file) || holds(stem->with_prefix, file) ||
                               holds(stem->with_suffix, file);
                if (is_near == wants_near)
                    search_file(hunt, file, stem->text, holds(users, file));
            }
        }
    }
}

/* The nearest macro before `offset` that is given the name, else the name's first use. */
static void search_function(struct hunt *hunt, const struct indexed_file *file, uint32_t offset)
{
    struct source *source = source_new();
    g_autoptr(GArray) hits = load_hits(hunt, source, file, hunt->trials.name);
    struct extent function = source_function_at(source, offset);
    bool may_be_local = hits && function.name.data && !source_macro_at(source, offset).name.data;
    for (guint i = may_be_local ? hits->len : 0, tried = 0; i-- > 0;) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        if (hit->offset < function.start)
            break;
        bool is_first = i == 0 || hit[-1].offset < function.start;
        if (hit->offset <= offset && !(hit->access & ACCESS_CALL) &&
            (is_first || (hit->feeds_macro && tried++ < USES_IN_FUNCTION)) &&
            try_hit(hunt, source, file, hit))
            break;
    }
    source_free(source);
}

static void clear_definition(void *item)
{
    struct made_definition *made = item;
    g_free(made->file.path);
    g_free(made->container);
    g_free(made->open_container);
    g_free(made->macros);
}

static int compare_definitions(const void *a, const void *b)
{
    const struct made_definition *left = a, *right = b;
    int order = file_compare(&left->file, &right->file);
    return order ? order : (left->offset > right->offset) - (left->offset < right->offset);
}

/* Several parts may have led to one head. */
static void put_in_order(GArray *found)
{
    g_array_sort(found, compare_definitions);
    for (guint i = found->len; i-- > 1;)
        if (compare_definitions(&g_array_index(found, struct made_definition, i - 1),
                                &g_array_index(found, struct made_definition, i)) == 0)
            g_array_remove_index(found, i);
}

static void search(struct hunt *hunt, const struct made_request *request)
{
    struct trials *trials = &hunt->trials;
    if (request->file) {
        trials->kinds = BIT(KIND_LOCAL) | BIT(KIND_ARGUMENT);
        search_function(hunt, request->file, request->offset);
        return;
    }
    trials->kinds = ~(BIT(KIND_ARGUMENT) | (request->skips_locals ? BIT(KIND_LOCAL) : 0));
    g_autoptr(GArray) users =
        query_files_with_word(trials->query, trials->name, WORD_NAME, &trials->error);
    if (!users)
        return;
    file_list_sort(users);
    search_stems(hunt, users);
}

GArray *query_made_definitions(struct query *query, const struct made_request *request,
                               char **cut_at, GError **error)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct made_definition));
    g_array_set_clear_func(found, clear_definition);
    g_free(*cut_at);
    *cut_at = strlen(request->name) > STEMS_NAME_BYTES_MAX ? g_strdup("") : NULL;
    if (*cut_at)
        return g_steal_pointer(&found);

    g_autoptr(GStringChunk) strings = g_string_chunk_new(1 << 14);
    g_autoptr(GPtrArray) carriers = g_ptr_array_new_with_free_func(macro_free);
    struct hunt hunt = {.trials = {.query = query,
                                   .name = g_string_chunk_insert_const(strings, request->name),
                                   .qualifier = slice_of(request->qualifier),
                                   .strings = strings,
                                   .table = macro_table_new(query, strings),
                                   .carriers = carriers,
                                   .steps_left = STEPS_MAX,
                                   .bytes_left = PARSED_BYTES_MAX},
                        .files_left = FILES_MAX,
                        .last_path = "",
                        .found = found};
    search(&hunt, request);
    put_in_order(found);
    *cut_at = g_strdup(is_spent(&hunt) ? hunt.last_path
                       : found->len    ? NULL
                                       : hunt.trials.passed_over);
    analyser_free(hunt.trials.analyser);
    GError **failure = &hunt.trials.error;
    if (macro_table_close(hunt.trials.table, *failure ? NULL : failure) && !*failure)
        return g_steal_pointer(&found);
    g_propagate_error(error, *failure);
    return NULL;
}
