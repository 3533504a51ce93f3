#include "query/search/history_search.h"

#include "facts/name.h"
#include "query/files/repositories.h"

#define WORD_CHARACTER "[\\w$]"
#define PARTING "[^\\w$]+"

enum { NAMES_ASKED_MAX = 200 };

struct history_search {
    struct snapshot *snapshot;
    GRegex *pattern;
    GStrv options; /* for git, which passes on only the commits that may match */
    int64_t deadline;
    GHashTable *tried; /* paths */
    file_vector *files;
    bool is_cut_short;
    struct message_matches *matches; /* or NULL */
};

static void free_match(void *data)
{
    struct message_match *match = data;
    g_free(match->folder);
    g_hash_table_unref(match->paths);
    g_free(match);
}

struct message_matches *message_matches_new(void)
{
    struct message_matches *matches = g_new(struct message_matches, 1);
    *matches = (struct message_matches){
        g_ptr_array_new(), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_match),
        g_ptr_array_new_with_free_func((GDestroyNotify)log_free),
        g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref)};
    return matches;
}

void message_matches_free(struct message_matches *matches)
{
    if (!matches)
        return;
    g_ptr_array_unref(matches->commits);
    g_hash_table_unref(matches->by_id);
    g_ptr_array_unref(matches->logs);
    g_ptr_array_unref(matches->patterns);
    g_free(matches);
}

bool *message_matches_mark(const struct message_matches *matches, const char *text)
{
    bool *is_marked = g_new0(bool, strlen(text) + 1);
    for (guint i = 0; i < matches->patterns->len; i++) {
        g_autoptr(GMatchInfo) found = NULL;
        g_regex_match(matches->patterns->pdata[i], text, 0, &found);
        for (int start, end;
             g_match_info_matches(found) && g_match_info_fetch_pos(found, 0, &start, &end);
             g_match_info_next(found, NULL))
            memset(is_marked + start, true, (size_t)(end - start));
    }
    return is_marked;
}

static struct message_match *add_match(struct message_matches *matches,
                                       const struct repository *repository,
                                       const struct commit *commit)
{
    g_autofree char *key = g_strconcat(repository->folder, commit->id, NULL);
    struct message_match *match = g_hash_table_lookup(matches->by_id, key);
    if (!match) {
        match = g_new(struct message_match, 1);
        *match =
            (struct message_match){commit, g_strdup(repository->folder),
                                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), 0};
        g_hash_table_insert(matches->by_id, g_steal_pointer(&key), match);
        g_ptr_array_add(matches->commits, match);
    }
    match->phrases++;
    return match;
}

static void add_path(struct message_match *match, const struct repository *repository,
                     const char *name)
{
    char *path = repository_path_of(repository, name);
    if (path)
        g_hash_table_add(match->paths, path);
}

/* Gives the commits that changed a file before `rename` its new path too. */
static void add_renamed(struct message_matches *matches, const struct repository *repository,
                        const struct change *rename, int64_t time)
{
    g_autofree char *path = repository_path_of(repository, rename->old_name);
    for (guint i = 0; path && i < matches->commits->len; i++) {
        struct message_match *match = matches->commits->pdata[i];
        if (match->commit->commit_time <= time && g_hash_table_contains(match->paths, path))
            add_path(match, repository, rename->name);
    }
}

static bool is_phrase_byte(char byte)
{
    return is_name_byte(byte) || byte == '*' || byte == '?';
}

static GRegex *compile(const char *phrase, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(phrase, -1);
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (const char *byte = valid; *byte; byte++) {
        if (!is_phrase_byte(*byte))
            continue;
        if (byte == valid || !is_phrase_byte(byte[-1]))
            g_string_append(pattern, pattern->len ? PARTING : "(?<!" WORD_CHARACTER ")");
        if (*byte == '*' || *byte == '?')
            g_string_append(pattern, *byte == '*' ? WORD_CHARACTER "*" : WORD_CHARACTER);
        else
            g_string_append_printf(pattern, *byte == '$' ? "\\%c" : "%c", *byte);
    }
    if (pattern->len == 0) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID,
                    "commit messages are searched for words, and '%s' has none", phrase);
        return NULL;
    }
    g_string_append(pattern, "(?!" WORD_CHARACTER ")");
    return g_regex_new(pattern->str, G_REGEX_CASELESS, 0, error);
}

/* Git folds only the case of ASCII here, so it gets only the runs of that. */
static GStrv options_for(const char *phrase)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "--no-renames", "-c", "--full-history", "--fixed-strings",
                            "--regexp-ignore-case", "--all-match", NULL);
    for (const char *run = phrase; *run;) {
        size_t length = strspn(run, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        g_autofree char *option = g_strdup_printf("--grep=%.*s", (int)length, run);
        if (length > 0)
            g_strv_builder_add(builder, option);
        run += MAX(length, 1);
    }
    return g_strv_builder_end(builder);
}

/* The names that matching commits changed, and those that their files took later. */
struct changed_names {
    GHashTable *since; /* by name: the time of the oldest such commit or rename, an int64_t */
    bool may_have_moved;
};

/* Adds the file of that name, if the index has one. */
static bool take_name(struct history_search *search, const struct repository *repository,
                      const char *name, int64_t time, struct changed_names *names, GError **error)
{
    const int64_t *since = g_hash_table_lookup(names->since, name);
    if (!since || time < *since)
        g_hash_table_insert(names->since, g_strdup(name), g_memdup2(&time, sizeof time));
    char *path = repository_path_of(repository, name);
    if (!path || !g_hash_table_add(search->tried, path))
        return true;
    g_autoptr(file_vector) found = snapshot_file(search->snapshot, path, error);
    if (!found)
        return false;
    if (found->count == 0) {
        names->may_have_moved = true;
        return true;
    }
    *vector_push(search->files) = found->items[0];
    return true;
}

/* Whether one of the names, all in use now, has been free since: its file may have moved away. This
 * spares most searches the slow look for renames. */
static bool was_any_deleted(struct history_search *search, const struct repository *repository,
                            const struct changed_names *names)
{
    if (g_hash_table_size(names->since) > NAMES_ASKED_MAX)
        return true;
    int64_t oldest = INT64_MAX;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GList) keys = g_hash_table_get_keys(names->since);
    for (GList *key = keys; key; key = key->next)
        oldest = MIN(oldest, *(int64_t *)g_hash_table_lookup(names->since, key->data));
    g_autofree char *since = g_strdup_printf("--max-age=%" G_GINT64_FORMAT, oldest);
    g_strv_builder_add_many(builder, "log", "--max-count=1", "--format=%H", "--no-show-signature",
                            "--no-renames", "--diff-filter=D", since, repository->head, "--", NULL);
    for (GList *key = keys; key; key = key->next)
        g_strv_builder_add(builder, key->data);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    struct git_call call = {repository->top, (const char *const *)arguments, search->deadline,
                            .has_empty_index = true};
    g_autoptr(GBytes) output = git_run_cached(&call, NULL);
    return !output || git_output(output).length > 0;
}

static bool follow_renames(struct history_search *search, const struct repository *repository,
                           struct changed_names *names, GError **error)
{
    snapshot_pause(search->snapshot);
    if (g_hash_table_size(names->since) == 0 ||
        !(names->may_have_moved || was_any_deleted(search, repository, names)))
        return true;
    g_autoptr(Log) log =
        log_read(repository, repository->head,
                 GIT_ARGUMENTS("--find-renames", "--diff-filter=R", "--topo-order"),
                 repository->inner, search->deadline, error);
    if (!log)
        return false;
    search->is_cut_short |= log->is_cut_short;
    for (guint i = log->commits->count; i-- > 0;) {
        const struct commit *commit = log_commit(log, i);
        for (guint j = 0; j < commit->change_count; j++) {
            const struct change *change = log_change(log, commit, j);
            const int64_t *since =
                change->old_name ? g_hash_table_lookup(names->since, change->old_name) : NULL;
            if (!since)
                continue;
            /* A later change under the old name is another file's, or else a side branch's. */
            g_autofree char *path = repository_path_of(repository, change->old_name);
            g_autoptr(file_vector) other =
                path ? snapshot_file(search->snapshot, path, NULL) : NULL;
            bool is_carried = *since <= commit->commit_time || !other || other->count == 0;
            if (is_carried && search->matches)
                add_renamed(search->matches, repository, change,
                            other && other->count ? commit->commit_time : INT64_MAX);
            if (is_carried &&
                !take_name(search, repository, change->name, commit->commit_time, names, error))
                return false;
        }
    }
    return true;
}

static bool search_repository(struct history_search *search, struct repository *repository,
                              GError **error)
{
    snapshot_pause(search->snapshot);
    if (!repository_settle_head(repository, search->deadline, error))
        return false;
    struct log *log = log_read(repository, repository->head, (const char *const *)search->options,
                               repository->inner, search->deadline, error);
    if (!log)
        return false;
    g_autoptr(Log) owned G_GNUC_UNUSED = search->matches ? NULL : log;
    if (search->matches)
        g_ptr_array_add(search->matches->logs, log);
    search->is_cut_short |= log->is_cut_short;

    g_autoptr(GHashTable) since = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct changed_names names = {since, false};
    for (guint i = 0; i < log->commits->count; i++) {
        const struct commit *commit = log_commit(log, i);
        g_autofree char *message = g_utf8_make_valid(commit->message, -1);
        if (!g_regex_match(search->pattern, message, 0, NULL))
            continue;
        struct message_match *match =
            search->matches ? add_match(search->matches, repository, commit) : NULL;
        for (guint j = 0; !commit->is_boundary && j < commit->change_count; j++) {
            const char *name = log_change(log, commit, j)->name;
            if (match)
                add_path(match, repository, name);
            if (!take_name(search, repository, name, commit->commit_time, &names, error))
                return false;
        }
    }
    return follow_renames(search, repository, &names, error);
}

static bool search_all(struct history_search *search, GPtrArray *repositories, GError **error)
{
    g_autofree char *refusal = g_strdup("the source is in no git repository");
    bool has_read_any = false;
    for (guint i = 0; i < repositories->len; i++) {
        g_autoptr(GError) problem = NULL;
        if (g_get_monotonic_time() >= search->deadline) {
            search->is_cut_short = true;
            return true;
        }
        if (search_repository(search, repositories->pdata[i], &problem)) {
            has_read_any = true;
        } else if (problem->domain == HISTORY_ERROR) {
            search->is_cut_short |= problem->code != HISTORY_ABSENT;
            g_free(refusal);
            refusal = g_strdup(problem->message);
        } else {
            g_propagate_error(error, g_steal_pointer(&problem));
            return false;
        }
    }
    return has_read_any || fail(error, ERROR_INVALID, "cannot search history: %s", refusal);
}

file_vector *query_history_search(struct snapshot *snapshot, const char *phrase, int64_t deadline,
                                  bool *is_cut_short, struct message_matches *matches,
                                  GError **error)
{
    g_autoptr(GRegex) pattern = compile(phrase, error);
    g_autoptr(GPtrArray) repositories = pattern ? query_repositories(snapshot, error) : NULL;
    if (!repositories)
        return NULL;
    g_auto(GStrv) options = options_for(phrase);
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(file_vector) files = file_vector_new();
    struct history_search search = {snapshot, pattern,        options,           deadline,
                                    tried,    .files = files, .matches = matches};
    if (matches)
        g_ptr_array_add(matches->patterns, g_regex_ref(pattern));
    if (!search_all(&search, repositories, error))
        return NULL;
    *is_cut_short |= search.is_cut_short;
    files_sort(files);
    return g_steal_pointer(&files);
}
