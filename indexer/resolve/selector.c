/* From a request to the symbols that it is about. */
#include "facts/kconfig.h"
#include "resolve/receivers.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"

static void clear_strings(void *strings)
{
    g_clear_pointer((GStringChunk **)strings, g_string_chunk_free);
}

/* Paths last until snapshot_end, like those of any other list of files. */
static GStringChunk *lasting_strings(struct snapshot *snapshot)
{
    static const struct cache_slot slot = {sizeof(GStringChunk *), clear_strings};
    GStringChunk **strings = snapshot_cache(snapshot, &slot);
    return *strings ? *strings : (*strings = g_string_chunk_new(1 << 10));
}

static const char *keep(struct selector *selector, const char *text)
{
    return text ? g_string_chunk_insert_const(selector->strings, text) : NULL;
}

static struct indexed_file keep_file(struct selector *selector, struct indexed_file file)
{
    file.path = keep(selector, file.path);
    file.flags = WORD_NAME | WORD_DEF | WORD_GLOBAL_DEF;
    return file;
}

static void add_definition(struct selector *selector, struct resolver *resolver,
                           struct declaration *definition)
{
    const char *made_name =
        definition->made_by ? declaration_qualified_name(resolver, definition) : NULL;
    if (g_hash_table_add(
            selector->places,
            GSIZE_TO_POINTER(place_key(definition->file->indexed.path, definition->offset))))
        *vector_push(&selector->definitions) =
            (struct selected_definition){keep_file(selector, definition->file->indexed),
                                         definition->offset,
                                         definition->length,
                                         definition->kind,
                                         keep(selector, definition->made_by),
                                         keep(selector, made_name)};
    selector->has_made |= definition->is_inferred;
}

static void note_owners(struct selector *selector, struct resolver *resolver,
                        const struct declaration *origin)
{
    if (origin->kind != KIND_MEMBER || origin->made_by || !scope_is_record(origin->scope))
        g_clear_pointer(&selector->owners, g_ptr_array_unref);
    for (const struct scope *scope = origin->scope; selector->owners && scope_is_record(scope);
         scope = scope->outer) {
        g_ptr_array_add(selector->owners, (char *)keep(selector, scope->name));
        /* #define rcu_head callback_head */
        const struct file_name *known =
            *scope->name ? file_name(resolver, scope->file, scope->name) : NULL;
        for (size_t i = 0; known && i < known->count; i++) {
            struct slice macro =
                source_macro_at(file_source(resolver, scope->file), known->hits[i].offset).name;
            if (macro.data)
                g_ptr_array_add(selector->owners, (char *)intern_slice(selector->strings, macro));
        }
    }
}

/* The compiler's entities for a declaration. */
static void add_entities_of(entity_set *entities, struct resolver *resolver,
                            const struct declaration *declaration)
{
    if (!snapshot_has_precision(resolver->snapshot))
        return;
    g_autoptr(Source) source = source_new();
    g_autoptr(hit_vector) hits = hit_vector_new();
    if (!resolver->error &&
        source_load(source, resolver->snapshot, &declaration->file->indexed, &resolver->error))
        source_hits_of(source, slice_of(declaration->name), hits);
    VECTOR_FOREACH_BETWEEN (struct hit, hit, hits, offset, declaration->offset, declaration->offset)
        if (hit->entity && hit->role != ROLE_REF)
            entity_set_add_hit(entities, source, hit);
}

/* The languages that may name it, and what they call it. */
static void note_users(struct selector *selector, struct resolver *resolver,
                       struct declaration *declaration)
{
    uint64_t family = language_family(declaration->file->language);
    enum import_style style = file_rule(declaration->file)->style;
    if (!declaration->is_inferred)
        selector_add_name(selector, declaration->name);
    selector->languages |= family | build_languages_of(declaration);
    if (declaration->is_local)
        return;
    const char *spelling =
        selector->wants_references ? linked_spelling(resolver, declaration) : NULL;
    if (spelling)
        selector_add_name(selector, spelling);
    selector->may_have_aliases |= style != IMPORT_BY_NOTHING && style != IMPORT_BY_PACKAGE &&
                                  style != IMPORT_BY_FOLDER && !scope_is_record(declaration->scope);
    if (family == BIT(LANGUAGE_C) || declaration_is_foreign(resolver, declaration))
        selector->languages |= linked_languages();
}

static void add_symbols(struct selector *selector, struct resolver *resolver,
                        struct declarations list, bool adds_entities)
{
    struct declarations all = declarations_unite(resolver, origins_of(resolver, list), list);
    struct declarations own = all;
    FOREACH_DECLARATION (each, own) {
        struct declarations linked = linked_declarations(resolver, each);
        all = linked.count ? declarations_unite(resolver, all, linked) : all;
    }
    FOREACH_DECLARATION (each, all) {
        resolver_restart(resolver);
        bool is_origin =
            each->role == ROLE_DEF || each->is_local || !linked_definitions(resolver, each).count;
        if (is_origin)
            g_hash_table_add(selector->origins, GSIZE_TO_POINTER(origin_key(resolver, each)));
        if (each->role == ROLE_DEF)
            add_definition(selector, resolver, each);
        if (adds_entities)
            add_entities_of(&selector->entities, resolver, each);
        note_owners(selector, resolver, each);
        note_users(selector, resolver, each);
        if (!language_has_preprocessor(each->file->language))
            continue;
        selector->has_members |= each->kind == KIND_MEMBER || *each->qualifier ||
                                 (scope_is_record(each->scope) && file_is_cxx(each->file)) ||
                                 each->file->language == LANGUAGE_OBJC ||
                                 each->file->language == LANGUAGE_OBJCXX;
        selector->has_constructors |= declaration_is_constructor(each);
    }
}

/* A declaration with those that stand for it in the other #if arms of its file. */
static struct declarations with_variants(struct resolver *resolver, struct declarations one)
{
    enum { COMPARED_MAX = 2000 };
    struct declarations all =
        one.count && !one.items[0]->is_local
            ? file_name(resolver, one.items[0]->file, one.items[0]->name)->declarations
            : one;
    if (all.count > COMPARED_MAX)
        return one;
    KEEP_DECLARATIONS(resolver, each, all, are_variants(resolver, each, one.items[0]));
    return all;
}

/* Reads every file that declares the name, for what the compiler says there. */
static bool add_symbols_of_entities(struct selector *selector, struct snapshot *snapshot,
                                    GError **error)
{
    g_autoptr(file_vector) files = snapshot_files_with_name(
        snapshot_whole(snapshot), selector->name.name, WORD_GLOBAL_DEF | WORD_DECL, error);
    g_autoptr(Source) source = source_new();
    g_autoptr(hit_vector) hits = hit_vector_new();
    bool ok = files != NULL;
    for (size_t i = 0; ok && i < files->count; i++) {
        ok = source_load(source, snapshot, &files->items[i], error);
        source_hits_of(source, slice_of(selector->name.name), hits);
        VECTOR_FOREACH (const struct hit, hit, hits) {
            if (!ok || hit->role == ROLE_REF || !hit->entity ||
                !entity_set_has(&selector->entities, hit->entity->id))
                continue;
            struct resolver *resolver = question_begin(snapshot, source);
            add_symbols(selector, resolver,
                        with_variants(resolver, meaning_of_hit(resolver, hit).found), false);
            ok = question_end(resolver, source, error);
        }
    }
    return ok;
}

/* Whether the compiler takes one of `list` for an entity of the selector. */
static bool compiler_agrees(const struct selector *selector, struct resolver *resolver,
                            struct declarations list)
{
    entity_set theirs = {0};
    FOREACH_DECLARATION (each, list)
        add_entities_of(&theirs, resolver, each);
    bool agrees = false;
    VECTOR_FOREACH (const uint64_t, id, &theirs)
        agrees |= entity_set_has(&selector->entities, *id);
    vector_release(&theirs);
    return agrees;
}

static bool declares_in_macro(struct resolver *resolver, const struct hit *hit)
{
    struct source *source = resolver->origin->source;
    if (!language_is_c_family(source_language(source)) ||
        !source_macro_at(source, hit->offset).name.data)
        return false;
    enum token_kind before = kind_at(tokens_at(resolver, resolver->origin, hit->offset), -1);
    return hit->role == ROLE_DEF || before == TOKEN_TYPE || before == TOKEN_NAME;
}

static bool select_hit(struct selector *selector, struct snapshot *snapshot, struct source *source,
                       const struct hit *hit, GError **error)
{
    selector->name = (struct typed_name){.name = slice_dup(hit->name), .qualifier = g_strdup("")};
    selector->selection = SELECT_SYMBOLS;
    selector->languages = language_family(source_language(source));
    entity_set_add_hit(&selector->entities, source, hit);
    /* A fragment that is included in a function may use its locals. */
    if (hit->entity && hit->binding != NONE && !hit->entity->details.length &&
        hit->role == ROLE_REF && (hit->kind == KIND_LOCAL || hit->kind == KIND_ARGUMENT)) {
        selector->selection = SELECT_ENTITIES;
        return true;
    }
    struct resolver *resolver = question_begin(snapshot, source);
    resolver->may_search_macros = !hit->entity;
    struct hit own = *hit;
    hit_infer_head(&own);
    struct meaning meaning = meaning_of_hit(resolver, &own);
    bool is_local = meaning.found.count && meaning.found.items[0]->is_local &&
                    (!hit->entity || hit->binding != NONE);
    bool is_trusted =
        !hit->entity || is_local ||
        (meaning.certainty == CERTAIN && compiler_agrees(selector, resolver, meaning.found));
    if (is_trusted)
        add_symbols(selector, resolver,
                    own.role == ROLE_REF ? meaning.found : with_variants(resolver, meaning.found),
                    !hit->entity);
    /* A macro's body may declare a member of each struct that uses it. */
    if (!hit->entity && hit->kind != KIND_ARGUMENT &&
        (hit->role == ROLE_DEF || !meaning.found.count) && declares_in_macro(resolver, hit)) {
        is_local = false;
        g_hash_table_add(selector->origins,
                         GSIZE_TO_POINTER(place_key(source_file(source)->path, hit->offset)));
        g_clear_pointer(&selector->owners, g_ptr_array_unref);
        selector->has_members = selector->has_made = true;
    }
    if (is_local || meaning.is_in_body)
        selector->own_file = keep_file(selector, *source_file(source));
    if (!hit->entity && meaning.certainty == OPEN && !meaning.found.count) {
        selector->selection = SELECT_OPEN;
        selector->is_selected =
            language_is_c_family(source_language(source)) &&
            token_selects_member(kind_at(tokens_at(resolver, resolver->origin, hit->offset), -1));
    }
    selector->is_unsure = !hit->entity && meaning.certainty != CERTAIN;
    selector->cut_at = keep(selector, g_steal_pointer(&resolver->cut_at));
    return question_end(resolver, source, error) &&
           (is_trusted || add_symbols_of_entities(selector, snapshot, error));
}

static bool select_place(struct selector *selector, struct snapshot *snapshot, struct location at,
                         GError **error)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(Source) source = source_new();
    const struct hit *hit = source_load_path(source, snapshot, at.path, error)
                                ? hit_at_location(source, at, hits, error)
                                : NULL;
    return hit && select_hit(selector, snapshot, source, hit, error);
}

/* Sources may spell a mangled name out, as allocators' interceptors do, and a label or a shell
 * function may have a dot in its name, and CMake's target a `::`: then that one is meant. So is a
 * path, which has no owner. */
static bool read_name(struct selector *selector, struct snapshot *snapshot, const char *text,
                      GError **error)
{
    bool is_literal = strchr(text, '/') && !strstr(text, "operator");
    if (!is_literal && (is_linker_symbol(text) || strchr(text, '.') || strstr(text, "::"))) {
        g_autoptr(file_vector) files = snapshot_files_with_word(snapshot, text, WORD_NAME, error);
        if (!files)
            return false;
        VECTOR_FOREACH (const struct indexed_file, file, files)
            is_literal |= !strstr(text, "::") || file->language == LANGUAGE_CMAKE;
    }
    if (is_literal) {
        selector->name = (struct typed_name){.name = g_strdup(text), .qualifier = g_strdup("")};
    } else if (is_linker_symbol(text)) {
        g_autoptr(GString) known = g_string_new(NULL);
        if (!entity_set_add_mangled(&selector->entities, snapshot, text, known, error))
            return false;
        selector->symbol = linker_symbol_parse(known->len ? known->str : text);
        selector->name =
            (struct typed_name){.name = g_strdup(selector->symbol.name.name),
                                .qualifier = g_strdup(selector->symbol.name.qualifier)};
    } else {
        selector->name = typed_name_parse(text);
    }
    return true;
}

static bool fits_symbol(const struct selector *selector, struct resolver *resolver,
                        struct declaration *declaration)
{
    const struct hit *hit =
        declaration->made_by
            ? NULL
            : file_hit_at(resolver, declaration->file, declaration->name, declaration->offset);
    return !hit ||
           symbol_fit(&selector->symbol, file_source(resolver, declaration->file), hit) != FIT_NONE;
}

/* The symbols of a plain name whose definitions, or whose references, are spelt otherwise. */
static struct declarations known_by_other_names(struct resolver *resolver, const char *name,
                                                bool wants_references)
{
    struct declarations list = wants_references ? jni_functions_named(resolver, name)
                               : g_str_has_suffix(name, OPTION_MODULE_SUFFIX)
                                   ? option_entries(resolver, name)
                                   : jni_methods_named(resolver, name);
    list = declarations_unite(resolver, list, labels_known_as(resolver, name, wants_references));
    return declarations_unite(resolver, list, cmake_commands_named(resolver, name));
}

/* Not an option, a target or a compatible string, which only the files of a build define. */
static bool may_be_made(struct resolver *resolver, const char *name)
{
    bool is_in_build = false, is_in_code = false;
    VECTOR_FOREACH (const struct indexed_file, file, files_with(resolver, name, WORD_GLOBAL_DEF)) {
        if (!(file->flags & WORD_NON_MEMBER_DEF))
            continue;
        is_in_build |= language_is_build(file->language);
        is_in_code |= !language_is_build(file->language);
    }
    return (is_in_code || !is_in_build) && *name != '"' && !option_entries(resolver, name).count;
}

static bool select_name(struct selector *selector, struct snapshot *snapshot,
                        const struct selector_request *request, GError **error)
{
    if (request->entity)
        entity_set_add(&selector->entities, request->entity);
    if (!read_name(selector, snapshot, request->name, error))
        return false;
    if (selector->entities.count) {
        selector->selection = SELECT_SYMBOLS;
        return add_symbols_of_entities(selector, snapshot, error);
    }
    g_assert(selector->name.name && selector->name.qualifier);
    bool is_qualified =
        *selector->name.qualifier || selector->name.is_rooted || selector->symbol.name.name;
    if (!is_qualified && !request->wants_made && !request->wants_other_names)
        return true;
    struct resolver *resolver = question_begin(snapshot, NULL);
    const char *name = resolver_intern(resolver, slice_of(selector->name.name));
    if (is_qualified) {
        selector->selection = SELECT_QUALIFIED;
        resolver->may_search_macros = true;
        struct declarations list =
            declarations_qualified(resolver, name, selector->name.qualifier,
                                   selector->name.is_rooted, &selector->has_owner);
        KEEP_DECLARATIONS(resolver, each, list,
                          !selector->symbol.name.name || fits_symbol(selector, resolver, each));
        add_symbols(selector, resolver, list, true);
    } else {
        struct declarations made =
            request->wants_made && may_be_made(resolver, name)
                ? made_declarations(resolver, name, resolver->empty, NULL, 0, true)
                : (struct declarations){0};
        FOREACH_DECLARATION (each, made)
            add_definition(selector, resolver, each);
        if (request->wants_other_names)
            add_symbols(selector, resolver,
                        known_by_other_names(resolver, name, request->wants_references), false);
    }
    selector->cut_at = keep(selector, g_steal_pointer(&resolver->cut_at));
    return question_end(resolver, NULL, error);
}

/* If no macro makes the name there any more, it goes by spelling. */
static bool select_made(struct selector *selector, struct snapshot *snapshot, struct location at,
                        GError **error)
{
    selector->name = typed_name_parse(at.made_name);
    g_assert(selector->name.name);
    struct resolver *resolver = question_begin(snapshot, NULL);
    const char *name = resolver_intern(resolver, slice_of(selector->name.name));
    resolver->may_search_macros = true;
    struct declarations made = made_declarations(resolver, name, resolver->empty, NULL, 0, true);
    KEEP_DECLARATIONS(resolver, each, made,
                      each->offset == at.offset && strcmp(each->file->indexed.path, at.path) == 0);
    selector->selection = made.count ? SELECT_SYMBOLS : SELECT_SPELLING;
    add_symbols(selector, resolver, made, true);
    return question_end(resolver, NULL, error);
}

static int compare_definitions(const void *a, const void *b)
{
    return file_compare(&((const struct selected_definition *)a)->file,
                        &((const struct selected_definition *)b)->file);
}

static bool add_aliases(struct selector *selector, struct snapshot *snapshot, GError **error)
{
    struct resolver *resolver = question_begin(snapshot, NULL);
    selector_find_aliases(selector, resolver);
    return question_end(resolver, NULL, error);
}

struct selector *selector_new(struct snapshot *snapshot, const struct selector_request *request,
                              GError **error)
{
    struct selector *selector = g_new(struct selector, 1);
    *selector = (struct selector){.strings = lasting_strings(snapshot),
                                  .origins = g_hash_table_new(NULL, NULL),
                                  .places = g_hash_table_new(NULL, NULL),
                                  .other_names = g_ptr_array_new(),
                                  .wants_references = request->wants_references,
                                  .owners = g_ptr_array_new()};
    bool ok = request->name ? select_name(selector, snapshot, request, error)
                            : (request->at.made_name ? select_made : select_place)(
                                  selector, snapshot, request->at, error);
    if (ok && request->wants_references && selector->may_have_aliases)
        ok = add_aliases(selector, snapshot, error);
    if (!ok) {
        selector_free(selector);
        return NULL;
    }
    vector_sort(&selector->definitions, compare_definitions);
    if (selector->owners && selector->owners->len)
        g_ptr_array_add(selector->owners, NULL);
    else
        g_clear_pointer(&selector->owners, g_ptr_array_unref);

    return selector;
}

void selector_free(struct selector *selector)
{
    if (!selector)
        return;
    typed_name_release(&selector->name);
    linker_symbol_release(&selector->symbol);

    vector_release(&selector->entities);
    vector_release(&selector->definitions);
    g_ptr_array_unref(selector->other_names);
    g_hash_table_unref(selector->origins);
    g_hash_table_unref(selector->places);
    g_clear_pointer(&selector->owners, g_ptr_array_unref);
    receivers_free(selector->receivers);
    g_free(selector);
}

const char *selector_name(const struct selector *selector)
{
    return selector->name.name;
}

bool selector_is_by_spelling(const struct selector *selector)
{
    return selector->selection == SELECT_SPELLING;
}

bool selector_has_other_names(const struct selector *selector)
{
    return selector->other_names->len > 0;
}

const char *selector_unknown_owner(const struct selector *selector)
{
    return selector->selection == SELECT_QUALIFIED && !selector->has_owner
               ? selector->name.qualifier
               : NULL;
}

const char *selector_cut_at(const struct selector *selector)
{
    return selector->cut_at;
}
