/* A depth-first search from an object, through the lists that hold it, to one of Kbuild's own. Each
 * way there is a rule. The ways into a folder are searched for once, and joined with ||. */
#include "preproc/kbuild.h"

#include "preproc/kbuild_lists.h"
#include "snapshot/narrowing.h"
#include "util/path.h"

enum { STEPS_MAX = 2000, DEPTH_MAX = 64, RULES_MAX = 64, ALTERNATIVES_BYTES_MAX = 4096 };

struct rule_search {
    struct snapshot *snapshot;
    GHashTable *folders; /* the conditions of each that has been searched for */
    GPtrArray *way;      /* struct list_item, from the object's own upwards */
    build_rule_vector *rules;
    unsigned steps;
    bool is_whole;
    GError *error;
};

/* The lists that Kbuild itself goes through. */
static const char *const built_lists[] = {"obj",  "lib",  "subdir", "dtb",    "core",  "drivers",
                                          "libs", "head", "net",    "always", "extra", NULL};

static bool has(GPtrArray *conditions, const char *condition)
{
    return g_ptr_array_find_with_equal_func(conditions, condition, g_str_equal, NULL);
}

static bool has_all(GPtrArray *conditions, GPtrArray *others)
{
    for (guint i = 0; i < others->len; i++)
        if (!has(conditions, others->pdata[i]))
            return false;
    return true;
}

static void add_condition(GPtrArray *conditions, const char *condition)
{
    if (!has(conditions, condition))
        g_ptr_array_add(conditions, g_strdup(condition));
}

/* A rule that asks for all that another does adds nothing. */
static void add_rule(struct rule_search *search, const GPtrArray *of_folder)
{
    g_autoptr(GPtrArray) conditions = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < of_folder->len; i++)
        add_condition(conditions, of_folder->pdata[i]);
    const struct list_item *listing = NULL;
    for (guint i = search->way->len; i-- > 0;) {
        listing = search->way->pdata[i];
        for (char **condition = listing->assignment->conditions; *condition; condition++)
            add_condition(conditions, *condition);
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

/* Follows the object or the folder at `path` in each makefile above it. A makefile that
 * the top one includes, as an architecture's is, names paths from the top. */
static void follow_path(struct rule_search *search, const char *path)
{
    for (size_t length = strlen(path); length-- > 0;) {
        if (length && path[length - 1] != '/')
            continue;
        g_autofree char *folder = g_strndup(path, length);
        for (size_t start = 0; start <= length; start++)
            if (!start || path[start - 1] == '/')
                follow_item(search, folder, path + start);
    }
}

static bool is_in_every_rule(const build_rule_vector *rules, const char *condition)
{
    VECTOR_FOREACH (const struct build_rule, rule, rules)
        if (!has(rule->conditions, condition))
            return false;
    return true;
}

/* Adds what all of the rules ask for, and then the rest as one condition: A, and B || C. */
static void add_any_of(GPtrArray *conditions, const build_rule_vector *rules)
{
    g_autoptr(GString) any = g_string_new(NULL);
    VECTOR_FOREACH (const struct build_rule, rule, rules) {
        const char *joint = any->len ? " || " : "";
        for (guint i = 0; i < rule->conditions->len; i++) {
            const char *condition = rule->conditions->pdata[i];
            if (is_in_every_rule(rules, condition)) {
                add_condition(conditions, condition);
                continue;
            }
            bool is_loose = strstr(condition, "||") != NULL;
            g_string_append_printf(any, is_loose ? "%s(%s)" : "%s%s", joint, condition);
            joint = " && ";
        }
    }
    if (any->len && any->len <= ALTERNATIVES_BYTES_MAX)
        add_condition(conditions, any->str);
}

/* What it takes to enter a folder: nothing, if not every way into it is known. */
static const GPtrArray *folder_conditions(struct rule_search *search, const char *folder)
{
    GPtrArray *conditions = g_hash_table_lookup(search->folders, folder);
    if (conditions)
        return conditions;
    g_autoptr(GPtrArray) way = g_ptr_array_new();
    g_autoptr(build_rule_vector) rules = build_rule_vector_new();
    g_autofree char *path = g_strndup(folder, strlen(folder) - (*folder != '\0'));
    struct rule_search above = {search->snapshot, search->folders,  way,          rules,
                                search->steps,    .is_whole = true, search->error};
    follow_path(&above, path);
    search->steps = above.steps;
    search->error = above.error;
    conditions = g_ptr_array_new_with_free_func(g_free);
    if (above.is_whole)
        add_any_of(conditions, rules);
    g_hash_table_insert(search->folders, g_strdup(folder), conditions);
    return conditions;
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
        add_rule(search, folder_conditions(search, folder));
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
    g_autoptr(GHashTable) folders =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    struct rule_search search = {snapshot_whole(snapshot), folders, way, rules, .is_whole = true};
    if (object)
        follow_path(&search, object);
    *is_whole = search.is_whole;
    if (!search.error)
        return g_steal_pointer(&rules);
    g_propagate_error(error, search.error);
    return NULL;
}
