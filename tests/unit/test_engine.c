#include "unit.h"

#include "extract/treesitter/engine.h"

/* Queries are compiled once a language, so each trial takes a number that no language has. */
static struct analysis run_query(const char *query, const char *python)
{
    static enum language unused = LANGUAGE_LIMIT;
    struct grammar_spec spec =
        grammar_specs[language_named(slice_of("python")) - LANGUAGE_FIRST_GRAMMAR];
    struct analysis analysis = {0};
    spec.query = query;
    engine_run(&spec, &analysis, slice_of(python), --unused);
    return analysis;
}

TEST(every_language_has_a_sound_query)
{
    for (enum language language = LANGUAGE_FIRST_GRAMMAR; language < language_count; language++) {
        struct analysis analysis = {0};
        engine_run(&grammar_specs[language - LANGUAGE_FIRST_GRAMMAR], &analysis,
                   slice_of("name;\n"), language);
        assert_string_equal(analysis.limit ? analysis.limit : "", "");
        assert_int_equal(analysis.occurrences.count, 1);
        analysis_release(&analysis);
    }
}

TEST(predicates_choose_the_matches)
{
    static const struct {
        const char *query, *names;
    } rows[] = {
        {"((identifier) @name (#eq? @name \"b\"))", "b "},
        {"((identifier) @name (#not-eq? @name \"a\"))", "b C "},
        {"((identifier) @name (#any-of? @name \"b\" \"C\"))", "b C "},
        {"((identifier) @name (#not-any-of? @name \"a\" \"b\"))", "C "},
        {"((identifier) @name (#match? @name \"^[A-Z]$\"))", "C "},
        {"((identifier) @name (#not-match? @name \"[a-z]\"))", "C "},
        {"(assignment left: (_) @name right: (_) @_value (#eq? @name @_value))", "a "},
        {"(assignment \"=\" @_sign right: (_) @name (#adjacent? @_sign @name))", "a C "},
        {"(assignment left: (_) @_left right: (_) @name (#adjacent? @_left @name))", ""},
        {"((string) @string (#names! @string \"<(\\\\w+)>\"))", "d f "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct analysis analysis = run_query(rows[i].query, "a = a\nb = C\n'<d> e <f>'\n");
        g_autoptr(GString) names = g_string_new(NULL);
        VECTOR_FOREACH (const struct occurrence, name, &analysis.occurrences)
            g_string_append_printf(names, "%.*s ", (int)name->length,
                                   analysis.text.data + name->offset);
        assert_string_equal(names->str, rows[i].names);
        analysis_release(&analysis);
    }
}

TEST(a_faulty_query_is_named_and_leaves_the_names)
{
    static const struct {
        const char *query, *fault;
    } rows[] = {
        {"(string) @string\n(idntifier) @name", "an unknown name in: (idntifier) @name"},
        {"(identifier @name", "a syntax error in: (identifier @name"},
        {"(identifier) @definition.thing", "the unknown capture @definition.thing"},
        {"((identifier) @name (#like? @name \"a\"))", "a bad predicate in: ((identifier)"},
        {"((identifier) @name (#match? @name \"(\"))", "a bad predicate"},
        {"((identifier) @name (#set! home \"moon\"))", "a bad predicate"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct analysis analysis = run_query(rows[i].query, "a = b\n");
        assert_non_null(strstr(analysis.limit, rows[i].fault));
        assert_int_equal(analysis.occurrences.count, 2);
        analysis_release(&analysis);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_language_has_a_sound_query),
        cmocka_unit_test(predicates_choose_the_matches),
        cmocka_unit_test(a_faulty_query_is_named_and_leaves_the_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
