#include "query/editor/subject.h"

#include "query/calls/calls.h"
#include "query/calls/implementations.h"
#include "snapshot/files.h"
#include "snapshot/overlay.h"
#include "util/count.h"
#include "util/path.h"

struct subject subject_of(struct source *source, const struct hit *hit)
{
    return (struct subject){slice_dup(hit->name), source_file(source)->path, hit->offset,
                            hit->length, hit->entity != NULL};
}

struct subject subject_at(struct source *source, uint32_t offset)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_hits(source, hits);
    const struct hit *best = NULL;
    int best_fit = 0;
    VECTOR_FOREACH (const struct hit, hit, hits) {
        if (hit->offset > offset || offset - hit->offset > hit->length)
            continue;
        int fit = (hit->is_implicit ? 0 : 2) + (offset - hit->offset < hit->length);
        if (fit >= best_fit) {
            best = hit;
            best_fit = fit;
        }
    }
    return best ? subject_of(source, best) : (struct subject){0};
}

void subject_clear(struct subject *subject)
{
    g_free(subject->name);
    *subject = (struct subject){0};
}

struct lookup_request subject_request(const struct subject *subject, unsigned roles)
{
    return (struct lookup_request){.name = subject->path ? NULL : subject->name,
                                   .at = {subject->path, .offset = subject->offset},
                                   .roles = roles,
                                   .only_written = !subject->path};
}

/* Gives `visitor` the hits of a request, the files nearest to the subject first. */
static bool visit_nearest(struct snapshot *snapshot, const struct subject *subject,
                          struct lookup_request request, struct place_visitor visitor,
                          bool *has_found, GError **error)
{
    g_autoptr(Lookup) lookup = lookup_new(snapshot, &request, error);
    g_autoptr(file_vector) files = file_vector_new();
    if (lookup)
        vector_append(files, lookup_files(lookup)->items, lookup_files(lookup)->count);

    /* A common name is a local in thousands of files, which need not be read to tell so. */
    if (!subject->path)
        VECTOR_KEEP(struct indexed_file, file, files, file->flags & WORD_GLOBAL_DEF);
    files_sort_by_nearness(files, subject->path ? subject->path : "");
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(Source) source = source_new();
    bool ok = lookup != NULL, goes_on = true;
    for (size_t i = 0; ok && goes_on && i < files->count; i++) {
        ok = source_load(source, snapshot, &files->items[i], error);
        lookup_hits(lookup, source, hits);
        VECTOR_KEEP(struct hit, hit, hits, subject->path || hit->binding == NONE);
        *has_found |= hits->count > 0;
        goes_on = !hits->count || visitor.visit(source, files->items[i].path, hits, visitor.data);
        ok = ok && source_check(source, error);
    }
    return ok;
}

bool subject_occurrences(struct snapshot *snapshot, const struct subject *subject, unsigned roles,
                         struct place_visitor visitor, GError **error)
{
    return visit_nearest(snapshot, subject, subject_request(subject, roles), visitor,
                         &(bool){false}, error);
}

static bool visit_origins(struct snapshot *snapshot, const struct subject *subject,
                          struct lookup_request request, enum role role,
                          struct place_visitor visitor, GError **error)
{
    const enum role roles[] = {role, role == ROLE_DEF ? ROLE_DECL : ROLE_DEF};
    bool has_found = false, ok = true;
    for (size_t i = 0; i < G_N_ELEMENTS(roles) && ok && !has_found; i++) {
        request.roles = BIT(roles[i]);
        ok = visit_nearest(snapshot, subject, request, visitor, &has_found, error);
    }
    return ok;
}

bool subject_origins(struct snapshot *snapshot, const struct subject *subject, enum role role,
                     struct place_visitor visitor, GError **error)
{
    return visit_origins(snapshot, subject, subject_request(subject, 0), role, visitor, error);
}

struct caller_order {
    const char *from;
    const file_vector *unsaved;
};

/* The files that the user is editing come first, nearest first; then the others as they are. */
static int compare_callers(const void *a, const void *b, void *data)
{
    const struct caller_order *order = data;
    const struct indexed_file *left = ((const struct call_site *)a)->file,
                              *right = ((const struct call_site *)b)->file;
    bool is_left_unsaved = vector_search(order->unsaved, left, file_compare);
    bool is_right_unsaved = vector_search(order->unsaved, right, file_compare);
    return is_left_unsaved && is_right_unsaved
               ? path_compare_nearness(left->path, right->path, order->from)
               : is_right_unsaved - is_left_unsaved;
}

bool subject_callers(struct snapshot *snapshot, const struct subject *subject,
                     struct place_visitor visitor, GError **error)
{
    struct call_request request = {subject_request(subject, 0), CALLERS, .depth = 1};
    struct call_graph graph;
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(hit_vector) all = hit_vector_new();
    g_autoptr(Source) source = source_new();
    bool ok = query_calls(snapshot, &request, &graph, error), goes_on = true;
    g_autoptr(file_vector) unsaved = snapshot_overlay_files(snapshot);
    struct caller_order order = {subject->path, unsaved};
    vector_sort_with(&graph.sites, compare_callers, &order);
    for (size_t next = 0; ok && goes_on && next < graph.sites.count;) {
        const struct call_site *first = &graph.sites.items[next];
        ok = source_load(source, snapshot, first->file, error);
        source_hits(source, all);
        hits->count = 0;
        for (; next < graph.sites.count && graph.sites.items[next].file == first->file; next++) {
            g_autofree char *via = call_via_text(&graph.sites.items[next]);
            *vector_push(hits) = call_site_hit(&graph.sites.items[next], all);
            vector_last(hits)->note = pointers_keep_text(graph.pointers, via);
        }
        goes_on = !hits->count || visitor.visit(source, first->file->path, hits, visitor.data);
        ok = ok && source_check(source, error);
    }
    call_graph_release(&graph);
    return ok;
}

/* One name may have hundreds of definitions where the compiler has not told them apart. */
enum { CALLEE_DEFINITIONS_MAX = 10 };

/* The calls that lead to one callee. */
struct callee {
    struct callee_visitor visitor;
    hit_vector *calls;
    unsigned definitions;
};

static bool visit_callee(struct source *source, const char *path G_GNUC_UNUSED,
                         const hit_vector *hits, void *data)
{
    struct callee *callee = data;
    VECTOR_FOREACH (const struct hit, hit, hits)
        if (hit->binding == NONE && callee->definitions++ < CALLEE_DEFINITIONS_MAX)
            callee->visitor.visit(callee->calls, source, hit, callee->visitor.data);
    return callee->definitions < CALLEE_DEFINITIONS_MAX;
}

static int compare_callees(const void *a, const void *b)
{
    const struct call_site *left = a, *right = b;
    return left->found != right->found ? count_compare(left->found, right->found)
                                       : count_compare(left->offset, right->offset);
}

/* With TARGETS_UNREAD, the callees that the calls name; else those behind pointers and methods. */
static bool visit_callees(struct snapshot *snapshot, const struct subject *subject,
                          struct span body, enum call_targets targets,
                          struct callee_visitor visitor, GError **error)
{
    struct call_request request = {subject_request(subject, 0), CALLEES, 1, .targets = targets};
    struct call_graph graph;
    bool ok = query_calls(snapshot, &request, &graph, error);
    VECTOR_KEEP(struct call_site, site, &graph.sites,
                strcmp(site->file->path, subject->path) == 0 && site->offset >= body.start &&
                    site->offset < body.end &&
                    (targets == TARGETS_UNREAD ||
                     (site->targets && !graph.nodes.items[site->found].is_vague)));
    vector_sort(&graph.sites, compare_callees);
    g_autoptr(hit_vector) calls = hit_vector_new();
    VECTOR_FOREACH (const struct call_site, site, &graph.sites) {
        g_autofree char *via = site->targets ? call_via_text(site) : NULL;
        *vector_push(calls) = (struct hit){.offset = site->offset,
                                           .length = site->length,
                                           .note = pointers_keep_text(graph.pointers, via)};
        if (site != vector_last(&graph.sites) && site[1].found == site->found)
            continue;
        const struct call_node *node = &graph.nodes.items[site->found];
        struct lookup_request lookup =
            node->is_vague ? (struct lookup_request){.at = {subject->path, .offset = site->offset}}
                           : call_node_request(node);
        struct place_visitor each = {visit_callee, &(struct callee){visitor, calls, 0}};
        ok = ok && visit_origins(snapshot, subject, lookup, ROLE_DEF, each, error);
        calls->count = 0;
    }
    call_graph_release(&graph);
    return ok;
}

bool subject_callees(struct snapshot *snapshot, const struct subject *subject, struct span body,
                     struct callee_visitor visitor, GError **error)
{
    return visit_callees(snapshot, subject, body, TARGETS_UNREAD, visitor, error) &&
           visit_callees(snapshot, subject, body, TARGETS_LISTED, visitor, error);
}

bool subject_implementations(struct snapshot *snapshot, const struct subject *subject,
                             struct place_visitor visitor, GError **error)
{
    struct lookup_request request = subject_request(subject, 0);
    struct implementations found;
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(Source) source = source_new();
    bool ok = query_implementations(snapshot, &request, POINTERS_SEARCH_FILES_MAX, &found, error),
         goes_on = true;
    for (size_t i = 0; ok && goes_on && i < found.files.count; i++) {
        ok = source_load(source, snapshot, &found.files.items[i], error);
        implementations_in(&found, source, hits);
        goes_on = ok && visitor.visit(source, found.files.items[i].path, hits, visitor.data);
        ok = ok && source_check(source, error);
    }
    implementations_release(&found);
    return ok;
}
