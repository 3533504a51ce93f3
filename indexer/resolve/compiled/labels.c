/* A generator or a macro may put a prefix before each label of a file of assembly, so that the
 * symbol `lj_vm_call` is the label `vm_call`. */
#include "facts/name.h"
#include "resolve/bridges/bridges.h"
#include "resolve/compiled/search.h"
#include "snapshot/files.h"

/* One symbol may end in a label's name by chance. A prefix is believed once the
 * weights of its symbols add up to this. */
enum { PREFIX_WEIGHT_MIN = 3 };

static bool has_word(const char *path, const char *word)
{
    for (const char *at = path; *word && (at = strstr(at, word)); at++)
        if ((at == path || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[strlen(word)]))
            return true;
    return false;
}

/* Whether a word of the path is a name for that processor. */
static bool path_names_machine(const char *path, const char *machine)
{
    static const char *const aliases[][2] = {
        {"x86_64", "x64"},    {"x86_64", "amd64"}, {"i?86", "x86"},     {"i?86", "i386"},
        {"aarch64", "arm64"}, {"armv*", "arm"},    {"ppc*", "powerpc"}, {"ppc64*", "ppc64"}};
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (g_pattern_match_simple(aliases[i][0], machine) && has_word(path, aliases[i][1]))
            return true;
    return has_word(path, machine);
}

/* Each port has the same labels, and only the processor that ran them tells them apart. */
static void report_label(struct compiled_search *search, size_t symbol, const struct hit *label)
{
    const struct compiled_request *request = search->request;
    struct source *source = search->source;
    bool is_of_machine =
        request->machine && path_names_machine(source_file(source)->path, request->machine);
    request->on_found(&(struct compiled_function){symbol, source, source_extent_of(source, label),
                                                  is_of_machine ? FIT_EXACTLY : FIT_PARTLY, true},
                      request->data);
}

/* Returns the weight of the labels that the symbol ends in, as evidence for its prefix. */
static unsigned find_labels(struct compiled_search *search, size_t symbol, bool reports)
{
    const char *name = label_behind_prefix(search->request->symbols[symbol].text);
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(file_vector) files =
        snapshot_files_with_name(search->snapshot, name, WORD_GLOBAL_DEF, &search->error);
    unsigned weight = 0;
    for (size_t i = 0; files && i < files->count; i++) {
        bool is_dynasm = language_is_dynasm(files->items[i].language);
        if ((!is_dynasm && files->items[i].language != LANGUAGE_ASSEMBLY) ||
            !search_load(search, &files->items[i]))
            continue;
        search_functions(search, name, hits);
        VECTOR_FOREACH (const struct hit, hit, hits) {
            if (is_dynasm && !hit->heads_function && !is_in_assembly(search->source, hit->offset))
                continue;
            weight = MAX(weight, is_dynasm && label_is_distinctive(name) ? PREFIX_WEIGHT_MIN : 1);
            if (reports)
                report_label(search, symbol, hit);
        }
    }
    return weight;
}

/* NULL unless the symbol is still to be found, and has one. The caller frees it. */
static char *prefix_of(const struct compiled_search *search, size_t symbol)
{
    const char *text = search->is_found[symbol] ? NULL : search->request->symbols[symbol].text;
    const char *label = text ? label_behind_prefix(text) : NULL;
    return label ? g_strndup(text, (size_t)(label - text)) : NULL;
}

static unsigned weight_of(GHashTable *weights, const char *prefix)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(weights, prefix));
}

void search_prefixed_labels(struct compiled_search *search)
{
    g_autoptr(GHashTable) weights = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < search->request->count && !search->error; i++) {
        g_autofree char *prefix = prefix_of(search, i);
        if (!prefix || weight_of(weights, prefix) >= PREFIX_WEIGHT_MIN)
            continue;
        unsigned weight = weight_of(weights, prefix) + find_labels(search, i, false);
        g_hash_table_insert(weights, g_steal_pointer(&prefix), GUINT_TO_POINTER(weight));
    }
    for (size_t i = 0; i < search->request->count && !search->error; i++) {
        g_autofree char *prefix = prefix_of(search, i);
        if (prefix && weight_of(weights, prefix) >= PREFIX_WEIGHT_MIN)
            find_labels(search, i, true);
    }
}
