"""Chinese and Japanese have no blanks between words, nor around a name."""

import unittest

from harness import TreeTest


class UnspacedText(TreeTest):
    FILES = {
        "a.c": "// 水位太低就打开水泵\n/* 先调用pump_on函数，第2次pump_off */\nint 水位_max;\n"
               'char *s = "ポンプをvalve_openで開く";\n// valve_shut를 호출\n',
        "b.py": "# 先调用pump_on函数\n",
        "c.txt": "先调用pump_on函数\nrepump_on épump_on\n",
    }

    def places(self, query):
        return " ".join(f"{path}:{line}" for path, line in self.fields("path line", "search", query))

    def test_a_word_inside_a_sentence(self):
        for query, places in {
            "水泵": "a.c:1", '"太低"': "a.c:1", "泵": "a.c:1", "水位": "a.c:1 a.c:3",
            "ポンプ": "a.c:4", "水位 in:comment": "a.c:1", "打*泵": "a.c:1", "/.*水泵/": "a.c:1",
            '"打开 水泵"': "a.c:1", '"太低 水泵"~5': "a.c:1", "refs:水位_max": "a.c:3",
        }.items():
            self.assertEqual(self.places(query), places, query)

    def test_a_name_that_touches_it(self):
        for query in "pump_on", "PUMP_ON", "pump_o?", "/pump_on/", '"pump_on 函数"', "调用pump_on":
            self.assertEqual(self.places(query), "a.c:2 b.py:1 c.txt:1", query)
        self.assertEqual(self.places("pump_off"), "a.c:2")
        self.assertEqual(self.places("valve_open in:string"), "a.c:4")
        self.assertEqual(self.places("valve_shut"), "a.c:5")

    def test_the_name_must_still_be_whole(self):
        for query in "pump", "调用pump", "ump_on函数":
            self.assert_finds_nothing("search", query)


if __name__ == "__main__":
    unittest.main()
