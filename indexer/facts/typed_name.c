#include "facts/typed_name.h"

#include "facts/name.h"

static struct slice next_token(const char **at)
{
    while (g_ascii_isspace(**at))
        ++*at;
    const char *start = *at;
    while (is_name_byte(**at))
        ++*at;
    if (*at == start && *start)
        *at += g_str_has_prefix(start, "::") ? 2 : 1;
    return (struct slice){start, (size_t)(*at - start)};
}

/* Past the template arguments that open just before `at`; NULL if they do not close. */
static const char *skip_arguments(const char *at)
{
    for (unsigned depth = 1; depth; at++) {
        if (!*at)
            return NULL;
        depth += (unsigned)((*at == '<') - (*at == '>'));
    }
    return at;
}

struct typed_name typed_name_parse(const char *text)
{
    static const char *const tags[] = {"struct ", "class ", "union ", "enum "};
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++)
        text += g_str_has_prefix(text, tags[i]) ? strlen(tags[i]) : 0;
    GString *name = g_string_new(NULL);
    GString *qualifier = g_string_new(NULL);
    bool is_rooted = false;
    bool is_operator = false;
    for (struct slice token; (token = next_token(&text)).length;) {
        const char *after = NULL;
        bool is_dot = name->len && *token.data == '.' && is_name_byte(*text);
        if (!is_operator && (is_dot || slice_equal(token, slice_of("::")))) {
            is_rooted |= name->len == 0 && qualifier->len == 0;
            g_string_append_printf(qualifier, "%s%s", qualifier->len ? "::" : "", name->str);
            g_string_truncate(name, 0);
        } else if (!is_operator && name->len && token.data[0] == '<' &&
                   (after = skip_arguments(text))) {
            text = after;
        } else if (!is_operator && name->len && strcmp(token.data, "()") == 0) {
            break;
        } else {
            is_operator |= name->len == 0 && slice_equal(token, slice_of("operator"));
            name_append_token(name, token);
        }
    }
    return (struct typed_name){g_string_free(name, FALSE), g_string_free(qualifier, FALSE),
                               is_rooted};
}

void typed_name_release(struct typed_name *name)
{
    g_clear_pointer(&name->name, g_free);
    g_clear_pointer(&name->qualifier, g_free);
}

const char *qualified_last_part(const char *qualified)
{
    const char *colon = strrchr(qualified, ':');
    return colon ? colon + 1 : qualified;
}

bool qualifier_ends_with(struct slice whole, struct slice parts, bool is_rooted)
{
    size_t start = whole.length - parts.length;
    return whole.length >= parts.length &&
           slice_equal((struct slice){whole.data + start, parts.length}, parts) &&
           (start == 0 || (!is_rooted && whole.data[start - 1] == ':'));
}

bool qualifiers_agree(struct slice a, struct slice b)
{
    return !a.length || !b.length || qualifier_ends_with(a, b, false) ||
           qualifier_ends_with(b, a, false);
}
