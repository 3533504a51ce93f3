#include "measure/import/path_matcher.h"

#include "util/path.h"

struct path_matcher {
    file_vector *files;
    GHashTable *by_name; /* arrays of files */
    GHashTable *matches; /* by the path that was asked about */
    GPtrArray *maps;     /* FROM, TO, FROM, TO, ... */
    char *root;
};

static void free_array(void *array)
{
    g_ptr_array_unref(array);
}

static void free_match(void *item)
{
    struct path_match *match = item;
    g_ptr_array_unref(match->files);
    g_free(match->checkout);
    g_free(match);
}

/* Valgrind puts the folder of a compilation before each file's, even if both start at the top of
 * the tree: Debian's libc has `./malloc/./malloc/arena.c`. */
static const char *without_doubled_folder(const char *path)
{
    const char *second = g_str_has_prefix(path, "./") ? strstr(path, "/./") : NULL;
    return second && strncmp(path, second + 1, (size_t)(second + 1 - path)) == 0 ? second + 1
                                                                                 : path;
}

/* With slashes for backslashes, no `.` or `..`, and one slash in front. */
static char *normalise(const char *path)
{
    g_autofree char *slashed = g_strdelimit(g_strdup(without_doubled_folder(path)), "\\", '/');
    return g_canonicalize_filename(slashed + strspn(slashed, "/"), "/");
}

/* What follows `folder` in `path`, from its slash on; NULL if it is not inside. */
static const char *inside(const char *folder, const char *path)
{
    size_t length = folder[1] ? strlen(folder) : 0;
    return strncmp(folder, path, length) == 0 && strchr("/", path[length]) ? path + length : NULL;
}

bool path_maps_check(const char *const *maps, GError **error)
{
    for (; maps && *maps; maps++)
        if (!strchr(*maps, '='))
            return fail(error, ERROR_INVALID, "--map needs FROM=TO, but got '%s'", *maps);
    return true;
}

static void add_map(struct path_matcher *matcher, const char *map)
{
    g_auto(GStrv) halves = g_strsplit(map, "=", 2);
    g_autofree char *to = normalise(halves[1]);
    const char *below_root = g_path_is_absolute(halves[1]) ? inside(matcher->root, to) : NULL;
    g_ptr_array_add(matcher->maps, normalise(halves[0]));
    g_ptr_array_add(matcher->maps, g_strdup(below_root ? below_root : to));
}

struct path_matcher *path_matcher_new(struct snapshot *snapshot, const char *const *maps,
                                      GError **error)
{
    struct path_matcher *matcher = g_new(struct path_matcher, 1);
    *matcher = (struct path_matcher){
        .files = snapshot_files(snapshot, "", error),
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_array),
        .matches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_match),
        .maps = g_ptr_array_new_with_free_func(g_free),
        .root = normalise(snapshot_root(snapshot)),
    };
    bool ok = matcher->files != NULL;
    for (; ok && maps && *maps; maps++)
        add_map(matcher, *maps);
    for (size_t i = 0; ok && i < matcher->files->count; i++) {
        struct indexed_file *file = &matcher->files->items[i];
        GPtrArray *same_name = g_hash_table_lookup(matcher->by_name, path_name(file->path));
        if (!same_name)
            g_hash_table_insert(matcher->by_name, (void *)path_name(file->path),
                                same_name = g_ptr_array_new());
        g_ptr_array_add(same_name, file);
    }
    if (!ok)
        g_clear_pointer(&matcher, path_matcher_free);
    return matcher;
}

void path_matcher_free(struct path_matcher *matcher)
{
    if (!matcher)
        return;
    g_hash_table_unref(matcher->matches);
    g_hash_table_unref(matcher->by_name);
    g_clear_pointer(&matcher->files, file_vector_free);
    g_ptr_array_unref(matcher->maps);
    g_free(matcher->root);
    g_free(matcher);
}

/* What the longest map that applies makes of `path`, or NULL. */
static char *apply_maps(const struct path_matcher *matcher, const char *path)
{
    const char *best_rest = NULL, *best_to = NULL;
    for (guint i = 0; i < matcher->maps->len; i += 2) {
        const char *rest = inside(matcher->maps->pdata[i], path);
        if (rest && (!best_rest || rest > best_rest)) {
            best_rest = rest;
            best_to = matcher->maps->pdata[i + 1];
        }
    }
    g_autofree char *joined = best_rest ? g_strconcat(best_to, best_rest, NULL) : NULL;
    return joined ? normalise(joined) : NULL;
}

static bool add_exact(const struct path_matcher *matcher, const char *path,
                      struct path_match *match)
{
    const GPtrArray *same_name = g_hash_table_lookup(matcher->by_name, path_name(path));
    for (guint i = 0; same_name && i < same_name->len; i++)
        if (strcmp(((struct indexed_file *)same_name->pdata[i])->path, path + 1) == 0)
            g_ptr_array_add(match->files, same_name->pdata[i]);
    if (match->files->len)
        *match = (struct path_match){match->files, UINT_MAX, .is_whole = true};
    return match->files->len > 0;
}

struct path_suffix {
    unsigned parts;
    bool is_all_of_foreign, is_all_of_ours;
};

static struct path_suffix common_suffix(const char *foreign, const char *ours)
{
    struct path_suffix suffix = {0};
    size_t f = strlen(foreign), o = strlen(ours);
    for (; f > 0 && o > 0 && foreign[f - 1] == ours[o - 1]; f--, o--)
        suffix.parts += foreign[f - 1] == '/';
    suffix.is_all_of_ours = o == 0 && f > 0 && foreign[f - 1] == '/';
    suffix.is_all_of_foreign = f == 0;
    suffix.parts += suffix.is_all_of_ours;
    return suffix;
}

/* Of suffixes that are equally long, one that is a whole path of the tree wins. */
static void add_by_suffix(const struct path_matcher *matcher, const char *path, bool is_base_name,
                          struct path_match *match)
{
    /* An installed file is not ours just because we have one of that name. */
    bool is_installed = inside("/usr/include", path) || inside("/usr/lib", path) ||
                        strstr(path, "/node_modules/") || strstr(path, "/site-packages/") ||
                        strstr(path, "/lib/python");
    unsigned least = is_installed ? 2 : 1;
    unsigned best = 0;
    const GPtrArray *same_name = g_hash_table_lookup(matcher->by_name, path_name(path));
    for (guint i = 0; same_name && i < same_name->len; i++) {
        struct indexed_file *file = same_name->pdata[i];
        struct path_suffix suffix = common_suffix(path, file->path);
        unsigned score = 2 * suffix.parts + (suffix.is_all_of_ours && !is_base_name);
        if (suffix.parts < least || score < best)
            continue;
        if (score > best)
            g_ptr_array_set_size(match->files, 0);
        best = score;
        g_ptr_array_add(match->files, file);
        match->parts = suffix.parts;
        match->is_whole = suffix.is_all_of_ours || suffix.is_all_of_foreign;
    }
}

/* A relative path gets a dot in front, so that it is inside no absolute one. The caller frees it.
 */
static char *anchored(const char *path)
{
    g_autofree char *normal = normalise(path);
    bool is_absolute = strchr("/\\", path[0]) || path[1] == ':';
    return g_strconcat(is_absolute ? "" : ".", normal, NULL);
}

/* Cuts the last part off; false if there is only one. */
static bool go_up(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
    return slash != NULL;
}

const struct path_match *path_matcher_find(struct path_matcher *matcher, const char *path,
                                           bool may_be_base_name)
{
    struct path_match *match = g_hash_table_lookup(matcher->matches, path);
    if (match)
        return match;
    match = g_new0(struct path_match, 1);
    match->files = g_ptr_array_new();
    g_hash_table_insert(matcher->matches, g_strdup(path), match);

    g_autofree char *normal = normalise(path);
    g_autofree char *mapped = apply_maps(matcher, normal);
    const char *below_root = inside(matcher->root, normal);
    if (mapped)
        add_exact(matcher, mapped, match);
    else if (!below_root || !*below_root || !add_exact(matcher, below_root, match))
        add_by_suffix(matcher, normal, may_be_base_name && !strchr(path, '/'), match);
    if (mapped || match->files->len != 1 || g_str_has_prefix(path, ".."))
        return match;
    match->checkout = match->parts == UINT_MAX ? g_strdup(matcher->root) : anchored(path);
    for (unsigned i = 0; match->parts != UINT_MAX && i < match->parts; i++)
        go_up(match->checkout);
    return match;
}

/* A folder that may be a checkout of the tree. */
struct checkout {
    unsigned votes;            /* the paths that match from here on */
    unsigned paths, unmatched; /* of all that are below it */
};

static bool is_elsewhere(const struct path_match *match, GHashTable *checkouts, unsigned most_votes)
{
    const struct checkout *own = g_hash_table_lookup(checkouts, match->checkout);
    /* /ci/app/build/_deps/z/util.c is neither util.c nor src/util.c, if the tree is /ci/app. */
    g_autofree char *folder = g_strdup(match->checkout);
    while ((match->is_whole || match->parts == 1) && go_up(folder)) {
        const struct checkout *outer = g_hash_table_lookup(checkouts, folder);
        if (outer && outer->votes >= own->votes)
            return true;
    }
    /* Beside the tree may lie its checkout on another machine, but most of that would match. */
    bool is_bare_name = strcmp(match->checkout, ".") == 0;
    return own->votes < most_votes && !is_bare_name &&
           (2 * own->unmatched > own->paths || (own->votes == 1 && match->parts == 1));
}

void path_matcher_survey(struct path_matcher *matcher, const char *const *paths,
                         bool may_be_base_names)
{
    g_autoptr(GHashTable) checkouts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    unsigned most_votes = 0;
    for (const char *const *path = paths; *path; path++) {
        char *folder = path_matcher_find(matcher, *path, may_be_base_names)->checkout;
        struct checkout *checkout = folder ? g_hash_table_lookup(checkouts, folder) : NULL;
        if (folder && !checkout)
            g_hash_table_insert(checkouts, folder, checkout = g_new0(struct checkout, 1));
        if (checkout && ++checkout->votes > most_votes)
            most_votes++;
    }
    for (const char *const *path = paths; *path; path++) {
        bool is_unmatched = path_matcher_find(matcher, *path, may_be_base_names)->files->len == 0;
        for (g_autofree char *folder = anchored(*path); go_up(folder);) {
            struct checkout *checkout = g_hash_table_lookup(checkouts, folder);
            if (checkout) {
                checkout->paths++;
                checkout->unmatched += is_unmatched;
            }
        }
    }
    for (const char *const *path = paths; *path; path++) {
        struct path_match *match = g_hash_table_lookup(matcher->matches, *path);
        if (match->checkout && match->files->len == 1 && match->parts != UINT_MAX &&
            is_elsewhere(match, checkouts, most_votes))
            match->rejected =
                ((struct indexed_file *)g_ptr_array_steal_index(match->files, 0))->path;
    }
}
