"""Compile commands, workers that fail, and updates, with the real libclang."""

import json
import os
import shutil
import signal
import subprocess
import time
import unittest
from contextlib import suppress
from pathlib import Path

from compiled import CompiledTest
from harness import SEXTANT, TIMEOUT, environment

GUARDED = '#include "config.h"\n#if ON && FOUND\nint on;\n#endif\n'
PLAIN = "int n;\nint f(void) { return n; }\n"


class CommandsTest(CompiledTest):
    def assert_compiled(self, *options):
        self.assertEqual(self.clang_status(*options)["problems"], [])
        self.assertEqual(self.fields("precise", "def", "on", *options), [True])

    def test_what_builds_write_is_accepted_and_nothing_is_written_or_run(self):
        arguments = """ccache /usr/bin/gcc @flags.rsp -Werror -Wall -fconserve-stack -march=unheard-of
            -mindirect-branch=thunk -include pch.h -MD -MF a.d -Wp,-MMD,b.d -MJ c.json -save-temps
            -fplugin=none.so -Xclang -load -Xclang none.so -o a.o -c ../a.c""".split()
        entries = [{"directory": str(self.tree / "build"), "arguments": arguments, "file": "../a.c"}]
        self.write(
            {
                "a.c": GUARDED + "static int unused(void) { return undeclared(); }\n",
                "my include/config.h": "#define FOUND FROM_PCH\n",
                "build/pch.h": "#define FROM_PCH 1\n",
                "build/pch.h.gch": b"gpch\0",
                "build/flags.rsp": '-DON=1\r\n"-I../my include"\r\n@flags.rsp',
                "build/compile_commands.json": b"\xef\xbb\xbf" + json.dumps(entries).encode(),
            }
        )
        before = set(self.tree.rglob("*"))
        self.sextant("index", "--db", self.outside / "i.db", ".")
        self.assert_compiled("--db", self.outside / "i.db")
        self.assertEqual(set(self.tree.rglob("*")), before)

    def test_mesons_precompiled_headers_are_read_from_their_source(self):
        self.write({"a.c": GUARDED, "config.h": "#define FOUND FROM_PCH\n", "pch/all.h": "#define FROM_PCH 1\n"})
        for ending, use in ("gch", "-include all.h"), ("pch", "-include-pch p.p/all.h.pch"):
            steps = ("", "../pch/all.h", f"p.p/all.h.{ending}"), (use, "../a.c", "p.p/a.c.o")
            entries = [
                {
                    "directory": str(self.tree / "build"),
                    "command": f"cc -Ip.p -I. -I.. -Winvalid-pch -DON {flags} -MD -MQ {out} -o {out} -c {file}",
                    "file": file,
                    "output": out,
                }
                for flags, file, out in steps
            ]
            self.index({"build/compile_commands.json": json.dumps(entries)})
            self.assert_compiled()

    def test_a_cross_compiler_gives_the_target_and_a_refused_flag_costs_no_other(self):
        conditions = {
            "aarch64-linux-gnu-gcc -mgeneral-regs-only -mabi=lp64": "__aarch64__",
            "/opt/bin/arm-none-eabi-gcc -mthumb -mcpu=cortex-m4": "__ARM_ARCH_7EM__",
            "riscv64-linux-gnu-gcc-12 -march=unheard-of": "__riscv",
            "gcc -m32 -march=unheard-of": "__SIZEOF_POINTER__ == 4",
            "gcc -m32 -std=unheard-of": "__SIZEOF_POINTER__ == 4",
            "unheard-of-elf-gcc -std=c99": "__STDC_VERSION__ == 199901L",
        }
        files = {f"{i}.c": f"#if {condition}\nint on;\n#endif\n" for i, condition in enumerate(conditions.values())}
        self.build(files, *(f"{command} -c {file}" for command, file in zip(conditions, files)))
        self.assertEqual(self.fields("path precise", "def", "on"), [(file, True) for file in files])

    def test_a_file_that_is_compiled_two_ways_has_both_arms(self):
        self.build({"a.c": "#if A\nint n;\n#else\nlong n;\n#endif\n"}, "cc -DA a.c", "cc a.c", "cc a.c")
        self.assertEqual(self.fields("precise", "def", "n"), [True, True])
        self.assertEqual(self.clang_status()["units"], 2)

    def test_a_tree_that_has_moved(self):
        entry = {"directory": "/old/b", "command": "cc -DON -I/old/inc /old/src/a.c", "file": "/old/src/a.c"}
        self.write({"src/a.c": GUARDED, "inc/config.h": "#define FOUND 1\n"})
        self.write({"commands.json": json.dumps([entry])}, self.outside)
        self.sextant("index", "--compile-commands", self.outside / "commands.json")
        self.assert_compiled()
        self.tree = self.tree.rename(self.outside / "elsewhere")
        self.sextant("index")
        self.assert_compiled()
        self.assertEqual(self.clang_status()["parsed"], 0)

    def test_each_project_has_its_own_commands(self):
        for name in "pq":
            self.write({f"{name}/a.c": PLAIN, f"{name}/compile_commands.json": self.commands(f"cc {name}/a.c")})
        self.sextant("index", "--projects")
        self.assertEqual(self.fields("precise", "def", "n"), [True, True])

    def test_a_unit_with_errors_keeps_its_facts_unless_its_flags_were_guessed(self):
        self.write({"good.c": PLAIN, "bad.c": PLAIN + "int g(void) { return nowhere; }\n"})
        self.sextant("index", "--clang-flags", "-std=c++17 -DX")
        self.assertEqual(self.fields("path precise", "def", "n"), [("bad.c", False), ("good.c", True)])
        self.build({}, "cc bad.c")
        self.assertEqual(self.fields("precise", "def", "n"), [True, True])
        self.assertRegex("\n".join(self.lines("status")), "errors: +bad.c: bad.c:3: use of undeclared")

    def test_compile_flags_and_switching_off(self):
        self.index({"a.c": GUARDED, "i/config.h": "#define FOUND 1\n", "compile_flags.txt": "-I\r\ni\r\n\r\n-DON"})
        self.assert_compiled()
        self.sextant("index", "--no-clang")
        self.assertEqual(self.fields("precise", "def", "on"), [False])
        self.assertEqual((self.clang_status()["files"], self.clang_status()["tokens"]), (0, 0))

    def test_a_bad_database_is_an_error_only_if_it_was_asked_for(self):
        self.assertIn(b"compile_commands.json:1", self.index({"a.c": PLAIN, "compile_commands.json": "[{"}).stderr)
        self.write({"c.json": '[{"file": "a.c"}]'})
        self.assertIn("c.json, entry 1: it needs", self.refusal("index", "--compile-commands", "c.json"))

    def test_a_quiet_run_names_a_bad_database_once(self):
        self.write({"a.c": PLAIN})
        for database, is_named in ("[{", True), ("[{", False), ("[]", True), (self.commands("cc a.c"), False), ("[{", True):
            self.write({"compile_commands.json": database})
            self.assertEqual(b"compile_commands.json" in self.sextant("index", "--quiet").stderr, is_named, database)
            self.sextant("index", "--only", "a.c")

    def test_without_the_worker_status_says_what_is_missing(self):
        for name in "sextant", "sextant-index":
            shutil.copy(SEXTANT.with_name(name), self.outside)
        self.write({"a.c": PLAIN, "compile_flags.txt": ""})
        self.sextant("index", program=self.outside / "sextant")
        self.assertEqual(self.fields("precise", "def", "n"), [False])
        self.assertIn("sextant-clang is not installed", "\n".join(self.lines("status")))


class WorkerTest(CompiledTest):
    def setUp(self):
        super().setUp()
        os.mkfifo(self.outside / "never.h")
        self.write({"good.c": PLAIN, "stuck.c": '#include "../never.h"\nint n;\n', "compile_flags.txt": ""})

    def assert_lost(self, reason):
        self.assertEqual(self.fields("precise", "def", "n", "--path", "stuck.c"), [False])
        self.assertIn(reason, {p["path"]: p["reason"] for p in self.clang_status()["problems"]}["stuck.c"])

    def test_a_worker_that_hangs(self):
        self.assertIn(b"stuck.c", self.sextant("index", "--clang-timeout", "1").stderr)
        self.assert_lost("time limit of 1 s")
        self.sextant("index")
        self.assertEqual(self.clang_status()["parsed"], 0)

    def test_a_worker_that_passes_its_memory_limit(self):
        self.sextant("index", "--clang-memory", "1M")
        self.assert_lost("memory limit of 1 MB")

    def index_ending_worker(self, number):
        with subprocess.Popen([SEXTANT, "index", "-q"], cwd=self.tree, env=environment(), stderr=subprocess.DEVNULL) as run:
            deadline = time.monotonic() + TIMEOUT
            while run.poll() is None and time.monotonic() < deadline:
                with suppress(OSError):
                    for child in Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split():
                        if b"stuck.c" in Path(f"/proc/{child}/cmdline").read_bytes():
                            os.kill(int(child), number)
                time.sleep(0.02)
            run.kill()
        self.assertEqual(run.returncode, 0)
        self.assert_lost(f"signal {number.value}")
        self.assertEqual(self.fields("precise", "def", "n", "--path", "good.c"), [True])

    def test_a_killed_or_aborted_worker_costs_one_unit_until_the_next_run(self):
        for number in signal.SIGKILL, signal.SIGABRT, signal.SIGXCPU:
            self.index_ending_worker(number)
        (self.outside / "never.h").unlink()
        (self.outside / "never.h").touch()
        self.sextant("index")
        self.assertEqual(self.fields("precise", "def", "n"), [True, True])


class CrashTest(CompiledTest):
    def test_a_crash_inside_libclang_costs_one_unit(self):
        self.build({"good.c": PLAIN, "crash.c": "int n;\n#pragma clang __debug crash\n"})
        self.assertEqual(self.fields("path precise", "def", "n"), [("crash.c", False), ("good.c", True)])
        self.assertIn("ended with signal", self.clang_status()["problems"][0]["reason"])
        self.index({"crash.c": "int n;\n"})
        self.assertEqual(self.fields("precise", "def", "n"), [True, True])


class UpdateTest(CompiledTest):
    def setUp(self):
        super().setUp()
        self.write({"system.h": "#define SYSTEM 1\n"}, self.outside)
        files = {
            "inc/h.h": "struct a { int n; };\nstruct b { int n; };\ntypedef struct a t;\n",
            "a.c": '#include "h.h"\nint f(t *p) { return p->n; }\n',
            "b.c": '#include "../system.h"\n#if SYSTEM && __has_include("late.h")\nint late;\n#endif\n',
        }
        self.build(files, "cc -Iinc a.c", "cc b.c")

    def assert_updates(self, files, parsed):
        self.index(files)
        self.assertEqual(self.clang_status()["parsed"], parsed)
        fresh = self.outside / f"fresh{time.monotonic_ns()}.db"
        self.sextant("index", ".", "--db", fresh, "-j1")
        for question in ("symbols", "--all", "a.c"), ("symbols", "--all", "b.c"), ("info", "n"):
            self.assertEqual(self.objects(*question), self.objects(*question, "--db", fresh))
        self.assertEqual(self.clang_status() | {"parsed": 2}, self.clang_status("--db", fresh))
        self.sextant("check")

    def test_a_header_edit_changes_what_an_unchanged_file_means(self):
        self.assert_updates({"notes.txt": "n"}, parsed=0)
        self.assertEqual(self.fields("path", "refs", "a::n"), ["a.c", "inc/h.h"])
        self.assert_updates({"inc/h.h": "\nstruct a { int n; };\nstruct b { int n; };\ntypedef struct b t;\n"}, 1)
        self.assertEqual(self.fields("path line", "refs", "a::n"), [("inc/h.h", 2)])

    def test_a_new_header_that_hides_another(self):
        self.assert_updates({"h.h": "typedef struct c { int n; } t;\n"}, parsed=1)
        self.assertEqual(self.fields("path", "refs", "c::n", "--precise"), ["a.c", "h.h"])

    def test_headers_that_appear_or_lie_outside_and_commands_that_change(self):
        self.assert_updates({"late.h": ""}, parsed=1)
        self.assertEqual(self.fields("precise", "def", "late"), [True])
        self.assert_updates({"../system.h": "#define SYSTEM 0\n"}, parsed=1)
        self.assertEqual(self.fields("precise", "def", "late"), [False])
        self.assert_updates({"compile_commands.json": self.commands("cc -Iinc -DX a.c", "cc b.c")}, 1)

    def test_a_snapshot_has_the_facts(self):
        self.sextant("snapshot", self.outside / "s.db")
        self.assertEqual(self.objects("refs", "a::n", "--db", self.outside / "s.db"), self.objects("refs", "a::n"))


if __name__ == "__main__":
    unittest.main()
