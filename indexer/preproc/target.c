#include "preproc/target.h"

#include "facts/name.h"
#include "preproc/assumptions.h"
#include "preproc/conditions.h"
#include "preproc/dotconfig.h"
#include "preproc/include_graph.h"
#include "preproc/kbuild.h"
#include "preproc/macro_text.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"
#include "util/path.h"

enum { DEPTH_MAX = 32, MENTIONS_MAX = 400, LOADS_MAX = 4000 };

struct target {
    struct snapshot *snapshot;
    struct assumptions *assumptions;
    bool has_assumptions;
    GHashTable *excluded, *compiled; /* paths that are settled */
    unsigned loads_left;
    bool is_cut;
    GMutex mutex;        /* guards the rest */
    GHashTable *counted; /* paths */
    size_t left_out;
};

/* From one file up through those that include it in arms that are not false. */
struct climb {
    struct target *target;
    GHashTable *seen; /* paths */
    bool met_exclusion;
    GError *error;
};

static GHashTable *path_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static bool is_assumed_false(const struct target *target, struct source *source, uint32_t offset)
{
    g_auto(GStrv) conditions = source_conditions(source, offset);
    for (char **condition = conditions; *condition; condition++)
        if (assumptions_judge(target->assumptions, *condition) == TRUTH_FALSE)
            return true;
    return false;
}

/* Not every CONFIG_ name is Kconfig's: a header may define one. */
static bool is_macro_of_tree(struct source *source, struct slice word)
{
    g_autofree char *name = slice_dup(word);
    GError **error = source_late_error(source);
    g_autoptr(file_vector) files =
        source_snapshot(source) && !*error
            ? snapshot_files_with_word(snapshot_whole(source_snapshot(source)), name,
                                       WORD_GLOBAL_DEF, error)
            : NULL;
    bool is_macro = false, is_option = false;
    for (size_t i = 0; files && i < files->count; i++) {
        is_macro |= language_has_preprocessor(files->items[i].language);
        is_option |= files->items[i].language == LANGUAGE_KCONFIG;
    }
    return is_macro && !is_option;
}

/* Whether the file may itself have defined or undefined an assumed macro of `condition` before
 * `offset`. What was assumed does not hold for it then. */
static bool is_overridden(const struct target *target, struct source *source, const char *condition,
                          uint32_t offset)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    for (const char *at = condition; *at;) {
        struct slice word = {at, 0};
        while (is_name_byte(at[word.length]))
            word.length++;
        at += MAX(word.length, 1);
        const struct assumption *assumed =
            word.length ? assumptions_of(target->assumptions, word) : NULL;
        if (assumed && assumed->is_omitted && is_macro_of_tree(source, word))
            return true;
        hits->count = 0;
        if (assumed)
            source_written_hits_of(source, word, &HIT_RANGE_WHOLE, hits);
        VECTOR_FOREACH_BETWEEN (struct hit, hit, hits, offset, 0, offset)
            if (hit->kind == KIND_MACRO &&
                (hit->role == ROLE_DEF || source_undefines(source, hit)) &&
                !source_arms_exclude(source, hit->offset, offset) &&
                source_arm_at(source, hit->offset) != source_arm_at(source, offset) &&
                !is_assumed_false(target, source, hit->offset))
                return true;
    }
    return false;
}

bool target_excludes_arm(const struct target *target, struct source *source, uint32_t offset)
{
    g_auto(GStrv) conditions = source_conditions(source, offset);
    for (char **condition = conditions; *condition; condition++)
        if (assumptions_judge(target->assumptions, *condition) == TRUTH_FALSE &&
            !is_overridden(target, source, *condition, offset))
            return true;
    return false;
}

bool target_excludes_file(const struct target *target, const char *path)
{
    return g_hash_table_contains(target->excluded, path);
}

static bool is_compiled(struct climb *climb, const char *path, unsigned depth);

/* Whether `includer` includes `path` in code that may be compiled. Notes if it does so at all. */
static bool brings_in(struct climb *climb, const struct indexed_file *includer, const char *path,
                      unsigned depth, bool *is_included)
{
    struct target *target = climb->target;
    target->is_cut |= !target->loads_left;
    if (!target->loads_left || climb->error)
        return true;
    target->loads_left--;
    g_autoptr(Source) source = source_new();
    bool is_reached = !source_load(source, target->snapshot, includer, &climb->error);
    VECTOR_FOREACH (const struct include, include, source_includes(source)) {
        if (is_reached ||
            !include_means(target->snapshot, includer->path, include, path, &climb->error))
            continue;
        *is_included = true;
        is_reached = !target_excludes_arm(target, source, include->start);
        climb->met_exclusion |= !is_reached;
    }
    return is_reached && is_compiled(climb, includer->path, depth + 1);
}

/* Whether Kbuild builds the file. It is true wherever a rule is not false. */
static enum truth is_built(struct climb *climb, const char *path)
{
    const struct target *target = climb->target;
    bool is_whole = false;
    g_autoptr(build_rule_vector) rules =
        assumptions_have_options(target->assumptions)
            ? kbuild_rules(target->snapshot, path, &is_whole, &climb->error)
            : NULL;
    for (size_t i = 0; rules && i < rules->count; i++) {
        const GPtrArray *conditions = rules->items[i].conditions;
        bool is_false = false;
        for (guint j = 0; j < conditions->len; j++)
            is_false |= assumptions_judge(target->assumptions, conditions->pdata[j]) == TRUTH_FALSE;
        if (!is_false)
            return TRUTH_TRUE;
    }
    return rules && rules->count && is_whole ? TRUTH_FALSE : TRUTH_UNKNOWN;
}

/* A file that nothing includes is compiled by itself, unless Kbuild leaves it out. */
static bool has_compiled_includer(struct climb *climb, const char *path, unsigned depth)
{
    enum truth built = is_built(climb, path);
    if (built == TRUTH_TRUE || climb->error)
        return true;
    struct snapshot *snapshot = climb->target->snapshot;
    g_autofree char *term = g_strconcat(INCLUDED_SOURCE_PREFIX, path_name(path), NULL);
    g_autoptr(file_vector) mentions =
        built == TRUTH_FALSE
            ? snapshot_files_with_word(snapshot, term, WORD_FEEDS_MACRO, &climb->error)
            : possible_includers(snapshot, path, SIZE_MAX, &climb->error);
    if (!mentions || mentions->count > MENTIONS_MAX)
        return true;
    bool is_included = false;
    climb->met_exclusion |= built == TRUTH_FALSE;
    VECTOR_FOREACH (const struct indexed_file, mention, mentions)
        if (strcmp(mention->path, path) != 0 &&
            brings_in(climb, mention, path, depth, &is_included))
            return true;
    return !is_included && built != TRUTH_FALSE;
}

static bool is_compiled(struct climb *climb, const char *path, unsigned depth)
{
    struct target *target = climb->target;
    target->is_cut |= depth > DEPTH_MAX;
    if (climb->error || depth > DEPTH_MAX || g_hash_table_contains(target->compiled, path))
        return true;
    climb->met_exclusion |= target_excludes_file(target, path);
    if (target_excludes_file(target, path) || !g_hash_table_add(climb->seen, g_strdup(path)) ||
        !has_compiled_includer(climb, path, depth))
        return false;
    g_hash_table_add(target->compiled, g_strdup(path));
    return true;
}

static bool survey_file(struct target *target, const struct indexed_file *file, bool only_by_kbuild,
                        GError **error)
{
    g_autoptr(GHashTable) seen = path_set_new();
    struct climb climb = {.target = target, .seen = seen};
    bool is_asked = only_by_kbuild ? is_built(&climb, file->path) != TRUTH_UNKNOWN
                                   : !language_is_build(file->language);
    /* Files that only include each other are ruled out by nothing. */
    if (is_asked && !is_compiled(&climb, file->path, 0) && climb.met_exclusion)
        g_hash_table_add(target->excluded, g_strdup(file->path));
    if (climb.error)
        g_propagate_error(error, climb.error);
    return !climb.error;
}

bool target_survey(struct target *target, const file_vector *files, GError **error)
{
    bool ok = true;
    /* Kbuild's files go first: they take few loads, and the others may use up the limit. */
    for (size_t i = 0; ok && assumptions_have_options(target->assumptions) && i < files->count; i++)
        ok = survey_file(target, &files->items[i], true, error);
    for (size_t i = 0; ok && target->has_assumptions && i < files->count &&
                       !(target->is_cut && !target->loads_left);
         i++)
        ok = survey_file(target, &files->items[i], false, error);
    return ok;
}

bool target_is_cut(const struct target *target)
{
    return target->is_cut;
}

/* A set's file is read from the index, so a sextant.conf can name nothing else on the machine. */
static bool add_item_of_set(struct snapshot *snapshot, char *item, GStrvBuilder *items,
                            GError **error)
{
    if (!dotconfig_is_named_by(g_strstrip(item))) {
        g_strv_builder_add(items, item);
        return true;
    }
    g_autoptr(Source) source = source_new();
    const char *path = item + (g_str_has_prefix(item, "./") ? strlen("./") : 0);
    g_autoptr(file_vector) file = snapshot_file(snapshot, path, error);
    if (file && !file->count)
        return fail(error, ERROR_INVALID, "cannot assume %s: a set's file must be in the index",
                    item);
    return file && source_load_text(source, snapshot, file->items, error) &&
           dotconfig_add_items(item, source_text(source), items, error) &&
           source_check(source, error);
}

/* Each set is "NAME: ITEM, ITEM". Appends the names, and the items of the set `wanted`. */
static bool read_sets(struct snapshot *snapshot, const char *wanted, GStrvBuilder *names,
                      GStrvBuilder *items, GError **error)
{
    struct settings settings = {0};
    bool ok = snapshot_settings(snapshot, &settings, error);
    for (const char *const *set = settings_list(&settings, SETTING_ASSUME); set && *set; set++) {
        g_auto(GStrv) parts = g_strsplit_set(*set, ":,", -1);
        g_strv_builder_add(names, g_strchomp(parts[0]));
        for (char **item = parts + 1; ok && g_strcmp0(parts[0], wanted) == 0 && *item; item++)
            ok = add_item_of_set(snapshot, *item, items, error);
    }
    settings_clear(&settings);
    return ok;
}

char **target_named_sets(struct snapshot *snapshot, GError **error)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    return read_sets(snapshot, NULL, names, NULL, error) ? g_strv_builder_end(names) : NULL;
}

static bool add_set(struct snapshot *snapshot, const char *name, GStrvBuilder *items,
                    GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (!read_sets(snapshot, name, builder, items, error))
        return false;
    g_auto(GStrv) names = g_strv_builder_end(builder);
    if (g_strv_contains((const char *const *)names, name))
        return true;
    if (!*names)
        return fail(error, ERROR_INVALID,
                    "cannot assume '@%s': the index has no named sets; add 'assume = %s: A, !B' to "
                    "sextant.conf and run 'sextant index'",
                    name, name);
    g_autofree char *known = g_strjoinv(", @", names);
    return fail(error, ERROR_INVALID, "cannot assume '@%s': choose from @%s", name, known);
}

static struct assumptions *read_assumptions(struct snapshot *snapshot, const char *const *assumed,
                                            GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *assumed; assumed++) {
        g_autofree char *item = g_strstrip(g_strdup(*assumed));
        if (dotconfig_is_named_by(item)) {
            (void)fail(error, ERROR_INVALID,
                       "cannot assume '%s': a server reads no file that it is asked for; name it "
                       "in sextant.conf, as in 'assume = board: %s', and assume @board",
                       item, item);
            return NULL;
        }
        if (*item != '@')
            g_strv_builder_add(builder, item);
        else if (!add_set(snapshot, item + 1, builder, error))
            return NULL;
    }
    g_auto(GStrv) items = g_strv_builder_end(builder);
    return assumptions_new((const char *const *)items, error);
}

struct target *target_new(struct snapshot *snapshot, const char *const *assumed, GError **error)
{
    struct assumptions *assumptions = read_assumptions(snapshot, assumed, error);
    if (!assumptions)
        return NULL;
    struct target *target = g_new(struct target, 1);
    *target = (struct target){.snapshot = snapshot_whole(snapshot),
                              .assumptions = assumptions,
                              .has_assumptions = *assumed != NULL,
                              .excluded = path_set_new(),
                              .compiled = path_set_new(),
                              .loads_left = LOADS_MAX,
                              .counted = path_set_new()};
    g_mutex_init(&target->mutex);
    return target;
}

void target_free(struct target *target)
{
    if (!target)
        return;
    assumptions_free(target->assumptions);
    g_hash_table_unref(target->excluded);
    g_hash_table_unref(target->compiled);
    g_hash_table_unref(target->counted);
    g_mutex_clear(&target->mutex);
    g_free(target);
}

void target_filter(struct target *target, struct source *source, hit_vector *hits)
{
    bool is_included = !target_excludes_file(target, source_file(source)->path);
    uint32_t first = hits->count ? hits->items[0].offset : 0;
    size_t before = hits->count;
    VECTOR_KEEP(struct hit, hit, hits,
                is_included && !target_excludes_arm(target, source, hit->offset));
    g_mutex_lock(&target->mutex);
    /* A file may be read twice, and a huge one comes in ranges. */
    if (hits->count < before &&
        g_hash_table_add(target->counted,
                         g_strdup_printf("%u:%s", first, source_file(source)->path)))
        target->left_out += before - hits->count;
    g_mutex_unlock(&target->mutex);
}

size_t target_left_out(struct target *target)
{
    g_mutex_lock(&target->mutex);
    size_t count = target->left_out;
    g_mutex_unlock(&target->mutex);
    return count;
}
