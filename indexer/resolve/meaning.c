#include "resolve/meaning.h"

#include "resolve/macros/name_fragments.h"
#include "snapshot/narrowing.h"
#include "util/path.h"

/* A resolver that has grown past this starts afresh; later, if one question alone needs much. */
enum { RESOLVER_BYTES_MAX = 24 << 20 };

static void clear_resolver(void *resolver)
{
    g_clear_pointer((struct resolver **)resolver, resolver_free);
}

struct resolver *question_begin(struct snapshot *snapshot, struct source *source)
{
    static const struct cache_slot slot = {sizeof(struct resolver *), clear_resolver};
    struct resolver **resolver = snapshot_cache(snapshot_whole(snapshot), &slot);
    if (*resolver &&
        (*resolver)->arena.size > RESOLVER_BYTES_MAX + 2 * (*resolver)->greatest_growth)
        clear_resolver(resolver);
    *resolver = *resolver ? *resolver : resolver_new(snapshot);
    (*resolver)->may_search_macros = false;
    (*resolver)->owners = NULL;
    resolver_begin(*resolver, source);
    return *resolver;
}

bool question_end(struct resolver *resolver, struct source *source, GError **error)
{
    resolver_end(resolver, source);
    if (resolver->error && error)
        g_propagate_error(error, g_error_copy(resolver->error));
    return !resolver->error;
}

static struct meaning meaning_in_language(struct resolver *resolver, const char *name,
                                          const struct hit *hit)
{
    struct code_file *file = resolver->origin;
    struct name_use use = {file, hit->offset, name, BIT(KIND_MACRO), .is_called = true};
    if (file->language == LANGUAGE_ASSEMBLY) {
        use.kinds |=
            BIT(KIND_FUNCTION) | BIT(KIND_VARIABLE) | BIT(KIND_LABEL) | BIT(KIND_ENUMERATOR);
        struct meaning own = lookup_unqualified(resolver, &use);
        struct declarations of_c =
            own.found.count ? (struct declarations){0} : underscored_symbols(resolver, name);
        return of_c.count ? (struct meaning){of_c.count > 1 ? LIKELY : CERTAIN, of_c, of_c,
                                             .receiver = NULL}
                          : own;
    }
    if (file->language == LANGUAGE_DEVICETREE)
        return meaning_in_device_tree(resolver, name, hit);
    if (!language_is_c_family(file->language))
        return meaning_in_modules(resolver, name, hit);
    struct meaning generated = language_embeds_c(file->language)
                                   ? meaning_in_generator(resolver, name, hit)
                                   : (struct meaning){0};
    if (generated.found.count)
        return generated;
    struct tokens *tokens = tokens_at(resolver, file, hit->offset);
    if (tokens->is_directive && !source_macro_at(file->source, hit->offset).name.data)
        return lookup_unqualified(resolver, &use);
    /* An operator or a destructor, whose name is several tokens. */
    if (token_at(tokens, 0).text != name)
        return (struct meaning){.certainty = OPEN};
    struct meaning meaning = resolve_token(tokens, 0, ALL_KINDS, false);
    /* The receivers of Objective-C's messages are not followed. */
    if (!meaning.found.count &&
        (file->language == LANGUAGE_OBJC || file->language == LANGUAGE_OBJCXX))
        meaning.certainty = OPEN;
    return meaning;
}

static struct meaning meaning_of_reference(struct resolver *resolver, const char *name,
                                           const struct hit *hit)
{
    if (hit->kind == KIND_COMPATIBLE)
        return meaning_of_compatible(resolver, name);
    enum language language = resolver->origin->language;
    struct declarations entries = language_has_preprocessor(language) || language_is_build(language)
                                      ? option_entries(resolver, name)
                                      : (struct declarations){0};
    if (entries.count && language_is_build(language))
        return (struct meaning){.found = entries};
    struct meaning own = meaning_in_language(resolver, name, hit);
    /* A #define that the file surely sees comes before the option. */
    return entries.count && !(own.found.count && own.certainty == CERTAIN)
               ? (struct meaning){.found = entries}
               : own;
}

struct meaning meaning_of_hit(struct resolver *resolver, const struct hit *hit)
{
    struct code_file *file = resolver->origin;
    const char *name = resolver_intern(resolver, hit->name);
    resolver->origin_offset = hit->offset;
    bool is_plain_local =
        hit->binding != NONE &&
        (hit->role != ROLE_REF || hit->kind == KIND_LABEL || !language_is_c_family(file->language));
    if ((!is_plain_local && hit->role == ROLE_REF) ||
        import_into(resolver, file, name, is_plain_local ? hit->binding : hit->offset))
        return meaning_of_reference(resolver, name, hit);
    struct declaration *own =
        declaration_at(resolver, file, name, is_plain_local ? hit->binding : hit->offset);
    return (struct meaning){.found = declarations_of_one(resolver, own)};
}

struct meaning constructors_called(struct resolver *resolver, const struct hit *hit,
                                   struct meaning class)
{
    struct declaration *named =
        class.found.count && hit->role == ROLE_REF ? class.found.items[0] : NULL;
    if (!named || !scope_is_record(named->body) || !file_is_cxx(named->file) ||
        !file_is_cxx(resolver->origin))
        return (struct meaning){0};
    struct tokens *tokens = tokens_at(resolver, resolver->origin, hit->offset);
    int open = token_past(tokens, 0, true);
    bool declares_local =
        kind_at(tokens, open) == TOKEN_NAME &&
        source_function_at(resolver->origin->source, hit->offset).name.data &&
        scope_at(resolver, resolver->origin, hit->offset)->name_offset < hit->offset;
    open += declares_local;
    enum token_kind next = kind_at(tokens, open);
    /* Not `new A::B` or `new A *[n]` */
    bool is_new = kind_at(tokens, qualified_name_start(tokens, 0) - 1) == TOKEN_NEW &&
                  next != TOKEN_SCOPE && next != TOKEN_STAR;
    bool has_braces = next == TOKEN_OPEN_BRACE && (declares_local || (hit->access & ACCESS_CALL));
    if (next != TOKEN_OPEN_PAREN && !has_braces && !is_new)
        return (struct meaning){0};
    struct meaning meaning = {class.certainty,
                              .found = file_name(resolver, named->file, named->name)->declarations};
    KEEP_DECLARATIONS(resolver, each, meaning.found,
                      each->scope == named->body && declaration_is_constructor(each));
    choose_overload(tokens, token_opens(kind_at(tokens, open)) ? open : LOST, &meaning);
    return meaning;
}

struct declarations origins_of(struct resolver *resolver, struct declarations list)
{
    if (list.count == 1 && list.items[0]->role == ROLE_DEF)
        return list;
    struct declarations defined = list, undefined = list;
    KEEP_DECLARATIONS(resolver, each, defined, each->role == ROLE_DEF);
    KEEP_DECLARATIONS(resolver, each, undefined, !linked_definitions(resolver, each).count);
    FOREACH_DECLARATION (each, list) {
        if (each->role == ROLE_DEF)
            continue;
        struct declarations its = linked_definitions(resolver, each);
        if (its.count != 1 || !declarations_have(defined, its.items[0]))
            defined = declarations_unite(resolver, defined, its);
    }
    return declarations_unite(resolver, defined, undefined);
}

const char *declaration_qualified_name(struct resolver *resolver, struct declaration *declaration)
{
    const char *owner = declaration->kind == KIND_MACRO || declaration->is_local ||
                                (declaration->is_inferred && !declaration->made_by)
                            ? ""
                        : declaration->enum_name ? declaration->enum_name
                                                 : declaration_owner_name(resolver, declaration);
    return resolver_join(resolver, owner, declaration->name);
}

uint64_t place_key(const char *path, uint32_t offset)
{
    return XXH3_64bits_withSeed(path, strlen(path), offset);
}

static uint64_t key_with(uint64_t key, const char *text)
{
    return XXH3_64bits_withSeed(text, strlen(text), key);
}

/* By the qualified name, and for an overload by its parameters too. */
static uint64_t name_key(struct resolver *resolver, struct declaration *declaration)
{
    uint64_t key = key_with((BIT(declaration->kind) & TAG_KINDS) != 0,
                            declaration_qualified_name(resolver, declaration));
    bool may_be_overloaded =
        declaration->kind == KIND_FUNCTION && file_is_cxx(declaration->file) &&
        (*declaration_owner_name(resolver, declaration) ||
         file_name(resolver, declaration->file, declaration->name)->declarations.count > 1);
    return may_be_overloaded ? key_with(key, declaration_signature(resolver, declaration)->text)
                             : key;
}

uint64_t origin_key(struct resolver *resolver, struct declaration *origin)
{
    if (origin->role != ROLE_DEF && !origin->is_local)
        return name_key(resolver, origin);
    uint64_t key = place_key(origin->file->indexed.path, origin->offset);
    /* One macro may put a member into many records, and make many names of one argument. */
    return origin->made_by && origin->scope ? key_with(key, scope_name(resolver, origin->scope))
                                            : key;
}

struct symbol symbol_of(struct resolver *resolver, struct declaration *declaration)
{
    const char *path = declaration->file->indexed.path;
    bool is_private = declaration->kind == KIND_MACRO
                          ? path_is_translation_unit(path)
                          : declaration_is_internal(resolver, declaration);
    uint64_t id = declaration->is_local ? place_key(path, declaration->offset)
                                        : name_key(resolver, declaration);
    if (declaration->kind == KIND_FUNCTION && file_is_cxx(declaration->file) &&
        !*declaration_owner_name(resolver, declaration))
        id = key_with(id, declaration_signature(resolver, declaration)->text);
    if (declaration->kind == KIND_FUNCTION && has_own_headers(resolver, path))
        id = XXH3_64bits_withSeed(path, strcspn(path, "/"), id);
    return (struct symbol){declaration->name,
                           declaration_qualified_name(resolver, declaration),
                           is_private ? key_with(id, path) : id,
                           declaration->kind,
                           path,
                           declaration->offset,
                           is_private,
                           file_is_cxx(declaration->file),
                           declaration->length,
                           declaration->made_by,
                           .has_parameters = declaration->has_parameters};
}

static struct resolution resolution_of(struct resolver *resolver, const struct hit *hit,
                                       struct meaning meaning, bool wants_definition)
{
    struct resolution resolution = {.is_sure = meaning.certainty == CERTAIN};
    struct declarations found =
        wants_definition ? origins_of(resolver, meaning.found) : meaning.found;
    PREFER_DECLARATIONS(resolver, each, found, each->kind != KIND_MACRO);
    if (found.count)
        resolution.symbol = symbol_of(resolver, found.items[0]);
    if (found.count && resolution.is_sure && !found.items[0]->is_local)
        resolution.qualified_name = resolution.symbol.qualified_name;
    /* No record holds a definition that a macro makes. */
    if (!found.count && hit->role != ROLE_REF && hit->binding == NONE)
        resolution.qualified_name =
            resolver_intern(resolver, hit->made_name ? slice_of(hit->made_name) : hit->name);
    if (!found.count && hit->made_name) /* as name_key gives it to the declarations */
        resolution.symbol.id = key_with((BIT(hit->kind) & TAG_KINDS) != 0, hit->made_name);
    return resolution;
}

struct resolution resolve_hit(struct source *source, const struct hit *hit)
{
    if (!source_snapshot(source))
        return (struct resolution){0};
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct resolution resolution = {.is_sure = true};
    if (!hit->entity || hit->role != ROLE_REF)
        resolution =
            resolution_of(resolver, hit, meaning_of_hit(resolver, hit), hit->role != ROLE_REF);
    if (hit->entity) {
        g_autoptr(GString) name = g_string_new(NULL);
        entity_qualified_name(hit->entity, name);
        resolution.qualified_name =
            hit->entity->is_local ? NULL : resolver_intern(resolver, slice_of_string(name));
    }
    question_end(resolver, source, source_late_error(source));
    return resolution;
}

unsigned resolve_access(struct source *source, const struct hit *hit)
{
    bool may_be_function = hit->role == ROLE_REF && hit->access == ACCESS_READ &&
                           hit->binding == NONE && language_is_c_family(source_language(source)) &&
                           (hit->kind != KIND_MEMBER || source_language(source) != LANGUAGE_C);
    return may_be_function &&
                   (hit->entity ? hit->kind : resolve_hit(source, hit).symbol.kind) == KIND_FUNCTION
               ? ACCESS_ADDRESS
               : hit->access;
}

static unsigned count_symbols(struct resolver *resolver, struct declarations list)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
    FOREACH_DECLARATION (each, list)
        g_hash_table_add(ids, GSIZE_TO_POINTER(symbol_of(resolver, each).id));
    return g_hash_table_size(ids);
}

/* Those that the file of the question includes, if it includes any. */
static unsigned count_methods(struct resolver *resolver, const char *name, uint32_t offset)
{
    struct declarations all =
        declarations_unite(resolver, declarations_named(resolver, name, DEFINITIONS, NULL),
                           declarations_named(resolver, name, DECLARATIONS, NULL));
    KEEP_DECLARATIONS(resolver, each, all,
                      each->kind == KIND_FUNCTION &&
                          (scope_is_record(each->scope) || *each->qualifier));
    struct declarations in_classes = all;
    KEEP_DECLARATIONS(resolver, each, in_classes, !*each->qualifier);
    struct declarations included = keep_included(
        resolver, &(struct name_use){resolver->origin, offset, .name = name}, in_classes);
    return count_symbols(resolver, included.count ? included : in_classes.count ? in_classes : all);
}

struct resolution resolve_call(struct source *source, const struct hit *hit, unsigned *choices)
{
    static const char question;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct meaning meaning = meaning_of_hit(resolver, hit),
                   constructors = constructors_called(resolver, hit, meaning);
    meaning = constructors.found.count ? constructors : meaning;
    *choices = meaning.found.count > 0;
    if (meaning.certainty == LIKELY && meaning.possible.count) {
        *choices = count_symbols(resolver, origins_of(resolver, meaning.possible));
    } else if (meaning.certainty == OPEN) {
        const char *name = resolver_intern(resolver, hit->name);
        unsigned *methods =
            resolver_memo(resolver, &question, name, resolver->origin, 0, sizeof *methods);
        *choices = *methods = *methods || !file_is_cxx(resolver->origin)
                                  ? *methods
                                  : count_methods(resolver, name, hit->offset);
    }
    struct resolution resolution = resolution_of(resolver, hit, meaning, true);
    question_end(resolver, source, source_late_error(source));
    return resolution;
}

bool resolve_may_be_pasted(struct snapshot *snapshot, const char *name, bool *is_possible,
                           GError **error)
{
    return name_may_be_pasted(snapshot, name, is_possible, error);
}

bool resolve_macro_search_is_long(struct snapshot *snapshot, const char *name, bool *is_long,
                                  GError **error)
{
    struct resolver *resolver = question_begin(snapshot, NULL);
    *is_long = made_search_is_long(resolver, resolver_intern(resolver, slice_of(name)));
    return question_end(resolver, NULL, error);
}
