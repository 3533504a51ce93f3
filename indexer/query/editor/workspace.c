#include "query/editor/workspace.h"

#include "query/calls/calls.h"
#include "query/files.h"

struct draft *workspace_draft(const struct workspace *workspace, const char *path)
{
    for (guint i = 0; i < workspace->drafts->len; i++)
        if (strcmp(draft_path(workspace->drafts->pdata[i]), path) == 0)
            return workspace->drafts->pdata[i];
    return NULL;
}

static struct draft *edited_draft(const struct workspace *workspace, const char *path)
{
    struct draft *draft = workspace_draft(workspace, path);
    return draft && draft_is_edited(draft) ? draft : NULL;
}

struct source *workspace_source(const struct workspace *workspace, const char *path,
                                struct source *spare, GError **error)
{
    struct draft *draft = workspace_draft(workspace, path);
    if (draft)
        return draft_source(draft);
    g_autoptr(GArray) file = query_file(workspace->query, path, error);
    bool ok =
        file && (file->len || fail(error, ERROR_NOT_FOUND, "%s is not in the index", path)) &&
        source_load(spare, workspace->query, &g_array_index(file, struct indexed_file, 0), error);
    return ok ? spare : NULL;
}

/* Tags have a name space of their own, and in C so have members. */
static unsigned kinds_of(struct source *source, const struct hit *hit)
{
    const unsigned tags = BIT(KIND_STRUCT) | BIT(KIND_CLASS) | BIT(KIND_UNION) | BIT(KIND_ENUM);
    if (BIT(hit->kind) & tags)
        return tags;
    bool is_field = hit->kind == KIND_MEMBER && source_language(source) == LANGUAGE_C;
    return is_field ? BIT(KIND_MEMBER) | BIT(KIND_MACRO) : 0;
}

struct subject subject_of(const struct workspace *workspace, struct source *source,
                          const char *path, const struct hit *hit)
{
    struct subject subject = {.name = g_strndup(hit->name.data, hit->name.length),
                              .path = g_strdup(path),
                              .offset = hit->offset,
                              .length = hit->length,
                              .binding = hit->binding};
    struct draft *draft = edited_draft(workspace, path);
    if (draft) {
        draft_resolved_place(draft, hit, &subject.line, &subject.column);
    } else if (hit->entity) {
        struct line line = source_line_at(source, hit->offset);
        subject.line = line.number;
        subject.column = hit->offset - line.offset + 1;
    }
    if (subject.line || hit->binding != NONE)
        return subject;

    subject.kinds = kinds_of(source, hit);
    g_autoptr(GString) name = g_string_new(NULL);
    if (hit->role != ROLE_REF)
        source_qualified_name(source, hit, name);
    else
        view_qualified_name(&(struct view_entity){.name = hit->name, .qualifier = hit->qualifier},
                            name);
    if (name->len > hit->name.length)
        subject.qualified = g_strdup(name->str);
    return subject;
}

struct subject subject_at(const struct workspace *workspace, struct source *source,
                          const char *path, uint32_t offset)
{
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    source_hits(source, hits);
    const struct hit *best = NULL;
    int best_fit = 0;
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        if (hit->offset > offset || offset - hit->offset > hit->length)
            continue;
        int fit = (hit->is_unspelt ? 0 : 2) + (offset - hit->offset < hit->length);
        if (fit >= best_fit) {
            best = hit;
            best_fit = fit;
        }
    }
    return best ? subject_of(workspace, source, path, best) : (struct subject){0};
}

void subject_clear(struct subject *subject)
{
    g_free(subject->name);
    g_free(subject->qualified);
    g_free(subject->path);
    *subject = (struct subject){0};
}

struct lookup_request subject_request(const struct subject *subject, unsigned roles)
{
    return (struct lookup_request){.name = subject->line ? NULL : subject->name,
                                   .at = {subject->path, subject->line, subject->column},
                                   .roles = roles};
}

/* One pass over the files that may hold a subject. */
struct tour {
    const struct workspace *workspace;
    const struct subject *subject;
    struct lookup_request request;
    struct place_visitor visitor;
    bool is_for_drafts_only;
    bool has_found, is_over;
};

static void offer(struct tour *tour, struct source *source, const char *path, GArray *hits)
{
    guint kept = 0;
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        if ((tour->request.roles & BIT(hit->role)) &&
            (tour->subject->line || hit->binding == tour->subject->binding) &&
            (!tour->request.kinds || (tour->request.kinds & BIT(hit->kind))) &&
            (!tour->request.access || (tour->request.access & hit->access)))
            g_array_index(hits, struct hit, kept++) = *hit;
    }
    g_array_set_size(hits, kept);
    tour->has_found |= kept > 0;
    tour->is_over = kept && !tour->visitor.visit(source, path, hits, tour->visitor.data);
}

static bool tour_local(struct tour *tour, struct source *spare, GArray *hits, GError **error)
{
    const struct subject *subject = tour->subject;
    struct source *source = workspace_source(tour->workspace, subject->path, spare, error);
    if (!source)
        return false;
    source_hits_of(source, slice_of(subject->name), hits);
    offer(tour, source, subject->path, hits);
    return source_check(source, error);
}

/* A common name is a local in thousands of files, which need not be read to tell so. */
static bool defines_only_locals(const struct tour *tour, const struct indexed_file *file)
{
    return tour->request.roles == BIT(ROLE_DEF) && !tour->subject->line &&
           (file->flags & (WORD_DEF | WORD_GLOBAL_DEF)) == WORD_DEF;
}

/* A file of the index, or an edited draft. */
struct stop {
    const char *path;
    const struct indexed_file *file;
    struct draft *draft;
    size_t nearness; /* how many bytes the path shares with the subject's */
};

static void add_stop(const struct tour *tour, GArray *stops, struct stop stop)
{
    const char *own = tour->subject->path ? tour->subject->path : "";
    while (own[stop.nearness] && own[stop.nearness] == stop.path[stop.nearness])
        stop.nearness++;
    g_array_append_val(stops, stop);
}

static int compare_stops(const void *a, const void *b)
{
    const struct stop *left = a, *right = b;
    int order = (left->nearness < right->nearness) - (left->nearness > right->nearness);
    return order ? order : strcmp(left->path, right->path);
}

static GArray *plan_stops(const struct tour *tour, const GArray *files)
{
    GArray *stops = g_array_new(FALSE, FALSE, sizeof(struct stop));
    const GPtrArray *drafts = tour->workspace->drafts;
    for (guint i = 0; i < drafts->len && tour->subject->binding == NONE; i++)
        if (draft_is_edited(drafts->pdata[i]))
            add_stop(tour, stops,
                     (struct stop){draft_path(drafts->pdata[i]), .draft = drafts->pdata[i]});
    for (guint i = 0; i < files->len && !tour->is_for_drafts_only; i++) {
        const struct indexed_file *file = &g_array_index(files, struct indexed_file, i);
        if (!defines_only_locals(tour, file) && !edited_draft(tour->workspace, file->path))
            add_stop(tour, stops, (struct stop){file->path, .file = file});
    }
    g_array_sort(stops, compare_stops);
    return stops;
}

static bool tour_stops(struct tour *tour, struct lookup *lookup, struct source *spare, GArray *hits,
                       GError **error)
{
    struct query *query = tour->workspace->query;
    g_autoptr(GArray) stops = plan_stops(tour, lookup_files(lookup));
    struct lookup_request any = {.name =
                                     tour->request.name ? tour->request.name : tour->subject->name};
    struct lookup *by_name = NULL;
    bool ok = true;
    for (guint i = 0; ok && i < stops->len && !tour->is_over; i++) {
        const struct stop *stop = &g_array_index(stops, struct stop, i);
        if (stop->draft && !by_name)
            by_name = lookup_new(query, &any, error);
        ok = stop->draft ? by_name != NULL : source_load(spare, query, stop->file, error);
        if (!ok)
            break;
        if (stop->draft)
            draft_hits(stop->draft, lookup, by_name, tour->request.roles, hits);
        else
            lookup_hits(lookup, spare, hits);
        struct source *source = stop->draft ? draft_source(stop->draft) : spare;
        offer(tour, source, stop->path, hits);
        ok = source_check(source, error);
    }
    lookup_free(by_name);
    return ok;
}

static bool tour_run(struct tour *tour, GError **error)
{
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    struct source *spare = source_new();
    bool is_scanned_local = tour->subject->binding != NONE && !tour->subject->line;
    struct lookup *lookup =
        is_scanned_local ? NULL : lookup_new(tour->workspace->query, &tour->request, error);
    bool ok = is_scanned_local ? tour_local(tour, spare, hits, error)
                               : lookup && tour_stops(tour, lookup, spare, hits, error);
    lookup_free(lookup);
    source_free(spare);
    return ok;
}

static struct tour tour_of(const struct workspace *workspace, const struct subject *subject,
                           unsigned roles, struct place_visitor visitor)
{
    return (struct tour){workspace, subject, subject_request(subject, roles), .visitor = visitor};
}

bool workspace_occurrences(const struct workspace *workspace, const struct subject *subject,
                           unsigned roles, struct place_visitor visitor, GError **error)
{
    struct tour tour = tour_of(workspace, subject, roles, visitor);
    return tour_run(&tour, error);
}

bool workspace_origins(const struct workspace *workspace, const struct subject *subject,
                       enum role role, struct place_visitor visitor, GError **error)
{
    const enum role roles[] = {role, role == ROLE_DEF ? ROLE_DECL : ROLE_DEF};
    for (int is_qualified = subject->qualified != NULL; is_qualified >= 0; is_qualified--) {
        for (int has_kinds = subject->kinds != 0; has_kinds >= 0; has_kinds--) {
            for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
                struct tour tour = tour_of(workspace, subject, BIT(roles[i]), visitor);
                tour.request.name = is_qualified ? subject->qualified : tour.request.name;
                tour.request.kinds = has_kinds ? subject->kinds : 0;
                bool ok = tour_run(&tour, error);
                if (!ok || tour.has_found)
                    return ok;
            }
        }
    }
    return true;
}

/* Offers the sites of one file, which start at `*next`. An edited draft has given those that name
 * the subject itself. */
static bool tour_sites(struct tour *tour, const struct call_graph *graph, size_t *next,
                       struct source *spare, GError **error)
{
    const struct call_site *first = &graph->sites.items[*next];
    struct draft *draft = edited_draft(tour->workspace, first->file->path);
    g_autoptr(GHashTable) offsets = g_hash_table_new(NULL, NULL);
    for (; *next < graph->sites.count && graph->sites.items[*next].file == first->file; ++*next) {
        const struct call_site *site = &graph->sites.items[*next];
        if (!draft || site->is_override)
            g_hash_table_add(
                offsets, GUINT_TO_POINTER(draft ? draft_carry(draft, site->offset) : site->offset));
    }
    struct source *source = workspace_source(tour->workspace, first->file->path, spare, error);
    if (!source)
        return false;
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    source_hits_of(source, slice_of(first->name), hits);
    for (guint i = 0; i < hits->len; i++) {
        struct hit *hit = &g_array_index(hits, struct hit, i);
        if (!g_hash_table_contains(offsets, GUINT_TO_POINTER(hit->offset)))
            hit->access = 0;
    }
    offer(tour, source, first->file->path, hits);
    return source_check(source, error);
}

bool workspace_callers(const struct workspace *workspace, const struct subject *subject,
                       struct place_visitor visitor, GError **error)
{
    struct tour tour = tour_of(workspace, subject, BIT(ROLE_REF), visitor);
    tour.request.access = ACCESS_CALL;
    tour.is_for_drafts_only = true;
    if (!tour_run(&tour, error))
        return false;
    if (subject->binding != NONE && !subject->line)
        return true;

    struct call_graph graph;
    struct source *source = source_new();
    bool ok = query_calls(workspace->query, &tour.request, CALLERS, 1, &graph, error);
    for (size_t next = 0; ok && next < graph.sites.count && !tour.is_over;)
        ok = tour_sites(&tour, &graph, &next, source, error);
    source_free(source);
    call_graph_release(&graph);
    return ok;
}
