#include "web/html/built_if.h"

#include "facts/kconfig.h"
#include "web/http/html.h"
#include "web/http/url.h"

/* Appends the test of one option at `at` as a .config would set it, or else one byte. Returns where
 * to go on. */
static const char *append_plain(GString *plain, const char *at)
{
    static const struct {
        const char *open, *close, *before, *after;
    } forms[] = {{"IS_ENABLED(", ")", "", ""},       {"!(IS_ENABLED(", "))", "!", ""},
                 {"IS_BUILTIN(", ")", "", "=y"},     {"!IS_BUILTIN(", ")", "", "!=y"},
                 {"!(IS_BUILTIN(", "))", "", "!=y"}, {"IS_MODULE(", ")", "", "=m"},
                 {"!IS_MODULE(", ")", "", "!=m"}};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        if (!g_str_has_prefix(at, forms[i].open))
            continue;
        const char *name = at + strlen(forms[i].open);
        size_t length = option_at(slice_of(name)).length;
        if (length && g_str_has_prefix(name + length, forms[i].close)) {
            g_string_append_printf(plain, "%s%.*s%s", forms[i].before, (int)length, name,
                                   forms[i].after);
            return name + length + strlen(forms[i].close);
        }
    }
    g_string_append_c(plain, *at);
    return at + 1;
}

static char *plain_condition(const char *condition)
{
    bool is_loose = strstr(condition, "||") != NULL;
    GString *plain = g_string_new(is_loose ? "(" : "");
    for (const char *at = condition; *at;)
        at = append_plain(plain, at);
    return g_string_free(g_string_append(plain, is_loose ? ")" : ""), FALSE);
}

static void write_condition(GString *out, const struct request *request, const char *condition)
{
    g_autofree char *plain = plain_condition(condition);
    html_markup(out, "<code>");
    const char *at = plain;
    for (const char *start; (start = strstr(at, OPTION_PREFIX));) {
        struct slice option = option_at(slice_of(start));
        option.length = MAX(option.length, strlen(OPTION_PREFIX));
        html_text(out, (struct slice){at, (size_t)(start - at)});
        html_markup(out, "<a href=\"");
        url_name(out, request, SEARCH_DEFS, option);
        link_finish(out, request, option, "");
        at = start + option.length;
    }
    html_text(out, slice_of(at));
    html_markup(out, "</code>");
}

void built_if_write(GString *out, const struct request *request, const build_rule_vector *rules,
                    bool is_whole)
{
    if (!rules->count)
        return;
    html_markup(out, "<p class=\"note built-if\">");
    VECTOR_FOREACH (const struct build_rule, rule, rules) {
        html_markup(out, rule == rules->items ? "Built " : "; or ");
        html_markup(out, rule->conditions->len ? "if " : "whatever the options");
        for (guint i = 0; i < rule->conditions->len; i++) {
            html_markup(out, i ? " and " : "");
            write_condition(out, request, rule->conditions->pdata[i]);
        }
        html_markup(out, " (");
        link_to_line(out, request, rule->makefile, rule->line, "");
        html_markup(out, ")");
    }
    html_markup(out, is_whole ? ".</p>\n" : "; and perhaps in other ways.</p>\n");
}
