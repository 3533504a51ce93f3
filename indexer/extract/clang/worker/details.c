#include "extract/clang/worker/details.h"

#include "extract/clang/worker/classify.h"
#include "extract/clang/worker/entities.h"

#include <limits.h>

static void put(struct unit *unit, enum detail_kind kind, const char *text, uint64_t first,
                uint64_t second)
{
    entity_put_detail(&unit->details, (struct entity_detail){kind, slice_of(text), first, second});
}

/* The name of an unnamed type holds its path, which would tie the entity table to where the tree
 * is. */
static GString *spell_type(CXType type)
{
    CXString spelling = clang_getTypeSpelling(type);
    GString *text = g_string_new(clang_getCString(spelling));
    clang_disposeString(spelling);
    for (const char *at, *close; (at = strstr(text->str, " at /")) && (close = strchr(at, ')'));)
        g_string_erase(text, at - text->str, close - at);
    return text;
}

/* Appends "TYPE NAME", with the name where C puts it in an array or a pointer to a function. */
static void append_declarator(GString *out, CXType type, const char *name)
{
    g_autoptr(GString) text = spell_type(type);
    const char *last_angle = strrchr(text->str, '>');
    const char *tail = last_angle ? last_angle : text->str;
    const char *pointer = strstr(tail, "(*");
    size_t at = (size_t)(tail - text->str) + strcspn(tail, "[");
    if (pointer)
        at = (size_t)(pointer - text->str) + 1 + strspn(pointer + 1, "*");
    g_string_append_len(out, text->str, (gssize)at);
    if (*name && at && !strchr("*& ", text->str[at - 1]))
        g_string_append_c(out, ' ');
    g_string_append(g_string_append(out, name), text->str + at);
}

static void append_prototype(struct unit *unit, GString *out, CXCursor cursor, const char *name)
{
    CXType type = clang_getCursorType(cursor);
    if (clang_CXXMethod_isVirtual(cursor))
        g_string_append(out, "virtual ");
    if (clang_Cursor_getStorageClass(cursor) == CX_SC_Static)
        g_string_append(out, "static ");
    if (cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
        cursor.kind == CXCursor_ConversionFunction)
        g_string_append(out, name);
    else
        append_declarator(out, clang_getResultType(type), name);
    g_string_append_c(out, '(');
    int count = clang_getNumArgTypes(type);
    for (unsigned i = 0; (int)i < count; i++) {
        CXCursor parameter = clang_Cursor_getArgument(cursor, i);
        g_string_append(out, i ? ", " : "");
        append_declarator(out, clang_getArgType(type, i),
                          unit_keep(unit, clang_getCursorSpelling(parameter)));
    }
    if (count > 0 && clang_isFunctionTypeVariadic(type))
        g_string_append(out, ", ...");
    g_string_append(out, clang_CXXMethod_isConst(cursor) ? ") const" : ")");
    enum CXRefQualifierKind reference = clang_Type_getCXXRefQualifier(type);
    if (reference != CXRefQualifier_None)
        g_string_append(out, reference == CXRefQualifier_LValue ? " &" : " &&");
}

static void add_signature(struct unit *unit, const struct clang_entity *entity, CXCursor cursor)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *name = entity->stored.name.data;
    if (is_function(cursor)) {
        append_prototype(unit, text, cursor, name);
    } else if (cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl) {
        g_string_append(text, "typedef ");
        append_declarator(text, clang_getTypedefDeclUnderlyingType(cursor), name);
    } else if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_FieldDecl ||
               cursor.kind == CXCursor_ParmDecl) {
        append_declarator(text, clang_getCursorType(cursor), name);
    } else if (cursor.kind == CXCursor_EnumConstantDecl && !entity->is_dependent) {
        g_string_printf(text, "%s = %lld", name, clang_getEnumConstantDeclValue(cursor));
    }
    if (text->len)
        put(unit, DETAIL_SIGNATURE, text->str, 0, 0);
}

/* One call gives the complete constructor or destructor, and the other its variants. */
static void add_mangled_names(struct unit *unit, const struct clang_entity *entity, CXCursor cursor)
{
    const char *name = unit_keep(unit, clang_Cursor_getMangling(cursor));
    if (*name && strcmp(name, entity->stored.name.data) != 0)
        put(unit, DETAIL_MANGLED, name, 0, 0);
    bool has_variants = cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor;
    CXStringSet *variants = has_variants ? clang_Cursor_getCXXManglings(cursor) : NULL;
    if (!variants)
        return;
    for (unsigned i = 0; i < variants->Count; i++)
        if (strcmp(clang_getCString(variants->Strings[i]), name) != 0)
            put(unit, DETAIL_MANGLED, clang_getCString(variants->Strings[i]), 0, 0);
    clang_disposeStringSet(variants);
}

static void add_relative(struct unit *unit, enum detail_kind kind, CXCursor cursor)
{
    const struct clang_entity *relative = entity_of(unit, cursor);
    if (!relative)
        return;
    g_autoptr(GString) name = g_string_new(NULL);
    entity_qualified_name(&relative->stored, name);
    put(unit, kind, name->str, relative->stored.id, 0);
}

static void add_overridden(struct unit *unit, CXCursor method)
{
    CXCursor *overridden;
    unsigned count;
    clang_getOverriddenCursors(method, &overridden, &count);
    for (unsigned i = 0; i < count; i++)
        add_relative(unit, DETAIL_OVERRIDES, overridden[i]);
    clang_disposeOverriddenCursors(overridden);
}

static enum CXChildVisitResult add_base(CXCursor child, CXCursor parent, CXClientData unit)
{
    (void)parent;
    if (child.kind == CXCursor_CXXBaseSpecifier)
        add_relative(unit, DETAIL_BASE,
                     clang_getTypeDeclaration(clang_getCanonicalType(clang_getCursorType(child))));
    return CXChildVisit_Continue;
}

struct layout {
    struct unit *unit;
    uint64_t start; /* of an anonymous record within the named one, in bits */
};

static enum CXVisitorResult add_field(CXCursor field, CXClientData data)
{
    const struct layout *layout = data;
    CXType type = clang_getCursorType(field);
    long long offset = clang_Cursor_getOffsetOfField(field);
    if (offset < 0)
        return CXVisit_Continue;
    uint64_t start = layout->start + (uint64_t)offset;
    if (clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type))) {
        clang_Type_visitFields(type, add_field, &(struct layout){layout->unit, start});
        return CXVisit_Continue;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    append_declarator(text, type, unit_keep(layout->unit, clang_getCursorSpelling(field)));
    /* Asked for the size of a reference, libclang gives that of what it refers to. */
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    long long bits = MAX(clang_Type_getSizeOf(type), 0) * CHAR_BIT;
    if (kind == CXType_LValueReference || kind == CXType_RValueReference) {
        CXTargetInfo target = clang_getTranslationUnitTargetInfo(layout->unit->parsed);
        bits = clang_TargetInfo_getPointerWidth(target);
        clang_TargetInfo_dispose(target);
    } else if (clang_Cursor_isBitField(field)) {
        bits = clang_getFieldDeclBitWidth(field);
        g_string_append_printf(text, " : %lld", bits);
    }
    put(layout->unit, DETAIL_FIELD, text->str, start, (uint64_t)bits);
    return CXVisit_Continue;
}

static void add_layout(struct unit *unit, CXType type)
{
    long long size = clang_Type_getSizeOf(type);
    if (size < 0)
        return;
    put(unit, DETAIL_SIZE, "", (uint64_t)size, (uint64_t)clang_Type_getAlignOf(type));
    clang_Type_visitFields(type, add_field, &(struct layout){unit, 0});
}

/* `typedef struct { ... } name;` is the only name that its record has. */
static void add_layout_of_unnamed(struct unit *unit, CXCursor name)
{
    CXType type = clang_getCanonicalType(clang_getTypedefDeclUnderlyingType(name));
    if (type.kind != CXType_Record)
        return;
    CXCursor record = clang_getTypeDeclaration(type);
    if (clang_equalLocations(clang_getCursorLocation(record),
                             clang_getRangeStart(clang_getCursorExtent(record))))
        add_layout(unit, type);
}

void details_add(struct unit *unit, const struct clang_entity *entity, CXCursor cursor,
                 struct file_position place, bool defines)
{
    if (entity->stored.kind == KIND_MACRO || clang_isInvalidDeclaration(cursor))
        return;
    if (defines || !entity->stored.is_local)
        add_signature(unit, entity, cursor);
    if (entity->stored.is_local)
        return;
    struct file_position start =
        unit_place(unit, clang_getRangeStart(clang_getCursorExtent(cursor)));
    if (start.file == place.file && start.offset < place.offset &&
        memchr(place.file->text.data + start.offset, '\n', place.offset - start.offset))
        put(unit, DETAIL_START, "", place.offset, start.offset);

    bool has_symbol = is_function(cursor) || cursor.kind == CXCursor_VarDecl;
    if (has_symbol && !entity->is_dependent)
        add_mangled_names(unit, entity, cursor);
    if (clang_CXXMethod_isVirtual(cursor))
        add_overridden(unit, cursor);
    if (defines && record_kind(cursor)) {
        clang_visitChildren(cursor, add_base, unit);
        if (!entity->is_dependent)
            add_layout(unit, clang_getCursorType(cursor));
    } else if (cursor.kind == CXCursor_TypedefDecl && !entity->is_dependent) {
        add_layout_of_unnamed(unit, cursor);
    }
}
