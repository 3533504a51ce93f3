/* Which occurrences a selector matches. */
#include "resolve/receivers.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"
#include "store/store.h"

enum verdict { MEANS_ANOTHER, MAY_MEAN_IT, MEANS_IT };

static bool knows_symbols(const struct selector *selector)
{
    return g_hash_table_size(selector->origins) > 0;
}

file_vector *selector_files(const struct selector *selector, struct snapshot *snapshot,
                            unsigned roles, GError **error)
{
    bool has_references = !roles || (roles & BIT(ROLE_REF));
    unsigned flags = has_references ? WORD_NAME
                                    : (roles & BIT(ROLE_DEF) ? WORD_DEF : 0) |
                                          (roles & BIT(ROLE_DECL) ? WORD_DECL : 0);
    bool is_by_symbol = selector->selection == SELECT_SYMBOLS ||
                        (selector->selection == SELECT_QUALIFIED && knows_symbols(selector));
    /* Then its definitions are all known, however many files define the name. */
    if (is_by_symbol && !has_references && !snapshot_has_precision(snapshot))
        flags &= ~(unsigned)WORD_DEF;
    file_vector *files = flags && !selector->own_file.path
                             ? snapshot_files_with_name(snapshot, selector->name.name, flags, error)
                             : file_vector_new();
    if (!files)
        return NULL;
    for (guint i = 0; flags && i < selector->other_names->len; i++) {
        g_autoptr(file_vector) more =
            snapshot_files_with_name(snapshot, selector->other_names->pdata[i], flags, error);
        if (!more) {
            file_vector_free(files);
            return NULL;
        }
        VECTOR_FOREACH (const struct indexed_file, file, more)
            if (selector->languages & language_family(file->language))
                *vector_push(files) = *file;
    }
    if (selector->own_file.path)
        *vector_push(files) = selector->own_file;
    if (!roles || (roles & BIT(ROLE_DEF)))
        VECTOR_FOREACH (const struct selected_definition, definition, &selector->definitions)
            if ((!has_references || definition->made_by) &&
                snapshot_admits(snapshot, &definition->file))
                *vector_push(files) = definition->file;
    files_unite(files);
    return files;
}

bool selector_narrow(struct selector *selector, struct snapshot *snapshot, file_vector *files,
                     GError **error)
{
    if (!selector->owners || !store_has_member_terms(snapshot_store(snapshot)))
        return true;
    if (!receivers_find(selector, snapshot, files, &selector->receivers, error))
        return false;
    /* The compiler may have seen a use that a macro makes. */
    if (selector->receivers && !snapshot_has_precision(snapshot))
        VECTOR_KEEP(struct indexed_file, file, files,
                    receivers_allow_file(selector->receivers, file));
    return true;
}

static bool is_auxiliary(const struct indexed_file *file)
{
    return language_is_build(file->language) && file->language != LANGUAGE_KCONFIG;
}

uint64_t pass_over_auxiliary(file_vector *files)
{
    bool is_in_program = false;
    VECTOR_FOREACH (const struct indexed_file, file, files)
        is_in_program |= !language_is_build(file->language) && (file->flags & WORD_GLOBAL_DEF);
    if (!is_in_program)
        return 0;
    uint64_t languages = 0;
    VECTOR_FOREACH (const struct indexed_file, file, files)
        languages |= is_auxiliary(file) && (file->flags & WORD_DEF) ? BIT(file->language) : 0;
    VECTOR_KEEP(struct indexed_file, file, files, !(languages & BIT(file->language)));
    return languages;
}

bool selector_has_any(const struct selector *selector, struct resolver *resolver,
                      struct declarations list)
{
    struct declarations origins = origins_of(resolver, list);
    FOREACH_DECLARATION (each, origins)
        if (keys_have(selector->origins, origin_key(resolver, each)) ||
            (each->made_by &&
             keys_have(selector->origins, place_key(each->file->indexed.path, each->offset))))
            return true;
    return false;
}

static enum verdict judge_meaning(const struct selector *selector, struct resolver *resolver,
                                  struct meaning meaning)
{
    if (selector_has_any(selector, resolver, meaning.found))
        return meaning.certainty == CERTAIN ? MEANS_IT : MAY_MEAN_IT;
    bool is_open = meaning.certainty == OPEN || meaning.is_any_member_possible;
    return (is_open && selector->has_members) ||
                   selector_has_any(selector, resolver, meaning.possible)
               ? MAY_MEAN_IT
               : MEANS_ANOTHER;
}

/* For what the tree does not declare, such as printf or std::move: the uses that mean nothing else.
 */
static enum verdict judge_external(const struct selector *selector, const struct hit *hit,
                                   struct meaning meaning)
{
    if (meaning.found.count)
        return MEANS_ANOTHER;
    if (selector->selection != SELECT_QUALIFIED)
        return meaning.certainty == CERTAIN && !meaning.receiver ? MEANS_IT : MAY_MEAN_IT;
    struct slice wanted = slice_of(selector->name.qualifier);
    struct slice owner = hit->qualifier.length || !meaning.receiver
                             ? hit->qualifier
                             : slice_of(meaning.receiver->name);
    return (owner.length ? wanted.length && qualifiers_agree(owner, wanted)
                         : !wanted.length && !meaning.receiver)
               ? MEANS_IT
               : MEANS_ANOTHER;
}

static enum verdict judge_by_rules(const struct selector *selector, struct source *source,
                                   const struct hit *hit)
{
    if (selector->languages && !(selector->languages & language_family(source_language(source))))
        return MEANS_ANOTHER;
    if ((hit->role == ROLE_DEF || selector->has_made) &&
        keys_have(selector->places, place_key(source_file(source)->path, hit->offset)))
        return MEANS_IT;
    /* But a variable may be defined only to hold an import. */
    if (hit->role == ROLE_DEF && !(selector->may_have_aliases && selector->wants_references))
        return MEANS_ANOTHER;
    bool is_c_member = selector->owners && source_language(source) == LANGUAGE_C;
    if (is_c_member &&
        (hit->role != ROLE_REF ||
         (hit->access == ACCESS_CALL && hit->kind != KIND_MEMBER && !hit->feeds_macro) ||
         (selector->receivers && !receivers_allow_use(selector->receivers, source, hit))))
        return MEANS_ANOTHER;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    resolver->may_search_macros = selector->has_made;
    resolver->owners = selector->owners ? (const char *const *)selector->owners->pdata : NULL;
    struct meaning meaning = meaning_of_hit(resolver, hit);
    enum verdict verdict = knows_symbols(selector) ? judge_meaning(selector, resolver, meaning)
                                                   : judge_external(selector, hit, meaning);
    if (verdict == MEANS_ANOTHER && selector->has_constructors)
        verdict = judge_meaning(selector, resolver, constructors_called(resolver, hit, meaning));
    question_end(resolver, source, source_late_error(source));
    return verdict;
}

static enum verdict judge_qualified(const struct selector *selector, struct source *source,
                                    const struct hit *hit)
{
    struct slice wanted = slice_of(selector->name.qualifier);
    bool is_declared = hit->role != ROLE_REF || hit->binding != NONE, is_same;
    if (selector->symbol.name.name && is_declared && !hit->is_implicit)
        is_same = symbol_fit(&selector->symbol, source, hit) != FIT_NONE;
    else if (hit->entity)
        is_same = entity_set_has(&selector->entities, hit->entity->id) ||
                  precise_has_qualifier(hit->entity, wanted, selector->name.is_rooted);
    else if (knows_symbols(selector) || !is_declared)
        return judge_by_rules(selector, source, hit);
    else /* a function's local */
        is_same = source_has_qualifier(
            source,
            hit->role == ROLE_REF ? &(struct hit){.offset = hit->binding, .qualifier = slice_of("")}
                                  : hit,
            wanted, selector->name.is_rooted);
    return is_same ? MEANS_IT : MEANS_ANOTHER;
}

static enum verdict judge_open(const struct selector *selector, struct source *source,
                               const struct hit *hit)
{
    bool is_c = source_language(source) == LANGUAGE_C;
    bool may_be_member =
        hit->role == ROLE_REF || hit->kind == KIND_MEMBER || (hit->kind == KIND_FUNCTION && !is_c);
    return hit->binding == NONE && (may_be_member || !selector->is_selected) &&
                   (selector->languages & language_family(source_language(source)))
               ? MAY_MEAN_IT
               : MEANS_ANOTHER;
}

static enum verdict judge(const struct selector *selector, struct source *source,
                          const struct hit *hit)
{
    if (selector->other_names->len && !slice_equal(hit->name, slice_of(selector->name.name)))
        return judge_by_rules(selector, source, hit);
    switch (selector->selection) {
    case SELECT_SPELLING:
        return MEANS_IT;
    case SELECT_QUALIFIED:
        return judge_qualified(selector, source, hit);
    case SELECT_OPEN:
        return judge_open(selector, source, hit);
    default:
        if (hit->entity && selector->entities.count)
            return entity_set_has(&selector->entities, hit->entity->id) ? MEANS_IT : MEANS_ANOTHER;
        enum verdict verdict = selector->selection == SELECT_ENTITIES
                                   ? MEANS_ANOTHER
                                   : judge_by_rules(selector, source, hit);
        return hit->entity && verdict == MAY_MEAN_IT ? MEANS_ANOTHER : verdict;
    }
}

bool selector_matches(const struct selector *selector, struct source *source, struct hit *hit)
{
    enum verdict verdict = judge(selector, source, hit);
    hit->is_unsure = verdict == MAY_MEAN_IT || selector->is_unsure;
    return verdict != MEANS_ANOTHER;
}

void selector_hits_in(const struct selector *selector, struct source *source,
                      struct hit_range *range, hit_vector *hits)
{
    source_hits_of_in(source, slice_of(selector->name.name), range, hits);
    if (!selector->other_names->len)
        return;
    g_autoptr(hit_vector) more = hit_vector_new();
    for (guint i = 0; i < selector->other_names->len; i++) {
        source_hits_of_in(source, slice_of(selector->other_names->pdata[i]), range, more);
        vector_append(hits, more->items, more->count);
    }
    hit_range_filter(range, hits);
    vector_sort(hits, hit_compare_offsets);
}

void selector_add_made(const struct selector *selector, const struct source *source,
                       hit_vector *hits)
{
    if (!selector->has_made)
        return;
    VECTOR_FOREACH (const struct selected_definition, made, &selector->definitions)
        if (made->made_by && strcmp(made->file.path, source_file(source)->path) == 0)
            *vector_push(hits) = (struct hit){.name = slice_of(selector->name.name),
                                              .qualifier = slice_of(""),
                                              .offset = made->offset,
                                              .length = made->length,
                                              .binding = NONE,
                                              .role = ROLE_DEF,
                                              .kind = made->kind,
                                              .inferred = true,
                                              .made_by = made->made_by,
                                              .made_name = made->qualified_name,
                                              .is_unsure = selector->is_unsure};
}
