#include "extract/c/reading.h"

#include "facts/facts.h"
#include "facts/words.h"

enum { IMPOSSIBLE = 1000, REMEMBERED_MAX = 1 << 18 };

struct readings {
    struct grammar *grammar;
    struct word_table shapes;
    VECTOR(struct reading) readings; /* by shape */
};

/* One way to read a shape, while it is being priced. */
struct candidate {
    const struct shape *shape;
    struct reading reading;
    unsigned kept;   /* how many elements remain */
    bool lends_type; /* an `int` was put in front */
};

static enum element element_at(const struct shape *shape, unsigned index)
{
    return index < shape->count ? shape->elements[index] : 0;
}

static bool has_body(const struct shape *shape)
{
    return shape->ending == ENDING_BODY || shape->ending == ENDING_BRACES;
}

static bool is_cxx(const struct shape *shape)
{
    return shape->flags & SHAPE_CXX;
}

static bool is_in_function(const struct shape *shape)
{
    return shape->context == CONTEXT_BLOCK || shape->context == CONTEXT_CONDITION;
}

/* The cost of taking the name at `index`, with any group after it, for a macro. */
static int drop_cost(const struct shape *shape, unsigned index)
{
    static const int by_spelling[] = {
        [ELEMENT_MACRO] = 2,      [ELEMENT_UPPER_LONG] = 4, [ELEMENT_RESERVED] = 5,
        [ELEMENT_UPPER] = 6,      [ELEMENT_PLAIN] = 12,     [ELEMENT_HINTED] = 11,
        [ELEMENT_TYPE_LIKE] = 16, [ELEMENT_OWN] = 24,
    };
    int cost = by_spelling[shape->elements[index]];
    switch (element_at(shape, index + 1)) {
    case ELEMENT_ARGUMENTS:
        /* In C++ they may as well be a variable's initialiser. */
        return is_cxx(shape) &&
                       (shape->context != CONTEXT_CLASS || shape->elements[index] == ELEMENT_OWN)
                   ? cost - 1
                   : MIN(cost, 5) - 1;
    case ELEMENT_EMPTY:
        return cost + 2;
    case ELEMENT_LIKELY_PARAMETERS:
    case ELEMENT_PARAMETERS:
        return cost + 10;
    default:
        return cost;
    }
}

/* The cost of taking a name so spelt for the one that is declared. */
static int name_cost(const struct shape *shape, enum element name)
{
    switch (name) {
    case ELEMENT_MACRO:
        return 4;
    case ELEMENT_UPPER:
    case ELEMENT_UPPER_LONG:
        return 3;
    case ELEMENT_RESERVED:
        return 1;
    case ELEMENT_TYPE_LIKE:
        return shape->flags & SHAPE_TYPEDEF ? 0 : 4;
    default:
        return 0;
    }
}

static bool is_kept(const struct candidate *candidate, unsigned index)
{
    return !(candidate->reading.dropped & BIT(index));
}

/* The first kept element from `index` on, or the count. */
static unsigned next_kept(const struct candidate *candidate, unsigned index)
{
    while (index < candidate->shape->count && !is_kept(candidate, index))
        index++;
    return index;
}

/* Nothing is left: only macros. The last of them heads the body, if one follows. */
static int price_macros(struct candidate *candidate)
{
    const struct shape *shape = candidate->shape;
    if (shape->flags & SHAPE_HAS_TYPE)
        return (shape->flags & SHAPE_TYPEDEF) || !(shape->flags & SHAPE_AFTER_BODY) ? 14 : 0;
    for (unsigned at = 1; has_body(shape) && !is_in_function(shape) && at < shape->count; at++) {
        if (element_is_group(shape->elements[at])) {
            candidate->reading.outcome = OUTCOME_MACRO_HEAD;
            candidate->reading.name = (uint8_t)(at - 1);
        }
    }
    return shape->flags & SHAPE_TYPEDEF ? 14 : 2;
}

static int price_type(struct candidate *candidate)
{
    const struct shape *shape = candidate->shape;
    unsigned first = next_kept(candidate, 0);
    unsigned second = next_kept(candidate, first + 1);
    bool is_named = element_is_name(element_at(shape, second));
    if (element_is_tag(element_at(shape, first)) && candidate->kept == 1U + is_named) {
        candidate->reading.outcome = OUTCOME_TAG;
        candidate->reading.name = is_named ? (uint8_t)second : NO_ELEMENT;
        int cost = is_named ? name_cost(shape, shape->elements[second]) : 0;
        if (has_body(shape))
            return cost;
        return !is_named ? IMPOSSIBLE : cost + (shape->flags & SHAPE_TYPEDEF ? 14 : 2);
    }
    candidate->reading.outcome = OUTCOME_TYPE;
    if (candidate->lends_type || has_body(shape))
        return IMPOSSIBLE;
    bool is_padding = shape->ending == ENDING_COLON && candidate->kept == 1;
    if (shape->context == CONTEXT_PARAMETER || is_padding)
        return 3;
    return element_is_group(element_at(shape, second)) ? IMPOSSIBLE : 14;
}

/* The cost of a declarator with no type before it. */
static int typeless_cost(const struct candidate *candidate)
{
    const struct shape *shape = candidate->shape;
    const struct reading *reading = &candidate->reading;
    enum element name = shape->elements[reading->name];
    enum element group = element_at(shape, reading->parameters);
    if (shape->flags & SHAPE_HAS_TYPE)
        return 0;
    if (group && (name == ELEMENT_OWN || name == ELEMENT_TYPELESS))
        return 0;
    /* A macro with arguments may be the type. */
    for (unsigned at = 0; at < reading->name; at++)
        if (element_is_group(shape->elements[at]) && !is_kept(candidate, at))
            return (group ? element_is_upper(name) && group != ELEMENT_PARAMETERS
                          : element_looks_like_macro(name))
                       ? 8
                       : 2;
    if (shape->context == CONTEXT_PARAMETER)
        return IMPOSSIBLE;
    /* Old C implies an int. */
    bool is_specified = shape->flags & (SHAPE_SPECIFIED | SHAPE_TYPEDEF);
    if (!group)
        return is_specified && !is_cxx(shape) && name <= ELEMENT_HINTED ? 7 : IMPOSSIBLE;
    if (is_in_function(shape) && !is_specified)
        return IMPOSSIBLE;
    if (has_body(shape) && element_is_group(element_at(shape, reading->parameters + 1U)))
        return 3;
    bool defines = has_body(shape) || shape->ending == ENDING_COLON;
    if (name == ELEMENT_OPERATOR || (name == ELEMENT_QUALIFIED && defines))
        return 3;
    if (element_is_upper(name) || group == ELEMENT_NAMES || group == ELEMENT_ARGUMENTS)
        return IMPOSSIBLE;
    return defines ? 3 : is_specified && group == ELEMENT_EMPTY ? 5 : IMPOSSIBLE;
}

static int price_object(struct candidate *candidate)
{
    const struct shape *shape = candidate->shape;
    enum element name = shape->elements[candidate->reading.name];
    candidate->reading.outcome = OUTCOME_OBJECT;
    if (name == ELEMENT_OPERATOR || name == ELEMENT_TYPELESS || shape->ending == ENDING_BODY ||
        (shape->ending == ENDING_BRACES && !is_cxx(shape)))
        return IMPOSSIBLE;
    /* } __packed; */
    if ((shape->flags & SHAPE_AFTER_TAGGED_BODY) && !(shape->flags & SHAPE_TYPEDEF) &&
        candidate->kept == 1 && shape->ending == ENDING_PLAIN && element_looks_like_macro(name))
        return 7;
    /* class API Foo; */
    unsigned first = next_kept(candidate, 0);
    if (!is_cxx(shape) || !element_is_tag(shape->elements[first]) || candidate->kept != 3)
        return 0;
    if (shape->ending == ENDING_BRACES || shape->elements[first] == ELEMENT_CLASS_TAG)
        return 10;
    return shape->context == CONTEXT_FILE && !(shape->flags & (SHAPE_SPECIFIED | SHAPE_TYPEDEF))
               ? 7
               : 0;
}

/* Whether `T x(...)` makes an object. */
static bool constructs(const struct shape *shape, enum element name, enum element group)
{
    if (!is_cxx(shape) || shape->ending != ENDING_PLAIN || (shape->flags & SHAPE_TYPEDEF) ||
        name == ELEMENT_OPERATOR || name == ELEMENT_TYPELESS)
        return false;
    if (is_in_function(shape))
        return group != ELEMENT_EMPTY && group != ELEMENT_PARAMETERS;
    /* static Option verbose(name); */
    bool is_static_of_class =
        (shape->flags & SHAPE_STATIC) && shape->count == 3 &&
        (shape->elements[0] == ELEMENT_QUALIFIED || shape->elements[0] == ELEMENT_PLAIN) &&
        name != ELEMENT_UPPER_LONG;
    /* T Class::x(Other::v); since only a specialisation declares a member outside its class */
    bool is_member = name == ELEMENT_QUALIFIED && !(shape->flags & SHAPE_TEMPLATE);
    return shape->context == CONTEXT_FILE &&
           (group == ELEMENT_ARGUMENTS ||
            (group == ELEMENT_NAMES && (is_static_of_class || is_member)));
}

static int price_function(struct candidate *candidate)
{
    const struct shape *shape = candidate->shape;
    struct reading *reading = &candidate->reading;
    enum element name = shape->elements[reading->name];
    enum element group = shape->elements[reading->parameters];
    if (constructs(shape, name, group)) {
        reading->outcome = OUTCOME_OBJECT;
        return 0;
    }
    reading->outcome = OUTCOME_FUNCTION;
    if (!candidate->lends_type && (name == ELEMENT_TYPELESS || name == ELEMENT_OWN))
        return name == ELEMENT_OWN ? 20 : 40;
    /* No function returns a function, so in NAME(a)(b) a macro makes the name. */
    bool is_made = element_is_group(element_at(shape, reading->parameters + 1U));
    bool takes_values = group == ELEMENT_ARGUMENTS || (group == ELEMENT_NAMES && !is_cxx(shape));
    if (is_made || (has_body(shape) && takes_values && element_is_upper(name))) {
        reading->outcome = has_body(shape) ? OUTCOME_MACRO_HEAD : OUTCOME_NOTHING;
        reading->parameters = is_made ? reading->parameters + 1 : NO_ELEMENT;
        return 0;
    }
    /* int UNUSED(x) */
    if (shape->context == CONTEXT_PARAMETER && group == ELEMENT_NAMES &&
        element_looks_like_macro(name))
        return IMPOSSIBLE;
    if (has_body(shape))
        return is_in_function(shape) && (is_cxx(shape) || takes_values) ? IMPOSSIBLE : 0;
    if (group == ELEMENT_ARGUMENTS)
        return element_looks_like_macro(name) ? IMPOSSIBLE : 8;
    if (shape->ending == ENDING_VALUE && !is_cxx(shape))
        return IMPOSSIBLE;
    return (shape->flags & SHAPE_AFTER_BODY ? 10 : 0) + (group != ELEMENT_NAMES       ? 0
                                                         : name == ELEMENT_UPPER_LONG ? 9
                                                         : name == ELEMENT_UPPER      ? 6
                                                                                      : 0);
}

static int price_declarator(struct candidate *candidate)
{
    const struct shape *shape = candidate->shape;
    uint8_t name = candidate->reading.name;
    if (shape->context == CONTEXT_CONDITION && shape->ending == ENDING_PLAIN)
        return IMPOSSIBLE;
    int cost = name_cost(shape, shape->elements[name]);
    if (candidate->lends_type)
        cost += typeless_cost(candidate);
    return cost + (candidate->reading.parameters == NO_ELEMENT ? price_object(candidate)
                                                               : price_function(candidate));
}

/* Parses what `candidate` keeps, completes its reading, and returns what that adds to its cost. */
static int price(struct grammar *grammar, struct candidate *candidate)
{
    const struct shape *shape = candidate->shape;
    uint8_t elements[SHAPE_ELEMENTS_MAX + 1] = {ELEMENT_TYPE};
    uint8_t origins[SHAPE_ELEMENTS_MAX + 1] = {NO_ELEMENT};
    size_t count = candidate->lends_type;
    for (uint8_t at = 0; at < shape->count; at++) {
        if (is_kept(candidate, at)) {
            elements[count] = shape->elements[at];
            origins[count++] = at;
        }
    }
    candidate->kept = (unsigned)count - candidate->lends_type;
    if (candidate->kept == 0)
        return price_macros(candidate);
    if (candidate->lends_type ? elements[1] == ELEMENT_TYPE : (shape->flags & SHAPE_HAS_TYPE) != 0)
        return IMPOSSIBLE;
    if (count == 1 && element_is_tag(elements[0]))
        return price_type(candidate);
    /* Where no keyword can stand, tree-sitter would take one for a name. */
    for (size_t at = 1; at < count; at++)
        if (element_is_tag(elements[at]) ||
            (elements[at] == ELEMENT_TYPE && elements[at - 1] != ELEMENT_TYPE))
            return IMPOSSIBLE;
    if (element_is_tag(elements[0]) && !element_is_name(elements[1]))
        return IMPOSSIBLE;
    struct parse parse = grammar_parse(grammar, elements, count);
    if (!parse.is_valid)
        return IMPOSSIBLE;
    if (parse.name == NO_ELEMENT)
        return price_type(candidate);
    candidate->reading.name = origins[parse.name];
    if (parse.parameters != NO_ELEMENT)
        candidate->reading.parameters = origins[parse.parameters];
    return price_declarator(candidate);
}

struct reading_search {
    struct grammar *grammar;
    const struct shape *shape;
    struct reading best;
    int best_cost;
};

/* Decides the names from `index` on. At most two can stay: a type, and what is declared. */
static void search_from(struct reading_search *search, unsigned index, unsigned names,
                        uint32_t dropped, int cost)
{
    const struct shape *shape = search->shape;
    while (index < shape->count && !element_is_name(shape->elements[index]))
        index++;
    if (cost >= search->best_cost)
        return;
    if (index < shape->count) {
        /* Dropping comes first and so wins a tie: macros more often precede a name than follow. */
        bool has_group = element_is_group(element_at(shape, index + 1));
        if (element_may_be_macro(shape->elements[index]))
            search_from(search, index + 1, names, dropped | (has_group ? 3U : 1U) << index,
                        cost + drop_cost(shape, index));
        if (names < 2)
            search_from(search, index + 1, names + 1, dropped, cost);
        return;
    }
    for (unsigned lends_type = 0; lends_type <= (names < 2); lends_type++) {
        struct candidate candidate = {
            .shape = shape,
            .reading = {.name = NO_ELEMENT, .parameters = NO_ELEMENT, .dropped = dropped},
            .lends_type = lends_type};
        int total = cost + price(search->grammar, &candidate);
        if (total < search->best_cost) {
            search->best = candidate.reading;
            search->best_cost = total;
        }
    }
}

static void forget(struct readings *readings)
{
    word_table_reset(&readings->shapes, &(struct word_table){0});
    readings->readings.count = 0;
}

struct readings *readings_new(void)
{
    struct readings *readings = g_new0(struct readings, 1);
    readings->grammar = grammar_new();
    forget(readings);
    return readings;
}

void readings_free(struct readings *readings)
{
    grammar_free(readings->grammar);
    word_table_release(&readings->shapes);
    vector_release(&readings->readings);
    g_free(readings);
}

struct reading readings_get(struct readings *readings, const struct shape *shape)
{
    if (readings->readings.count == REMEMBERED_MAX)
        forget(readings);
    struct slice key = {(const char *)shape, offsetof(struct shape, elements) + shape->count};
    uint32_t number = word_table_intern_copy(&readings->shapes, key);
    if (number == readings->readings.count) {
        struct reading_search search = {.grammar = readings->grammar,
                                        .shape = shape,
                                        .best = {.name = NO_ELEMENT, .parameters = NO_ELEMENT},
                                        .best_cost = IMPOSSIBLE};
        if (shape->ending != ENDING_CUT)
            search_from(&search, 0, 0, 0, 0);
        *vector_push(&readings->readings) = search.best;
    }
    return readings->readings.items[number];
}
