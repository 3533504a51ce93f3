/* The names that DynASM, Yacc and Lex have beside those of the C in them, and the symbols that C
 * knows DynASM's labels by. */
#include "resolve/bridges/bridges.h"

#include "facts/name.h"
#include "preproc/conditions.h"

enum { PREFIXES_MAX = 8 };

static bool follows(struct resolver *resolver, struct code_file *file, uint32_t offset,
                    const char *text)
{
    uint32_t length = (uint32_t)strlen(text);
    return offset >= length &&
           slice_equal(source_range(file_source(resolver, file), offset - length, length),
                       slice_of(text));
}

bool is_in_assembly(struct source *source, uint32_t offset)
{
    return slice_starts_with(slice_skip_space(source_line_at(source, offset).text), slice_of("|"));
}

bool label_is_distinctive(const char *label)
{
    return strchr(label, '_') != NULL;
}

static bool is_label(struct resolver *resolver, const struct declaration *declaration)
{
    return language_is_dynasm(declaration->file->language) && declaration->role == ROLE_DEF &&
           declaration->kind == KIND_FUNCTION &&
           is_in_assembly(file_source(resolver, declaration->file), declaration->offset);
}

static struct declarations labels_named(struct resolver *resolver, const char *name)
{
    struct declarations list = declarations_in_languages(
        resolver, name, WORD_NON_MEMBER_DEF, BIT(LANGUAGE_DYNASM) | BIT(LANGUAGE_DYNASM_CXX));
    KEEP_DECLARATIONS(resolver, each, list, is_label(resolver, each));
    return list;
}

/* Whether the reader of the file has given the hit its kind, and not the parser of C. */
static bool has_generators_kind(struct resolver *resolver, const struct hit *hit)
{
    struct code_file *file = resolver->origin;
    if (language_is_dynasm(file->language))
        return (BIT(hit->kind) & (BIT(KIND_FUNCTION) | BIT(KIND_MACRO) | BIT(KIND_TYPEDEF))) &&
               is_in_assembly(file_source(resolver, file), hit->offset);
    return hit->kind == KIND_RULE || hit->kind == KIND_ENUMERATOR ||
           (hit->kind == KIND_MEMBER && follows(resolver, file, hit->offset, "<"));
}

struct meaning meaning_in_generator(struct resolver *resolver, const char *name,
                                    const struct hit *hit)
{
    struct code_file *file = resolver->origin;
    if (!has_generators_kind(resolver, hit))
        return (struct meaning){0};
    struct declarations own = file_name(resolver, file, name)->declarations;
    KEEP_DECLARATIONS(resolver, each, own, each->kind == hit->kind && each->role == ROLE_DEF);
    PREFER_DECLARATIONS(
        resolver, each, own,
        !source_arms_exclude(file_source(resolver, file), each->offset, hit->offset));
    if (hit->kind == KIND_MEMBER) /* of the %union, and not of a struct in the prologue */
        PREFER_DECLARATIONS(resolver, each, own, !each->scope || each->scope->kind == KIND_UNION);
    if (own.count || hit->kind != KIND_FUNCTION || !follows(resolver, file, hit->offset, "->"))
        return (struct meaning){.found = own};
    /* It may be in a file that this one includes, or is included in. */
    struct declarations labels = labels_named(resolver, name);
    return (struct meaning){labels.count > 1 ? LIKELY : CERTAIN, labels, labels, .receiver = NULL};
}

struct declarations labels_behind_prefix(struct resolver *resolver, const char *symbol)
{
    const char *label = label_behind_prefix(symbol);
    return label && label_is_distinctive(label)
               ? labels_named(resolver, resolver_intern(resolver, slice_of(label)))
               : (struct declarations){0};
}

/* The first words of the functions of C that a file calls, each with its underscore. */
static const char *const *prefixes_in(struct resolver *resolver, struct code_file *file)
{
    static const char question;
    struct {
        bool is_read;
        const char *prefixes[PREFIXES_MAX + 1];
    } *known = resolver_memo(resolver, &question, file, NULL, 0, sizeof *known);
    const char **prefixes = known->prefixes;
    if (known->is_read)
        return prefixes;
    known->is_read = true;
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_hits(file_source(resolver, file), hits);
    size_t count = 0;
    VECTOR_FOREACH (const struct hit, hit, hits) {
        if (count == PREFIXES_MAX || hit->kind != KIND_FUNCTION ||
            !follows(resolver, file, hit->offset, "extern "))
            continue;
        g_autofree char *name = slice_dup(hit->name);
        const char *rest = label_behind_prefix(name);
        const char *prefix =
            rest ? resolver_intern(resolver, (struct slice){name, (size_t)(rest - name)}) : NULL;
        if (prefix && !g_strv_contains(prefixes, prefix))
            prefixes[count++] = prefix;
    }
    return prefixes;
}

struct declarations declared_with_prefix(struct resolver *resolver, struct declaration *label)
{
    struct declarations list = {0};
    if (!is_label(resolver, label))
        return list;
    for (const char *const *prefix = prefixes_in(resolver, label->file); *prefix; prefix++) {
        g_autofree char *symbol = g_strconcat(*prefix, label->name, NULL);
        list = declarations_unite(resolver, list,
                                  declarations_named(resolver,
                                                     resolver_intern(resolver, slice_of(symbol)),
                                                     DECLARATIONS, NULL));
    }
    return list;
}

struct declarations labels_known_as(struct resolver *resolver, const char *name,
                                    bool wants_references)
{
    if (wants_references)
        return label_is_distinctive(name) ? labels_named(resolver, name) : (struct declarations){0};
    if (files_with(resolver, name, WORD_NON_MEMBER_DEF)->count ||
        !labels_behind_prefix(resolver, name).count)
        return (struct declarations){0};
    return declarations_named(resolver, name, DECLARATIONS, NULL);
}
