/* Symbols by a part of their names. */
#include "base/order.h"
#include "query/editor/workspace.h"
#include "query/names.h"
#include "query/typed_name.h"
#include "store/block.h"

/* The effort is in words looked at, and takes about a tenth of a second. */
enum { NAMES_MAX = 200, EFFORT = 400000 };

struct search {
    const char *part;
    struct place_visitor visitor;
    bool (*is_awaited)(void);
    bool is_over;
};

static bool holds_part(struct slice name, void *data)
{
    const char *part = ((const struct search *)data)->part;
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

static bool add_indexed_names(struct query *query, struct search *search, const char *prefix,
                              GPtrArray *names, GError **error)
{
    struct name_choice choice = {.prefix = prefix,
                                 .flags = WORD_GLOBAL_DEF,
                                 .accepts = holds_part,
                                 .data = search,
                                 .limit = NAMES_MAX,
                                 .effort = EFFORT,
                                 .allows_more = search->is_awaited};
    GPtrArray *found = query_choose_names(query, &choice, error);
    if (found)
        g_ptr_array_extend_and_steal(names, found);
    return found != NULL;
}

static void add_draft_names(struct draft *draft, struct search *search, GPtrArray *names)
{
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    source_outline(draft_source(draft), hits);
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        if (hit->role == ROLE_DEF && holds_part(hit->name, search))
            g_ptr_array_add(names, g_strndup(hit->name.data, hit->name.length));
    }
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

static bool pass_on(struct source *source, const char *path, const GArray *hits, void *data)
{
    struct search *search = data;
    search->is_over = !search->visitor.visit(source, path, hits, search->visitor.data);
    return !search->is_over;
}

bool workspace_search(const struct workspace *workspace, const char *text, bool (*is_awaited)(void),
                      struct place_visitor visitor, GError **error)
{
    struct typed_name typed = typed_name_parse(text);
    struct search search = {typed.name, visitor, .is_awaited = is_awaited};
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    bool ok =
        add_indexed_names(workspace->query, &search, typed.name, names, error) &&
        (names->len >= NAMES_MAX || add_indexed_names(workspace->query, &search, "", names, error));
    for (guint i = 0; i < workspace->drafts->len; i++)
        if (draft_is_edited(workspace->drafts->pdata[i]))
            add_draft_names(workspace->drafts->pdata[i], &search, names);
    g_ptr_array_sort_with_data(names, compare_names, typed.name);

    for (guint i = 0, asked = 0; ok && i < names->len && asked < NAMES_MAX && !search.is_over;
         i++) {
        if (i > 0 && strcmp(names->pdata[i], names->pdata[i - 1]) == 0)
            continue;
        asked++;
        g_autofree char *name =
            g_strconcat(typed.qualifier, *typed.qualifier ? "::" : "", names->pdata[i], NULL);
        ok = workspace_occurrences(workspace, &(struct subject){.name = name, .binding = NONE},
                                   BIT(ROLE_DEF), (struct place_visitor){pass_on, &search}, error);
    }
    typed_name_release(&typed);
    return ok;
}
