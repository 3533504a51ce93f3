/* Which of the declarations in several files a use can mean: by linkage, by #if arms, and by what
 * its file includes. */
#include "resolve/c/rules.h"

#include "preproc/conditions.h"
#include "preproc/reach.h"

/* Whether it is compiled wherever its file is. */
static bool is_unconditional(struct resolver *resolver, struct declaration *declaration)
{
    return source_is_unconditional(file_source(resolver, declaration->file), declaration->offset,
                                   NONE);
}

bool are_variants(struct resolver *resolver, struct declaration *a, struct declaration *b)
{
    if (a == b)
        return true;
    bool are_alike = a->kind == b->kind || ((BIT(a->kind) | BIT(b->kind)) & ~TAG_KINDS) == 0;
    bool stands_in = (a->kind == KIND_MACRO) != (b->kind == KIND_MACRO) &&
                     !scope_is_record(a->scope) && !scope_is_record(b->scope) &&
                     !((BIT(a->kind) | BIT(b->kind)) & (TAG_KINDS | BIT(KIND_MEMBER)));
    if (a->file != b->file || a->is_local || b->is_local || (!are_alike && !stands_in))
        return false;
    return source_arms_exclude(file_source(resolver, a->file), a->offset, b->offset) &&
           (stands_in ||
            declaration_owner_name(resolver, a) == declaration_owner_name(resolver, b));
}

/* Whether a macro of the use's own file may still be in force there. It is not after an #undef or
 * another #define that is compiled whenever the use is. */
static bool is_in_force(struct source *source, const struct file_name *known,
                        const struct declaration *macro, uint32_t use)
{
    /* A body is expanded later, where the macro that has it is used. */
    if (source_macro_at(source, use).name.data)
        return true;
    if (macro->offset > use)
        return false;
    for (size_t i = known->count; i-- > 0 && known->hits[i].offset > macro->offset;) {
        const struct hit *hit = &known->hits[i];
        if (hit->offset < use && hit->kind == KIND_MACRO &&
            (hit->role == ROLE_DEF || source_undefines(source, hit)) &&
            source_is_unconditional(source, hit->offset, use))
            return false;
    }
    return true;
}

/* The candidates of the use's own file that can be compiled together with it. */
static struct declarations keep_own(struct resolver *resolver, const struct name_use *use,
                                    struct declarations list)
{
    KEEP_DECLARATIONS(resolver, each, list, each->file == use->file);
    if (!list.count)
        return list;
    struct source *source = file_source(resolver, use->file);
    const struct file_name *known = file_name(resolver, use->file, use->name);
    KEEP_DECLARATIONS(
        resolver, each, list,
        !source_arms_exclude(source, each->offset, use->offset) &&
            (each->kind != KIND_MACRO || is_in_force(source, known, each, use->offset)));
    return list;
}

struct meaning choose_in_own_file(struct resolver *resolver, const struct name_use *use,
                                  struct declarations own)
{
    own = keep_own(resolver, use, own);
    FOREACH_DECLARATION (each, own) {
        bool settles = each->role == ROLE_DEF ||
                       (!(BIT(each->kind) & TAG_KINDS) && declaration_is_internal(resolver, each));
        /* `#define f f` only tells other headers that there is an f. */
        if (settles &&
            !(each->kind == KIND_MACRO && own.count == 1 && macro_names_itself(resolver, each)) &&
            (is_in_unit(each) || source_is_unconditional(file_source(resolver, use->file),
                                                         each->offset, use->offset)) &&
            (each->kind != KIND_MACRO || own.count > 1 ||
             source_is_unconditional(use->file->source, each->offset, use->offset))) {
            PREFER_DECLARATIONS(resolver, other, own, macro_alias(resolver, other) != other->name);
            return (struct meaning){.found = own};
        }
    }
    return (struct meaning){0};
}

struct reach_question {
    struct resolver *resolver;
    struct declarations list;
    bool wants_any;
};

/* Once a struct or variable is reached with no #if on the way, another of its name would not
 * compile, so the search can end. Macros and overloads may come again. */
static bool settles_search(const char *path, bool is_always_included, void *data)
{
    const struct reach_question *question = data;
    FOREACH_DECLARATION (each, question->list)
        if (strcmp(path_of(each), path) == 0 &&
            (question->wants_any ||
             (is_always_included && each->role == ROLE_DEF && each->kind != KIND_MACRO &&
              !(each->kind == KIND_FUNCTION && file_is_cxx(each->file)) &&
              is_unconditional(question->resolver, each))))
            return true;
    return false;
}

struct declarations search_includes(struct resolver *resolver, const struct code_file *file,
                                    struct declarations list, bool wants_any, bool *is_cut)
{
    if (!list.count || resolver->error)
        return (struct declarations){0};
    g_autoptr(GHashTable) reached = g_hash_table_new(g_str_hash, g_str_equal);
    bool are_in_units = true;
    FOREACH_DECLARATION (each, list) {
        g_hash_table_insert(reached, (char *)path_of(each), NULL);
        are_in_units &= is_in_unit(each);
    }
    struct reach_question question = {resolver, list, wants_any || g_hash_table_size(reached) == 1};
    struct reach_request request = {&file->indexed, reached,        settles_search,
                                    &question,      is_cut != NULL, are_in_units};
    includes_reach(resolver->snapshot, &request, is_cut ? is_cut : &(bool){false},
                   &resolver->error);
    KEEP_DECLARATIONS(resolver, each, list, g_hash_table_lookup(reached, path_of(each)));
    return list;
}

static struct declarations reached_from(struct resolver *resolver, const struct code_file *file,
                                        struct declarations list, bool wants_any)
{
    return search_includes(resolver, file, list, wants_any, NULL);
}

/* A kernel's source file includes a thousand headers. Where the nearest do not tell, the tree's
 * include/ is believed: for a type, unless there is a rival close by; and for any other name, if
 * one file there has it and all its rivals are remote. */
static struct declarations keep_public(struct resolver *resolver, const struct name_use *use,
                                       struct declarations list)
{
    struct declarations public = list, rivals = list;
    KEEP_DECLARATIONS(resolver, each, public, g_str_has_prefix(path_of(each), "include/"));
    KEEP_DECLARATIONS(resolver, each, rivals,
                      !g_str_has_prefix(path_of(each), "include/") &&
                          (each->file == use->file ||
                           (!is_in_unit(each) && (is_near(path_of(each), use->file->indexed.path) ||
                                                  is_port_of_any(each, public)))));
    if (!public.count || rivals.count || file_is_cxx(use->file))
        return (struct declarations){0};
    bool is_for_type = use->wants_only_type || use->needs_body;
    FOREACH_DECLARATION (each, list)
        if (!is_for_type && each->file != public.items[0]->file && !is_in_unit(each) &&
            (declarations_have(public, each) || !is_remote(each, use->file->indexed.path, public)))
            return (struct declarations){0};
    if (!is_for_type)
        KEEP_DECLARATIONS(resolver, each, list, !is_in_unit(each));

    bool is_cut = false;
    struct declarations seen = search_includes(resolver, use->file, list, true, &is_cut);
    return is_cut && !seen.count && (!use->needs_body || public.count == 1) ? public : seen;
}

struct declarations keep_included(struct resolver *resolver, const struct name_use *use,
                                  struct declarations list)
{
    struct declarations own = keep_own(resolver, use, list), others = list;
    KEEP_DECLARATIONS(resolver, each, others, each->file != use->file && !is_in_unit(each));
    return declarations_unite(resolver, own,
                              search_includes(resolver, use->file, others, use->wants_only_type,
                                              use->is_brief ? &(bool){false} : NULL));
}

/* A header may rely on what its includers have included before it, and so may a source file that
 * is itself included. */
static struct declarations seen_by_includers(struct resolver *resolver, const struct name_use *use,
                                             struct declarations list)
{
    enum { INCLUDERS_TRIED = 4, LEVELS_MAX = 3 };
    const struct code_file *file = use->file;
    struct declarations seen = {0};
    for (int level = 0; file && level < LEVELS_MAX && list.count && !seen.count && !resolver->error;
         level++) {
        g_autoptr(file_vector) includers = direct_includers(resolver->snapshot, file->indexed.path,
                                                            INCLUDERS_TRIED, &resolver->error);
        for (size_t i = 0; includers && i < includers->count && !seen.count; i++)
            seen = reached_from(resolver, resolver_file(resolver, &includers->items[i]), list,
                                use->wants_only_type);
        file = includers && includers->count && !path_is_translation_unit(includers->items->path)
                   ? resolver_file(resolver, includers->items)
                   : NULL;
    }
    return seen;
}

/* Whether all are one symbol, whichever of them the use sees: prototypes, and at most one file's
 * definition. */
static bool is_one_external_symbol(struct resolver *resolver, struct declarations list)
{
    const struct code_file *defining = NULL;
    FOREACH_DECLARATION (each, list) {
        if (each->role == ROLE_DEF && defining && defining != each->file)
            return false;
        defining = each->role == ROLE_DEF ? each->file : defining;
    }
    FOREACH_DECLARATION (each, list)
        if (each->kind != KIND_NAMESPACE && declaration_is_internal(resolver, each))
            return false;
    return true;
}

/* Of a class and a function or typedef of one name, C++ means the latter unless a tag is written.
 */
static struct meaning settle(struct resolver *resolver, struct declarations found,
                             enum certainty certainty, struct declarations possible)
{
    PREFER_DECLARATIONS(resolver, each, found, !(BIT(each->kind) & TAG_KINDS));
    if (found.count > 1)
        PREFER_DECLARATIONS(resolver, each, found, macro_alias(resolver, each) != each->name);
    return (struct meaning){.found = found,
                            .certainty = found.count ? certainty : CERTAIN,
                            .possible = certainty == LIKELY ? possible : (struct declarations){0}};
}

/* The copies of a macro seldom differ in what they make of their arguments, so any that is close
 * will do to look through it. */
static struct declarations keep_closest_macros(struct resolver *resolver,
                                               const struct name_use *use, struct declarations list)
{
    struct declarations near = list, public = list;
    KEEP_DECLARATIONS(resolver, each, near, is_near(path_of(each), use->file->indexed.path));
    KEEP_DECLARATIONS(resolver, each, public, g_str_has_prefix(path_of(each), "include/"));
    if (count_files(list) == 1 || (public.count && !near.count))
        return public.count ? public : list;
    struct declarations seen = search_includes(resolver, use->file, list, true, &(bool){false});
    return seen.count ? seen : public.count ? public : keep_nearest(resolver, use->file, list);
}

struct meaning choose_visible(struct resolver *resolver, const struct name_use *use,
                              struct declarations candidates)
{
    if (!candidates.count || candidates.items[0]->kind == KIND_NAMESPACE)
        return (struct meaning){.found = candidates};
    candidates = keep_same_program(resolver, use->file->indexed.path, candidates);
    struct declarations own = keep_own(resolver, use, candidates), shared = candidates,
                        private = candidates;
    KEEP_DECLARATIONS(resolver, each, shared,
                      each->file != use->file &&
                          (!is_in_unit(each) ||
                           (each->role == ROLE_DEF && !declaration_is_internal(resolver, each))));
    KEEP_DECLARATIONS(resolver, each, private,
                      each->file != use->file && is_in_unit(each) &&
                          declaration_is_internal(resolver, each));
    struct declarations all = declarations_unite(resolver, own, shared);
    /* A type with one definition needs no look at the includes: where it is named, it is meant. */
    bool is_one_type =
        !own.count && count_files(shared) == 1 && (BIT(shared.items[0]->kind) & TAG_KINDS);
    /* A fragment of source sees what is private to the file that includes it. */
    bool is_fragment = private.count && !path_is_translation_unit(use->file->indexed.path) &&
                       !strstr(path_name(use->file->indexed.path), ".h");
    if (all.count && !is_fragment &&
        (is_one_type || !shared.count || is_one_external_symbol(resolver, all)))
        return settle(resolver, all, CERTAIN, all);
    struct meaning meaning = choose_in_own_file(resolver, use, own);
    bool may_be_hidden = meaning.found.count && (BIT(own.items[0]->kind) & TAG_KINDS) &&
                         shared.count && shared.items[0]->kind == KIND_TYPEDEF;
    if (meaning.found.count && !may_be_hidden &&
        !(file_is_cxx(use->file) && own.items[0]->kind == KIND_FUNCTION))
        return settle(resolver, own, CERTAIN, own);

    if (use->kinds == BIT(KIND_MACRO) && use->wants_only_type && shared.count)
        return settle(resolver,
                      declarations_unite(resolver, own, keep_closest_macros(resolver, use, shared)),
                      LIKELY, all);
    struct declarations seen = keep_public(resolver, use, all);
    if (!seen.count)
        seen = keep_included(resolver, use, all);
    if (!seen.count)
        seen = reached_from(resolver, use->file, private, false);
    if (!seen.count && !use->is_brief &&
        (private.count || count_files(shared) > 1 ||
         !path_is_translation_unit(use->file->indexed.path)))
        seen = seen_by_includers(resolver, use, declarations_unite(resolver, shared, private));
    if (seen.count)
        return settle(resolver, seen, CERTAIN, seen);

    /* What DynASM makes is included in another file, whose headers it relies on. */
    if (language_is_dynasm(use->file->language) && count_files(shared) == 1)
        return settle(resolver, shared, CERTAIN, shared);

    /* An opaque struct is named everywhere, and defined in one source file. */
    KEEP_DECLARATIONS(resolver, each, private,
                      !use->needs_body && each->role == ROLE_DEF && (BIT(each->kind) & TAG_KINDS) &&
                          use->kinds == TAG_KINDS);
    if (private.count && !shared.count)
        return settle(resolver, keep_nearest(resolver, use->file, private),
                      count_files(private) == 1 ? CERTAIN : LIKELY, private);

    /* What has external linkage can be called with no declaration in sight. */
    struct declarations external = shared;
    KEEP_DECLARATIONS(resolver, each, external, !declaration_is_internal(resolver, each));
    if (external.count && is_one_external_symbol(resolver, external) && !file_is_cxx(use->file))
        return settle(resolver, keep_nearest(resolver, use->file, external),
                      external.count == shared.count ? CERTAIN : LIKELY, shared);
    return settle(resolver, keep_nearest(resolver, use->file, shared), LIKELY, shared);
}
