/* From marks to occurrences: what each name defines or does, and which definition it means. */
#include "extract/treesitter/scopes.h"

#define QUALIFIER_BYTES_MAX 200

/* A mark that the sweep is inside. */
struct open_mark {
    const struct mark *mark;
    uint32_t scope;
    uint32_t last_name; /* an occurrence, or NONE */
};

struct binder {
    struct analysis *analysis;
    struct scopes scopes;
    VECTOR(struct open_mark) open;
    VECTOR(struct scoped_name) names; /* by occurrence */
};

static void leave_marks_before(struct binder *binder, uint32_t offset)
{
    for (; binder->open.count > 1; binder->open.count--) {
        const struct open_mark *around = vector_last(&binder->open);
        if (around->mark->range.end > offset)
            return;
        if (around->mark->capture.type != MARK_USE || around->last_name == NONE)
            continue;
        struct occurrence *name = &binder->analysis->occurrences.items[around->last_name];
        if (name->role == ROLE_REF && around->mark->capture.value)
            name->access = around->mark->capture.value;
    }
}

static void enter_mark(struct binder *binder, const struct mark *mark)
{
    uint32_t scope = vector_last(&binder->open)->scope;
    if (mark->capture.type == MARK_SCOPE) {
        uint32_t outer = scope;
        scope = scopes_open(&binder->scopes, outer, mark->capture.value, mark->range.start);
        if (scope == outer)
            binder->analysis->limit = "scopes are nested too deep; the innermost count as one";
    } else if (mark->capture.type == MARK_OUTSIDE && scope) {
        scope = binder->scopes.all.items[scope].parent;
    }
    *vector_push(&binder->open) = (struct open_mark){mark, scope, NONE};
}

static uint32_t qualifier_of(struct analysis *analysis, const struct mark *mark)
{
    struct slice text = range_text(analysis->text, mark->qualifier);
    if (text.length > QUALIFIER_BYTES_MAX)
        analysis->limit =
            "a qualifier of over " G_STRINGIFY(QUALIFIER_BYTES_MAX) " bytes is not recorded";
    return text.length && text.length <= QUALIFIER_BYTES_MAX
               ? word_table_intern(&analysis->words, text)
               : NONE;
}

static enum kind kind_in(enum kind kind, enum scope_type owner)
{
    if (kind != KIND_VARIABLE || owner == SCOPE_MODULE)
        return kind;
    return owner == SCOPE_CLASS || owner == SCOPE_OPEN_CLASS ? KIND_MEMBER : KIND_LOCAL;
}

static void add_region(struct analysis *analysis, const struct occurrence *name, struct range range,
                       enum kind kind)
{
    /* The store has a macro's name before its region. */
    if (kind == KIND_MACRO)
        range.start = name->offset + name->length;
    else if (range.start > name->offset)
        return;
    *vector_push(&analysis->regions) = (struct region){
        range.start, range.end, name->offset, name->word, name->qualifier, NONE, kind};
}

static void define(struct binder *binder, const struct mark *mark, struct occurrence *occurrence)
{
    struct analysis *analysis = binder->analysis;
    struct scoped_name name = *vector_last(&binder->names);
    if (mark->capture.role == ROLE_REF) {
        if (mark->extent.end)
            add_region(analysis, occurrence, mark->extent, KIND_NAMESPACE);
        return;
    }
    uint32_t owner = scopes_owner(&binder->scopes, name.scope, mark);
    if (owner == NONE || (mark->properties.again && scopes_have(&binder->scopes, name, owner))) {
        occurrence->access = mark->properties.again;
        return;
    }
    enum scope_type type = binder->scopes.all.items[owner].type;
    enum kind kind = kind_in(mark->capture.value, type);
    occurrence->kind = (uint8_t)kind;
    occurrence->role = type == SCOPE_PROTOTYPE ? ROLE_DECL : mark->capture.role;
    occurrence->access = 0;
    occurrence->initialised = mark->properties.again;
    occurrence->qualifier = qualifier_of(analysis, mark);
    if (mark->capture.is_local || (BIT(kind) & LOCAL_KINDS))
        occurrence->binding = occurrence->offset;

    if (mark->extent.end && occurrence->role == ROLE_DEF)
        add_region(analysis, occurrence, mark->extent, kind);
    else if (mark->properties.owner == OWNER_CLASS && owner != name.scope)
        add_region(analysis, occurrence, mark->range, kind); /* to say whose member it is */
    name.scope = owner;
    scopes_define(&binder->scopes, name, occurrence->offset,
                  (struct scope_entry){.occurrence = (uint32_t)binder->names.count - 1,
                                       .seen_from = occurrence->binding != NONE ? mark->after : 0});
}

/* Offers a name to the use that it may be the last of. */
static void note_last_name(struct binder *binder, const struct mark *name)
{
    for (struct open_mark *around = vector_last(&binder->open);; around--) {
        bool is_whole = ranges_equal(around->mark->range, name->range);
        if (is_whole || name->capture.value != SPACE_TYPE)
            around->last_name = (uint32_t)binder->names.count - 1;
        if (!is_whole || around->mark->capture.type != MARK_DEFINITION)
            return;
    }
}

static void add_name(struct binder *binder, const struct mark *mark)
{
    struct analysis *analysis = binder->analysis;
    const struct open_mark *innermost = vector_last(&binder->open);
    enum name_space space = mark->capture.value;
    bool is_value = space == SPACE_VALUE || space == SPACE_MEMBER || space == SPACE_SELECTED;
    struct occurrence *occurrence = vector_push(&analysis->occurrences);
    *occurrence = (struct occurrence){
        .offset = mark->range.start,
        .length = mark->range.end - mark->range.start,
        .word = word_table_intern(&analysis->words, range_text(analysis->text, mark->range)),
        .qualifier = qualifier_of(analysis, mark),
        .binding = NONE,
        .kind = space == SPACE_LABEL ? KIND_LABEL : KIND_UNKNOWN,
        .access = is_value ? ACCESS_READ : 0};
    struct scoped_name name = {innermost->scope, occurrence->word, space};
    *vector_push(&binder->names) = name;
    note_last_name(binder, mark);

    /* A pattern defines its values, and not the fields and types that it names. */
    const struct mark *around = innermost->mark;
    if (around->capture.type == MARK_DEFINITION &&
        (space == SPACE_VALUE || ranges_equal(around->range, mark->range)))
        define(binder, around, occurrence);
    else if (around->capture.type == MARK_OUTER && name.scope)
        scopes_define(
            &binder->scopes, name, occurrence->offset,
            (struct scope_entry){NONE, .is_of_file = around->properties.owner == OWNER_FILE});
}

/* Of two names on one node the later pattern's holds, and of nested ones the outer. */
static void sweep(struct binder *binder, const mark_vector *marks)
{
    uint32_t named_to = 0;
    for (size_t i = 0; i < marks->count; i++) {
        const struct mark *mark = &marks->items[i];
        leave_marks_before(binder, mark->range.start);
        if (mark->capture.type != MARK_NAME) {
            if (mark->capture.type != MARK_PROSE && mark->capture.type != MARK_CLAUSE)
                enter_mark(binder, mark);
        } else if (mark->range.start >= named_to &&
                   (i + 1 == marks->count || !ranges_equal(mark->range, mark[1].range))) {
            named_to = mark->range.end;
            if (mark->capture.value != SPACE_KEYWORD)
                add_name(binder, mark);
        }
    }
    leave_marks_before(binder, NONE);
}

/* After a module's name anything may be selected, but after a variable only a member. */
static bool follows_variable(const struct analysis *analysis, const struct occurrence *name)
{
    const unsigned variables = BIT(KIND_ARGUMENT) | BIT(KIND_LOCAL) | BIT(KIND_MEMBER);
    if (name == analysis->occurrences.items || !(BIT(name[-1].kind) & variables))
        return false;
    const char *gap = analysis->text.data + name[-1].offset + name[-1].length;
    return gap + (*gap == '?') + 1 == analysis->text.data + name->offset && gap[*gap == '?'] == '.';
}

static void bind_references(struct binder *binder)
{
    struct occurrence *all = binder->analysis->occurrences.items;
    for (size_t i = 0; i < binder->names.count; i++) {
        struct occurrence *use = &all[i];
        struct scoped_name name = binder->names.items[i];
        if (use->role != ROLE_REF)
            continue;
        uint32_t meant =
            name.space < SPACE_MEMBER ? scopes_look_up(&binder->scopes, name, use->offset) : NONE;
        if (meant != NONE) {
            use->kind = all[meant].kind;
            use->binding = all[meant].binding;
        } else if (use->access != ACCESS_CALL &&
                   (name.space == SPACE_MEMBER ||
                    (name.space == SPACE_SELECTED && follows_variable(binder->analysis, use)))) {
            use->kind = KIND_MEMBER;
        }
    }
}

static int compare_regions(const void *a, const void *b)
{
    const struct region *left = a, *right = b;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    if (left->end != right->end)
        return left->end > right->end ? -1 : 1;
    return left->name_offset < right->name_offset ? -1 : 1;
}

static void nest_regions(struct analysis *analysis)
{
    struct region *all = analysis->regions.items;
    vector_sort(&analysis->regions, compare_regions);
    u32_vector open = {0};
    for (uint32_t i = 0; i < analysis->regions.count; i++) {
        while (open.count && all[*vector_last(&open)].end <= all[i].start)
            open.count--;
        uint32_t parent = open.count ? *vector_last(&open) : NONE;
        while (all[i].kind == KIND_MEMBER && parent != NONE && all[parent].kind == KIND_FUNCTION)
            parent = all[parent].parent;
        all[i].parent = parent;
        *vector_push(&open) = i;
    }
    vector_release(&open);
}

void marks_bind(const mark_vector *marks, struct analysis *analysis)
{
    struct binder binder = {.analysis = analysis};
    const struct mark file = {0};
    scopes_init(&binder.scopes);
    *vector_push(&binder.open) = (struct open_mark){&file, 0, NONE};
    sweep(&binder, marks);
    bind_references(&binder);
    nest_regions(analysis);
    scopes_release(&binder.scopes);
    vector_release(&binder.open);
    vector_release(&binder.names);
}
