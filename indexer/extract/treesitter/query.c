/* Compiling a query. */
#include "extract/treesitter/query.h"

#include "extract/treesitter/parse_table.h"
#include "util/lines.h"

static const struct {
    const char *name;
    struct capture capture;
} capture_names[] = {
    {"comment", {.type = MARK_PROSE, .value = SPAN_COMMENT}},
    {"string", {.type = MARK_PROSE, .value = SPAN_STRING}},
    {"code", {.type = MARK_PROSE, .value = PROSE_CODE}},
    {"scope", {.type = MARK_SCOPE, .value = SCOPE_BLOCK}},
    {"scope.function", {.type = MARK_SCOPE, .value = SCOPE_FUNCTION}},
    {"scope.prototype", {.type = MARK_SCOPE, .value = SCOPE_PROTOTYPE}},
    {"scope.class", {.type = MARK_SCOPE, .value = SCOPE_CLASS}},
    {"scope.open_class", {.type = MARK_SCOPE, .value = SCOPE_OPEN_CLASS}},
    {"scope.module", {.type = MARK_SCOPE, .value = SCOPE_MODULE}},
    {"outside", {.type = MARK_OUTSIDE}},
    {"outer", {.type = MARK_OUTER}},
    {"definition.type_parameter", {MARK_DEFINITION, KIND_TYPEDEF, ROLE_DEF, .is_local = true}},
    {"container", {.type = MARK_DEFINITION, .role = ROLE_REF}},
    {"use", {.type = MARK_USE}},
    {"call", {.type = MARK_USE, .value = ACCESS_CALL}},
    {"write", {.type = MARK_USE, .value = ACCESS_WRITE}},
    {"update", {.type = MARK_USE, .value = ACCESS_READ | ACCESS_WRITE}},
    {"address", {.type = MARK_USE, .value = ACCESS_ADDRESS}},
    {"name", {.type = MARK_NAME, .value = SPACE_VALUE}},
    {"name.type", {.type = MARK_NAME, .value = SPACE_TYPE}},
    {"name.label", {.type = MARK_NAME, .value = SPACE_LABEL}},
    {"name.member", {.type = MARK_NAME, .value = SPACE_MEMBER}},
    {"name.selected", {.type = MARK_NAME, .value = SPACE_SELECTED}},
    {"name.free", {.type = MARK_NAME, .value = SPACE_FREE}},
    {"keyword", {.type = MARK_NAME, .value = SPACE_KEYWORD}},
    {"extent", {.type = MARK_EXTENT}},
    {"after", {.type = MARK_AFTER}},
    {"qualifier", {.type = MARK_QUALIFIER}},
    {"source", {.type = MARK_QUALIFIER}},
    {"alias", {.type = MARK_QUALIFIER}},
    {"from", {.type = MARK_CLAUSE, .value = CLAUSE_FROM}},
    {"import", {.type = MARK_CLAUSE, .value = CLAUSE_IMPORT}},
    {"import.module", {.type = MARK_CLAUSE, .value = CLAUSE_IMPORT_MODULE}},
    {"import.default", {.type = MARK_CLAUSE, .value = CLAUSE_IMPORT_DEFAULT}},
    {"import.all", {.type = MARK_CLAUSE, .value = CLAUSE_IMPORT_ALL}},
    {"import.member", {.type = MARK_CLAUSE, .value = CLAUSE_MEMBER}},
    {"export", {.type = MARK_CLAUSE, .value = CLAUSE_EXPORT}},
    {"export.module", {.type = MARK_CLAUSE, .value = CLAUSE_EXPORT_MODULE}},
    {"export.default", {.type = MARK_CLAUSE, .value = CLAUSE_EXPORT_DEFAULT}},
    {"export.all", {.type = MARK_CLAUSE, .value = CLAUSE_EXPORT_ALL}},
    {"export.value", {.type = MARK_CLAUSE, .value = CLAUSE_EXPORT_VALUE}},
    {"base", {.type = MARK_CLAUSE, .value = CLAUSE_BASE}},
    {"package", {.type = MARK_CLAUSE, .value = CLAUSE_PACKAGE}},
    {"foreign", {.type = MARK_CLAUSE, .value = CLAUSE_FOREIGN}},
};

static bool read_capture(const char *name, struct capture *capture)
{
    for (size_t i = 0; i < G_N_ELEMENTS(capture_names); i++) {
        if (strcmp(capture_names[i].name, name) == 0) {
            *capture = capture_names[i].capture;
            return true;
        }
    }
    bool defines = g_str_has_prefix(name, "definition.");
    if (!defines && !g_str_has_prefix(name, "declaration."))
        return *name == '_';
    *capture = (struct capture){.type = MARK_DEFINITION,
                                .value = (uint8_t)kind_from_name(strchr(name, '.') + 1),
                                .role = defines ? ROLE_DEF : ROLE_DECL};
    return capture->value != KIND_UNKNOWN;
}

static bool read_property(const char *key, const char *value, struct properties *properties)
{
    static const char *const owners[] = {"block", "function", "class", "file"};
    if (strcmp(key, "again") == 0) {
        properties->again = strcmp(value, "write") == 0    ? ACCESS_WRITE
                            : strcmp(value, "update") == 0 ? ACCESS_READ | ACCESS_WRITE
                                                           : 0;
        return properties->again;
    }
    while (properties->owner < G_N_ELEMENTS(owners) &&
           strcmp(owners[properties->owner], value) != 0)
        properties->owner++;
    return strcmp(key, "owner") == 0 && properties->owner < G_N_ELEMENTS(owners);
}

/* The strings of some steps, or NULL if one is a capture. */
static char **strings_of(const TSQuery *query, const TSQueryPredicateStep *steps, size_t count)
{
    g_auto(GStrv) strings = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        if (steps[i].type != TSQueryPredicateStepTypeString)
            return NULL;
        uint32_t length;
        const char *string = ts_query_string_value_for_id(query, steps[i].value_id, &length);
        strings[i] = g_strndup(string, length);
    }
    return g_steal_pointer(&strings);
}

/* `steps` are its name and its arguments. */
static bool read_predicate(const TSQuery *query, const TSQueryPredicateStep *steps, size_t count,
                           struct pattern *pattern)
{
    g_auto(GStrv) all = strings_of(query, steps, count);
    if (all)
        return count == 3 && strcmp(all[0], "set!") == 0 &&
               read_property(all[1], all[2], &pattern->properties);
    g_auto(GStrv) head = strings_of(query, steps, 1);
    if (!head || count < 3 || steps[1].type != TSQueryPredicateStepTypeCapture)
        return false;
    bool is_negated = g_str_has_prefix(*head, "not-");
    const char *name = *head + (is_negated ? strlen("not-") : 0);
    struct predicate *predicate = vector_push(&pattern->predicates);
    *predicate = (struct predicate){.is_negated = is_negated,
                                    .capture = steps[1].value_id,
                                    .other = steps[2].value_id,
                                    .words = strings_of(query, steps + 2, count - 2)};
    if (strcmp(name, "eq?") == 0) {
        predicate->type = predicate->words ? PREDICATE_ANY_OF : PREDICATE_SAME;
        return count == 3;
    }
    if (strcmp(name, "adjacent?") == 0) {
        predicate->type = PREDICATE_ADJACENT;
        return count == 3 && !predicate->words;
    }
    if (!predicate->words || strcmp(name, "any-of?") == 0)
        return predicate->words;
    predicate->type = strcmp(name, "match?") == 0 ? PREDICATE_MATCH : PREDICATE_NAMES;
    predicate->regex = g_regex_new(predicate->words[0], G_REGEX_RAW, 0, NULL);
    return predicate->regex && count == 3 &&
           (predicate->type == PREDICATE_MATCH || strcmp(*head, "names!") == 0);
}

static bool read_pattern(const TSQuery *query, uint32_t index, struct pattern *pattern)
{
    uint32_t count;
    const TSQueryPredicateStep *steps = ts_query_predicates_for_pattern(query, index, &count);
    for (uint32_t start = 0, end = 0; end < count; end++) {
        if (steps[end].type != TSQueryPredicateStepTypeDone)
            continue;
        if (!read_predicate(query, steps + start, end - start, pattern))
            return false;
        start = end + 1;
    }
    return true;
}

/* It quotes the line, since several files may make up a query. */
static char *fault_at(const char *source, uint32_t offset, const char *what)
{
    const char *line = source + MIN(offset, strlen(source));
    while (line > source && line[-1] != '\n')
        line--;
    return g_strdup_printf("its language's query has %s in: %.*s", what,
                           (int)line_end_from(slice_of(line), 0), line);
}

/* Returns the fault, if any. */
static char *compile(const struct grammar_spec *spec, struct compiled_query *compiled)
{
    uint32_t offset = 0;
    TSQueryError error;
    compiled->grammar = parse_table_expand(spec->grammar());
    TSQuery *query = compiled->query =
        ts_query_new(spec->grammar(), spec->query, (uint32_t)strlen(spec->query), &offset, &error);
    if (!query && error == TSQueryErrorLanguage)
        return g_strdup("its language's grammar does not suit this version of tree-sitter");
    if (!query)
        return fault_at(spec->query, offset,
                        error == TSQueryErrorSyntax      ? "a syntax error"
                        : error == TSQueryErrorStructure ? "a pattern that can never match"
                                                         : "an unknown name");
    compiled->captures = g_new0(struct capture, ts_query_capture_count(query));
    for (uint32_t i = 0; i < ts_query_capture_count(query); i++) {
        uint32_t length;
        const char *start = ts_query_capture_name_for_id(query, i, &length);
        g_autofree char *name = g_strndup(start, length);
        if (!read_capture(name, &compiled->captures[i]))
            return g_strdup_printf("its language's query has the unknown capture @%s", name);
    }
    compiled->patterns = g_new0(struct pattern, ts_query_pattern_count(query));
    for (uint32_t i = 0; i < ts_query_pattern_count(query); i++)
        if (!read_pattern(query, i, &compiled->patterns[i]))
            return fault_at(spec->query, ts_query_start_byte_for_pattern(query, i),
                            "a bad predicate");
    return NULL;
}

const struct compiled_query *compiled_query_of(const struct grammar_spec *spec,
                                               enum language language)
{
    static struct compiled_query all[LANGUAGE_LIMIT];
    static gsize is_compiled[LANGUAGE_LIMIT];
    if (g_once_init_enter(&is_compiled[language])) {
        all[language].fault = compile(spec, &all[language]);
        all[language].rewrite = spec->rewrite;
        g_once_init_leave(&is_compiled[language], 1);
    }
    return &all[language];
}
