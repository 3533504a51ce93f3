#include "web/server/routes.h"

#include "facts/name.h"
#include "snapshot/revisions.h"
#include "web/api/api.h"
#include "web/html/assumed.h"
#include "web/html/measured.h"
#include "web/html/project_choice.h"
#include "web/http/health.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum route_flag {
    TAKES_PATH = 1 << 0, /* the route is a prefix */
    READS_INDEX = 1 << 1,
    IS_SLOW = 1 << 2, /* whatever its arguments */
    NEEDS_PATH_ARGUMENT = 1 << 3,
    LINKS_NAMES = 1 << 4, /* within the project of its path */
    IS_MONITOR = 1 << 5,
    TAKES_SEARCH = 1 << 6,
    ABOUT_A_PATH = NEEDS_PATH_ARGUMENT | READS_INDEX,
};

static const struct route {
    const char *path;
    unsigned flags;
    page_function *page;
    failure_function *failure;
} routes[] = {
    {"/", READS_INDEX | TAKES_SEARCH, page_home, page_failure},
    {"/search", READS_INDEX | TAKES_SEARCH, page_search, page_failure},
    {"/s", READS_INDEX | TAKES_SEARCH, page_symbol, page_failure},
    {"/more/", TAKES_PATH | READS_INDEX | TAKES_SEARCH, page_more, page_failure},
    {"/xref/", TAKES_PATH | READS_INDEX | LINKS_NAMES, page_xref, page_failure},
    {"/raw/", TAKES_PATH | READS_INDEX, page_raw, page_failure},
    {"/download/", TAKES_PATH | READS_INDEX, page_download, page_failure},
    {"/coverage/", TAKES_PATH | READS_INDEX | LINKS_NAMES, page_coverage, page_failure},
    {"/coverage", 0, page_coverage_root, page_failure},
    {"/entity", READS_INDEX | IS_SLOW, page_entity, page_failure},
    {"/callers", READS_INDEX | IS_SLOW, page_callers, page_failure},
    {"/callees", READS_INDEX | IS_SLOW, page_callees, page_failure},
    {"/paths", READS_INDEX | IS_SLOW, page_paths, page_failure},
    {"/implementations", READS_INDEX | IS_SLOW, page_implementations, page_failure},
    {"/includes/", TAKES_PATH | READS_INDEX | IS_SLOW, page_includes, page_failure},
    {"/includers/", TAKES_PATH | READS_INDEX | IS_SLOW, page_includers, page_failure},
    {"/hot", READS_INDEX, page_hot, page_failure},
    {"/history/", TAKES_PATH | READS_INDEX | IS_SLOW, page_history, page_failure},
    {"/commit/", TAKES_PATH | READS_INDEX | IS_SLOW, page_commit, page_failure},
    {"/diff/", TAKES_PATH | READS_INDEX | IS_SLOW, page_diff, page_failure},
    {"/revisions", READS_INDEX | IS_SLOW, page_revisions, page_failure},
    {"/switch/", TAKES_PATH | READS_INDEX | IS_SLOW, page_switch, page_failure},
    {"/permalink/", TAKES_PATH | READS_INDEX | IS_SLOW, page_permalink, page_failure},
    {"/rss/", TAKES_PATH | READS_INDEX | IS_SLOW, page_rss, page_failure},
    {"/find", READS_INDEX, page_find, page_failure},
    {"/include/", TAKES_PATH | READS_INDEX, page_include, page_failure},
    {"/tree/", TAKES_PATH | READS_INDEX, page_tree, page_failure},
    {"/card/", TAKES_PATH | READS_INDEX, page_card, page_failure},
    {"/opensearch", 0, page_opensearch, page_failure},
    {"/static/", TAKES_PATH, page_asset, page_failure},
    {"/favicon.ico", 0, page_favicon, page_failure},
    {"/healthz", READS_INDEX | IS_MONITOR, page_health, page_health_failure},
    {"/metrics", READS_INDEX | IS_MONITOR, page_metrics, page_metrics_failure},
    {"/api/v1/search", READS_INDEX | IS_SLOW, api_search, api_failure},
    {"/api/v1/suggest", READS_INDEX, api_suggest, api_failure},
    {"/api/v1/annotation", ABOUT_A_PATH | IS_SLOW, api_annotation, api_failure},
    {"/api/v1/history", ABOUT_A_PATH | IS_SLOW, api_history, api_failure},
    {"/api/v1/file/content", ABOUT_A_PATH, api_content, api_failure},
    {"/api/v1/file/defs", ABOUT_A_PATH, api_definitions, api_failure},
    {"/api/v1/file/genre", ABOUT_A_PATH, api_genre, api_failure},
    {"/api/v1/list", ABOUT_A_PATH | IS_SLOW, api_list, api_failure},
    {"/api/v1/projects", READS_INDEX, api_projects, api_failure},
    {"/api/v1/projects/indexed", READS_INDEX, api_projects, api_failure},
    {"/api/v1/projects/", TAKES_PATH | READS_INDEX, api_project_files, api_failure},
    {"/api/v1/system/ping", IS_MONITOR, api_ping, api_failure},
    {"/api/v1/system/indextime", READS_INDEX, api_index_time, api_failure},
    {"/api/v1/sextant", 0, api_commands, api_failure},
    {"/api/v1/sextant/", TAKES_PATH | READS_INDEX | IS_SLOW, api_command, api_failure},
    {"/api/", TAKES_PATH, api_unknown, api_failure},
};

/* Sets request->path and request->is_search if there is a route. */
static const struct route *find_route(struct request *request)
{
    if (!g_str_has_prefix(request->url_path, request->base_path))
        return NULL;
    char *path = request->url_path + strlen(request->base_path);
    /* OpenGrok's API passes over a slash at the end. */
    if (g_str_has_prefix(path, "/api/v1/") && g_str_has_suffix(path, "/"))
        path[strlen(path) - 1] = '\0';

    for (const struct route *route = routes; route < routes + G_N_ELEMENTS(routes); route++) {
        if (route->flags & TAKES_PATH ? g_str_has_prefix(path, route->path)
                                      : strcmp(path, route->path) == 0) {
            request->path = path + strlen(route->path);
            request->is_search = route->flags & TAKES_SEARCH;
            return route;
        }
    }
    return NULL;
}

static bool is_plain(const char *text, const char *signs)
{
    while (*text && (is_name_byte(*text) || strchr(signs, *text)))
        text++;
    return !*text;
}

/* Postings hold no numbers. */
static bool is_one_word(const char *text)
{
    return !g_ascii_isdigit(*text) && is_plain(text, "");
}

enum pool routes_pool(struct request *request)
{
    static const char *const run_git_or_read_files[] = {
        "r", "a", "hist", "text", "regex", "type", "covered", "assume", "complete"};
    static const char *const may_read_files[] = {"full", "defs", "refs"};

    const struct route *route = request->malformed ? NULL : find_route(request);
    if (!route)
        return POOL_QUICK;
    if (route->flags & IS_MONITOR)
        return POOL_MONITOR;
    /* A click on a name that the compiler resolved. */
    if (route->page == page_entity && request_argument(request, "id") &&
        request_argument(request, "go"))
        return POOL_QUICK;
    const char *path = request_argument(request, "path");
    bool is_slow = (route->flags & IS_SLOW) || (path && !is_plain(path, "/.-")) ||
                   g_strcmp0(request_argument(request, "sort"), "hot") == 0;
    for (size_t i = 0; i < G_N_ELEMENTS(run_git_or_read_files); i++)
        is_slow |= request_argument(request, run_git_or_read_files[i]) != NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(may_read_files); i++) {
        const char *value = request_argument(request, may_read_files[i]);
        is_slow |= value && !is_one_word(value);
    }
    return is_slow ? POOL_SLOW : POOL_QUICK;
}

/* The route that a URL just short of one was meant for, or NULL. */
static const char *intended_route(const struct request *request)
{
    if (strcmp(request->url_path, "/") == 0 || strcmp(request->url_path, request->base_path) == 0)
        return "/";
    for (const struct route *route = routes; route < routes + G_N_ELEMENTS(routes); route++) {
        g_autofree char *path = g_strconcat(request->base_path, route->path, NULL);
        path[strlen(path) - 1] = '\0';
        if ((route->flags & TAKES_PATH) && strcmp(request->url_path, path) == 0)
            return route->path;
    }
    return NULL;
}

static bool refuse_malformed(GError **error)
{
    return fail(error, ERROR_INVALID, "the address holds a NUL or a broken %%-escape");
}

static bool answer_without_route(const struct request *request, struct reply *reply, GError **error)
{
    if (!request->url_path)
        return refuse_malformed(error);
    const char *intended = intended_route(request);
    if (!intended)
        return fail(error, ERROR_NOT_FOUND, "there is no page at %s", request->url_path);
    url_route(reply_redirect(reply), request, intended);
    return true;
}

static bool write_page(const struct route *route, struct request *request, struct reply *reply,
                       GError **error)
{
    /* A source for each request: a huge file's buffers should not outlive it. */
    request->source = source_new();
    g_autofree char *project = route->flags & LINKS_NAMES ? project_choice_of_path(request) : NULL;
    request->project = project;
    bool ok = route->page(request, reply, error);
    request->project = NULL;
    source_free(g_steal_pointer(&request->source));
    /* Damage may be why a part of the page is missing, or why a file was not found. */
    GError *damage = NULL;
    if (snapshot_confirm(request->snapshot, &damage))
        return ok;
    g_clear_error(error);
    g_propagate_error(error, damage);
    return false;
}

static bool run_page(const struct route *route, struct request *request, struct snapshot *snapshot,
                     struct reply *reply, GError **error)
{
    if (request->malformed)
        return refuse_malformed(error);
    if ((route->flags & NEEDS_PATH_ARGUMENT) && !(request->path = request->path_argument))
        return fail(error, ERROR_INVALID, "the argument 'path' is missing");
    if (!(route->flags & READS_INDEX))
        return route->page(request, reply, error);

    request->snapshot = snapshot;
    g_autoptr(GError) failure = NULL;
    bool ok = snapshot_begin(snapshot, false, &failure) &&
              snapshot_pick_revision(snapshot, request_argument(request, "rev"), &failure) &&
              measured_use_import(request, &failure) && write_page(route, request, reply, &failure);
    /* Source is worth showing without its coverage and profiles. */
    if (g_error_matches(failure, SEXTANT_ERROR, ERROR_IMPORTS)) {
        reply_reset(reply, HTTP_OK, MEDIA_HTML);
        measure_omit_imports(snapshot, failure);
        request->imports_failure = failure;
        ok = write_page(route, request, reply, error);
        request->imports_failure = NULL;
    } else if (!ok) {
        g_propagate_error(error, g_steal_pointer(&failure));
    }
    snapshot_end(g_steal_pointer(&request->snapshot));
    return ok;
}

void routes_answer(struct request *request, struct snapshot *snapshot, struct reply *reply)
{
    g_autoptr(GError) error = NULL;
    const struct route *route = request->url_path ? find_route(request) : NULL;
    if (!route) {
        if (!answer_without_route(request, reply, &error))
            page_failure(request, reply, error);
    } else if (!run_page(route, request, snapshot, reply, &error)) {
        health_note_failure(snapshot, error);
        route->failure(request, reply, error);
    }
    if (reply->location->len)
        url_end_plain(reply->location, request);
}
