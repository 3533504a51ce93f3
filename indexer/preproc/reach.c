#include "preproc/reach.h"

#include "preproc/conditions.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"
#include "store/store.h"
#include "util/arena.h"
#include "util/path.h"

enum { REACHED_FILES_MAX = 8000, BRIEF_FILES_MAX = 100, INCLUDERS_READ_MAX = 64 };

/* A brief search does not list a tree of more files. */
enum { BRIEF_LISTING_MAX = 20000 };

struct include_node;

/* A name as the files of one folder include it. */
struct include_name {
    struct include include;
    const char *from;
    struct include_node *found; /* in a folder above, or NULL */
    file_vector *elsewhere;     /* read on demand */
    GPtrArray *likeliest;       /* of their nodes, for a search from `likeliest_for` */
    const char *likeliest_for;
};

struct include_edge {
    struct include_name *name;
    uint32_t start, end;
    bool is_unconditional;
};

struct include_node {
    struct indexed_file file;
    struct include_edge *edges; /* NULL until they are read */
    size_t edge_count;
    unsigned search; /* the last that reached it */
    bool is_always_included;
};

/* What has been read of the graph. */
struct include_cache {
    struct snapshot *snapshot;
    struct arena arena;
    GStringChunk *strings;
    GHashTable *nodes; /* by path; NULL for one that is not in the tree */
    GHashTable *names; /* struct include_name, by folder and name */
    struct source *source;
    unsigned search;
    bool is_large;
};

static void release_name(void *data)
{
    struct include_name *name = data;
    g_clear_pointer(&name->elsewhere, file_vector_free);
    g_clear_pointer(&name->likeliest, g_ptr_array_unref);
}

static void clear_cache(void *data)
{
    struct include_cache *graph = data;
    g_hash_table_unref(graph->nodes);
    g_hash_table_unref(graph->names);
    g_string_chunk_free(graph->strings);
    source_free(graph->source);
    arena_release(&graph->arena);
}

static struct include_cache *cache_of(struct snapshot *snapshot)
{
    static const struct cache_slot slot = {sizeof(struct include_cache), clear_cache};
    struct include_cache *graph = snapshot_cache(snapshot, &slot);
    if (!graph->snapshot)
        *graph = (struct include_cache){
            snapshot,
            .strings = g_string_chunk_new(1 << 14),
            .nodes = g_hash_table_new(g_str_hash, g_str_equal),
            .names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, release_name),
            .source = source_new(),
            .is_large = store_file_count(snapshot_store(snapshot)) > BRIEF_LISTING_MAX};
    return graph;
}

static struct include_node *node_of(struct include_cache *graph, const struct indexed_file *file)
{
    struct include_node *node = g_hash_table_lookup(graph->nodes, file->path);
    if (!node) {
        node = arena_alloc(&graph->arena, sizeof *node);
        node->file = *file;
        node->file.path = g_string_chunk_insert(graph->strings, file->path);
        g_hash_table_insert(graph->nodes, (char *)node->file.path, node);
    }
    return node;
}

static struct include_node *probe(struct include_cache *graph, struct slice folder,
                                  const char *between, const char *name, GError **error)
{
    g_autofree char *joined =
        g_strdup_printf("/%.*s/%s%s", (int)folder.length, folder.data, between, name);
    g_autofree char *clean = strstr(name, "./") ? g_canonicalize_filename(joined, "/") : NULL;
    const char *path = clean ? clean : joined;
    path += strspn(path, "/");
    void *node = NULL;
    if (*error || g_hash_table_lookup_extended(graph->nodes, path, NULL, &node))
        return node;
    g_autoptr(file_vector) found = snapshot_file(graph->snapshot, path, error);
    if (found && found->count)
        return node_of(graph, found->items);
    g_hash_table_insert(graph->nodes, g_string_chunk_insert(graph->strings, path), NULL);
    return NULL;
}

static struct slice folder_above(struct slice path)
{
    while (path.length && path.data[--path.length] != '/')
        continue;
    return path;
}

static struct include_name *name_of(struct include_cache *graph, const char *from,
                                    const struct include *include, GError **error)
{
    struct slice folder = folder_above(slice_of(from));
    g_autofree char *key = g_strdup_printf("%.*s\n%d%s", (int)folder.length, folder.data,
                                           include->is_quoted, include->name);
    struct include_name *name = g_hash_table_lookup(graph->names, key);
    if (name)
        return name;
    name = arena_alloc(&graph->arena, sizeof *name);
    *name = (struct include_name){*include, .from = from};
    name->include.name = g_string_chunk_insert(graph->strings, include->name);
    g_hash_table_insert(graph->names, g_string_chunk_insert(graph->strings, key), name);
    /* <time.h> is not the time.h beside the includer. */
    for (bool is_searched = include->is_quoted || strchr(include->name, '/') || !folder.length;
         !name->found; is_searched = true) {
        name->found = is_searched ? probe(graph, folder, "", include->name, error) : NULL;
        name->found =
            name->found ? name->found : probe(graph, folder, "include/", include->name, error);
        if (!folder.length)
            break;
        folder = folder_above(folder);
    }
    return name;
}

static void read_edges(struct include_cache *graph, struct include_node *node, GError **error)
{
    if (node->edges || *error || !source_load(graph->source, graph->snapshot, &node->file, error))
        return;
    const include_vector *includes = source_includes(graph->source);
    node->edges = arena_alloc(&graph->arena, includes->count * sizeof *node->edges);
    VECTOR_FOREACH (const struct include, include, includes)
        node->edges[node->edge_count++] = (struct include_edge){
            name_of(graph, node->file.path, include, error), include->start, include->end,
            source_is_unconditional(graph->source, include->start, NONE)};
    if (!*error)
        source_check(graph->source, error);
}

static size_t shared_folders(const char *a, const char *b)
{
    size_t shared = 0;
    for (; *a && *a == *b; a++, b++)
        shared += *a == '/';
    return shared;
}

/* Higher for the top folder with more paths, and of two with as many, for the shorter path. */
static size_t rank_by_top_folder(const GPtrArray *paths, const char *path)
{
    enum { COMPARED_MAX = 256, PATH_BYTES = 4096 };
    size_t count = 0, shortest = strlen(path);
    for (guint i = 0; i < MIN(paths->len, COMPARED_MAX); i++) {
        if (shared_folders(paths->pdata[i], path) || paths->pdata[i] == path) {
            count++;
            shortest = MIN(shortest, strlen(paths->pdata[i]));
        }
    }
    return (count + 1) * PATH_BYTES - MIN(shortest, PATH_BYTES);
}

void paths_keep_likeliest(GPtrArray *paths, const char *from)
{
    if (paths->len < 2)
        return;
    g_autofree size_t *ranks = g_new(size_t, paths->len);
    size_t best = 0;
    for (int by_top_folder = 0; by_top_folder < 2 && !best; by_top_folder++) {
        for (guint i = 0; i < paths->len; i++) {
            ranks[i] = by_top_folder ? rank_by_top_folder(paths, paths->pdata[i])
                                     : shared_folders(paths->pdata[i], from);
            best = MAX(best, ranks[i]);
        }
    }
    guint kept = 0;
    for (guint i = 0; i < paths->len; i++)
        if (ranks[i] == best)
            paths->pdata[kept++] = paths->pdata[i];
    g_ptr_array_set_size(paths, (int)kept);
}

/* The nodes of a name that no folder above its includer has. */
static const GPtrArray *nodes_elsewhere(struct include_cache *graph, struct include_name *name,
                                        const char *origin, GError **error)
{
    if (!name->likeliest) {
        name->likeliest = g_ptr_array_new();
        name->elsewhere = included_files(graph->snapshot, name->from, &name->include, error);
    }
    if (!name->elsewhere ||
        (name->likeliest_for && (name->elsewhere->count < 2 || name->likeliest_for == origin)))
        return name->likeliest;
    GPtrArray *paths = name->likeliest;
    g_ptr_array_set_size(paths, 0);
    VECTOR_FOREACH (const struct indexed_file, file, name->elsewhere)
        g_ptr_array_add(paths, (char *)node_of(graph, file)->file.path);
    paths_keep_likeliest(
        paths, paths->len && shared_folders(paths->pdata[0], name->from) > 1 ? name->from : origin);
    for (guint i = 0; i < paths->len; i++)
        paths->pdata[i] = g_hash_table_lookup(graph->nodes, paths->pdata[i]);
    name->likeliest_for = origin;
    return paths;
}

struct reach_search {
    struct include_cache *graph;
    GPtrArray *queue;
    GHashTable *wanted;
    guint wanted_left;
    reach_visitor *visit;
    void *data;
    bool is_settled;
};

static void reach_node(struct reach_search *search, struct include_node *node,
                       bool is_always_included)
{
    if (node->search == search->graph->search || !search->wanted_left)
        return;
    node->search = search->graph->search;
    node->is_always_included = is_always_included;
    g_ptr_array_add(search->queue, node);
    void *path;
    if (!g_hash_table_lookup_extended(search->wanted, node->file.path, &path, NULL))
        return;
    g_hash_table_insert(search->wanted, path, node);
    search->wanted_left--;
    search->is_settled |= search->visit(path, is_always_included, search->data);
}

/* Reaches the wanted files whose paths end in an included name, which needs no list of the tree. */
static void reach_by_end(struct reach_search *search, const struct include_name *name,
                         GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, search->wanted);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        if (include_may_mean(&name->include, path))
            g_ptr_array_add(paths, path);
    paths_keep_likeliest(paths, ((const struct include_node *)search->queue->pdata[0])->file.path);
    for (guint i = 0; i < paths->len; i++) {
        struct include_node *node = probe(search->graph, slice_of(""), "", paths->pdata[i], error);
        if (node)
            reach_node(search, node, false);
    }
}

bool includes_reach(struct snapshot *snapshot, const struct reach_request *request, bool *is_cut,
                    GError **error)
{
    struct include_cache *graph = cache_of(snapshot_whole(snapshot));
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GPtrArray) deferred = g_ptr_array_new();
    struct reach_search search = {
        graph,         queue, request->wanted, g_hash_table_size(request->wanted), request->visit,
        request->data, false};
    struct include_node *origin = node_of(graph, request->from);
    GError *failure = NULL;
    bool has_passed = false;
    graph->search++;
    reach_node(&search, origin, true);
    /* Finding a name by its end lists the whole tree, so that comes last. */
    for (guint next = 0, next_deferred = 0; search.wanted_left && !search.is_settled && !failure;) {
        *is_cut = next < queue->len &&
                  (request->is_brief ? queue->len > BRIEF_FILES_MAX : next == REACHED_FILES_MAX);
        if (*is_cut)
            break;
        if (next < queue->len) {
            struct include_node *node = queue->pdata[next++];
            if (request->wants_units && queue->len > BRIEF_FILES_MAX && node != origin &&
                path_is_header(node->file.path))
                continue;
            read_edges(graph, node, &failure);
            for (size_t i = 0; i < node->edge_count; i++) {
                if (node->edges[i].name->found)
                    reach_node(&search, node->edges[i].name->found,
                               node->is_always_included && node->edges[i].is_unconditional);
                else
                    g_ptr_array_add(deferred, node->edges[i].name);
            }
        } else if (next_deferred < deferred->len) {
            struct include_name *name = deferred->pdata[next_deferred++];
            bool is_passed =
                graph->is_large &&
                (request->is_brief || (request->wants_units && path_is_header(name->include.name)));
            if (is_passed) {
                reach_by_end(&search, name, &failure);
                has_passed = true;
                continue;
            }
            const GPtrArray *nodes = nodes_elsewhere(graph, name, origin->file.path, &failure);
            for (guint i = 0; i < nodes->len; i++)
                reach_node(&search, nodes->pdata[i], false);
        } else {
            *is_cut = has_passed;
            break;
        }
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

/* <errno.h> is the system's, even where the tree has some uv/errno.h. */
static bool is_system_header(const struct include *include)
{
    static const char *const names[] = {
        "assert.h",  "complex.h",  "ctype.h",     "dirent.h",  "dlfcn.h",     "elf.h",
        "endian.h",  "errno.h",    "fcntl.h",     "fenv.h",    "float.h",     "getopt.h",
        "glob.h",    "inttypes.h", "io.h",        "limits.h",  "link.h",      "locale.h",
        "malloc.h",  "math.h",     "memory.h",    "netdb.h",   "poll.h",      "process.h",
        "pthread.h", "pwd.h",      "regex.h",     "sched.h",   "semaphore.h", "setjmp.h",
        "signal.h",  "stdarg.h",   "stdatomic.h", "stdbool.h", "stddef.h",    "stdint.h",
        "stdio.h",   "stdlib.h",   "string.h",    "strings.h", "syslog.h",    "termios.h",
        "threads.h", "time.h",     "unistd.h",    "wchar.h",   "windows.h",   NULL};
    return !include->is_quoted &&
           (g_strv_contains(names, include->name) || g_str_has_prefix(include->name, "sys/") ||
            !strpbrk(include->name, "./"));
}

bool file_inclusions(struct snapshot *snapshot, const struct indexed_file *file, const char *only,
                     inclusion_vector *inclusions, GError **error)
{
    struct include_cache *graph = cache_of(snapshot_whole(snapshot));
    struct include_node *node = node_of(graph, file);
    GError *failure = NULL;
    read_edges(graph, node, &failure);
    inclusions->count = 0;
    for (size_t i = 0; !failure && i < node->edge_count; i++) {
        struct include_name *name = node->edges[i].name;
        struct inclusion inclusion = {{node->edges[i].start, node->edges[i].end, name->include.name,
                                       name->include.is_quoted, name->include.is_from_top},
                                      .is_unsure = false};
        if (only && !include_may_mean(&name->include, only))
            continue;
        const GPtrArray *nodes = name->found || is_system_header(&name->include)
                                     ? NULL
                                     : nodes_elsewhere(graph, name, node->file.path, &failure);
        size_t count = nodes ? nodes->len : name->found != NULL, first = inclusions->count;
        for (size_t j = 0; j < count; j++) {
            const struct include_node *included = nodes ? nodes->pdata[j] : name->found;
            inclusion.included = included->file;
            inclusion.is_unsure = count > 1;
            /* A wrapper of <time.h> that has that name does not include itself. */
            if ((included != node || !nodes) && (!only || strcmp(included->file.path, only) == 0))
                *vector_push(inclusions) = inclusion;
        }
        if (!only && inclusions->count == first)
            *vector_push(inclusions) = (struct inclusion){inclusion.include, .is_unsure = false};
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

file_vector *direct_includers(struct snapshot *snapshot, const char *path, size_t limit,
                              GError **error)
{
    struct include_cache *graph = cache_of(snapshot_whole(snapshot));
    g_autoptr(file_vector) possible = possible_includers(snapshot, path, SIZE_MAX, error);
    if (!possible)
        return NULL;
    files_sort_by_nearness(possible, path);
    g_autoptr(file_vector) includers = file_vector_new();
    GError *failure = NULL;
    for (size_t i = 0; i < MIN(possible->count, INCLUDERS_READ_MAX) && includers->count < limit;
         i++) {
        struct include_node *node = node_of(graph, &possible->items[i]);
        read_edges(graph, node, &failure);
        bool includes_it = false;
        for (size_t j = 0; j < node->edge_count; j++) {
            const struct include_name *name = node->edges[j].name;
            includes_it |= name->found ? strcmp(name->found->file.path, path) == 0
                                       : include_may_mean(&name->include, path);
        }
        if (includes_it && strcmp(node->file.path, path) != 0)
            *vector_push(includers) = node->file;
    }
    if (failure)
        g_propagate_error(error, failure);
    return failure ? NULL : g_steal_pointer(&includers);
}
