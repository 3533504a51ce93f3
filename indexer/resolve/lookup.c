#include "resolve/lookup.h"

#include "resolve/callables.h"
#include "resolve/lookup_parts.h"
#include "resolve/symbol_fit.h"
#include "snapshot/files.h"

static unsigned flags_for_roles(unsigned roles)
{
    if (roles == 0 || (roles & BIT(ROLE_REF)))
        return WORD_NAME;
    return (roles & BIT(ROLE_DEF) ? WORD_DEF : 0) | (roles & BIT(ROLE_DECL) ? WORD_DECL : 0);
}

bool lookup_any_file(struct lookup *lookup, const file_vector *files, lookup_file_test *passes,
                     bool *is_found, GError **error)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(Source) source = source_new();
    bool ok = true;
    *is_found = false;
    for (size_t i = 0; ok && i < files->count && !*is_found; i++) {
        ok = source_load(source, lookup->snapshot, &files->items[i], error);
        *is_found = ok && passes(lookup, source, hits);
    }
    return ok;
}

static bool defines_wanted_kind(struct lookup *lookup, struct source *source, hit_vector *hits)
{
    source_hits_of(source, slice_of(lookup->name.name), hits);
    VECTOR_FOREACH (const struct hit, hit, hits)
        if (hit->role == ROLE_DEF && (BIT(hit->kind) & lookup->kinds))
            return true;
    return false;
}

/* A reference of unknown kind is taken for any kind that the name is defined as. */
static bool find_defined_kinds(struct lookup *lookup, GError **error)
{
    unsigned local = BIT(KIND_ARGUMENT) | BIT(KIND_LOCAL) | BIT(KIND_LABEL) | BIT(KIND_TYPEDEF);
    g_autoptr(file_vector) files =
        snapshot_files_with_word(lookup->snapshot, lookup->name.name,
                                 lookup->kinds & local ? WORD_DEF : WORD_GLOBAL_DEF, error);
    return files &&
           lookup_any_file(lookup, files, defines_wanted_kind, &lookup->unknown_kinds_match, error);
}

/* The innermost hit that covers the place, or NULL. */
static const struct hit *hit_at(struct source *source, uint32_t line_number, uint32_t column,
                                hit_vector *hits)
{
    struct line line = source_line(source, line_number);
    if (line.number == 0 || column == 0 || column > line.text.length)
        return NULL;
    uint32_t offset = line.offset + column - 1;
    source_hits(source, hits);
    const struct hit *implicit = NULL;
    for (guint i = hits->count; i-- > 0;) {
        const struct hit *hit = &hits->items[i];
        if (hit->offset > offset || offset - hit->offset >= hit->length)
            continue;
        if (!hit->is_implicit)
            return hit;
        implicit = hit;
    }
    return implicit;
}

/* Takes the name and the binding from the place. A local's only file is the one it is in. */
static bool resolve_place(struct lookup *lookup, const struct lookup_request *request,
                          GError **error)
{
    g_autoptr(file_vector) file = snapshot_file(lookup->snapshot, request->at.path, error);
    if (!file)
        return false;

    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(Source) source = source_new();
    bool ok = source_load_path(source, lookup->snapshot, request->at.path, error);
    const struct hit *hit = hit_at(source, request->at.line, request->at.column, hits);
    ok = ok && source_check(source, error) &&
         (hit || fail(error, ERROR_INVALID, "there is no name at %s:%u:%u", request->at.path,
                      request->at.line, request->at.column));
    if (ok && hit) {
        lookup->name.name = slice_dup(hit->name);
        lookup->name.qualifier = g_strdup("");
        lookup->is_at = true;
        lookup->binding = hit->binding;
        entity_set_add_hit(&lookup->entities, source, hit);
        /* A fragment that is included in a function may use its locals. */
        bool is_foreign = hit->entity && hit->binding != NONE && !hit->entity->details.length &&
                          (hit->kind == KIND_LOCAL || hit->kind == KIND_ARGUMENT) &&
                          hit->role == ROLE_REF;
        lookup->only_precise |= is_foreign;
        if (hit->binding != NONE && !is_foreign)
            lookup->files = g_steal_pointer(&file);
        else if (!hit->entity && hit->role == ROLE_REF && !hit->qualifier.length &&
                 !(hit->access & ACCESS_CALL) && !source_selects_member(source, hit) &&
                 language_has_preprocessor(source_language(source)))
            lookup->at_file = g_steal_pointer(&file);
        lookup->at_offset = hit->offset;
    }
    return ok && hit;
}

/* Sources may spell a mangled name out, as allocators' interceptors do, and a label or a shell
 * function may have a dot in its name: then that one is meant. */
static bool resolve_name(struct lookup *lookup, const char *text, GError **error)
{
    lookup->name = typed_name_parse(text);
    if (!is_linker_symbol(text) && !strchr(text, '.'))
        return true;
    g_autoptr(file_vector) files =
        snapshot_files_with_word(lookup->snapshot, text, WORD_NAME, error);
    if (files && files->count) {
        typed_name_release(&lookup->name);
        lookup->name = (struct typed_name){.name = g_strdup(text), .qualifier = g_strdup("")};
    } else if (files && is_linker_symbol(text)) {
        g_autoptr(GString) known = g_string_new(NULL);
        if (!entity_set_add_mangled(&lookup->entities, lookup->snapshot, text, known, error))
            return false;
        lookup->symbol = linker_symbol_parse(known->len ? known->str : text);
        typed_name_release(&lookup->name);
        lookup->name = (struct typed_name){.name = g_strdup(lookup->symbol.name.name),
                                           .qualifier = g_strdup(lookup->symbol.name.qualifier)};
    }
    return files != NULL;
}

static bool prepare(struct lookup *lookup, const struct lookup_request *request, GError **error)
{
    if (request->name ? !resolve_name(lookup, request->name, error)
                      : !resolve_place(lookup, request, error))
        return false;
    g_assert(lookup->name.name && lookup->name.qualifier);
    unsigned flags = flags_for_roles(lookup->roles);
    if (!lookup->files) {
        lookup->files = snapshot_files_with_name(lookup->snapshot, lookup->name.name, flags, error);
        if (!lookup->files)
            return false;
    }
    if (lookup->roles == BIT(ROLE_DEF) && lookup->binding == NONE && !lookup->only_precise &&
        !request->only_written && !lookup_infer_definitions(lookup, error))
        return false;
    files_keep_paths(lookup->files, request->paths);
    files_sort(lookup->files);
    if (request->assumed) {
        lookup->target = target_new(lookup->snapshot, request->assumed, error);
        if (!lookup->target || !target_survey(lookup->target, lookup->files, error))
            return false;
    }
    return !lookup->kinds || flags != WORD_NAME || find_defined_kinds(lookup, error);
}

struct lookup *lookup_new(struct snapshot *snapshot, const struct lookup_request *request,
                          GError **error)
{
    struct lookup *lookup = g_new(struct lookup, 1);
    *lookup = (struct lookup){.snapshot = snapshot,
                              .roles = request->roles,
                              .binding = NONE,
                              .kinds = request->kinds,
                              .access = request->access,
                              .only_precise = request->only_precise};
    if (request->name && request->entity)
        entity_set_add(&lookup->entities, request->entity);
    if (!prepare(lookup, request, error))
        g_clear_pointer(&lookup, lookup_free);
    return lookup;
}

void lookup_free(struct lookup *lookup)
{
    if (!lookup)
        return;
    typed_name_release(&lookup->name);
    linker_symbol_release(&lookup->symbol);
    vector_release(&lookup->entities);
    g_clear_pointer(&lookup->files, file_vector_free);
    g_clear_pointer(&lookup->made, made_definition_vector_free);
    g_clear_pointer(&lookup->at_file, file_vector_free);
    target_free(lookup->target);
    g_free(lookup->cut_at);
    g_free(lookup);
}

const char *lookup_name(const struct lookup *lookup)
{
    return lookup->name.name;
}

const file_vector *lookup_files(const struct lookup *lookup)
{
    return lookup->files;
}

size_t lookup_left_out(struct lookup *lookup)
{
    return lookup->target ? target_left_out(lookup->target) : 0;
}

bool lookup_is_unsettled(const struct lookup *lookup)
{
    return lookup->target && target_is_cut(lookup->target);
}

const char *lookup_cut_at(const struct lookup *lookup)
{
    return lookup->cut_at;
}

bool lookup_is_exact(const struct lookup *lookup)
{
    bool roles_are_flagged =
        !(lookup->roles & BIT(ROLE_REF)) || lookup->roles == BIT(ROLE_COUNT) - 1;
    /* The compiler may have corrected the only definition in a file. */
    if (lookup->only_precise || lookup->entities.count ||
        (snapshot_has_precision(lookup->snapshot) && flags_for_roles(lookup->roles) != WORD_NAME))
        return false;
    return roles_are_flagged && !lookup->target && !lookup->kinds && !lookup->access &&
           !lookup->is_at && !lookup_is_qualified(lookup);
}

/* A definition has one qualified name. A reference may mean any that it does not rule out. */
static bool fits_qualifier(const struct lookup *lookup, struct source *source,
                           const struct hit *hit)
{
    struct slice wanted = slice_of(lookup->name.qualifier);
    if (lookup->symbol.name.name && (hit->role != ROLE_REF || hit->binding != NONE))
        return symbol_fit(&lookup->symbol, source, hit) != FIT_NONE;
    if (hit->role != ROLE_REF)
        return source_has_qualifier(source, hit, wanted, lookup->name.is_rooted);
    if (hit->binding != NONE) {
        struct hit definition = {.offset = hit->binding, .qualifier = slice_of("")};
        return source_has_qualifier(source, &definition, wanted, lookup->name.is_rooted);
    }
    if (lookup->name.is_rooted && hit->qualifier.length > wanted.length)
        return false;
    return qualifiers_agree(hit->qualifier, wanted);
}

static bool passes_filters(const struct lookup *lookup, const struct hit *hit)
{
    bool has_kind = hit->kind == KIND_UNKNOWN ? lookup->unknown_kinds_match
                                              : (BIT(hit->kind) & lookup->kinds) != 0;
    return (!lookup->roles || (BIT(hit->role) & lookup->roles)) && (!lookup->kinds || has_kind) &&
           (!lookup->access || (hit->access & lookup->access));
}

static bool is_wanted_entity(const struct lookup *lookup, struct source *source,
                             const struct hit *hit)
{
    if (lookup->entities.count)
        return entity_set_has(&lookup->entities, hit->entity->id);
    if (lookup->is_at)
        return hit->binding == lookup->binding;
    /* A symbol that no unit declared, such as a template's instance, is matched by its looks. */
    if (lookup->symbol.name.name && !hit->is_implicit)
        return fits_qualifier(lookup, source, hit);
    return !lookup_is_qualified(lookup) ||
           precise_has_qualifier(hit->entity, slice_of(lookup->name.qualifier),
                                 lookup->name.is_rooted);
}

/* A token may mean several entities; `hit` becomes the first that matches. */
static bool matches(const struct lookup *lookup, struct source *source, struct hit *hit)
{
    if (!hit->entity)
        return !lookup->only_precise && passes_filters(lookup, hit) &&
               (!(lookup->is_at || lookup->entities.count) || hit->binding == lookup->binding) &&
               (!lookup_is_qualified(lookup) || fits_qualifier(lookup, source, hit));
    size_t count;
    const struct precise_fact *facts = source_facts_of(source, hit, &count);
    for (size_t i = 0; i < count; i++) {
        precise_choose(hit, &facts[i]);
        if (passes_filters(lookup, hit) && is_wanted_entity(lookup, source, hit))
            return true;
    }
    return false;
}

static void written_hits(const struct lookup *lookup, struct source *source, hit_vector *hits)
{
    source_hits_of(source, slice_of(lookup->name.name), hits);
    bool infers = lookup->roles && !(lookup->roles & BIT(ROLE_REF));
    VECTOR_KEEP(struct hit, hit, hits,
                ((infers ? hit_infer_head(hit) : (void)0), matches(lookup, source, hit)));
}

void lookup_hits(struct lookup *lookup, struct source *source, hit_vector *hits)
{
    if (lookup->made)
        lookup_made_hits(lookup, source, hits);
    else
        written_hits(lookup, source, hits);
    if (lookup->target)
        target_filter(lookup->target, source, hits);
}

bool lookup_visit(struct lookup *lookup, struct snapshot *snapshot, lookup_visitor *visit,
                  void *data, GError **error)
{
    const file_vector *files = lookup_files(lookup);
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(Source) source = source_new();
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        const struct indexed_file *file = &files->items[i];
        ok = source_load(source, snapshot, file, error);
        lookup_hits(lookup, source, hits);
        ok = ok && (hits->count == 0 || visit(source, file, hits, data, error)) &&
             source_check(source, error);
    }
    return ok;
}

bool lookup_each(struct snapshot *snapshot, const struct lookup_request *request,
                 lookup_visitor *visit, void *data, GError **error)
{
    g_autoptr(Lookup) lookup = lookup_new(snapshot, request, error);
    return lookup && lookup_visit(lookup, snapshot, visit, data, error);
}
