#include "facts/import_rule.h"

static const struct {
    const char *language, *family;
    struct import_rule rule;
} stated[] = {
#include "import_rules.inc"
};

const struct import_rule *import_rule_of(enum language language)
{
    static struct import_rule rules[LANGUAGE_LIMIT];
    static gsize is_filled;
    if (g_once_init_enter(&is_filled)) {
        for (enum language each = 0; each < language_count; each++)
            rules[each] = (struct import_rule){IMPORT_BY_NOTHING, "", ".", true, each};
        for (size_t i = 0; i < G_N_ELEMENTS(stated); i++) {
            struct import_rule *rule = &rules[language_named(slice_of(stated[i].language))];
            *rule = stated[i].rule;
            rule->family = language_named(slice_of(stated[i].family));
        }
        for (enum language each = 0; each < language_count; each++)
            rules[each] = rules[rules[each].family];
        g_once_init_leave(&is_filled, 1);
    }
    return &rules[language];
}
