#include "preproc/kbuild_lists.h"

#include "facts/kconfig.h"
#include "preproc/conditions.h"
#include "snapshot/files.h"
#include "util/lines.h"

/* All that a snapshot has read. */
struct lists {
    GHashTable *folders; /* for each, a table from an item to its struct item_chain */
    GStringChunk *strings;
    GPtrArray *assignments, *listings;
};

struct item_chain {
    struct list_item *first, *last;
};

static void clear_lists(void *data)
{
    struct lists *lists = data;
    g_hash_table_unref(lists->folders);
    g_string_chunk_free(lists->strings);
    g_ptr_array_unref(lists->assignments);
    g_ptr_array_unref(lists->listings);
}

static void free_assignment(void *assignment)
{
    g_strfreev(((struct assignment *)assignment)->conditions);
    g_free(assignment);
}

/* Up to the first of `stops` outside brackets, or to `end`. */
static const char *find_stop(const char *at, const char *end, const char *stops)
{
    for (size_t depth = 0; at < end && (depth || !strchr(stops, *at)); at++)
        depth += (size_t)((*at == '(' || *at == '{') - (depth && (*at == ')' || *at == '}')));
    return at;
}

/* The test that the end of a list's name stands for. The caller owns it. */
static char *condition_of_suffix(struct slice suffix)
{
    g_autofree char *text = slice_dup(suffix);
    const char *start = strstr(text, OPTION_PREFIX);
    g_autofree char *option = slice_dup(option_at(slice_of(start ? start : "")));
    /* The last two make y of m. */
    static const char *const forms[][2] = {
        {"$(", ")"}, {"${", "}"}, {"$(", ":m=y)"}, {"$(subst m,y,$(", "))"}};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *form = g_strconcat(forms[i][0], option, forms[i][1], NULL);
        if (strcmp(form, text) == 0)
            return g_strdup_printf("IS_ENABLED(%s)", option);
    }
    return g_steal_pointer(&text);
}

static struct assignment *assignment_new(struct lists *lists, struct source *source,
                                         struct slice name, uint32_t offset)
{
    g_auto(GStrv) around = source_conditions(source, offset);
    g_autoptr(GStrvBuilder) conditions = g_strv_builder_new();
    g_strv_builder_addv(conditions, (const char **)around);
    g_autofree char *list = slice_dup(name);
    char *dash = strstr(list, "-$");
    if (dash) {
        g_autofree char *condition = condition_of_suffix(slice_of(dash + 1));
        g_strv_builder_add(conditions, condition);
    } else if (g_str_has_suffix(list, "-y") || g_str_has_suffix(list, "-m") ||
               g_str_has_suffix(list, "-objs")) {
        dash = strrchr(list, '-');
    }
    if (dash)
        *dash = '\0';
    struct assignment *assignment = g_new(struct assignment, 1);
    *assignment = (struct assignment){
        g_string_chunk_insert_const(lists->strings, source_file(source)->path),
        g_string_chunk_insert_const(lists->strings, list), !dash, g_strv_builder_end(conditions)};
    g_ptr_array_add(lists->assignments, assignment);
    return assignment;
}

static void add_item(struct lists *lists, GHashTable *items, struct slice word,
                     struct list_item listing)
{
    static const char *const prefixes[] = {"$(obj)/", "./"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (slice_starts_with(word, slice_of(prefixes[i])))
            word =
                (struct slice){word.data + strlen(prefixes[i]), word.length - strlen(prefixes[i])};
    word.length -= word.length && word.data[word.length - 1] == '/';
    const char *item = intern_slice(lists->strings, word);
    struct list_item *added = g_memdup2(&listing, sizeof listing);
    g_ptr_array_add(lists->listings, added);
    struct item_chain *chain = g_hash_table_lookup(items, item);
    if (chain)
        chain->last = (struct list_item *)(chain->last->next = added);
    else
        g_hash_table_insert(items, (char *)item,
                            g_memdup2(&(struct item_chain){added, added}, sizeof *chain));
}

static void read_line(struct lists *lists, GHashTable *items, struct source *source,
                      uint32_t offset, uint32_t end_offset)
{
    static const char blanks[] = " \t\r\n\\";
    const char *text = source_text(source).data, *at = text + offset;
    const char *end = find_stop(at, text + end_offset, "#");
    while (at < end && strchr(blanks, *at))
        at++;
    struct slice name = {at, (size_t)(find_stop(at, end, " \t\r\n\\:+?=") - at)};
    at += name.length;
    while (at < end && (strchr(blanks, *at) || strchr(":+?", *at)))
        at++;
    if (!name.length || at == end || *at != '=' || source_macro_at(source, offset).name.data)
        return;
    const struct assignment *assignment = assignment_new(lists, source, name, offset);
    uint32_t line = source_line_at(source, offset).number;
    for (const char *counted = text + offset; ++at < end;) {
        struct slice word = {at, (size_t)(find_stop(at, end, blanks) - at)};
        if (!word.length)
            continue;
        line += line_end_count((struct slice){counted, (size_t)(at - counted)});
        add_item(lists, items, word, (struct list_item){assignment, line, NULL});
        counted = at;
        at += word.length;
    }
}

static void read_makefile(struct lists *lists, GHashTable *items, struct snapshot *snapshot,
                          const char *path, GError **error)
{
    g_autoptr(file_vector) file = *error ? NULL : snapshot_file(snapshot, path, error);
    g_autoptr(Source) source = source_new();
    if (!file || !file->count || file->items[0].language != LANGUAGE_MAKE ||
        !source_load(source, snapshot, file->items, error))
        return;
    struct slice text = source_text(source);
    for (size_t start = bom_length(text), at = start; at < text.length;) {
        size_t end = line_end_from(text, at);
        bool goes_on = end > at && text.data[end - 1] == '\\';
        at = next_line_from(text, at);
        if (goes_on && at < text.length)
            continue;
        read_line(lists, items, source, (uint32_t)start, (uint32_t)end);
        start = at;
    }
    source_check(source, error);
}

const struct list_item *kbuild_listing(struct snapshot *snapshot, const char *folder,
                                       const char *item, GError **error)
{
    static const struct cache_slot slot = {sizeof(struct lists), clear_lists};
    struct lists *lists = snapshot_cache(snapshot, &slot);
    if (!lists->folders)
        *lists = (struct lists){g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                      (GDestroyNotify)g_hash_table_unref),
                                g_string_chunk_new(1 << 12),
                                g_ptr_array_new_with_free_func(free_assignment),
                                g_ptr_array_new_with_free_func(g_free)};
    GHashTable *items = g_hash_table_lookup(lists->folders, folder);
    if (!items && !*error) {
        items = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
        g_hash_table_insert(lists->folders, g_strdup(folder), items);
        g_autofree char *kbuild = g_strconcat(folder, "Kbuild", NULL);
        g_autofree char *makefile = g_strconcat(folder, "Makefile", NULL);
        read_makefile(lists, items, snapshot, kbuild, error);
        read_makefile(lists, items, snapshot, makefile, error);
    }
    const struct item_chain *chain = *error ? NULL : g_hash_table_lookup(items, item);
    return chain ? chain->first : NULL;
}
