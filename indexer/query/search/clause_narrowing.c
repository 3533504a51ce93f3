/* kind:, access:, in:, scope: and case: find nothing themselves. Each narrows the terms of the
 * group that it stands in, unless an inner group has its own. */
#include "query/search/clause.h"

struct narrowing_pass {
    struct search_place *fault;
    GError **error;
};

/* The term of `kind:x` or of `-kind:x`; NULL for any other clause. */
static const struct clause *narrower_in(const struct clause *clause)
{
    if (clause->type == CLAUSE_NOT)
        clause = clause->parts->pdata[0];
    return clause->type == CLAUSE_TERM && clause->field >= SEARCH_KIND ? clause : NULL;
}

/* NULL past the last value of a field. */
static const char *value_name(enum search_field field, unsigned bit)
{
    static const char *const regions[] = {"code", "comment", "string", NULL};
    if (field == SEARCH_KIND)
        return bit < KIND_COUNT ? kind_name(bit) : NULL;
    if (field == SEARCH_ACCESS)
        return bit < ACCESS_COUNT ? access_name(BIT(bit)) : NULL;
    return regions[bit];
}

static bool read_set(const struct narrowing_pass *pass, const struct clause *term, bool is_negated,
                     unsigned *set)
{
    g_auto(GStrv) words = g_strsplit_set(term->text, ",|", -1);
    g_autoptr(GString) choices = g_string_new(NULL);
    unsigned all = 0, chosen = 0;
    for (char **word = words; *word; word++) {
        unsigned found = 0;
        g_string_truncate(choices, 0);
        for (unsigned bit = term->field == SEARCH_KIND; value_name(term->field, bit); bit++) {
            const char *name = value_name(term->field, bit);
            g_string_append_printf(choices, "%s%s", choices->len ? ", " : "", name);
            all |= BIT(bit);
            found |= strcmp(name, *word) == 0 ? BIT(bit) : 0;
        }
        if (!found)
            return fail_at(pass->fault, term->place, pass->error, "%s: takes %s; not '%s'",
                           search_field_name(term->field), choices->str, *word);
        chosen |= found;
    }
    *set = is_negated ? (*set ? *set : all) & ~chosen : *set | chosen;
    return *set || fail_at(pass->fault, term->place, pass->error, "this rules everything out");
}

static bool read_narrower(const struct narrowing_pass *pass, const struct clause *part,
                          struct narrowing *own)
{
    const struct clause *term = narrower_in(part);
    bool is_negated = term != part;
    switch (term->field) {
    case SEARCH_KIND:
        return read_set(pass, term, is_negated, &own->kinds);
    case SEARCH_ACCESS:
        return read_set(pass, term, is_negated, &own->access);
    case SEARCH_IN:
        return read_set(pass, term, is_negated, &own->regions);
    case SEARCH_SCOPE:
        if (own->scope)
            return fail_at(pass->fault, term->place, pass->error,
                           "a group can have one scope: only; try scope:/this|that/");
        own->scope = term;
        own->is_outside_scope = is_negated;
        return true;
    default:
        own->letter_case =
            (strcmp(term->text, "yes") == 0) != is_negated ? CASE_EXACT : CASE_IGNORED;
        return strcmp(term->text, "yes") == 0 || strcmp(term->text, "no") == 0 ||
               fail_at(pass->fault, term->place, pass->error, "case: takes yes or no");
    }
}

static struct narrowing inherit(struct narrowing own, const struct narrowing *outer)
{
    return (struct narrowing){
        .kinds = own.kinds ? own.kinds : outer->kinds,
        .access = own.access ? own.access : outer->access,
        .regions = own.regions ? own.regions : outer->regions,
        .scope = own.scope ? own.scope : outer->scope,
        .is_outside_scope = own.scope ? own.is_outside_scope : outer->is_outside_scope,
        .letter_case = own.letter_case ? own.letter_case : outer->letter_case,
    };
}

static bool applies_within(const struct clause *clause, enum search_field narrower)
{
    for (guint i = 0; i < clause->parts->len; i++)
        if (applies_within(clause->parts->pdata[i], narrower))
            return true;
    if (clause->type != CLAUSE_TERM)
        return false;
    bool is_text = clause->field == SEARCH_TEXT || clause->field == SEARCH_REGEX;
    return clause->field <= SEARCH_REFS || narrower == SEARCH_CASE ||
           (is_text && (narrower == SEARCH_SCOPE || narrower == SEARCH_IN));
}

static bool narrow(const struct narrowing_pass *pass, struct clause *clause,
                   const struct narrowing *outer)
{
    if (narrower_in(clause))
        return fail_at(
            pass->fault, narrower_in(clause)->place, pass->error,
            "%s: cannot stand alone here; list choices with commas, as in kind:macro,enum",
            search_field_name(narrower_in(clause)->field));
    struct narrowing own = {0};
    for (guint i = 0; clause->type == CLAUSE_ALL && i < clause->parts->len;) {
        if (!narrower_in(clause->parts->pdata[i])) {
            i++;
            continue;
        }
        struct clause *part = g_ptr_array_steal_index(clause->parts, i);
        g_ptr_array_add(clause->narrowers, part);
        if (!read_narrower(pass, part, &own))
            return false;
    }
    for (guint i = 0; i < clause->narrowers->len; i++) {
        const struct clause *term = narrower_in(clause->narrowers->pdata[i]);
        if (!applies_within(clause, term->field))
            return fail_at(pass->fault, term->place, pass->error,
                           "%s: needs a name beside it to narrow, such as defs:*",
                           search_field_name(term->field));
    }
    clause->narrowing = inherit(own, outer);
    for (guint i = 0; i < clause->parts->len; i++)
        if (!narrow(pass, clause->parts->pdata[i], &clause->narrowing))
            return false;
    return true;
}

bool clause_narrow(struct clause *root, enum search_case letter_case, struct search_place *fault,
                   GError **error)
{
    return narrow(&(struct narrowing_pass){fault, error}, root,
                  &(struct narrowing){.letter_case = letter_case});
}
