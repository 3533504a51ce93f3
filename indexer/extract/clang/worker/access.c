#include "extract/clang/worker/access.h"

/* The walk reaches a marked name soon, so its mark is among the last. */
enum { MARKS_SEARCHED = 64, UPDATE = ACCESS_READ | ACCESS_WRITE };

static enum CXChildVisitResult keep_operand(CXCursor child, CXCursor parent, CXClientData found)
{
    (void)parent;
    if (!clang_isExpression(child.kind))
        return CXChildVisit_Continue;
    *(CXCursor *)found = child;
    return CXChildVisit_Break;
}

static CXCursor first_operand(CXCursor expression)
{
    CXCursor found = clang_getNullCursor();
    clang_visitChildren(expression, keep_operand, &found);
    return found;
}

static bool is_name(CXCursor expression)
{
    return expression.kind == CXCursor_DeclRefExpr || expression.kind == CXCursor_MemberRefExpr;
}

static CXCursor without_parentheses(CXCursor expression)
{
    while (expression.kind == CXCursor_ParenExpr)
        expression = first_operand(expression);
    return expression;
}

#if CINDEX_VERSION_MINOR >= 64

static unsigned operator_access(CXCursor expression)
{
    if (expression.kind == CXCursor_BinaryOperator)
        return clang_getCursorBinaryOperatorKind(expression) == CXBinaryOperator_Assign
                   ? ACCESS_WRITE
                   : 0;
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(expression);
    if (kind >= CXUnaryOperator_PostInc && kind <= CXUnaryOperator_PreDec)
        return UPDATE;
    return kind == CXUnaryOperator_AddrOf ? ACCESS_ADDRESS : 0;
}

#else

/* Before version 17 libclang does not tell operators apart. But those that only read a variable
 * have a conversion between them and its name. */
static unsigned operator_access(CXCursor expression)
{
    CXCursor operand = without_parentheses(first_operand(expression));
    enum CXCursorKind target = clang_getCursorReferenced(operand).kind;
    CXType result = clang_getCanonicalType(clang_getCursorType(expression));
    CXType type = clang_getCanonicalType(clang_getCursorType(operand));
    if (!is_name(operand) ||
        (target != CXCursor_VarDecl && target != CXCursor_ParmDecl && target != CXCursor_FieldDecl))
        return 0;
    if (expression.kind == CXCursor_UnaryOperator &&
        clang_equalTypes(clang_getPointeeType(result), type))
        return ACCESS_ADDRESS;
    if (result.kind != type.kind || result.kind == CXType_Dependent)
        return 0;
    return expression.kind == CXCursor_BinaryOperator ? ACCESS_WRITE : UPDATE;
}

#endif

/* The name that an operand stands for, through subscripts, casts, parentheses and `*&`. */
static void mark_target(mark_vector *marks, CXCursor operand, unsigned access, bool is_dynamic)
{
    for (bool is_indirect = false; !is_name(operand); operand = first_operand(operand)) {
        if (operand.kind == CXCursor_UnaryOperator) {
            unsigned own = operator_access(operand);
            if (own != (is_indirect ? ACCESS_ADDRESS : 0))
                return;
            is_indirect = !is_indirect;
            continue;
        }
        if (operand.kind != CXCursor_ParenExpr && operand.kind != CXCursor_UnexposedExpr &&
            operand.kind != CXCursor_CStyleCastExpr && operand.kind != CXCursor_ArraySubscriptExpr)
            return;
    }
    *vector_push(marks) =
        (struct access_mark){clang_getCursorLocation(operand), access, is_dynamic};
}

static unsigned overloaded_access(const char *name)
{
    static const char *const updates[] = {
        "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--", NULL};
    if (!g_str_has_prefix(name, "operator"))
        return 0;
    name += strlen("operator");
    return strcmp(name, "=") == 0 ? ACCESS_WRITE : g_strv_contains(updates, name) ? UPDATE : 0;
}

/* A name that is bound to a reference to non-const may be written through it. */
static void mark_arguments(mark_vector *marks, CXCursor call, const struct clang_entity *callee)
{
    int count = clang_Cursor_getNumArguments(call);
    if (count <= 0)
        return;
    CXType type = clang_getCursorType(clang_getCursorReferenced(call));
    int objects = MAX(count - clang_getNumArgTypes(type), 0); /* of a member operator */
    if (clang_isFunctionTypeVariadic(type))
        objects = 0;
    unsigned assigns = overloaded_access(callee->stored.name.data);
    for (int i = count - 1; i >= 0; i--) {
        CXCursor argument = clang_Cursor_getArgument(call, (unsigned)i);
        if (i == 0 && assigns && (objects || callee->cursor.kind != CXCursor_CXXMethod)) {
            mark_target(marks, argument, assigns, false);
        } else if (i >= objects && is_name(without_parentheses(argument))) {
            CXType bound = clang_getCanonicalType(clang_getArgType(type, (unsigned)(i - objects)));
            if (bound.kind == CXType_LValueReference &&
                !clang_isConstQualifiedType(clang_getPointeeType(bound)))
                mark_target(marks, argument, ACCESS_ADDRESS, false);
        }
    }
}

static void mark_call(mark_vector *marks, CXCursor call, const struct clang_entity *callee)
{
    bool is_function = callee && callee->stored.kind == KIND_FUNCTION;
    if (is_function)
        mark_arguments(marks, call, callee);
    if (is_function && callee->cursor.kind == CXCursor_Constructor)
        return;
    /* An operator comes after its first operand. */
    CXCursor first = first_operand(call);
    if (clang_Cursor_getNumArguments(call) > 0 &&
        clang_equalRanges(clang_getCursorExtent(first),
                          clang_getCursorExtent(clang_Cursor_getArgument(call, 0))))
        return;
    bool is_dynamic = is_function && clang_CXXMethod_isVirtual(callee->cursor) &&
                      clang_Cursor_isDynamicCall(call);
    mark_target(marks, first, ACCESS_CALL, is_dynamic);
}

void access_mark(mark_vector *marks, CXCursor expression, const struct clang_entity *callee)
{
    unsigned access = 0;
    if (expression.kind == CXCursor_CallExpr)
        mark_call(marks, expression, callee);
    else if (expression.kind == CXCursor_CompoundAssignOperator)
        access = UPDATE;
    else if (expression.kind == CXCursor_BinaryOperator ||
             expression.kind == CXCursor_UnaryOperator)
        access = operator_access(expression);
    if (access)
        mark_target(marks, first_operand(expression), access, false);
}

/* The outermost mark counts: `*&x = 1` writes. */
struct access_mark access_take(mark_vector *marks, CXSourceLocation location)
{
    struct access_mark found = {0};
    size_t first = marks->count > MARKS_SEARCHED ? marks->count - MARKS_SEARCHED : 0;
    size_t kept = first;
    for (size_t i = first; i < marks->count; i++) {
        if (!clang_equalLocations(marks->items[i].location, location))
            marks->items[kept++] = marks->items[i];
        else if (!found.access)
            found = marks->items[i];
    }
    marks->count = kept;
    return found;
}
