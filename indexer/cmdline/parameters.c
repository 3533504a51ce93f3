#include "cmdline/parameters.h"

#include "util/vector.h"

struct named_parameter {
    char name[32];
    enum option_id option; /* OPTION_COUNT for an operand */
    const char *type, *help;
    bool is_required;
};
DEFINE_VECTOR(parameter_vector, struct named_parameter)

static const struct operand_spec {
    const char *operand, *help;
} operand_specs[] = {
    {"NAME", "a name, Type::member, or a frame of a stack trace"},
    {"PATTERN", "a PCRE2 regular expression"},
    {"FILE", "a file, from the root"},
    {"PATH", "a file or folder, from the root"},
    {"PREFIX", "the start of a name"},
    {"RANGE", "a commit, A..B or A...B; without it, the uncommitted work"},
    {"FROM", "the function to start in"},
    {"TO", "the function to reach"},
};

static void add_parameter(parameter_vector *list, const char *name,
                          struct named_parameter parameter)
{
    g_strlcpy(parameter.name, name, sizeof parameter.name);
    g_strdelimit(parameter.name, "-", '_');
    *vector_push(list) = parameter;
}

static void add_operand(parameter_vector *list, const struct command *command, const char *operand)
{
    struct named_parameter parameter = {.option = OPTION_COUNT,
                                        .type = "string",
                                        .help = "",
                                        .is_required = !command->operand_is_optional &&
                                                       !command_takes(command, OPTION_AT)};
    for (size_t i = 0; i < G_N_ELEMENTS(operand_specs); i++)
        if (strcmp(operand, operand_specs[i].operand) == 0)
            parameter.help = operand_specs[i].help;
    bool is_path = strcmp(operand, "FILE") == 0 && !command_takes(command, OPTION_PATH);
    g_autofree char *name = g_ascii_strdown(operand, -1);
    add_parameter(list, is_path ? "path" : name, parameter);
}

static parameter_vector *parameters_of(const struct command *command, enum option_flag offer)
{
    parameter_vector *list = parameter_vector_new();
    g_auto(GStrv) operands = g_strsplit(command->operand ? command->operand : "", " ", -1);
    for (char **operand = operands; *operand; operand++)
        add_operand(list, command, *operand);
    const char *unoffered = offer == OFFERED_IN_MCP ? command->rare_options : NULL;
    g_auto(GStrv) rare = g_strsplit(unoffered ? unoffered : "", " ", -1);
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_spec *spec = &option_specs[id];
        const char *type = !spec->value                    ? "boolean"
                           : strcmp(spec->value, "N") == 0 ? "integer"
                                                           : "string";
        if ((spec->flags & offer) && command_takes(command, id) &&
            !g_strv_contains((const char *const *)rare, spec->name))
            add_parameter(list, spec->name,
                          (struct named_parameter){"", id, type, spec->help, false});
    }
    return list;
}

json_t *parameters_schema(const struct command *command, enum option_flag offer)
{
    g_autoptr(parameter_vector) list = parameters_of(command, offer);
    json_t *properties = json_object(), *required = json_array();
    VECTOR_FOREACH (const struct named_parameter, parameter, list) {
        const char *form = parameter->option == OPTION_AT ? option_specs[OPTION_AT].value : NULL;
        json_object_set_new(properties, parameter->name,
                            json_pack("{ssss++}", "type", parameter->type, "description",
                                      form ? form : "", form ? ": " : "", parameter->help));
        if (parameter->is_required)
            json_array_append_new(required, json_string(parameter->name));
    }
    json_t *schema = json_pack("{ssso}", "type", "object", "properties", properties);
    if (json_array_size(required))
        json_object_set(schema, "required", required);
    json_decref(required);
    return schema;
}

static bool add_value(struct arguments *arguments, const struct command *command,
                      const struct named_parameter *parameter, json_t *value, GStringChunk *strings,
                      GError **error)
{
    g_autofree char *text =
        json_is_string(value)    ? g_strdup(json_string_value(value))
        : json_is_number(value)  ? g_strdup_printf("%.17g", json_number_value(value))
        : json_is_boolean(value) ? g_strdup(json_is_true(value) ? "true" : "false")
        : json_is_null(value)    ? g_strdup("")
                                 : NULL;
    bool is_switch = strcmp(parameter->type, "boolean") == 0;
    if (text && strlen(text) < json_string_length(value))
        return fail(error, ERROR_INVALID, "'%s' holds a NUL", parameter->name);
    if (text && (!*text || (is_switch && strcmp(text, "false") == 0)))
        return true;
    if (!text || (is_switch && strcmp(text, "true") != 0))
        return fail(error, ERROR_INVALID, "'%s' must be of the type %s", parameter->name,
                    parameter->type);
    char *kept = g_string_chunk_insert(strings, text);
    return parameter->option == OPTION_COUNT
               ? arguments_add_operand(arguments, command, kept, error)
               : arguments_add(arguments, parameter->option, kept, error);
}

static bool check_names(const parameter_vector *list, const struct command *command, json_t *given,
                        GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    VECTOR_FOREACH (const struct named_parameter, parameter, list)
        g_strv_builder_add(builder, parameter->name);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autofree char *known = g_strjoinv(", ", names);
    for (void *at = json_object_iter(given); at; at = json_object_iter_next(given, at))
        if (!g_strv_contains((const char *const *)names, json_object_iter_key(at)))
            return fail(error, ERROR_INVALID, "'%s' has no parameter '%s'; choose from %s",
                        command->name, json_object_iter_key(at), known);
    return true;
}

static size_t count_operands(const struct arguments *arguments)
{
    return arguments->second_operand ? 2 : arguments->operand ? 1 : 0;
}

bool parameters_parse(struct arguments *arguments, const struct command *command,
                      enum option_flag offer, json_t *given, GStringChunk *strings, GError **error)
{
    g_autoptr(parameter_vector) list = parameters_of(command, offer);
    if (!check_names(list, command, given, error))
        return false;
    VECTOR_FOREACH (const struct named_parameter, parameter, list) {
        json_t *value = json_object_get(given, parameter->name);
        bool is_list = json_is_array(value);
        size_t operands = count_operands(arguments);
        for (size_t i = 0; i < (is_list ? json_array_size(value) : value != NULL); i++)
            if (!add_value(arguments, command, parameter,
                           is_list ? json_array_get(value, i) : value, strings, error))
                return false;
        if (count_operands(arguments) > operands + 1)
            return fail(error, ERROR_INVALID, "'%s' takes one value", parameter->name);
        if (parameter->is_required && count_operands(arguments) == operands)
            return fail(error, ERROR_INVALID, "'%s' needs the parameter '%s'", command->name,
                        parameter->name);
    }
    return arguments_check_operand(arguments, command, error);
}
