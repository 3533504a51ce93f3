#include "extract/clang/worker/entities.h"

#include "extract/clang/commands.h"
#include "extract/clang/worker/classify.h"
#include "facts/name.h"
#include "util/hash.h"

struct detail_search {
    CXCursor instance, found;
};

static enum CXChildVisitResult match_member(CXCursor member, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct detail_search *search = data;
    if (member.kind != search->instance.kind ||
        !clang_equalLocations(clang_getCursorLocation(member),
                              clang_getCursorLocation(search->instance)))
        return CXChildVisit_Continue;
    search->found = member;
    return CXChildVisit_Break;
}

/* The declaration that `cursor` was instantiated from, or `cursor`. libclang knows that of
 * functions and classes; other members keep the place of theirs. */
static CXCursor pattern_of(CXCursor cursor)
{
    CXCursor pattern = clang_getSpecializedCursorTemplate(cursor);
    if (clang_isDeclaration(pattern.kind))
        return pattern;
    CXCursor owner = clang_getCursorSemanticParent(cursor);
    if (!record_kind(owner) && owner.kind != CXCursor_EnumDecl)
        return cursor;
    CXCursor owners_pattern = pattern_of(owner);
    struct detail_search search = {cursor, cursor};
    if (!clang_equalCursors(owners_pattern, owner))
        clang_visitChildren(clang_getCursorDefinition(owners_pattern), match_member, &search);
    return search.found;
}

static bool is_operator(const char *spelling)
{
    return g_str_has_prefix(spelling, "operator") && spelling[8] && !is_name_byte(spelling[8]);
}

/* As the scanner spells names. Clang spells some nameless things too: `[a, b]`, `x:auto`. */
static const char *name_of(struct unit *unit, CXCursor cursor)
{
    char *spelling = (char *)unit_keep(unit, clang_getCursorSpelling(cursor));
    if (is_operator(spelling)) {
        g_autoptr(GString) name = g_string_new(NULL);
        g_auto(GStrv) parts = g_strsplit(spelling, " ", -1);
        for (char **part = parts; *part; part++)
            name_append_token(name, slice_of(*part));
        return g_string_chunk_insert(unit->strings, name->str);
    }
    spelling[strcspn(spelling, "<")] = '\0'; /* the constructor of a template */
    bool is_tag = record_kind(cursor) || cursor.kind == CXCursor_EnumDecl;
    return strpbrk(spelling, "[(: ") || (is_tag && clang_Cursor_isAnonymous(cursor)) ? ""
                                                                                     : spelling;
}

/* A USR names a file by its last part alone, and names none for members, types and `main`,
 * though two programs of one tree may each have their own. */
static bool belongs_to_file(struct unit *unit, CXCursor cursor, const struct clang_entity *owner,
                            const char *usr)
{
    if (!g_str_has_prefix(usr, "c:@") || strcmp(usr, "c:@F@main") == 0 ||
        g_str_has_prefix(usr, "c:@F@main#"))
        return true;
    if (record_kind(cursor) || cursor.kind == CXCursor_EnumDecl) {
        /* A unity build includes sources, which are no headers for that. */
        const struct unit_file *file = unit_place(unit, clang_getCursorLocation(cursor)).file;
        return clang_isCursorDefinition(cursor) && file && commands_is_source(file->path);
    }
    return owner && owner->stored.kind != KIND_NAMESPACE;
}

/* 63 bits, so that it takes nine bytes as a varint. */
static uint64_t identify(struct unit *unit, const struct clang_entity *entity,
                         const struct clang_entity *owner)
{
    CXCursor cursor = entity->cursor;
    CXString string = entity->stored.is_local ? (CXString){0} : clang_getCursorUSR(cursor);
    const char *usr = clang_getCString(string) ? clang_getCString(string) : "";
    uint64_t id = XXH3_64bits(usr, strlen(usr));
    if (belongs_to_file(unit, cursor, owner, usr)) {
        struct file_position place = unit_place(unit, clang_getCursorLocation(cursor));
        if (place.file)
            id = XXH3_64bits_withSeed(place.file->path, strlen(place.file->path), id);
        if (!*usr)
            id = XXH3_64bits_withSeed(entity->stored.name.data, entity->stored.name.length,
                                      id + place.offset);
    }
    clang_disposeString(string);
    return id >> 1 | 1;
}

static struct clang_entity *owner_of(struct unit *unit, CXCursor cursor)
{
    CXCursor owner = clang_getCursorSemanticParent(cursor);
    while (owner.kind == CXCursor_LinkageSpec || owner.kind == CXCursor_UnexposedDecl)
        owner = clang_getCursorSemanticParent(owner);
    return entity_of(unit, owner);
}

static struct slice qualifier_from(struct unit *unit, const struct clang_entity *owner)
{
    if (!owner || owner->is_transparent)
        return owner ? owner->stored.qualifier : slice_of("");
    g_autoptr(GString) name = g_string_new(NULL);
    entity_qualified_name(&owner->stored, name);
    return slice_of(g_string_chunk_insert_const(unit->strings, name->str));
}

static bool is_template(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionTemplate || cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
}

static bool is_inside_template(CXCursor cursor)
{
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor))
        if (is_template(cursor))
            return true;
    return false;
}

static struct clang_entity *entity_new(struct unit *unit, CXCursor cursor)
{
    enum kind kind = cursor.kind == CXCursor_TypeAliasTemplateDecl
                         ? KIND_TYPEDEF
                         : classify(cursor, clang_getNullCursor()).kind;
    if (kind == KIND_UNKNOWN)
        return NULL;
    struct clang_entity *entity = g_new0(struct clang_entity, 1);
    entity->cursor = cursor;
    entity->stored.kind = kind;
    entity->stored.name = slice_of(name_of(unit, cursor));
    /* A function or an `extern` variable that is declared in a function is not its own. */
    bool is_linked = (kind == KIND_FUNCTION || cursor.kind == CXCursor_VarDecl) &&
                     clang_getCursorLinkage(cursor) > CXLinkage_NoLinkage;
    entity->stored.is_local = kind == KIND_ARGUMENT || kind == KIND_LABEL ||
                              (kind != KIND_MACRO && !is_linked && classify_is_local(cursor));
    const struct clang_entity *owner =
        clang_isDeclaration(cursor.kind) ? owner_of(unit, cursor) : NULL;
    entity->stored.qualifier = qualifier_from(unit, owner);
    entity->is_dependent = !entity->stored.is_local && is_inside_template(cursor);
    entity->is_transparent = !entity->stored.name.length || clang_Cursor_isInlineNamespace(cursor);
    entity->stored.id = identify(unit, entity, owner);
    return entity;
}

struct clang_entity *entity_of(struct unit *unit, CXCursor declaration)
{
    if (!clang_isDeclaration(declaration.kind) && declaration.kind != CXCursor_MacroDefinition &&
        declaration.kind != CXCursor_LabelStmt)
        return NULL;
    CXCursor cursor = clang_getCanonicalCursor(declaration);
    void *entity;
    if (g_hash_table_lookup_extended(unit->entities, &cursor, NULL, &entity))
        return entity;
    CXCursor pattern = clang_getCanonicalCursor(pattern_of(cursor));
    entity =
        clang_equalCursors(pattern, cursor) ? entity_new(unit, cursor) : entity_of(unit, pattern);
    g_hash_table_insert(unit->entities, g_memdup2(&cursor, sizeof cursor), entity);
    return entity;
}
