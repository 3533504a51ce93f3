#include "query/search/refinement.h"

#include "query/search/search_parts.h"

static bool finds_lines(const struct clause *clause)
{
    for (guint i = 0; i < clause->parts->len; i++)
        if (finds_lines(clause->parts->pdata[i]))
            return true;
    return clause->term && clause->term->is_wanted && clause->term->type->find;
}

static void add_conditions(search_condition_vector *conditions, const GPtrArray *clauses)
{
    for (guint i = 0; i < clauses->len; i++) {
        const struct clause *clause = clauses->pdata[i];
        bool is_folder = clause->term && clause->term->path.is_rooted &&
                         clause->form != FORM_WILDCARD && g_str_has_suffix(clause->text, "/");
        *vector_push(conditions) =
            (struct search_condition){clause->extent, !finds_lines(clause), is_folder};
    }
}

static int compare_conditions(const void *left, const void *right)
{
    const struct search_place *a = &((const struct search_condition *)left)->place;
    const struct search_place *b = &((const struct search_condition *)right)->place;
    return a->field != b->field ? (int)a->field - (int)b->field : (int)a->start - (int)b->start;
}

search_condition_vector *search_conditions(const struct search *search)
{
    search_condition_vector *conditions = search_condition_vector_new();
    add_conditions(conditions, search->root->parts);
    add_conditions(conditions, search->root->narrowers);
    vector_sort(conditions, compare_conditions);
    return conditions;
}

void search_request_replace(struct search_request *request, struct search_place place,
                            const char *text, GStringChunk *strings)
{
    const char *old = request->fields[place.field];
    g_autofree char *value =
        g_strchomp(g_strdup_printf("%.*s%s%s", (int)place.start, old, text, old + place.end));
    request->fields[place.field] = *value ? g_string_chunk_insert(strings, value) : NULL;
}

void search_request_add(struct search_request *request, enum search_field field, const char *text,
                        GStringChunk *strings)
{
    const char *old = request->fields[field];
    g_autofree char *value = g_strconcat(old ? old : "", old ? " " : "", text, NULL);
    request->fields[field] = g_string_chunk_insert(strings, value);
}

static bool is_lone_prefix(const struct clause *clause)
{
    struct slice word = field_prefix(clause->text);
    return clause->form != FORM_QUOTED && field_takes_prefixes(clause->field) &&
           field_named(word, 0) != SEARCH_PREFIX_COUNT && !clause->text[word.length + 1];
}

bool search_seems_mistyped(const struct search *search)
{
    for (guint i = 0; i < search->terms->len; i++) {
        const struct term *term = search->terms->pdata[i];
        if ((term->lookup && selector_unknown_owner(lookup_selector(term->lookup))) ||
            (i == 0 && search->terms->len > 1 && is_lone_prefix(term->clause)))
            return true;
    }
    return false;
}

/* For `pth:mm`, or for `def: main`, whose blank makes it a word. */
static void correct_prefix(const struct clause *clause, struct search_place *place,
                           GPtrArray *found)
{
    struct slice word = field_prefix(clause->text);
    enum search_field field = field_named(word, 0);
    if (field == SEARCH_PREFIX_COUNT && word.length > 2)
        field = field_named(word, 1);
    if (field == SEARCH_PREFIX_COUNT || clause->form == FORM_QUOTED)
        return;
    place->end = place->start + word.length + 1;
    g_ptr_array_add(found, g_strconcat(search_field_name(field), ":", NULL));
    if (!clause->text[word.length + 1])
        place->end = clause->extent.end > place->end ? clause->extent.end : place->end;
}

static bool correct(struct term *term, struct search_place *place, GPtrArray *found, GError **error)
{
    const struct clause *clause = term->clause;
    *place = clause->place;
    if (field_takes_prefixes(place->field) && clause->field == place->field)
        correct_prefix(clause, place, found);
    if (found->len || !term->is_wanted || clause->field > SEARCH_REFS)
        return true;
    bool is_qualified = term_is_spelt_out(term)
                            ? strpbrk(clause->text, ":.") != NULL
                            : clause->form == FORM_PLAIN && strstr(clause->text, "::");
    if (!is_qualified && !(term->is_unknown_word && word_length(clause->text)))
        return true;
    const GPtrArray *names = term_corrections(term, error);
    for (guint i = 0; names && i < names->len; i++)
        g_ptr_array_add(found, g_strdup(names->pdata[i]));
    return names != NULL;
}

GPtrArray *search_corrections(struct search *search, struct search_place *place, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < search->terms->len && !found->len; i++)
        if (!correct(search->terms->pdata[i], place, found, error))
            return NULL;
    return g_steal_pointer(&found);
}
