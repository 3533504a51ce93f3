"""Kconfig, Make, CMake and device trees, beyond the facts that tests/cases has."""

import re
import unittest
from pathlib import Path

import kernel_tree
from harness import TreeTest

CASES = Path(__file__).parents[1] / "cases"
SAMPLES = "kconfig/Kconfig kconfig/board_defconfig make/Makefile cmake/CMakeLists.txt".split()
SAMPLES += "devicetree/board.dts devicetree/driver.c devicetree/uart.yaml".split()
STEP = 7
WHOLE = """#
# Automatically generated file; DO NOT EDIT.
#
CONFIG_NET=y
CONFIG_PUMP=y
CONFIG_RATE=0x20
CONFIG_NAME="a, b"
"""


class Kernel(TreeTest):
    FILES = kernel_tree.FILES

    def probes(self, assumed):
        rows = self.fields("text", "refs", "probe", "--path", "init/main.c", "--assume", assumed)
        return " ".join(re.search(r"(\w+)\)", row)[1] for row in rows)

    def test_an_option_is_found_in_every_language(self):
        self.assertEqual(self.fields("path line", "def", "CONFIG_PUMP"), [("net/Kconfig", 4)])
        paths = "configs/small_defconfig drivers/net/Kconfig init/main.c net/Kconfig net/Makefile"
        for command in "refs", "search":
            self.assertEqual(sorted(set(self.fields("path", command, "CONFIG_PUMP"))), paths.split())
        self.assertEqual(self.fields("line", "search", "GAUGE type:kconfig"), [9])
        self.assertEqual(
            self.fields("line", "refs", "CONFIG_VALVE", "--access", "write", "--type", "kconfig"), [8]
        )

    def test_info_has_the_help_and_every_dependency(self):
        (info,) = self.objects("info", "CONFIG_PUMP")
        self.assertEqual(info["comment"], "Moves <water>.\n\nselect nothing")
        self.assertEqual(
            info["places"][0]["option"],
            {
                "type": 'tristate "A pump"',
                "depends_on": ["NET", "BUS", "POWER || WIND"],
                "selects": ["VALVE if !TINY"],
                "implies": ["GAUGE"],
                "defaults": ["m"],
            },
        )
        self.assertIn("  selects:       VALVE if !TINY", self.lines("info", "CONFIG_PUMP"))
        # `source "net/Kconfig"` does not mean drivers/net/Kconfig.
        (info,) = self.objects("info", "CONFIG_CARD")
        self.assertEqual(info["places"][0]["option"]["depends_on"], [])

    def test_a_compatible_string_links_both_ways_and_is_no_name_of_c(self):
        self.assertEqual(self.fields("path", "def", "acme,card"), ["net/card.c"])
        self.assertEqual(self.fields("path", "refs", '"start"'), ["net/board.dts", "net/card.c"])
        self.assertNotIn("compatible", self.fields("kind", "def", "start"))

    def test_a_name_without_its_prefix_or_quotes_is_given_in_full(self):
        for command in "def", "refs", "info":
            self.assertIn(b"has the name 'CONFIG_PUMP'", self.sextant(command, "PUMP", status=1).stderr)
        result = self.sextant("def", "start", "--kind", "compatible", status=1)
        self.assertIn(b"""has the name '"start"'""", result.stderr)

    def test_a_compatible_string_has_no_signature(self):
        self.assertEqual(self.fields("signature", "info", "acme,card"), [None])

    def test_a_variable_of_kconfig_does_not_hide_one_of_make(self):
        self.index({"flags/Kconfig": "has-flag = y\n", "flags/Makefile": "has-flag = n\n"})
        self.assertEqual(self.fields("path", "def", "has-flag"), ["flags/Kconfig", "flags/Makefile"])

    def test_the_programs_definition_is_not_drowned(self):
        self.assertEqual(self.fields("path", "def", "probe"), ["net/card.c"])
        self.assertIn(b"--type make shows other", self.sextant("def", "probe").stderr)
        self.assertEqual(self.fields("kind", "def", "probe", "--type", "dts"), ["node"])
        self.assertEqual(self.fields("path", "def", "probe", "--kind", "target"), ["init/Makefile"])
        self.assertEqual(self.fields("kind", "def", "clean"), ["target"])
        self.assertEqual(self.fields("path", "def", "--at", "init/main.c:3:5"), ["net/card.c"])

    def test_a_defconfig_says_nothing_of_what_it_lacks(self):
        for assumed in "configs/small_defconfig", "@small", "CONFIG_PUMP=m,CONFIG_VALVE=n":
            self.assertEqual(self.probes(assumed), "enabled module fast unnamed header")

    def test_a_whole_config_rules_out_what_it_lacks_however_it_is_saved(self):
        for saved in WHOLE, "\ufeff" + WHOLE.replace("\n", " \r\n\r\n"), WHOLE.encode("utf-16"):
            self.write({".config": saved})
            self.assertEqual(self.probes(".config"), "enabled built_in fast header")
        self.assertEqual(self.probes(".config,CONFIG_PUMP=n"), "fast header")

    def test_a_config_leaves_out_what_kbuild_does_not_build(self):
        self.write({".config": WHOLE})
        found = self.fields("path", "def", "start", "--assume", ".config")
        # No list has spare.c, and core.c includes shared.c.
        self.assertEqual(found, ["net/core.c", "net/shared.c", "net/spare.c"])
        self.assertIn("net/gauge.c", self.fields("path", "def", "start", "--assume", ".config,CONFIG_GAUGE=y"))
        self.assertEqual(self.fields("path", "def", "start", "--assume", "CONFIG_NET=n"), ["net/spare.c"])

    def test_a_list_may_go_on_before_its_operator(self):
        self.index({"more/Makefile": "obj-$(CONFIG_MORE) \\\n\t+= extra.o\n", "more/extra.c": "int extra;\n"})
        self.sextant("def", "extra", "--assume", "CONFIG_MORE=y")
        self.sextant("def", "extra", "--assume", "CONFIG_MORE=n", status=1)

    def test_a_bad_file_is_named(self):
        self.write({"empty.config": "# nothing\n"})
        for path, cause in (
            ("no.config", "No such file"),
            ("net/core.c", "line 2 is neither"),
            ("empty.config", "it sets no option"),
        ):
            self.assertIn(f"cannot assume {path}: {cause}", self.refusal("def", "start", "--assume", path))

    def test_a_set_names_only_a_file_of_the_index(self):
        self.write({"outer.config": WHOLE}, self.outside)
        self.index({"sextant.conf": "assume = outer: ../outer.config\n"})
        self.assertIn("must be in the index", self.refusal("def", "start", "--assume", "@outer"))


class Extents(TreeTest):
    FILES = {
        "Makefile": "all check \\\n  more: tool\n\tfirst\n\n# why\n\tsecond\nother: ; third\n",
        "Kconfig": 'choice SPEED\n\tprompt "Two  spaces"\n\tdepends on BUS\n\thelp\n\t  Pick one.\n'
        "config FAST\nendchoice\n",
        "CMakeLists.txt": 'option(QUOTED "Say \\"yes\\" \\\nor no")\n',
    }

    def test_every_target_of_a_rule_has_the_recipe(self):
        ends = {name: self.fields("end_line", "show", name) for name in ("all", "check", "more", "other")}
        self.assertEqual(ends, {"all": [6], "check": [6], "more": [6], "other": [7]})

    def test_targets_past_the_limit_are_defined_and_reported(self):
        self.index({"many.mk": " ".join(f"t{n}" for n in range(1, 258)) + ":\n\trun\n"})
        self.assertEqual([self.fields("end_line", "def", name) for name in ("t256", "t257")], [[2], [1]])
        self.assertIn("only the first 256 targets", "\n".join(self.lines("status")))

    def test_a_named_choice_has_its_attributes_as_written(self):
        (info,) = self.objects("info", "CONFIG_SPEED")
        option = info["places"][0]["option"]
        self.assertEqual(info["comment"], "Pick one.")
        self.assertEqual((option["type"], option["depends_on"]), ('"Two  spaces"', ["BUS"]))

    def test_cmakes_help_loses_its_escapes(self):
        self.assertEqual(self.fields("comment", "info", "QUOTED"), ['Say "yes" or no'])


class OddFiles(TreeTest):
    def names(self, path):
        return self.fields("name line role kind conditions", "symbols", "--all", path, status=None)

    def test_a_file_is_known_by_its_name_or_its_start(self):
        types = {
            "make": ["GNUmakefile", "Kbuild.include", "Makefile.am", "Makefile.in", "a.mk"],
            "kconfig": ["Kconfig.debug"],
            "cmake": ["aConfig.cmake.in", "flags.c.cmake"],
            "c": ["Kconfig.h", "config.h.cmake"],
            "defconfig": ["prj.conf"],
            "text": ["Makefile.PL", "a.yaml", "web.config"],
        }
        self.index({name: "x\n" for names in types.values() for name in names} | {"prj.conf": "CONFIG_x=y\n"})
        for language, names in types.items():
            self.assertEqual(self.fields("path", "grep", "x", "--type", language), names)

    def test_a_file_reads_the_same_however_it_is_saved(self):
        forms = {
            "plain": lambda text: text,
            "bom": lambda text: b"\xef\xbb\xbf" + text,
            "cr": lambda text: text.replace(b"\n", b"\r"),
            "unended": lambda text: text.rstrip(),
        }
        self.index({f"{f}/{s}": save((CASES / s).read_bytes()) for f, save in forms.items() for s in SAMPLES})
        for sample in SAMPLES:
            plain, *others = (self.names(f"{form}/{sample}") for form in forms)
            self.assertTrue(plain)
            self.assertEqual(others, [plain] * len(others), sample)

    def test_a_file_that_is_cut_anywhere_keeps_its_earlier_names(self):
        first = dict(zip(SAMPLES, ["has-flag", "CONFIG_PUMP", "CC", "WITH_VALVE", "RATE", "acme,board", "acme,uart-v0"]))
        texts = {sample: (CASES / sample).read_bytes() for sample in SAMPLES}
        self.index({f"{n}/{s}": text[:n] for s, text in texts.items() for n in range(1, len(text), STEP)})
        self.sextant("check")
        for sample, text in texts.items():
            whole_from = text.index(b"\n", text.index(first[sample].encode())) + 1
            cuts = [n for n in range(1, len(text), STEP) if n >= whole_from]
            found = self.fields("path", "refs", first[sample], "--path", f"*/{sample}")
            self.assertLessEqual({f"{n}/{sample}" for n in cuts}, set(found))

    def test_nesting_past_the_limit_keeps_later_names_and_is_reported(self):
        deep = 5000
        files = {
            "Kconfig": "if A\n" * deep + "x = 1\n",
            "a.cmake": "if(A)\n" * deep + "set(x 1)\n",
            "a.dts": "n: a {" * deep + "x: b {};",
            "a.mk": "ifdef A\n" * deep + "x = 1\n",
            "b.cmake": "function(f)\n" * deep + "option(x)\n",
            "b.mk": "a = " + "$(foreach v," * deep + "\nx = 1\n",
        }
        self.index(files)
        self.assertEqual(self.fields("path", "refs", "x"), list(files))
        self.assertEqual("\n".join(self.lines("status")).count("nested more than 256 deep"), len(files))

    def test_a_folder_that_many_options_enter_needs_any_one_of_them(self):
        def entering(prefix, folder):
            return "".join(f"obj-$(CONFIG_{prefix}{n}) += {folder}/\n" for n in range(40))

        files = {"Kbuild": entering("A", "a"), "a/Kbuild": entering("B", "b"), "a/b/Kbuild": "obj-$(CONFIG_C) += c.o\n"}
        self.index(files | {"a/b/c.c": "int x;\n"})
        for options, found in ("A39 B39 C", ["a/b/c.c"]), ("A39 B39", []), ("A39 C", []), ("B0 C", []):
            assumed = ",".join(["!CONFIG_*", *(f"CONFIG_{name}=y" for name in options.split())])
            self.assertEqual(self.fields("path", "def", "x", "--assume", assumed, status=None), found, options)

    def test_lists_and_sources_that_go_round_in_circles_end(self):
        lists = "".join(f"l{a}-y += l{b}.o\n" for a in range(30) for b in range(30))
        self.index({"Makefile": lists, "l0.c": "int x;\n", "Kconfig": 'source "Kconfig"\nconfig A\n'})
        self.assertEqual(self.fields("path", "def", "x", "--assume", "CONFIG_A=n"), ["l0.c"])
        self.assertEqual(self.fields("name", "info", "CONFIG_A"), ["CONFIG_A"])


if __name__ == "__main__":
    unittest.main()
