#include "input/encodings.h"

#include "git/repository.h"
#include "input/path_rule.h"

#define ATTRIBUTE "working-tree-encoding"

/* Of one command line; Linux allows 128 KB at the least. */
enum { BATCH_BYTES = 64 << 10 };

/* Asking git about every file would slow each run, and few trees use the attribute. So git is asked
 * only about the files below an attributes file that mentions it. */
struct folder {
    const char *top; /* of its work tree; NULL outside any */
    bool may_declare;
};

struct finder {
    GHashTable *folders; /* struct folder, by absolute path */
    const char *top;     /* of the batch */
    GPtrArray *paths;    /* from there */
    GPtrArray *files;    /* struct tree_file, one for each */
    size_t bytes;
    size_t top_length_max; /* no work tree has a longer path */
    GError *error;         /* which ends the search */
};

static bool mentions_attribute(const char *folder, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    g_autofree char *text = NULL;
    gsize length = 0;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(path, &text, &length, NULL) &&
           memmem(text, length, ATTRIBUTE, strlen(ATTRIBUTE));
}

/* The same of the attributes files that are outside the work tree. */
static bool repository_mentions(const char *top)
{
    g_autofree char *common = repository_common_folder(top);
    if (mentions_attribute(common, "info/attributes"))
        return true;
    struct git_call call = {top, GIT_ARGUMENTS("config", "--path", "core.attributesFile"),
                            git_deadline(), .work_tree = top};
    /* Starting git would show in the time of a run that changes nothing. */
    g_autofree char *settings = repository_find_settings(top, "attributesfile|\\[include");
    bool may_name_one = settings || g_getenv("GIT_CONFIG_GLOBAL") ||
                        g_getenv("GIT_CONFIG_SYSTEM") || g_getenv("GIT_CONFIG_COUNT") ||
                        g_getenv("GIT_CONFIG_PARAMETERS");
    g_autoptr(GBytes) output = may_name_one ? git_run(&call, NULL) : NULL;
    g_autofree char *named = output ? g_strchomp(g_strdup(git_output(output).data)) : NULL;
    g_autofree char *user = git_user_folder();
    return named ? mentions_attribute(top, named)
                 : user && mentions_attribute(user, "git/attributes");
}

/* The folder that holds `path`. */
static const struct folder *folder_of(struct finder *finder, const char *path)
{
    g_autofree char *name = g_path_get_dirname(path);
    struct folder *folder = g_hash_table_lookup(finder->folders, name);
    if (folder)
        return folder;
    folder = g_new0(struct folder, 1);
    bool may_be_top = strlen(name) <= finder->top_length_max;
    if (may_be_top && repository_starts_at(name))
        *folder = (struct folder){name, repository_mentions(name)};
    else if (strcmp(name, "/") != 0)
        *folder = *folder_of(finder, name);
    if (folder->top && !folder->may_declare)
        folder->may_declare = mentions_attribute(name, ".gitattributes");
    g_hash_table_insert(finder->folders, g_steal_pointer(&name), folder);
    return folder;
}

/* Git answers with a path, the attribute and its value, for each file in turn. */
static void read_answers(struct slice output, const GPtrArray *files)
{
    struct slice path, attribute, value;
    for (guint i = 0; i < files->len && git_next_field(&output, 0, &path) &&
                      git_next_field(&output, 0, &attribute) && git_next_field(&output, 0, &value);
         i++)
        if (!g_strv_contains((const char *[]){"", "unspecified", "unset", "set", NULL}, value.data))
            ((struct tree_file *)files->pdata[i])->encoding =
                (struct encoding){g_intern_string(value.data), .is_gits = true};
}

static void ask_git(struct finder *finder)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "check-attr", "-z", ATTRIBUTE, "--", NULL);
    for (guint i = 0; i < finder->paths->len; i++)
        g_strv_builder_add(builder, finder->paths->pdata[i]);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    struct git_call call = {finder->top, (const char *const *)arguments, git_deadline(),
                            .work_tree = finder->top, .has_empty_index = true};
    g_autoptr(GError) refusal = NULL;
    g_autoptr(GBytes) output = git_run(&call, &refusal);
    if (output)
        read_answers(git_output(output), finder->files);
    else
        g_set_error(&finder->error, SEXTANT_ERROR, ERROR_FAILED,
                    "cannot learn which files in %s have a " ATTRIBUTE
                    ": %s; let this user run git and read the repository",
                    finder->top, refusal->message);
    g_ptr_array_set_size(finder->paths, 0);
    g_ptr_array_set_size(finder->files, 0);
    finder->bytes = 0;
}

static void add_file(struct finder *finder, struct tree_file *file, const char *path,
                     const char *top)
{
    if (finder->bytes && (top != finder->top || finder->bytes > BATCH_BYTES))
        ask_git(finder);
    if (finder->error)
        return;
    finder->top = top;
    g_ptr_array_add(finder->paths, g_strdup(path_inside(top, path)));
    g_ptr_array_add(finder->files, file);
    finder->bytes += strlen(path) + sizeof(char *);
}

static bool apply_attributes(struct tree *tree, const char *root, GError **error)
{
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    struct finder finder = {folders, .paths = paths, .files = files,
                            .top_length_max =
                                tree->may_nest_repositories ? SIZE_MAX : strlen(root)};
    const struct folder *folder = NULL;
    struct slice folder_path = {0};
    VECTOR_FOREACH (struct tree_file, file, &tree->files) {
        bool is_in_same = folder && slice_equal(folder_path, path_folder(file->path));
        if (file->problem || (is_in_same && !folder->may_declare))
            continue;
        g_autofree char *path = g_strconcat(root, root[1] ? "/" : "", file->path, NULL);
        folder = folder_of(&finder, path);
        folder_path = path_folder(file->path);
        if (folder->may_declare)
            add_file(&finder, file, path, folder->top);
    }
    if (finder.bytes)
        ask_git(&finder);
    if (finder.error)
        g_propagate_error(error, finder.error);
    return !finder.error;
}

static const char *name_in(const char *rule)
{
    g_autofree char *name = g_strndup(rule, strcspn(rule, ":"));
    return g_intern_string(g_strstrip(name));
}

struct encoding encoding_of_path(const char *path, const char *const *rules)
{
    const char *rule = path_rule_find(rules, path);
    return (struct encoding){.name = rule ? name_in(rule) : NULL};
}

bool tree_find_encodings(struct tree *tree, const char *root, const char *const *rules,
                         GError **error)
{
    for (const char *const *rule = rules; rule && *rule; rule++)
        if (!encoding_check_name(name_in(*rule), error))
            return false;
    VECTOR_FOREACH (struct tree_file, file, &tree->files)
        file->encoding = encoding_of_path(file->path, rules);
    return apply_attributes(tree, root, error);
}

bool tree_has_match(const struct tree *tree, const char *rule)
{
    VECTOR_FOREACH (const struct tree_file, file, &tree->files)
        if (path_rule_find((const char *[]){rule, NULL}, file->path))
            return true;
    return false;
}
