#include "query/made_names.h"

#include "query/files.h"
#include "query/made_trial.h"
#include "syntax/analyser.h"

enum {
    NAME_BYTES_MAX = 160,
    STEMS_MAX = 48,
    FILES_MAX = 160,
    STEPS_MAX = 1500,
    PARSED_BYTES_MAX = 6 << 20,
    CARRIERS_MAX = 6, /* macros between a list and its use */
    USES_EACH = 64,   /* of one name in one file */
};

/* A part of the name, and the files in which a macro has it. */
struct stem {
    const char *text;
    GArray *files;
};

struct hunt {
    struct trials trials;
    unsigned files_left;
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
    GArray *hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    source_hits_of(source, slice_of(name), hits);
    return hits;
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
    g_array_sort_with_data(files, compare_paths, carrier->file.path);
    struct source *source = source_new();
    bool is_made = false;
    for (guint i = 0; i < files->len && !is_made; i++) {
        const struct indexed_file *file = &g_array_index(files, struct indexed_file, i);
        g_autoptr(GArray) hits = load_hits(hunt, source, file, carrier->name);
        for (guint j = 0; hits && j < MIN(hits->len, USES_EACH) && !is_made; j++)
            is_made = follow(hunt, source, file, &g_array_index(hits, struct hit, j), made);
    }
    source_free(source);
    return is_made;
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
    if (carriers->len == CARRIERS_MAX)
        return false;

    struct macro *carrier = macro_read(source, file, holder.name_offset, hunt->trials.strings);
    VECTOR_FOREACH (struct piece, piece, &carrier->body)
        piece->is_followed = piece->offset == hit->offset;
    g_ptr_array_add(carriers, carrier);
    bool is_made = follow_uses(hunt, carrier, made);
    g_ptr_array_set_size(carriers, (int)carriers->len - 1);
    return is_made;
}

static void search_file(struct hunt *hunt, const struct indexed_file *file, const char *stem)
{
    struct source *source = source_new();
    g_autoptr(GArray) hits = load_hits(hunt, source, file, stem);
    for (guint i = 0, tried = 0; hits && i < hits->len && tried < USES_EACH; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        struct made_definition made = {.file = *file, .offset = hit->offset, .length = hit->length};
        tried += hit->feeds_macro;
        if (hit->feeds_macro && follow(hunt, source, file, hit, &made)) {
            made.file.path = g_strdup(file->path);
            g_array_append_val(hunt->found, made);
        }
    }
    source_free(source);
}

/* Where pasting may have joined two parts. */
static bool is_joint(const char *name, size_t at)
{
    if (at == 0 || !name[at])
        return true;
    char before = name[at - 1];
    return before == '_' || name[at] == '_' ||
           g_ascii_isdigit(before) != g_ascii_isdigit(name[at]) ||
           (g_ascii_isupper(name[at]) &&
            (!g_ascii_isupper(before) || g_ascii_islower(name[at + 1])));
}

static void clear_stem(void *stem)
{
    g_clear_pointer(&((struct stem *)stem)->files, g_array_unref);
}

/* Longest first, since a longer part is likelier to be the one, and is in fewer files. */
static GArray *find_stems(struct hunt *hunt)
{
    const char *name = hunt->trials.name;
    size_t total = strlen(name);
    GArray *stems = g_array_new(FALSE, FALSE, sizeof(struct stem));
    g_array_set_clear_func(stems, clear_stem);
    for (size_t length = total; length > 0 && stems->len < STEMS_MAX; length--) {
        for (size_t start = 0; start + length <= total; start++) {
            const char *last = &name[start + length - 1];
            /* After a prefix of one letter, as in kName, there may be no sign of a joint. */
            if (!(is_joint(name, start) || start == 1) || !is_joint(name, start + length) ||
                g_ascii_isdigit(name[start]) || (length < total && *last == '_'))
                continue;
            g_autofree char *text = g_strndup(name + start, length);
            struct stem stem = {g_string_chunk_insert_const(hunt->trials.strings, text), NULL};
            g_array_append_val(stems, stem);
        }
    }
    return stems;
}

/* The files that also use the name come first: most such names are static. */
static void search_stems(struct hunt *hunt, GArray *users)
{
    g_autoptr(GArray) stems = find_stems(hunt);
    for (int wants_users = 1; wants_users >= 0; wants_users--) {
        for (guint i = 0; i < stems->len && !hunt->found->len && !is_spent(hunt); i++) {
            struct stem *stem = &g_array_index(stems, struct stem, i);
            if (!stem->files)
                stem->files = query_files_with_word(hunt->trials.query, stem->text,
                                                    WORD_FEEDS_MACRO, &hunt->trials.error);
            if (stem->files)
                file_list_sort(stem->files);
            for (guint j = 0; stem->files && j < stem->files->len; j++) {
                const struct indexed_file *file =
                    &g_array_index(stem->files, struct indexed_file, j);
                if (g_array_binary_search(users, file, file_compare, NULL) == wants_users)
                    search_file(hunt, file, stem->text);
            }
        }
    }
}

static void clear_definition(void *item)
{
    struct made_definition *made = item;
    g_free(made->file.path);
    g_free(made->container);
    g_free(made->open_container);
    g_free(made->macros);
}

GArray *query_made_definitions(struct query *query, const char *name, bool *is_cut, GError **error)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct made_definition));
    g_array_set_clear_func(found, clear_definition);
    *is_cut = strlen(name) > NAME_BYTES_MAX;
    g_autoptr(GArray) users = query_files_with_word(query, name, WORD_NAME, error);
    if (!users || *is_cut)
        return users ? g_steal_pointer(&found) : NULL;
    file_list_sort(users);

    g_autoptr(GStringChunk) strings = g_string_chunk_new(1 << 14);
    g_autoptr(GPtrArray) carriers = g_ptr_array_new_with_free_func(macro_free);
    struct hunt hunt = {.trials = {.query = query,
                                   .name = g_string_chunk_insert_const(strings, name),
                                   .strings = strings,
                                   .table = macro_table_new(query, strings),
                                   .carriers = carriers,
                                   .steps_left = STEPS_MAX,
                                   .bytes_left = PARSED_BYTES_MAX},
                        .files_left = FILES_MAX,
                        .found = found};
    search_stems(&hunt, users);
    *is_cut = is_spent(&hunt);
    analyser_free(hunt.trials.analyser);
    GError **failure = &hunt.trials.error;
    if (macro_table_close(hunt.trials.table, *failure ? NULL : failure) && !*failure)
        return g_steal_pointer(&found);
    g_propagate_error(error, *failure);
    return NULL;
}
