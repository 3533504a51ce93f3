#include "unit.h"

#include "facts/typed_name.h"

TEST(a_typed_name_is_spelt_as_the_index_spells_it)
{
    static const struct {
        const char *typed, *qualifier, *name;
        bool is_rooted;
    } rows[] = {
        {"plain", "", "plain", false},
        {"a::B::f", "a::B", "f", false},
        {"::f", "", "f", true},
        {"a.B.f", "a::B", "f", false},
        {".Lloop", "", ".Lloop", false},
        {"struct point", "", "point", false},
        {"Box::grow()", "Box", "grow", false},
        {"operator()", "", "operator()", false},
        {"Map<int, Pair<a::b>>::find", "Map", "find", false},
        {"Box :: ~ Box", "Box", "~Box", false},
        {"Box::operator  +=", "Box", "operator+=", false},
        {"operator <", "", "operator<", false},
        {"operator new []", "", "operator new[]", false},
        {"A::operator const std::string &", "A", "operator const std::string&", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct typed_name name = typed_name_parse(rows[i].typed);
        assert_string_equal(name.qualifier, rows[i].qualifier);
        assert_string_equal(name.name, rows[i].name);
        assert_int_equal(name.is_rooted, rows[i].is_rooted);
        typed_name_release(&name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_typed_name_is_spelt_as_the_index_spells_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
