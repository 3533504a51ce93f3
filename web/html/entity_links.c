#include "web/html/entity_links.h"

#include "facts/typed_name.h"
#include "query/symbols/entities.h"
#include "query/symbols/names.h"
#include "snapshot/files.h"
#include "web/html/layout.h"
#include "web/html/measured.h"
#include "web/http/html.h"
#include "web/http/url.h"

void entity_url(GString *out, const struct request *request, struct slice name, uint64_t id)
{
    url_route(out, request, "/entity");
    html_markup(out, "?name=");
    html_url_argument(out, name);
    if (id)
        g_string_append_printf(out, "&amp;id=" ENTITY_ID_FORMAT, id);
}

void entity_url_of_hit(GString *out, const struct request *request, const struct hit *hit)
{
    g_autoptr(GString) name = g_string_new(NULL);
    entity_qualified_name(hit->entity, name);
    entity_url(out, request, slice_of(name->str), hit->entity->id);
    if (hit->role == ROLE_DEF)
        return;
    entity_url_place(out, (struct location){request->path, .offset = hit->offset});
    html_markup(out, "&amp;go=1");
}

void entity_url_place(GString *out, struct location at)
{
    if (!at.path)
        return;
    url_start_argument(out, "at");
    html_url_path(out, slice_of(at.path));
    html_markup(out, ":");
    html_number(out, at.offset);
}

/* Whether the word at `offset` is one that a macro may have pasted `name` from. */
static bool has_part_at(struct source *source, uint32_t offset, const char *name)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_hits(source, hits);
    const struct hit *hit =
        vector_search(hits, &(struct hit){.offset = offset}, hit_compare_offsets);
    return hit && hit->feeds_macro && memmem(name, strlen(name), hit->name.data, hit->name.length);
}

bool entity_read_place(const struct request *request, const char *name, struct location *at,
                       GError **error)
{
    const char *text = request_argument(request, "at"), *colon = text ? strrchr(text, ':') : NULL;
    guint64 offset = 0;
    *at = (struct location){0};
    if (!text || !name)
        return true;
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 0, NONE - 1, &offset, NULL))
        return fail(error, ERROR_INVALID, "`at` takes a path and an offset, as in src/a.c:120");
    g_autofree char *path = g_strndup(text, (size_t)(colon - text));
    g_autoptr(file_vector) file = snapshot_file(request->snapshot, path, error);
    if (!file || !file->count)
        return file != NULL;
    if (!source_load(request->source, request->snapshot, file->items, error))
        return false;
    /* The link may be older than the index. */
    struct typed_name typed = typed_name_parse(name);
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_hits_of(request->source, slice_of(typed.name), hits);
    typed_name_release(&typed);
    bool is_written =
        vector_search(hits, &(struct hit){.offset = (uint32_t)offset}, hit_compare_offsets);
    struct location place = {file->items->path, .offset = (uint32_t)offset};
    place.made_name = is_written ? NULL : name;
    if (is_written || has_part_at(request->source, place.offset, name))
        *at = place;
    return source_check(request->source, error);
}

bool entity_read_link(const struct request *request, const char *argument, struct entity_link *link,
                      struct lookup_request *asked, GError **error)
{
    const char *name = request_argument(request, argument), *id = request_argument(request, "id");
    guint64 entity = 0;
    if (!name || (id && !g_ascii_string_to_unsigned(id, 16, 1, G_MAXUINT64, &entity, NULL)))
        return fail(error, ERROR_INVALID, "this page needs a name, and takes a hexadecimal id");
    *link = (struct entity_link){name, entity, .at = {0}};
    /* A form keeps the place, which holds only for the name that it was shown with. */
    const char *shown = request_argument(request, "at_name");
    if ((!shown || strcmp(shown, name) == 0) && !entity_read_place(request, name, &link->at, error))
        return false;
    *asked = (struct lookup_request){link->at.path ? NULL : name, link->at, entity,
                                     .assumed = (const char *const *)request->assumed};
    return true;
}

void entity_url_filtered(GString *out, const struct request *request,
                         const struct entity_link *link, unsigned access)
{
    entity_url(out, request, slice_of(link->name), link->id);
    entity_url_place(out, link->at);
    if (access)
        g_string_append_printf(out, "&amp;access=%s", access_name(access));
    url_pass_on(out, request, "covered");
    url_add(out, "sort", measured_sorts_hot(request) ? "hot" : NULL);
}

void entity_redirect(struct reply *reply, const struct request *request,
                     const struct entity_link *link, const char *more)
{
    GString *target = reply_redirect(reply);
    entity_url_filtered(target, request, link, 0);
    html_markup(target, more);
}

struct jump_targets {
    struct location from;
    bool has_from;
    const char *path; /* of the last */
    uint32_t line;
    size_t count;
};

static bool count_targets(struct source *source, const struct indexed_file *file,
                          const hit_vector *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct jump_targets *targets = data;
    targets->path = file->path;
    targets->line = source_line_at(source, hits->items->offset).number;
    /* An unsure one needs the page, which says so. */
    targets->count += hits->count + hits->items->is_unsure;
    targets->has_from |=
        g_strcmp0(file->path, targets->from.path) == 0 &&
        vector_search(hits, &(struct hit){.offset = targets->from.offset}, hit_compare_offsets);
    return true;
}

/* Does nothing if `targets` has some already. */
static bool jump_to(enum role role, const struct request *request, struct reply *reply,
                    struct lookup_request asked, struct jump_targets *targets, GError **error)
{
    if (targets->count)
        return true;
    asked.roles = BIT(role);
    asked.only_precise = asked.entity != 0;
    g_autoptr(Lookup) lookup = lookup_new(request->snapshot, &asked, error);
    if (!lookup || !lookup_visit(lookup, request->snapshot, count_targets, targets, error))
        return false;
    if (!targets->count || targets->has_from)
        return true;
    struct entity_link link = {asked.name ? asked.name : lookup_name(lookup), asked.entity,
                               asked.at};
    if (targets->count == 1)
        url_line(reply_redirect(reply), request, targets->path, targets->line);
    else
        entity_redirect(reply, request, &link, "&amp;choose=1");
    return true;
}

bool entity_jump(const struct request *request, struct reply *reply, struct lookup_request asked,
                 bool *has_jumped, GError **error)
{
    struct jump_targets targets = {.from = asked.at};
    /* The definition may be in a file that the build leaves out. */
    struct lookup_request uncompiled = asked;
    uncompiled.entity = 0;
    bool ok = jump_to(ROLE_DEF, request, reply, asked, &targets, error) &&
              (!asked.entity || !asked.at.path ||
               jump_to(ROLE_DEF, request, reply, uncompiled, &targets, error)) &&
              jump_to(ROLE_DECL, request, reply, asked, &targets, error);
    *has_jumped = targets.count && !targets.has_from;
    return ok;
}

enum { SUGGESTIONS_MAX = 5, SUGGESTION_EFFORT = 10000 };

/* Stops at the first occurrence. What macros define counts too. */
static bool name_occurs(const struct request *request, const char *name, bool *occurs,
                        GError **error)
{
    static const unsigned roles[] = {0, BIT(ROLE_DEF)};
    g_autoptr(hit_vector) hits = hit_vector_new();
    for (size_t i = 0; i < G_N_ELEMENTS(roles) && !hits->count; i++) {
        g_autoptr(Lookup) lookup =
            lookup_new(request->snapshot, &(struct lookup_request){name, .roles = roles[i]}, error);
        if (!lookup)
            return false;
        const file_vector *files = lookup_files(lookup);
        for (size_t next = 0; next < files->count && !hits->count; next++) {
            if (!source_load(request->source, request->snapshot, &files->items[next], error))
                return false;
            lookup_hits(lookup, request->source, hits);
            if (!source_check(request->source, error))
                return false;
        }
    }
    *occurs = hits->count > 0;
    return true;
}

/* The names that were perhaps meant, and that occur. The caller owns them; NULL is failure. */
static GPtrArray *corrections_of(const struct request *request, const char *name,
                                 const struct name_mistake *mistake, GError **error)
{
    const char *last = qualified_last_part(name);
    g_autoptr(GPtrArray) parts =
        mistake->owner ? g_ptr_array_ref(mistake->close_owners)
                       : query_suggest(request->snapshot, last, WORD_GLOBAL_DEF | WORD_DECL,
                                       SUGGESTIONS_MAX, SUGGESTION_EFFORT, error);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; parts && i < parts->len; i++) {
        const char *part = parts->pdata[i];
        g_autofree char *corrected =
            mistake->owner ? g_strconcat(part, "::", mistake->member, NULL)
                           : g_strdup_printf("%.*s%s", (int)(last - name), name, part);
        bool occurs;
        if (!name_occurs(request, corrected, &occurs, error))
            return NULL;
        if (occurs)
            g_ptr_array_add(names, g_steal_pointer(&corrected));
    }
    return parts ? g_steal_pointer(&names) : NULL;
}

bool entity_report_unknown_name(const struct request *request, struct reply *reply,
                                const char *name, const char *route, GError **error)
{
    bool occurs;
    if (!name_occurs(request, name, &occurs, error))
        return false;
    if (occurs)
        return true;
    g_auto(NameMistake) mistake = {0};
    g_autoptr(GPtrArray) names =
        query_name_mistake(request->snapshot, name, SUGGESTION_EFFORT, &mistake, error)
            ? corrections_of(request, name, &mistake, error)
            : NULL;
    if (!names)
        return false;
    reply_reset(reply, HTTP_NOT_FOUND, MEDIA_HTML);
    GString *out = reply->body;
    layout_begin(out, request, "failure", "Unknown name");
    g_string_append_printf(out,
                           "<section class=\"notice\">\n<h1>Unknown name</h1>\n"
                           "<p class=\"message\">The index has no %s <code>",
                           mistake.owner ? "type or namespace" : "symbol");
    html_text(out, slice_of(mistake.owner ? mistake.owner : name));
    html_markup(out, "</code>.</p>\n");
    for (guint i = 0; i < names->len; i++) {
        html_markup(out, i ? " <a href=\"" : "<p class=\"suggestions\">Did you mean <a href=\"");
        url_route(out, request, route);
        url_add(out, "name", names->pdata[i]);
        link_finish(out, request, slice_of(names->pdata[i]), "");
    }
    html_markup(out, names->len ? "</p>\n</section>\n" : "</section>\n");
    layout_end(out);
    return true;
}
