#include "query/symbols/names.h"

#include "facts/typed_name.h"
#include "query/symbols/lookup.h"
#include "snapshot/files.h"
#include "store/entity_tables.h"
#include "store/terms.h"
#include "util/edit_distance.h"
#include "util/order.h"

/* What other steps of a suggestion take, in looks at a word. */
enum { EFFORT_OF_CLOSE_WORD = 32, POSTING_BYTES_PER_EFFORT = 16 };

enum { LETTER_PLACES_MAX = 3, LONG_NAME_LENGTH = 12 };
enum { RARE_POSTINGS_SIZE = 16, COMMON_POSTINGS_SIZE = 4096 };

/* A walk over words that can tell which of them the generation uses. */
struct word_walk {
    struct snapshot *snapshot;
    struct terms *terms;
    unsigned flags;            /* as in a name_choice */
    GHashTable *used_contents; /* those met so far: a file may hold 100,000 words */
    GError *error;
};

static struct word_walk walk_start(struct snapshot *snapshot, struct slice prefix, unsigned flags)
{
    return (struct word_walk){.snapshot = snapshot,
                              .terms = terms_open(snapshot_store(snapshot), prefix),
                              .flags = flags,
                              .used_contents = g_hash_table_new(NULL, NULL)};
}

static bool is_used(int64_t content, void *data)
{
    struct word_walk *walk = data;
    if (g_hash_table_contains(walk->used_contents, GSIZE_TO_POINTER(content)))
        return true;
    g_autoptr(file_vector) files = file_vector_new();
    if (!walk->error)
        store_files_with(snapshot_store(walk->snapshot), content, 0, files, &walk->error);
    files_keep_admitted(walk->snapshot, files);
    return files->count > 0 && g_hash_table_add(walk->used_contents, GSIZE_TO_POINTER(content));
}

static bool walk_is_at_used_word(struct word_walk *walk)
{
    return terms_find_posting(walk->terms, walk->flags, is_used, walk);
}

static bool walk_finish(struct word_walk *walk, GError **error)
{
    g_hash_table_unref(walk->used_contents);
    if (terms_close(walk->terms, walk->error ? NULL : &walk->error) && !walk->error)
        return true;
    g_propagate_error(error, walk->error);
    return false;
}

static void keep_first(GPtrArray *names, size_t limit)
{
    g_ptr_array_sort(names, compare_strings);
    if (limit && names->len > limit)
        g_ptr_array_set_size(names, (int)limit);
}

void names_sort_unique(GPtrArray *names)
{
    g_ptr_array_sort(names, compare_strings);
    guint kept = 0;
    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        if (kept == 0 || strcmp(name, names->pdata[kept - 1]) != 0) {
            names->pdata[i] = names->pdata[kept];
            names->pdata[kept++] = name;
        }
    }
    g_ptr_array_set_size(names, (int)kept);
}

GPtrArray *query_complete(struct snapshot *snapshot, const char *prefix, unsigned flags,
                          size_t limit, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    struct word_walk walk = walk_start(snapshot, slice_of(prefix), flags);
    /* Words come with case folded, so the first `limit` bytewise may come last. */
    const char *bound = NULL;
    for (struct slice term; terms_next(walk.terms, &term);) {
        if (!slice_starts_with(term, slice_of(prefix)) ||
            (bound && slice_compare(term, slice_of(bound)) > 0) || !walk_is_at_used_word(&walk))
            continue;
        g_ptr_array_add(names, slice_dup(term));
        if (limit && names->len > 2 * limit) {
            keep_first(names, limit);
            bound = names->pdata[limit - 1];
        }
    }
    if (!walk_finish(&walk, error) ||
        (snapshot_has_precision(snapshot) &&
         !store_entity_names(snapshot_store(snapshot), prefix, flags, limit, names, error)))
        return NULL;
    if (snapshot_has_precision(snapshot))
        names_sort_unique(names);
    keep_first(names, limit);
    return g_steal_pointer(&names);
}

GPtrArray *query_choose_names(struct snapshot *snapshot, const struct name_choice *choice,
                              GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    struct word_walk walk = walk_start(snapshot, slice_of(choice->prefix), choice->flags);

    size_t limit = choice->limit ? choice->limit : SIZE_MAX;
    size_t spent = 0;
    for (struct slice term; names->len < limit && terms_next(walk.terms, &term);) {
        if (choice->accepts(term, choice->data) && walk_is_at_used_word(&walk))
            g_ptr_array_add(names, slice_dup(term));
        if (choice->effort && ++spent % choice->effort == 0 && !choice->allows_more())
            break;
    }
    g_autoptr(GPtrArray) compiled = g_ptr_array_new_with_free_func(g_free);
    if (!walk_finish(&walk, error) ||
        (snapshot_has_precision(snapshot) &&
         !store_entity_names(snapshot_store(snapshot), choice->prefix, choice->flags,
                             choice->effort, compiled, error)))
        return NULL;
    for (guint i = 0; i < compiled->len && names->len < limit; i++)
        if (choice->accepts(slice_of(compiled->pdata[i]), choice->data))
            g_ptr_array_add(names, g_steal_pointer(&compiled->pdata[i]));
    names_sort_unique(names);
    return g_steal_pointer(&names);
}

struct close_name {
    char *text;
    unsigned edits;
    size_t postings_size; /* grows with the number of files that have it */
};

struct name_guess {
    struct snapshot *snapshot;
    struct slice name;
    unsigned flags;
    int64_t effort;
    bool *has_deferred; /* as for query_suggest_briefly; or NULL */
    VECTOR(struct close_name) found;
    bool has_one_edit;   /* some name is a single edit away */
    bool has_common_one; /* ... that thousands of files have */
};

/* Keeps the word that a walk is at, if it is close. */
static void consider(struct name_guess *guess, struct word_walk *walk, struct slice word)
{
    unsigned bound = guess->name.length < 5 ? 1 : 2;
    unsigned edits = edit_distance(guess->name, word, bound, true);
    if (edits > bound || slice_equal(word, guess->name))
        return;
    size_t size = terms_postings_size(walk->terms);
    guess->effort -= EFFORT_OF_CLOSE_WORD + (int64_t)size / POSTING_BYTES_PER_EFFORT;
    if (!walk_is_at_used_word(walk))
        return;
    *vector_push(&guess->found) = (struct close_name){slice_dup(word), edits, size};
    guess->has_common_one |= edits <= 1 && size >= COMMON_POSTINGS_SIZE;
    /* Many a short word is a name less its first letter. */
    guess->has_one_edit |=
        edits <= 1 && term_compare_folded(word, slice_of(guess->name.data + 1)) != 0;
}

/* Looks at the words that start like the name, outwards from its own place in the list, since most
 * slips come late in a word. Sets `*kept` to the length of the shortest start whose words were all
 * seen. */
static bool guess_by_start(struct name_guess *guess, size_t *kept, GError **error)
{
    *kept = MIN(guess->name.length, EDITED_LENGTH_MAX);
    for (struct slice done = {guess->name.data, 0}; *kept && guess->effort > 0;) {
        struct slice prefix = {guess->name.data, *kept * 2 / 3};
        bool had_one_edit = guess->has_one_edit;
        struct word_walk walk = walk_start(guess->snapshot, prefix, guess->flags);
        for (struct slice word; guess->effort > 0 && terms_next(walk.terms, &word);
             guess->effort--) {
            struct slice start = {word.data, MIN(word.length, done.length)};
            if (!done.length || term_compare_folded(start, done) != 0)
                consider(guess, &walk, word);
        }
        if (!walk_finish(&walk, error))
            return false;
        if (guess->effort > 0)
            *kept = (done = prefix).length;
        else
            guess->has_one_edit = had_one_edit; /* a better one may lie further on */
    }
    return true;
}

/* Looks up the name with `dropped` bytes at `at` replaced by `added`. */
static bool try_edit(struct name_guess *guess, size_t at, size_t dropped, const char *added,
                     GError **error)
{
    g_autofree char *edited = g_strdup_printf("%.*s%s%s", (int)at, guess->name.data, added,
                                              guess->name.data + at + dropped);
    struct word_walk walk = walk_start(guess->snapshot, slice_of(edited), guess->flags);
    for (struct slice word; terms_next(walk.terms, &word) && word.length == strlen(edited);)
        consider(guess, &walk, word);
    return walk_finish(&walk, error);
}

/* Tries single edits in the first `length` bytes. Swapped and extra bytes take a look each. A wrong
 * or missing byte takes a look for each letter, so those are tried only until one fits. */
static bool guess_by_edits(struct name_guess *guess, size_t length, GError **error)
{
    const char *name = guess->name.data;
    /* A long name is seldom within two edits of another by chance, so its start is right. */
    size_t letter_places =
        guess->found.count && guess->name.length >= LONG_NAME_LENGTH ? 0 : LETTER_PLACES_MAX;
    bool ok = true;
    for (size_t at = 0; ok && at < length && name[at + 1]; at++)
        ok = try_edit(guess, at, 2, (char[]){name[at + 1], name[at], 0}, error) &&
             try_edit(guess, at, 1, "", error);
    if (guess->has_deferred) {
        *guess->has_deferred = length && letter_places && !guess->has_one_edit;
        return ok;
    }
    for (size_t at = MIN(length, letter_places); ok && !guess->has_one_edit && at-- > 0;)
        for (const char *letter = "etiaorsncdlpmu_fbgvhkxwyzqj";
             ok && *letter && !guess->has_common_one; letter++)
            ok = try_edit(guess, at, 1, (char[]){*letter, 0}, error) &&
                 try_edit(guess, at, 0, (char[]){*letter, 0}, error);
    return ok;
}

static int compare_close_names(const void *left, const void *right)
{
    const struct close_name *a = left, *b = right;
    if (a->edits != b->edits)
        return a->edits < b->edits ? -1 : 1;
    /* Roughly, since the size also depends on the order in which files were indexed. */
    int order = (int)g_bit_storage(b->postings_size / RARE_POSTINGS_SIZE + 1) -
                (int)g_bit_storage(a->postings_size / RARE_POSTINGS_SIZE + 1);
    return order ? order : strcmp(a->text, b->text);
}

GPtrArray *query_suggest(struct snapshot *snapshot, const char *name, unsigned flags, size_t limit,
                         int64_t effort, GError **error)
{
    return query_suggest_briefly(snapshot, name, flags, limit, effort, NULL, error);
}

GPtrArray *query_suggest_briefly(struct snapshot *snapshot, const char *name, unsigned flags,
                                 size_t limit, int64_t effort, bool *has_deferred, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (strchr(name, '/'))
        return g_steal_pointer(&names);
    struct typed_name typed = typed_name_parse(name);
    struct name_guess guess = {snapshot, slice_of(typed.name), flags, .effort = effort};
    guess.has_deferred = has_deferred;
    size_t kept;
    bool ok = guess_by_start(&guess, &kept, error) && guess_by_edits(&guess, kept, error);
    typed_name_release(&typed);

    vector_sort(&guess.found, compare_close_names);
    VECTOR_FOREACH (struct close_name, each, &guess.found) {
        if (names->len < limit &&
            !g_ptr_array_find_with_equal_func(names, each->text, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&each->text));
        g_free(each->text);
    }
    vector_release(&guess.found);
    return ok ? g_steal_pointer(&names) : NULL;
}

static bool is_end_of_path(struct snapshot *snapshot, const char *name, bool *is_end,
                           GError **error)
{
    g_autoptr(file_vector) files = snapshot_files(snapshot, "", error);
    g_autofree char *ending = g_strconcat("/", name, NULL);
    for (size_t i = 0; files && i < files->count && !*is_end; i++)
        *is_end = strcmp(files->items[i].path, name) == 0 ||
                  g_str_has_suffix(files->items[i].path, ending);
    return files != NULL;
}

static bool note_any(struct source *source G_GNUC_UNUSED,
                     const struct indexed_file *file G_GNUC_UNUSED,
                     const hit_vector *hits G_GNUC_UNUSED, void *occurs,
                     GError **error G_GNUC_UNUSED)
{
    return *(bool *)occurs = true;
}

/* Leaves out destructors, and names such as a variable's, which would be no owner either. */
static bool find_close_owners(struct snapshot *snapshot, int64_t effort,
                              struct name_mistake *mistake, GError **error)
{
    enum { TRIED = 5 };
    GPtrArray *names = mistake->close_owners =
        query_suggest(snapshot, mistake->owner, WORD_GLOBAL_DEF, TRIED, effort, error);
    for (guint i = names ? names->len : 0; i-- > 0;) {
        g_autofree char *name = g_strconcat(names->pdata[i], "::", mistake->member, NULL);
        struct selector *selector =
            selector_new(snapshot, &(struct selector_request){.name = name}, error);
        if (!selector)
            return false;
        if (selector_unknown_owner(selector) || *name == '~')
            g_ptr_array_remove_index(names, i);
        selector_free(selector);
    }
    return names != NULL;
}

bool query_name_mistake(struct snapshot *snapshot, const char *name, int64_t effort,
                        struct name_mistake *mistake, GError **error)
{
    g_autoptr(Lookup) lookup =
        lookup_new(snapshot, &(struct lookup_request){.name = name, .only_written = true}, error);
    if (!lookup)
        return false;
    const char *owner = selector_unknown_owner(lookup_selector(lookup));
    /* The compiler may know an owner that is outside the tree. */
    bool occurs = false;
    if (owner && snapshot_has_precision(snapshot) &&
        !lookup_visit(lookup, snapshot, note_any, &occurs, error))
        return false;
    if (strpbrk(name, "./") && !is_end_of_path(snapshot, name, &mistake->is_file, error))
        return false;
    if (!owner || occurs)
        return true;
    mistake->owner = g_strdup(owner);
    mistake->member = g_strdup(lookup_name(lookup));
    return find_close_owners(snapshot, effort, mistake, error);
}

void name_mistake_clear(struct name_mistake *mistake)
{
    g_clear_pointer(&mistake->owner, g_free);
    g_clear_pointer(&mistake->member, g_free);
    g_clear_pointer(&mistake->close_owners, g_ptr_array_unref);
}
