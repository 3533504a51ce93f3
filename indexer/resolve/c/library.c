/* The C++ standard library, whose headers are not in the tree. Other libraries name their
 * containers and smart pointers alike, so the rules go by the end of a template's name. An iterator
 * is taken for a pointer. */
#include "resolve/c/rules.h"

static bool is_among(const char *name, const char *list)
{
    while (*list)
        if (slice_equal(language_next_word(&list), slice_of(name)))
            return true;
    return false;
}

static const struct type *argument_of(const struct type *type, size_t index)
{
    for (size_t i = 0; type->arguments && type->arguments[i]; i++)
        if (i == index)
            return type->arguments[i];
    return &unknown_type;
}

static const struct type *instance(struct resolver *resolver, const char *name,
                                   const struct type *first, const struct type *second)
{
    const struct type **arguments = arena_alloc(&resolver->arena, 3 * sizeof(void *));
    arguments[0] = first;
    arguments[1] = second;
    return type_new(resolver,
                    (struct type){TYPE_EXTERNAL, .name = resolver_intern(resolver, slice_of(name)),
                                  .owner = "std", .arguments = arguments});
}

static bool is_map(const struct type *type)
{
    return g_str_has_suffix(type->name, "map") || g_str_has_suffix(type->name, "Map");
}

static bool is_pointer_like(const struct type *type)
{
    return g_str_has_suffix(type->name, "ptr") || g_str_has_suffix(type->name, "Ptr") ||
           is_among(type->name, "optional expected");
}

static const struct type *element_of(struct resolver *resolver, const struct type *type)
{
    const struct type *element =
        is_map(type) ? instance(resolver, "pair", argument_of(type, 0), argument_of(type, 1))
        : is_among(type->name, "string string_view") ? type_built_in(resolver, "char")
                                                     : argument_of(type, 0);
    return type->is_const ? type_with_const(resolver, element, true) : element;
}

static const struct type *pointer_member(struct resolver *resolver, const struct type *type,
                                         const char *name)
{
    const struct type *target = argument_of(type, 0);
    /* unique_ptr<T[]> */
    if (target->form == TYPE_POINTER && strcmp(name, "[]") == 0)
        return target->target;
    if (is_among(name, "-> get release pointer"))
        return type_pointer_to(resolver, target);
    return strcmp(name, "lock") == 0                                 ? type
           : is_among(name, "* value value_or element_type emplace") ? target
                                                                     : &unknown_type;
}

static const struct type *member_of(struct resolver *resolver, const struct type *type,
                                    const char *name)
{
    if (is_among(name, "size length count capacity size_type"))
        return type_built_in(resolver, "unsigned long");
    if (is_among(name, "empty has_value contains"))
        return type_built_in(resolver, "bool");
    if (is_among(type->name, "string string_view"))
        return is_among(name, "c_str data")
                   ? type_pointer_to(resolver, type_built_in(resolver, "char"))
               : is_among(name, "substr append assign") ? type
               : is_among(name, "[] at back front")     ? type_built_in(resolver, "char")
                                                        : &unknown_type;
    if (!type->arguments)
        return &unknown_type;
    if (is_pointer_like(type))
        return pointer_member(resolver, type, name);
    if (is_among(name, "first second") && strcmp(type->name, "pair") == 0)
        return argument_of(type, *name == 's');
    if (is_among(type->name, "atomic reference_wrapper future"))
        return is_among(name, "load exchange get ->") ? argument_of(type, 0) : &unknown_type;
    if (strcmp(name, "()") == 0)
        return argument_of(type, 0)->form == TYPE_FUNCTION ? argument_of(type, 0)->target
                                                           : &unknown_type;
    if (is_map(type) && is_among(name, "[] at mapped_type"))
        return argument_of(type, 1);

    const struct type *element = element_of(resolver, type),
                      *iterator = type_pointer_to(resolver, element);
    if (is_among(
            name,
            "[] at front back top emplace_back emplace_front value_type reference const_reference"))
        return element;
    if (is_among(
            name,
            "begin end cbegin cend rbegin rend crbegin crend find lower_bound upper_bound erase "
            "data iterator const_iterator reverse_iterator const_reverse_iterator emplace_hint"))
        return iterator;
    if (strcmp(name, "equal_range") == 0)
        return instance(resolver, "pair", iterator, iterator);
    if (!is_among(name, "insert emplace try_emplace insert_or_assign"))
        return &unknown_type;
    bool has_unique_keys =
        (is_map(type) || g_str_has_suffix(type->name, "set")) && !strstr(type->name, "multi");
    return has_unique_keys ? instance(resolver, "pair", iterator, type_built_in(resolver, "bool"))
                           : iterator;
}

/* The standard's names are in lower case. Another library's template only looks like one of them.
 */
static const struct type *as_far_as_known(struct resolver *resolver, const struct type *owner,
                                          const struct type *result)
{
    return g_ascii_isupper(*owner->name) ? type_doubted(resolver, result) : result;
}

const struct type *library_element(struct resolver *resolver, const struct type *type)
{
    return as_far_as_known(resolver, type, element_of(resolver, type));
}

const struct type *library_parameter(struct resolver *resolver, const struct type *type,
                                     const char *method)
{
    return is_among(method, "push push_back push_front") ? library_element(resolver, type)
                                                         : &unknown_type;
}

const struct type *library_part(struct resolver *resolver, const struct type *type, size_t index)
{
    return as_far_as_known(resolver, type,
                           argument_of(type, strcmp(type->name, "array") == 0 ? 0 : index));
}

const struct type *library_member(struct resolver *resolver, const struct type *type,
                                  const char *name)
{
    return as_far_as_known(resolver, type, member_of(resolver, type, name));
}

bool library_derives(const struct type *type, const struct type *base)
{
    static const char *const heirs[][2] = {
        {"istream", "iostream ifstream fstream istringstream stringstream"},
        {"ostream", "iostream ofstream fstream ostringstream stringstream"},
        {"iostream", "fstream stringstream"},
        {"exception",
         "logic_error runtime_error invalid_argument out_of_range system_error bad_alloc"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(heirs); i++)
        if (base->form == TYPE_EXTERNAL && strcmp(base->name, heirs[i][0]) == 0)
            return is_among(type->name, heirs[i][1]);
    return false;
}

const struct type *library_type(struct resolver *resolver, const char *owner, const char *name)
{
    static const char *const integers[][2] = {
        {"size_t uint64_t uintptr_t uintmax_t", "unsigned long"},
        {"int64_t ssize_t ptrdiff_t intptr_t off_t time_t intmax_t", "long"},
        {"uint32_t", "unsigned"},
        {"int32_t pid_t", "int"},
        {"uint16_t", "unsigned short"},
        {"int16_t", "short"},
        {"uint8_t", "unsigned char"},
        {"int8_t", "char"},
        {"bool", "bool"},
        {"nullptr_t", "nullptr"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(integers); i++)
        if (is_among(name, integers[i][0]))
            return type_built_in(resolver, integers[i][1]);
    return type_new(resolver, (struct type){TYPE_EXTERNAL, .name = name, .owner = owner});
}

const struct type *library_function(struct resolver *resolver, const char *name,
                                    const struct type *const *template_arguments,
                                    const struct type *first_argument)
{
    const struct type *given =
        template_arguments && *template_arguments ? *template_arguments : NULL;
    if (is_among(
            name,
            "make_unique make_shared static_pointer_cast dynamic_pointer_cast const_pointer_cast"))
        return instance(resolver, strcmp(name, "make_unique") == 0 ? "unique_ptr" : "shared_ptr",
                        given ? given : &unknown_type, NULL);
    if (is_among(name, "move forward ref cref min max next prev exchange as_const find find_if "
                       "find_if_not lower_bound upper_bound max_element min_element remove_if"))
        return given && given->form != TYPE_PARAMETER ? given : first_argument;
    if (is_among(name, "begin end cbegin cend rbegin"))
        return type_pointer_to(resolver, type_of_elements(resolver, first_argument));
    if (strcmp(name, "get") == 0 && given && given->form == TYPE_CONSTANT && !given->is_enum)
        return first_argument->form == TYPE_EXTERNAL
                   ? library_part(resolver, first_argument, strtoul(given->name, NULL, 10))
                   : &unknown_type;
    if (is_among(name, "get get_if any_cast declval") && given && given->form != TYPE_UNKNOWN)
        return strcmp(name, "get_if") == 0 ? type_pointer_to(resolver, given) : given;
    if (is_among(name, "string to_string"))
        return library_type(resolver, "std", resolver_intern(resolver, slice_of("string")));
    if (strcmp(name, "strlen") == 0)
        return type_built_in(resolver, "unsigned long");
    /* As in vector<int>(3) */
    if (given && is_among(name, "vector deque list set unordered_set map unordered_map pair array "
                                "unique_ptr shared_ptr optional"))
        return type_new(resolver, (struct type){TYPE_EXTERNAL, .name = name, .owner = "std",
                                                .arguments = template_arguments});
    return &unknown_type;
}
