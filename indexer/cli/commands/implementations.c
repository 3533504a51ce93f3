#include "query/calls/implementations.h"
#include "cli/output/listing.h"
#include "cli/request/name_request.h"
#include "cli/request/notes.h"
#include "query/symbols/occurrence_json.h"

static enum file_verdict choose(struct source *source,
                                const struct indexed_file *file G_GNUC_UNUSED,
                                struct hit_range *range, hit_vector *hits, void *data,
                                GError **error G_GNUC_UNUSED)
{
    struct implementations *found = data;
    implementations_in(found, source, hits);
    VECTOR_KEEP(struct hit, hit, hits, hit_range_holds(range, hit->offset));
    if (found->target)
        target_filter(found->target, source, hits);
    return hits->count ? FILE_SHOWN : FILE_LEFT_OUT;
}

static void add_json(json_t *object, const struct hit *hit, void *data)
{
    const struct implementations *found = data;
    const struct implementation *implementation = hit->row;
    json_t *stores = json_array(), *first_table = json_null();
    for (size_t i = 0; i < implementation->store_count; i++) {
        const struct address_step *store = &found->stores.items[implementation->first_store + i];
        json_t *table = string_json(store->table);
        json_t *place = json_pack("{sosI}", "table", table, "line", (json_int_t)store->line);
        path_json_set(place, store->file.path);
        json_array_append_new(stores, place);
        first_table = json_is_null(first_table) ? table : first_table;
    }
    json_object_set(object, "table", first_table);
    json_object_set_new(object, "stores", stores);
}

static void mention_the_rest(const struct implementations *found)
{
    g_autoptr(GPtrArray) outside = g_ptr_array_new();
    size_t unsure = 0;
    VECTOR_FOREACH (const struct implementation, each, &found->list) {
        if (each->symbol.path)
            unsure += each->is_unsure;
        else
            g_ptr_array_add(outside, (char *)each->symbol.name);
    }
    notes_mention_names("also stored, but not defined in the tree", outside);
    notes_mention_unsure(unsure, true);
    if (found->is_cut)
        message_print("the search reached its limit, so there may be more; Type::member or --at "
                      "asks about one pointer alone");
    if (found->target)
        notes_mention_assumed(target_left_out(found->target), target_is_cut(found->target));
}

static bool explain(struct session *session, const struct lookup_request *request,
                    const struct implementations *found, GError **error)
{
    if (!session->output.is_terminal || found->list.count || found->is_cut)
        return true;
    bool is_known;
    if (!notes_explain_unknown(session, request, &is_known, error))
        return false;
    if (is_known)
        message_print(found->has_interface ? "no implementations of '%s' are known"
                                           : "'%s' is no pointer to a function, method or class",
                      request->name ? request->name : "the name there");
    return true;
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    struct name_request named = {0};
    struct implementations found = {0};
    struct line_listing listing = {.as_json = arguments_have(arguments, OPTION_JSON),
                                   .is_by_occurrence = true,
                                   .choose = choose,
                                   .amend_json = add_json,
                                   .data = &found};
    enum exit_status status =
        name_request_read(&named, session->snapshot, arguments, error) &&
                query_implementations(session->snapshot, &named.request, POINTERS_SEARCH_FILES_MAX,
                                      &found, error)
            ? listing_print_lines(session, &found.files, &listing, error)
            : EXIT_TROUBLE;
    if (status == EXIT_NOTHING_FOUND &&
        !(explain(session, &named.request, &found, error) &&
          notes_mention_text(session->snapshot, named.request.name, named.request.paths, error)))
        status = EXIT_TROUBLE;
    if (status != EXIT_TROUBLE && session_flush(session))
        mention_the_rest(&found);
    implementations_release(&found);
    name_request_clear(&named);
    return status;
}

const struct command implementations_command = {
    .name = "implementations",
    .operand = "NAME",
    .summary = "list a pointer's functions, a method's overrides or derived classes",
    .description =
        "The functions that are stored in a pointer such as Type::member, each with its table; "
        "the overrides of a virtual method; or the classes that derive from one.",
    .examples = "  sextant implementations file_operations::read_iter --path fs/\n"
                "  sextant implementations Iterator::Next\n"
                "  sextant implementations --at kernel/workqueue.c:2292:10 --json\n",
    .options = "at path kind assume resolved covered limit context files-with-matches json db",
    .rare_options = "kind context files-with-matches",
    .answer = answer,
};
