/* Visits cursors rather than taking libclang's indexing callbacks, which compute two USRs for
 * every reference, and leave out labels, macros and the parameters of templates. */
#include "extract/clang/worker/walk.h"

#include "extract/clang/worker/access.h"
#include "extract/clang/worker/classify.h"
#include "extract/clang/worker/details.h"
#include "extract/clang/worker/entities.h"
#include "facts/name.h"

struct cursor_walk {
    struct unit *unit;
    mark_vector marks;
    struct file_position type_place; /* of the last record that was named */
    const struct clang_entity *type;
};

static bool is_in_tree(struct file_position place)
{
    return place.file && place.file->is_inside && place.offset < place.file->text.length;
}

/* The identifier at a place, with the tilde of a destructor; empty if there is none. */
static struct slice word_at(struct file_position place)
{
    const char *start = place.file->text.data + place.offset;
    const char *end = place.file->text.data + place.file->text.length;
    const char *at = start + (*start == '~' && start + 1 < end && is_name_byte(start[1]));
    while (at < end && is_name_byte(*at))
        at++;
    return (struct slice){start, (size_t)(at - start)};
}

/* Whether an entity is a function with a name such as `operator+=` or `operator bool`. */
static bool is_operator(const struct clang_entity *entity)
{
    return entity->stored.kind == KIND_FUNCTION &&
           slice_starts_with(entity->stored.name, slice_of("operator")) &&
           !is_name_byte(entity->stored.name.data[strlen("operator")]);
}

static bool is_spelt_at(const struct clang_entity *entity, struct file_position place)
{
    return slice_equal(word_at(place),
                       is_operator(entity) ? slice_of("operator") : entity->stored.name);
}

static struct fact *add_fact(const struct clang_entity *entity, struct file_position place,
                             struct entity_use use)
{
    use.offset = place.offset;
    use.is_implicit = !is_spelt_at(entity, place);
    use.length = use.length ? use.length : (uint32_t)MAX(word_at(place).length, 1);
    struct fact *fact = vector_push(&place.file->facts);
    *fact = (struct fact){.entity = entity, .use = use};
    return fact;
}

/* What a macro makes is placed at the macro's use, but for its locals. */
static void declare(struct cursor_walk *walk, CXCursor cursor, CXCursor parent)
{
    struct unit *unit = walk->unit;
    struct file_position place = unit_place(unit, clang_getCursorLocation(cursor));
    struct cursor_class meaning = classify(cursor, parent);
    struct clang_entity *entity =
        is_in_tree(place) && meaning.kind ? entity_of(unit, cursor) : NULL;
    if (!entity || !entity->stored.name.length)
        return;
    entity->is_declared = true;
    if (!is_spelt_at(entity, place)) {
        /* An unnamed record goes by the name of its typedef, and lies at its keyword. */
        struct slice word = word_at(place);
        if (entity->stored.is_local || !word.length ||
            slice_equal(word, slice_of(kind_name(meaning.kind))) ||
            ((record_kind(cursor) || meaning.kind == KIND_ENUM) &&
             clang_equalLocations(clang_getCursorLocation(cursor),
                                  clang_getRangeStart(clang_getCursorExtent(cursor)))))
            return;
    }
    /* `struct node *next;` declares its tag only if no other has yet, which depends on the unit. */
    bool is_tag = record_kind(cursor) || meaning.kind == KIND_ENUM;
    struct slice text = place.file->text;
    size_t after = place.offset + word_at(place).length;
    while (after < text.length && g_ascii_isspace(text.data[after]))
        after++;
    bool only_names = is_tag && !meaning.defines && after < text.length &&
                      is_spelt_at(entity, place) && !strchr(";:<),", text.data[after]);
    enum role role = only_names ? ROLE_REF : meaning.defines ? ROLE_DEF : ROLE_DECL;

    uint32_t start = (uint32_t)unit->details.count;
    details_add(unit, entity, cursor, place, meaning.defines);
    struct fact *fact = add_fact(entity, place, (struct entity_use){.role = role});
    fact->details_start = start;
    fact->details_end = (uint32_t)unit->details.count;
}

static unsigned plain_access(const struct clang_entity *entity, CXCursor reference, CXCursor parent)
{
    /* A member is named alone in a constructor's list, after a designator, and in offsetof. */
    if (reference.kind == CXCursor_MemberRef)
        return parent.kind == CXCursor_Constructor || parent.kind == CXCursor_FunctionTemplate ||
                       clang_getCursorType(parent).kind == CXType_Void
                   ? ACCESS_WRITE
                   : 0;
    if (!clang_isExpression(reference.kind))
        return 0;
    return entity->stored.kind == KIND_FUNCTION ? ACCESS_ADDRESS : ACCESS_READ;
}

/* `a + b` names `operator+` at the plus. */
static void refer_to_operator(const struct clang_entity *entity, struct file_position place)
{
    struct slice symbol = slice_of(entity->stored.name.data + strlen("operator"));
    struct slice text = {place.file->text.data + place.offset,
                         place.file->text.length - place.offset};
    bool is_bracket = strchr("([", *symbol.data) && memchr(symbol.data, *text.data, symbol.length);
    if (symbol.length && (is_bracket || slice_starts_with(text, symbol)))
        add_fact(entity, place,
                 (struct entity_use){.length = is_bracket ? 1 : (uint32_t)symbol.length,
                                     .access = ACCESS_CALL,
                                     .is_dynamic = clang_CXXMethod_isVirtual(entity->cursor)});
}

static void refer(struct cursor_walk *walk, CXCursor reference, CXCursor parent, CXCursor target)
{
    CXSourceLocation location = clang_getCursorLocation(reference);
    struct access_mark mark = access_take(&walk->marks, location);
    struct file_position place = unit_place(walk->unit, location);
    struct clang_entity *entity = is_in_tree(place) ? entity_of(walk->unit, target) : NULL;
    if (!entity || !entity->stored.name.length)
        return;
    /* The walk passes over some declarations, such as a lambda's initialised captures. */
    if (entity->stored.is_local && !entity->is_declared)
        declare(walk, target, clang_getNullCursor());
    if (!is_spelt_at(entity, place)) {
        if (is_operator(entity))
            refer_to_operator(entity, place);
        return;
    }
    if (record_kind(entity->cursor)) {
        if (place.offset && place.file->text.data[place.offset - 1] == '~')
            return;
        walk->type = entity;
        walk->type_place = place;
    }
    unsigned access = mark.access ? mark.access : plain_access(entity, reference, parent);
    add_fact(entity, place, (struct entity_use){.access = access, .is_dynamic = mark.is_dynamic});
}

/* A constructor is called where its class is named: also in `Lock lock(mutex);`. */
static void construct(struct cursor_walk *walk, CXCursor call, CXCursor parent,
                      const struct clang_entity *constructor)
{
    struct file_position place = unit_place(walk->unit, clang_getCursorLocation(call));
    if (!is_in_tree(place))
        return;
    if (!is_spelt_at(constructor, place)) {
        if (parent.kind != CXCursor_VarDecl && parent.kind != CXCursor_UnexposedExpr)
            return;
        struct file_position type = walk->type_place;
        if (!walk->type || type.file != place.file || type.offset > place.offset ||
            !slice_equal(walk->type->stored.name, constructor->stored.name))
            return;
        for (uint32_t at = type.offset; at < place.offset; at++)
            if (strchr(";(){}=", place.file->text.data[at]))
                return;
        place = type;
    }
    add_fact(constructor, place, (struct entity_use){.access = ACCESS_CALL});
}

static void call(struct cursor_walk *walk, CXCursor cursor, CXCursor parent)
{
    const struct clang_entity *callee = entity_of(walk->unit, clang_getCursorReferenced(cursor));
    access_mark(&walk->marks, cursor, callee);
    if (callee && callee->stored.name.length &&
        clang_getCursorReferenced(cursor).kind == CXCursor_Constructor)
        construct(walk, cursor, parent, callee);
}

/* In a template, a call's candidates are not yet what it means; they are for `using`. */
static void refer_to_overloads(struct cursor_walk *walk, CXCursor cursor, CXCursor parent)
{
    if (parent.kind == CXCursor_UsingDeclaration)
        for (unsigned i = 0; i < clang_getNumOverloadedDecls(cursor); i++)
            refer(walk, cursor, parent, clang_getOverloadedDecl(cursor, i));
}

static void include(struct cursor_walk *walk, CXCursor directive)
{
    struct unit *unit = walk->unit;
    if (!clang_getIncludedFile(directive))
        unit_note_sought(unit, unit_place(unit, clang_getCursorLocation(directive)).file,
                         unit_keep(unit, clang_getCursorSpelling(directive)));
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data)
{
    struct cursor_walk *walk = data;
    if (cursor.kind == CXCursor_InclusionDirective) {
        include(walk, cursor);
        return CXChildVisit_Continue;
    }
    if (parent.kind == CXCursor_TranslationUnit) {
        walk->marks.count = 0;
        if (!is_in_tree(unit_place(walk->unit, clang_getCursorLocation(cursor))))
            return CXChildVisit_Continue;
    }
    if (cursor.kind == CXCursor_OverloadedDeclRef)
        refer_to_overloads(walk, cursor, parent);
    else if (clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_MacroDefinition ||
             cursor.kind == CXCursor_LabelStmt)
        declare(walk, cursor, parent);
    else if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
             cursor.kind == CXCursor_MacroExpansion ||
             (clang_isReference(cursor.kind) && cursor.kind != CXCursor_CXXBaseSpecifier))
        refer(walk, cursor, parent, clang_getCursorReferenced(cursor));
    else if (cursor.kind == CXCursor_CallExpr)
        call(walk, cursor, parent);
    else
        access_mark(&walk->marks, cursor, NULL);
    return CXChildVisit_Recurse;
}

void walk_unit(struct unit *unit)
{
    struct cursor_walk walk = {.unit = unit};
    clang_visitChildren(clang_getTranslationUnitCursor(unit->parsed), visit, &walk);
    vector_release(&walk.marks);
}
