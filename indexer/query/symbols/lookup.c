#include "query/symbols/lookup.h"

#include "preproc/target.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"

struct lookup {
    struct selector *selector;
    unsigned roles, kinds, access, skipped_access;
    bool unknown_kinds_match, has_precision, is_too_large;
    bool tells_addresses; /* the filter parts them from reads, and the name is some function's */
    bool only_precise, only_resolved, only_written;
    file_vector *files;
    uint64_t passed_over;  /* languages */
    struct target *target; /* NULL if nothing is assumed */
    GMutex lock;
    size_t unsure;
    GHashTable *counted; /* the files and ranges in that number, since one may be read twice */
};

static bool has_references(const struct lookup *lookup)
{
    return !lookup->roles || (lookup->roles & BIT(ROLE_REF));
}

/* Sets `*has_it` if the name is defined as one of `kinds`; or declared, if `roles` says so. */
static bool find_kinds(const struct lookup *lookup, struct snapshot *snapshot, unsigned roles,
                       unsigned kinds, bool *has_it, GError **error)
{
    unsigned local = LOCAL_KINDS | BIT(KIND_TYPEDEF);
    unsigned flags =
        (kinds & local ? WORD_DEF : WORD_GLOBAL_DEF) | (roles & BIT(ROLE_DECL) ? WORD_DECL : 0);
    g_autoptr(file_vector) files =
        snapshot_files_with_word(snapshot, lookup_name(lookup), flags, error);
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(Source) source = source_new();
    bool ok = files != NULL;
    for (size_t i = 0; ok && i < files->count && !*has_it; i++) {
        ok = source_load(source, snapshot, &files->items[i], error);
        source_hits_of(source, slice_of(lookup_name(lookup)), hits);
        VECTOR_FOREACH (const struct hit, hit, hits)
            *has_it |= (BIT(hit->role) & roles) && (BIT(hit->kind) & kinds);
    }
    return ok;
}

static bool prepare(struct lookup *lookup, struct snapshot *snapshot,
                    const struct lookup_request *request, GError **error)
{
    struct selector_request asked = {
        request->name,
        request->at,
        request->entity,
        .wants_made =
            !has_references(lookup) && (lookup->roles & BIT(ROLE_DEF)) && !lookup->only_written,
        .wants_other_names = !request->only_spelt,
        .wants_references = has_references(lookup) && !request->only_spelt};
    lookup->selector = selector_new(snapshot, &asked, error);
    lookup->files =
        lookup->selector ? selector_files(lookup->selector, snapshot, lookup->roles, error) : NULL;
    if (!lookup->files)
        return false;
    files_keep_paths(lookup->files, request->paths);
    if (!has_references(lookup) && selector_is_by_spelling(lookup->selector) &&
        !(lookup->kinds & (BIT(KIND_OPTION) | BIT(KIND_TARGET) | BIT(KIND_NODE))))
        lookup->passed_over = pass_over_auxiliary(lookup->files);
    lookup->is_too_large = request->files_max && lookup->files->count > request->files_max;
    if (lookup->is_too_large)
        lookup->files->count = 0;
    if (has_references(lookup) &&
        !selector_narrow(lookup->selector, snapshot, lookup->files, error))
        return false;
    if (request->assumed) {
        lookup->target = target_new(snapshot, request->assumed, error);
        if (!lookup->target || !target_survey(lookup->target, lookup->files, error))
            return false;
    }
    if (!has_references(lookup))
        return true;
    /* A reference of unknown kind is taken for any kind that the name is defined as. */
    if (lookup->kinds && !find_kinds(lookup, snapshot, BIT(ROLE_DEF), lookup->kinds,
                                     &lookup->unknown_kinds_match, error))
        return false;
    return !(lookup->access & ACCESS_READ) == !(lookup->access & ACCESS_ADDRESS) ||
           find_kinds(lookup, snapshot_whole(snapshot), BIT(ROLE_DEF) | BIT(ROLE_DECL),
                      BIT(KIND_FUNCTION), &lookup->tells_addresses, error);
}

struct lookup *lookup_new(struct snapshot *snapshot, const struct lookup_request *request,
                          GError **error)
{
    struct lookup *lookup = g_new(struct lookup, 1);
    *lookup =
        (struct lookup){.roles = request->roles,
                        .kinds = request->kinds,
                        .access = request->access,
                        .skipped_access = request->skipped_access,
                        .only_precise = request->only_precise,
                        .only_resolved = request->only_resolved,
                        .only_written = request->only_written || request->only_precise,
                        .counted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_mutex_init(&lookup->lock);
    if (!prepare(lookup, snapshot, request, error))
        g_clear_pointer(&lookup, lookup_free);
    else
        lookup->has_precision = snapshot_has_precision(snapshot);
    return lookup;
}

void lookup_free(struct lookup *lookup)
{
    if (!lookup)
        return;
    selector_free(lookup->selector);
    g_clear_pointer(&lookup->files, file_vector_free);
    target_free(lookup->target);
    g_hash_table_unref(lookup->counted);
    g_mutex_clear(&lookup->lock);
    g_free(lookup);
}

const char *lookup_name(const struct lookup *lookup)
{
    return selector_name(lookup->selector);
}

const struct selector *lookup_selector(const struct lookup *lookup)
{
    return lookup->selector;
}

const file_vector *lookup_files(const struct lookup *lookup)
{
    return lookup->files;
}

bool lookup_is_too_large(const struct lookup *lookup)
{
    return lookup->is_too_large;
}

uint64_t lookup_passed_over(const struct lookup *lookup)
{
    return lookup->passed_over;
}

size_t lookup_left_out(struct lookup *lookup)
{
    return lookup->target ? target_left_out(lookup->target) : 0;
}

bool lookup_is_unsettled(const struct lookup *lookup)
{
    return lookup->target && target_is_cut(lookup->target);
}

size_t lookup_unsure(const struct lookup *lookup)
{
    return lookup->unsure;
}

bool lookup_is_exact(const struct lookup *lookup)
{
    bool roles_are_flagged =
        !(lookup->roles & BIT(ROLE_REF)) || lookup->roles == BIT(ROLE_COUNT) - 1;
    /* The compiler may have corrected the only definition in a file. */
    if (lookup->only_precise || lookup->only_resolved ||
        (lookup->has_precision && !has_references(lookup)))
        return false;
    return roles_are_flagged && !lookup->target && !lookup->kinds && !lookup->access &&
           !lookup->skipped_access && selector_is_by_spelling(lookup->selector) &&
           !selector_has_other_names(lookup->selector);
}

static bool passes_filters(const struct lookup *lookup, const struct hit *hit)
{
    bool has_kind = hit->kind == KIND_UNKNOWN ? lookup->unknown_kinds_match
                                              : (BIT(hit->kind) & lookup->kinds) != 0;
    bool may_take_address = hit->access == ACCESS_READ && lookup->tells_addresses;
    return (!lookup->roles || (BIT(hit->role) & lookup->roles)) && (!lookup->kinds || has_kind) &&
           (!lookup->access || (hit->access & lookup->access) || may_take_address) &&
           !(hit->access & lookup->skipped_access);
}

/* What seems a read takes an address if it names a function, which only the resolver knows. */
static bool has_access(const struct lookup *lookup, struct source *source, const struct hit *hit)
{
    return !lookup->tells_addresses || hit->access != ACCESS_READ ||
           (resolve_access(source, hit) & lookup->access);
}

static bool is_resolved(const struct lookup *lookup, struct source *source, const struct hit *hit)
{
    return selector_is_by_spelling(lookup->selector) ? resolve_hit(source, hit).is_sure
                                                     : !hit->is_unsure;
}

/* A token may mean several entities; `hit` becomes the first that matches. */
static bool matches(const struct lookup *lookup, struct source *source, struct hit *hit)
{
    if (!has_references(lookup))
        hit_infer_head(hit);
    if (!hit->entity)
        return !lookup->only_precise && passes_filters(lookup, hit) &&
               selector_matches(lookup->selector, source, hit) &&
               (!lookup->only_resolved || is_resolved(lookup, source, hit));
    size_t count;
    const struct precise_fact *facts = source_facts_of(source, hit, &count);
    for (size_t i = 0; i < count; i++) {
        precise_choose(hit, &facts[i]);
        if (passes_filters(lookup, hit) && selector_matches(lookup->selector, source, hit))
            return !lookup->only_resolved || !hit->is_unsure;
    }
    return false;
}

/* The compiler puts a definition that a macro makes at the macro's name. */
static bool compiler_defines_on_line(struct source *source, const hit_vector *hits,
                                     const struct hit *made)
{
    struct line line = source_line_at(source, made->offset);
    VECTOR_FOREACH_BETWEEN (struct hit, hit, hits, offset, line.offset,
                            line.offset + line.text.length)
        if (hit->entity)
            return true;
    return false;
}

/* Adds those that are in the range, but not where a definition is written, or the compiler saw one.
 */
static void add_made(const struct lookup *lookup, struct source *source,
                     const struct hit_range *range, hit_vector *hits)
{
    g_autoptr(hit_vector) made = hit_vector_new();
    selector_add_made(lookup->selector, source, made);
    VECTOR_KEEP(struct hit, hit, made,
                hit_range_holds(range, hit->offset) && passes_filters(lookup, hit) &&
                    !(lookup->only_resolved && hit->is_unsure) &&
                    !vector_search(hits, hit, hit_compare_offsets) &&
                    !compiler_defines_on_line(source, hits, hit));
    if (!made->count)
        return;
    vector_append(hits, made->items, made->count);
    vector_sort(hits, hit_compare_offsets);
}

static void count_unsure(struct lookup *lookup, const struct source *source, const hit_vector *hits)
{
    size_t count = 0;
    VECTOR_FOREACH (const struct hit, hit, hits)
        count += hit->is_unsure;
    if (!count)
        return;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lookup->lock);
    if (g_hash_table_add(lookup->counted, g_strdup_printf("%u %s", hits->items[0].offset,
                                                          source_file(source)->path)))
        lookup->unsure += count;
}

void lookup_hits_in(struct lookup *lookup, struct source *source, struct hit_range *range,
                    hit_vector *hits)
{
    selector_hits_in(lookup->selector, source, range, hits);
    VECTOR_KEEP(struct hit, hit, hits,
                matches(lookup, source, hit) && has_access(lookup, source, hit));
    if (!lookup->only_written)
        add_made(lookup, source, range, hits);
    if (lookup->target)
        target_filter(lookup->target, source, hits);
    count_unsure(lookup, source, hits);
}

void lookup_hits(struct lookup *lookup, struct source *source, hit_vector *hits)
{
    lookup_hits_in(lookup, source, &HIT_RANGE_WHOLE, hits);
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
