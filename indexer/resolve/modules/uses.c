/* From what a word stands for to what one use of it means. Where the rules do not tell, any
 * definition of that spelling may be meant. */
#include "resolve/modules/modules.h"

#include "facts/typed_name.h"

enum { ITEMS_BYTES_MAX = 4000 };

int items_after(struct resolver *resolver, struct code_file *file, uint32_t offset)
{
    struct source *source = file_source(resolver, file);
    if (!slice_starts_with(text_after(resolver, file, offset), slice_of("(")))
        return -1;
    struct slice text =
        source_range(source, offset, MIN(ITEMS_BYTES_MAX, source_size(source) - offset));
    int depth = 0, angles = 0, commas = 0;
    bool has_any = false;
    for (uint32_t at = 0; at < text.length; at++) {
        const struct span *span = source_span_at(source, offset + at);
        const char *here = text.data + at;
        if (span) {
            has_any |= span->kind != SPAN_COMMENT;
            at = span->end - offset - 1;
        } else if (strchr(")]}", *here) && --depth == 0) {
            return has_any ? commas + 1 : 0;
        } else if (depth == 1 && at > 1 && memcmp(here - 2, "...", 3) == 0) {
            return -1;
        } else {
            has_any |= depth > 0 && !g_ascii_isspace(*here);
            depth += strchr("([{", *here) != NULL;
            /* Map<K, V>, but not `a < b`. */
            angles += *here == '<' && at + 1 < text.length &&
                      (g_ascii_isupper(here[1]) || here[1] == '?');
            angles -= *here == '>' && angles;
            commas += *here == ',' && depth == 1 && !angles;
        }
    }
    return -1;
}

static bool takes(struct resolver *resolver, const struct declaration *function, int arguments)
{
    int parameters = items_after(resolver, function->file, function->offset + function->length);
    return arguments < 0 || parameters < 0 || parameters == arguments;
}

/* One name may be a method and a field, or a module and a function. */
static struct declarations keep_fitting(struct resolver *resolver, struct declarations list,
                                        const struct hit *hit)
{
    struct code_file *file = resolver->origin;
    if (list.count < 2 || clause_with_word(resolver, file, hit->offset))
        return list;
    struct slice after = text_after(resolver, file, hit->offset + hit->length);
    enum import_style style = file_rule(file)->style;
    bool is_macro = slice_starts_with(after, slice_of("!")) && (hit->access & ACCESS_CALL);
    bool is_owner = slice_starts_with(after, slice_of("::"));
    PREFER_DECLARATIONS(resolver, each, list, (each->kind == KIND_MACRO) == is_macro);
    if (style == IMPORT_BY_CRATE)
        PREFER_DECLARATIONS(resolver, each, list, (each->kind == KIND_NAMESPACE) == is_owner);
    if (style == IMPORT_BY_CRATE || style == IMPORT_BY_PACKAGE)
        PREFER_DECLARATIONS(resolver, each, list,
                            (each->kind == KIND_FUNCTION) ==
                                ((hit->access & (ACCESS_CALL | ACCESS_ADDRESS)) != 0));
    int arguments =
        style == IMPORT_BY_PACKAGE ? items_after(resolver, file, hit->offset + hit->length) : -1;
    if (arguments >= 0)
        PREFER_DECLARATIONS(resolver, each, list, takes(resolver, each, arguments));
    return list;
}

/* Whether other files can name it with no import: JavaScript's scripts, and Lua's globals. */
static bool is_global(struct resolver *resolver, struct declaration *declaration)
{
    struct code_file *file = declaration->file;
    if (*declaration->qualifier || scope_is_record(declaration->scope) ||
        declaration->kind == KIND_MEMBER)
        return false;
    if (file_rule(file)->style == IMPORT_BY_PATH)
        return strstr(file->indexed.path, ".d.") ||
               (!clauses_of_kind(resolver, file, CLAUSE_FROM) &&
                !clauses_of_kind(resolver, file, CLAUSE_EXPORT));
    return !is_declared_local(resolver, declaration);
}

static struct meaning by_spelling(struct resolver *resolver, const char *name,
                                  const struct hit *hit, bool is_member)
{
    struct code_file *file = resolver->origin;
    const struct import_rule *rule = file_rule(file);
    struct declarations all = declarations_named(resolver, name, MEMBER_DEFINITIONS, NULL), found;
    if (rule->style == IMPORT_BY_PACKAGE)
        all = declarations_unite(resolver, all,
                                 declarations_named(resolver, name, DECLARATIONS, NULL));
    KEEP_DECLARATIONS(resolver, each, all, file_rule(each->file)->family == rule->family);
    bool is_imported = clauses_binding(resolver, file, name) != NULL;
    bool may_be_global = rule->has_globals && !is_member && !is_imported;
    if (may_be_global && rule->style != IMPORT_BY_NOTHING)
        KEEP_DECLARATIONS(resolver, each, all, is_global(resolver, each));
    found = all;
    if (hit->qualifier.length)
        PREFER_DECLARATIONS(resolver, each, found,
                            qualifier_ends_with(slice_of(declaration_owner_name(resolver, each)),
                                                hit->qualifier, false));
    else if (!is_member)
        PREFER_DECLARATIONS(resolver, each, found,
                            each->file == file && !scope_is_record(each->scope));
    bool is_sure = !found.count || (found.count == 1 && may_be_global);
    return (struct meaning){is_sure ? CERTAIN : LIKELY, found, found, .receiver = NULL};
}

/* As in `f(size=1)`, or the key of an object or a struct: no scope has it. */
static bool is_key(struct resolver *resolver, const struct hit *hit)
{
    struct code_file *file = resolver->origin;
    struct slice after = text_after(resolver, file, hit->offset + hit->length);
    bool is_given =
        slice_starts_with(after, slice_of("=")) || slice_starts_with(after, slice_of(":"));
    if (file_rule(file)->style == IMPORT_BY_PACKAGE ||
        file_rule(file)->style == IMPORT_BY_NOTHING || !is_given ||
        clause_with_word(resolver, file, hit->offset) ||
        clause_with_alias(resolver, file, hit->offset))
        return false;
    if (hit->kind == KIND_MEMBER)
        return hit->access == ACCESS_WRITE;
    return file_rule(file)->style == IMPORT_BY_DOTS && !hit->access;
}

static bool are_overloads(const struct resolver *resolver, struct declarations list)
{
    enum import_style style = file_rule(resolver->origin)->style;
    return list.count > 1 && list.items[0]->kind == KIND_FUNCTION && list.items[0]->scope &&
           (style == IMPORT_BY_PACKAGE ||
            (style == IMPORT_BY_CRATE && list.items[0]->scope != list.items[1]->scope));
}

struct meaning meaning_in_modules(struct resolver *resolver, const char *name,
                                  const struct hit *hit)
{
    struct code_file *file = resolver->origin;
    struct written_word owner;
    bool is_member = is_selected(resolver, file, hit->offset, &owner);
    if (!is_member && hit->binding == NONE && is_key(resolver, hit))
        return by_spelling(resolver, name, hit, true);
    if (file_rule(file)->style == IMPORT_BY_NOTHING)
        return by_spelling(resolver, name, hit, is_member);
    struct referent referent =
        referent_at(resolver, file, (struct written_word){name, hit->offset});
    bool is_package = referent.module && clause_with_word(resolver, file, hit->offset);
    if (!referent.is_known && !is_package)
        return by_spelling(resolver, name, hit, is_member);
    struct declarations found = keep_fitting(resolver, referent.found, hit);
    bool is_unsure = referent.is_unsure || are_overloads(resolver, found);
    return (struct meaning){is_unsure && found.count ? LIKELY : CERTAIN, found, referent.overrides,
                            .receiver = NULL};
}
