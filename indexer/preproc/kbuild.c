/* A depth-first search from an object, through the lists that hold it and the folders above, to
 * the top. Each way there is a rule. */
#include "preproc/kbuild.h"

#include "preproc/kbuild_lists.h"
#include "snapshot/narrowing.h"
#include "util/path.h"

enum { STEPS_MAX = 2000, DEPTH_MAX = 64, RULES_MAX = 16 };

struct rule_search {
    struct snapshot *snapshot;
    GPtrArray *way; /* struct list_item, from the object's own upwards */
    build_rule_vector *rules;
    unsigned steps;
    bool is_whole;
    GError *error;
};

/* The lists that Kbuild itself goes through. */
static const char *const built_lists[] = {"obj",  "lib",  "subdir", "dtb",    "core",  "drivers",
                                          "libs", "head", "net",    "always", "extra", NULL};

static bool has_all(GPtrArray *conditions, GPtrArray *others)
{
    for (guint i = 0; i < others->len; i++)
        if (!g_ptr_array_find_with_equal_func(conditions, others->pdata[i], g_str_equal, NULL))
            return false;
    return true;
}

/* A rule that asks for all that another does adds nothing. */
static void add_rule(struct rule_search *search)
{
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    const struct list_item *listing = NULL;
    for (guint i = search->way->len; i-- > 0;) {
        listing = search->way->pdata[i];
        for (char **condition = listing->assignment->conditions; *condition; condition++)
            if (!g_ptr_array_find_with_equal_func(conditions, *condition, g_str_equal, NULL))
                g_ptr_array_add(conditions, *condition);
    }
    g_assert(listing);
    VECTOR_FOREACH (const struct build_rule, rule, search->rules)
        if (has_all(conditions, rule->conditions))
            return;
    VECTOR_KEEP(struct build_rule, rule, search->rules,
                !has_all(rule->conditions, conditions) || (build_rule_clear(rule), false));
    if (search->rules->count == RULES_MAX)
        search->is_whole = false;
    else
        *vector_push(search->rules) = (struct build_rule){
            listing->assignment->makefile, listing->line, g_steal_pointer(&conditions)};
}

static bool follow_item(struct rule_search *search, const char *folder, const char *item);

/* Follows the object or the folder at `path` in each makefile above it. Returns whether one has
 * it. A makefile that the top one includes, as an architecture's is, names paths from the top. */
static bool follow_path(struct rule_search *search, const char *path)
{
    bool is_listed = false;
    for (size_t length = strlen(path); length-- > 0;) {
        if (length && path[length - 1] != '/')
            continue;
        g_autofree char *folder = g_strndup(path, length);
        for (size_t start = 0; start <= length; start++)
            if (!start || path[start - 1] == '/')
                is_listed |= follow_item(search, folder, path + start);
    }
    return is_listed;
}

/* A folder that no makefile is seen to enter asks for nothing more. */
static void follow_folder(struct rule_search *search, const char *folder)
{
    g_autofree char *path = g_strndup(folder, strlen(folder) - (*folder != '\0'));
    if (!follow_path(search, path))
        add_rule(search);
}

/* A list is the parts of the object of its name, or a variable in another list, or Kbuild's own. */
static void follow_list(struct rule_search *search, const char *folder,
                        const struct assignment *assignment)
{
    static const char *const forms[][2] = {
        {"$(", ")"}, {"", ".o"}, {"$(", "-y)"}, {"$(", "-objs)"}};
    bool is_used = false;
    for (size_t i = !assignment->is_plain; i < (assignment->is_plain ? 1 : G_N_ELEMENTS(forms));
         i++) {
        g_autofree char *item = g_strconcat(forms[i][0], assignment->list, forms[i][1], NULL);
        is_used |= strcmp(assignment->list, "obj") != 0 && follow_item(search, folder, item);
    }
    if (!is_used && !assignment->is_plain && g_strv_contains(built_lists, assignment->list))
        follow_folder(search, folder);
    else
        search->is_whole &= is_used;
}

static bool follow_item(struct rule_search *search, const char *folder, const char *item)
{
    const struct list_item *first = kbuild_listing(search->snapshot, folder, item, &search->error);
    for (const struct list_item *listing = first; listing; listing = listing->next) {
        if (++search->steps > STEPS_MAX || search->way->len == DEPTH_MAX) {
            search->is_whole = false;
            break;
        }
        if (g_ptr_array_find(search->way, listing, NULL))
            continue;
        g_ptr_array_add(search->way, (void *)listing);
        follow_list(search, folder, listing->assignment);
        g_ptr_array_set_size(search->way, (int)search->way->len - 1);
    }
    return first != NULL;
}

/* What Kbuild makes of a file, or NULL. The caller owns it. */
static char *object_of(const char *path)
{
    static const char *const suffixes[][2] = {
        {".c", ".o"}, {".S", ".o"}, {".rs", ".o"}, {".dts", ".dtb"}, {".dtso", ".dtbo"}};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(path, suffixes[i][0]))
            return g_strdup_printf("%.*s%s", (int)(strlen(path) - strlen(suffixes[i][0])), path,
                                   suffixes[i][1]);
    return NULL;
}

build_rule_vector *kbuild_rules(struct snapshot *snapshot, const char *path, bool *is_whole,
                                GError **error)
{
    g_autoptr(GPtrArray) way = g_ptr_array_new();
    g_autoptr(build_rule_vector) rules = build_rule_vector_new();
    g_autofree char *object = object_of(path);
    struct rule_search search = {snapshot_whole(snapshot), way, rules, .is_whole = true};
    if (object)
        follow_path(&search, object);
    *is_whole = search.is_whole;
    if (!search.error)
        return g_steal_pointer(&rules);
    g_propagate_error(error, search.error);
    return NULL;
}
