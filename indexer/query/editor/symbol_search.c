/* Symbols by a part of their names. */
#include "facts/typed_name.h"
#include "query/editor/subject.h"
#include "query/symbols/names.h"
#include "snapshot/overlay.h"
#include "store/records/block.h"
#include "util/order.h"

/* The effort is in words looked at, and takes about a tenth of a second. */
enum { NAMES_MAX = 200, EFFORT = 400000 };

struct symbol_search {
    const char *part;
    struct place_visitor visitor;
    bool (*is_awaited)(void);
    bool is_over;
};

static bool holds_part(struct slice name, void *data)
{
    const char *part = ((const struct symbol_search *)data)->part;
    size_t length = strlen(part);
    for (size_t at = 0; at + length <= name.length; at++) {
        size_t same = 0;
        while (same < length && fold_byte(name.data[at + same]) == fold_byte(part[same]))
            same++;
        if (same == length)
            return true;
    }
    return false;
}

static bool add_indexed_names(struct snapshot *snapshot, struct symbol_search *search,
                              const char *prefix, GPtrArray *names, GError **error)
{
    struct name_choice choice = {.prefix = prefix,
                                 .flags = WORD_GLOBAL_DEF,
                                 .accepts = holds_part,
                                 .data = search,
                                 .limit = NAMES_MAX,
                                 .effort = EFFORT,
                                 .allows_more = search->is_awaited};
    GPtrArray *found = query_choose_names(snapshot, &choice, error);
    if (found)
        g_ptr_array_extend_and_steal(names, found);
    return found != NULL;
}

/* The postings have only the names that were saved. */
static bool add_unsaved_names(struct snapshot *snapshot, struct symbol_search *search,
                              GPtrArray *names, GError **error)
{
    g_autoptr(file_vector) files = snapshot_overlay_files(snapshot);
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(Source) source = source_new();
    bool ok = true;
    VECTOR_FOREACH (const struct indexed_file, file, files) {
        ok = ok && source_load(source, snapshot, file, error);
        source_outline(source, hits);
        VECTOR_FOREACH (const struct hit, hit, hits)
            if (hit->role == ROLE_DEF && holds_part(hit->name, search))
                g_ptr_array_add(names, slice_dup(hit->name));
    }
    return ok;
}

static int distance(const char *name, const char *part)
{
    return (strcmp(name, part) != 0) + (g_ascii_strcasecmp(name, part) != 0) +
           (g_ascii_strncasecmp(name, part, strlen(part)) != 0);
}

static int compare_names(const void *a, const void *b, void *part)
{
    int order = distance(*(char *const *)a, part) - distance(*(char *const *)b, part);
    return order ? order : compare_strings(a, b);
}

static bool pass_on(struct source *source, const char *path, const hit_vector *hits, void *data)
{
    struct symbol_search *search = data;
    search->is_over = !search->visitor.visit(source, path, hits, search->visitor.data);
    return !search->is_over;
}

bool query_search_symbols(struct snapshot *snapshot, const char *text, bool (*is_awaited)(void),
                          struct place_visitor visitor, GError **error)
{
    struct typed_name typed = typed_name_parse(text);
    struct symbol_search search = {typed.name, visitor, .is_awaited = is_awaited};
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    bool ok = add_indexed_names(snapshot, &search, typed.name, names, error) &&
              (names->len >= NAMES_MAX || add_indexed_names(snapshot, &search, "", names, error));
    ok = ok && add_unsaved_names(snapshot, &search, names, error);
    g_ptr_array_sort_with_data(names, compare_names, typed.name);

    for (guint i = 0, asked = 0; ok && i < names->len && asked < NAMES_MAX && !search.is_over;
         i++) {
        if (i > 0 && strcmp(names->pdata[i], names->pdata[i - 1]) == 0)
            continue;
        asked++;
        g_autofree char *name =
            g_strconcat(typed.qualifier, *typed.qualifier ? "::" : "", names->pdata[i], NULL);
        ok = subject_occurrences(snapshot, &(struct subject){.name = name}, BIT(ROLE_DEF),
                                 (struct place_visitor){pass_on, &search}, error);
    }
    typed_name_release(&typed);
    return ok;
}
