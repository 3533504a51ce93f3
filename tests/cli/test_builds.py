"""libclang reads a unit as the build's own compiler did."""

import shlex
import shutil
import subprocess
import unittest

from compiled import CompiledTest

SDK = {
    "sdk/inc/wide.h": "#define WIDE 1\n",
    "other/wide.h": "#define WIDE 0\n",
    "flags.cfg": "-DWIDE\n",
}
SOUGHT = "#include <wide.h>\n#if WIDE"

# The flags, and a source's start that is true only with them.
BOTH = [
    *[(flags, "#if WIDE") for flags in [
        "--define-macro=WIDE", "--define-macro WIDE=1", "-Wp,-DWIDE -UWIDE", "-Xpreprocessor -DWIDE",
        "--include=sdk/inc/wide.h", "--include sdk/inc/wide.h", "--imacros=sdk/inc/wide.h",
        "-Isdk/inc --imacros wide.h",
    ]],
    *[(flags, SOUGHT) for flags in [
        "--include-directory=sdk/inc", "--include-directory sdk/inc", "--include-directory-after=sdk/inc",
        "-iprefix sdk/ -iwithprefix inc", "-idirafter other -iprefix sdk/i -iwithprefixbefore nc",
        "--include-prefix=sdk/ --include-with-prefix=inc", "--include-prefix sdk/ --include-with-prefix-before inc",
        "--include-prefix=sdk/ --include-with-prefix-after=inc", "-I=/inc --sysroot=sdk",
        "-isysroot sdk -I =/inc", "-isystem sdk/inc -isystem other", "-Iother -Isdk/inc -isystem other",
    ]],
    ("--undefine-macro=__linux__", "#ifndef __linux__"),
    ("--optimize", "#ifdef __OPTIMIZE__"),
    ("--optimize=s", "#ifdef __OPTIMIZE_SIZE__"),
    ("--std c99", "#if __STDC_VERSION__ == 199901L"),
    ("-std=c11 --ansi", "#ifndef __STDC_VERSION__"),
    ("--language=c++", "#ifdef __cplusplus"),
    ("-fopenmp", "#if _OPENMP >= 201511"),
    ("-fopenmp -fno-openmp", "#ifndef _OPENMP"),
    ("-ffinite-math-only", "#if __FINITE_MATH_ONLY__"),
    ("-fstack-protector-strong", "#ifdef __SSP_STRONG__"),
    ("-O2 -fno-inline", "#ifdef __NO_INLINE__"),
    ("-xc++ -fno-threadsafe-statics", "#ifndef __cpp_threadsafe_static_init"),
]
GCC = [
    ("-fsanitize=undefined,address", "#ifdef __SANITIZE_ADDRESS__"),
    ("-fsanitize=thread -fno-sanitize=all", "#ifndef __SANITIZE_THREAD__"),
    ("", "#if !defined __clang__ && !defined __llvm__ && __GNUC__ >= 5"),
    ("", "#if defined __STDC_IEC_559__ && defined __STDC_ISO_10646__"),
    ("-ffreestanding", "#ifndef __STDC_ISO_10646__"),
    ("-ffast-math", "#ifndef __STDC_IEC_559__"),
    ("--machine-avx2 --machine=aes --machine bmi", "#if __AVX2__ && __AES__ && __BMI__"),
    ("--openmp --unsigned-char --def WIDE", "#if _OPENMP && __CHAR_UNSIGNED__ && WIDE"),
    ("-posix -frounding-math -fsignaling-nans", "#if _POSIX_SOURCE && __ROUNDING_MATH__ && __SUPPORT_SNAN__"),
    ("-O2 -D_GNU_SOURCE -D_FORTIFY_SOURCE=2", "".join(
        f"#include <{name}.h>\n" for name in "stdio stdlib math complex tgmath fcntl wchar pthread".split()) + "#if 1"),
    ("-fopenacc", "#ifdef _OPENACC"),
    ("-fopenmp", "#include <stdatomic.h>\n#include <omp.h>\n#if ATOMIC_INT_LOCK_FREE"),
    ("-Iother -I- -Isdk/inc", SOUGHT),
    ("--sysroot sdk '-I$SYSROOT/inc'", SOUGHT),
    ("--sysroot=other -isysroot sdk -isystem =/inc", SOUGHT),
]
CLANG = [
    ("--no-standard-includes", "#if !__has_include(<stdio.h>)"),
    ("-fsanitize=address", "#if __has_feature(address_sanitizer)"),
    ("-fopenmp -fopenmp-version=45", "#if _OPENMP == 201511"),
    ("-isysroot sdk -iwithsysroot /inc", SOUGHT),
    ("-xc++ -cxx-isystem sdk/inc", SOUGHT),
    ("--config ./flags.cfg", "#if WIDE"),
    ("-fgnuc-version=5", "#if __GNUC__ == 5"),
]


def installed(*programs):
    return unittest.skipUnless(all(map(shutil.which, programs)), f"needs {' and '.join(programs)}")


class BuildTest(CompiledTest):
    def assert_true_for_libclang(self, cases):
        """Each case is a command, and a source's start that ends with an #if."""
        files = {f"{i}.c": f"{start}\nint on;\n#endif\n" for i, (_, start) in enumerate(cases)}
        self.build(SDK | files, *(f"{command} -c {file}" for (command, _), file in zip(cases, files)))
        precise = dict(self.fields("path precise", "def", "on"))
        self.assertEqual([case for case, file in zip(cases, files) if not precise[file]], [])
        self.assertEqual(self.clang_status()["problems"], [])

    def preprocess(self, command, text):
        return subprocess.run([*shlex.split(command), "-E", "-P", "-"], input=text, cwd=self.tree,
                              capture_output=True, text=True, check=True).stdout


class FlagsTest(BuildTest):
    def assert_as(self, compiler, cases):
        self.write(SDK)
        for flags, start in cases:
            self.assertIn("int on;", self.preprocess(f"{compiler} {flags}", f"{start}\nint on;\n#endif\n"), flags)
        self.assert_true_for_libclang([(f"{compiler} {flags}", start) for flags, start in cases])

    @installed("gcc", "g++")
    def test_the_spellings_of_gcc(self):
        self.assert_as("gcc", BOTH + GCC)

    @installed("clang")
    def test_the_spellings_of_clang(self):
        self.assert_as("clang", BOTH + CLANG)

    def test_unknown_tuning_flags_cost_no_other(self):
        tuning = ["-xHost", "-xCORE-AVX2 -ipo -axAVX -fp-model precise", "-mtune=unheard-of", "-mfpmath=both",
                  "-Ounheard-of", "-fsanitize=unheard-of", "-fcf-protection=check"]
        self.assert_true_for_libclang([
            (f"x86_64-linux-gnu-gcc {flags} -m32 -mavx2 -std=c99", "#if __i386__ && __AVX2__ && __STDC_VERSION__ == 199901L")
            for flags in tuning
        ])

    def test_names_under_an_openmp_directive_are_resolved(self):
        source = "int n;\nvoid f(void) {\n#pragma omp parallel for\nfor (int i = 0; i < 9; i++) n = i;\n}\n"
        self.build({"a.c": source}, "gcc -fopenmp -c a.c")
        self.assertEqual(self.fields("precise", "refs", "n", "--access", "write"), [True])


class UnknownTest(BuildTest):
    """Where libclang cannot answer as the compiler would, nothing is precise that depends on it."""

    def test_the_arms_are_not_precise_and_the_rest_is(self):
        cases = [("gcc-12", "__has_builtin(__builtin_assume)"), ("clang-cl /DWIDE", "WIDE"),
                 ("g++-12 -fconcepts", "__cpp_concepts"), ("/none/gcc", "__GNUC__ > 9"),
                 ("/none/gcc-9", "__GNUC_MINOR__ > 1"), ("/none/icx", "defined __clang__"),
                 ("gcc -specs=my.specs", "WIDE"), ("gcc -fexec-charset=IBM1047", "'A' == 65"),
                 ("gcc -traditional-cpp", "__STDC__"), ("clang -fmodules", "__has_feature(modules)")]
        files = {f"{i}.c": f"/*\n#endif */\n#if 1 && \\\n {test}\nint arm;\n#else\nint arm;\n#endif\nint rest;\n"
                 for i, (_, test) in enumerate(cases)}
        self.build(files | {"my.specs": "*cpp:\n+ -DWIDE\n"},
                   *(f"{command} -c {file}" for (command, _), file in zip(cases, files)))
        self.assertEqual(self.fields("path precise", "def", "arm"), [(f, False) for f in files for _ in "12"])
        self.assertEqual(self.fields("precise", "def", "rest"), [True] * len(cases))

    def test_doubt_follows_macros_includes_and_declarations(self):
        self.build({
            "has.h": "#define HAS(x) __has_builtin(x)\n#if HAS(__builtin_assume)\n#define FAST\nint rest(void);\n#endif\n",
            "fast.h": "static int impl(void) { return 1; }\n", "slow.h": "static int impl(void) { return 2; }\n",
            "a.c": '#include "has.h"\n#ifdef FAST\n#include "fast.h"\n#else\n#include "slow.h"\n#endif\n'
                   "#ifdef HAS\nint rest(void) { return impl(); }\n#endif\n",
        }, "gcc -c a.c")
        self.assertEqual(set(self.fields("precise", "refs", "impl")), {False})
        self.assertEqual(self.fields("precise", "def", "rest"), [True])


class DefaultsTest(BuildTest):
    @installed("gcc")
    def test_the_whole_version_of_gcc(self):
        version = "__GNUC__ * 10000 + __GNUC_MINOR__ * 100 + __GNUC_PATCHLEVEL__"
        self.assert_true_for_libclang([("gcc", f"#if {version} == {self.preprocess('gcc', version).strip()}"),
                                       ("/none/gcc-7.3.1", f"#if {version} == 70301")])

    def test_posix_names_and_search_paths_in_the_environment(self):
        self.assert_true_for_libclang([
            ("c99", "#if __STDC_VERSION__ == 199901L"), ("c89", "#ifndef __STDC_VERSION__"),
            ("CPATH=none:sdk/inc gcc", SOUGHT), ("env C_INCLUDE_PATH=other gcc -Isdk/inc", SOUGHT),
            ("CPLUS_INCLUDE_PATH=sdk/inc C_INCLUDE_PATH=other g++", SOUGHT),
        ])

    def test_installed_compilers(self):
        cases = []
        for compiler in filter(shutil.which, ["cc", "c++", "gcc", "g++", "clang", "clang++"]):
            language, macro = ("c++", "__cplusplus") if "++" in compiler else ("c", "__STDC_VERSION__")
            cases.append((compiler, f"#if {macro} == {self.preprocess(f'{compiler} -x{language}', macro).strip()}"))
        self.assert_true_for_libclang(cases)

    def test_the_version_comes_from_a_name_a_link_or_an_installation_and_nothing_is_run(self):
        script = f"#!/bin/sh\ntouch {self.outside}/ran\n"
        self.write({"old/bin/g++": script, "old/lib/gcc/x86_64-linux-gnu/4.8.5/include/stddef.h": "",
                    "llvm/bin/clang-9": script})
        for program in "old/bin/g++", "llvm/bin/clang-9":
            (self.tree / program).chmod(0o755)
        (self.tree / "llvm/bin/c++").symlink_to("clang-9")
        self.assert_true_for_libclang([
            ("old/bin/g++", "#if __cplusplus == 199711L"),
            ("ccache llvm/bin/c++", "#if __cplusplus == 201402L"),
            ("/none/g++-9", "#if __cplusplus == 201402L"),
            ("/none/g++", "#if __cplusplus == 201703L"),
            ("/none/gcc-4.9", "#ifndef __STDC_VERSION__"),
            ("/none/arm-none-eabi-gcc-7.3.1", "#if __STDC_VERSION__ == 201112L && __arm__"),
            ("/none/gcc-15", "#if __STDC_VERSION__ > 201710L"),
            ("/none/g++-9 -std=c++11", "#if __cplusplus == 201103L"),
        ])
        self.assertFalse((self.outside / "ran").exists())


PROJECT = {
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.16)
project(shapes CXX)
add_executable(one area.cc one.cc)
add_executable(two two.cc)
target_precompile_headers(one PRIVATE shapes.h)
""",
    "shapes.h": "struct Square { int side; };\nstruct Cube { int side; };\n"
                "inline int half(Square s) { return s.side / 2; }\n",
    "area.cc": "int area(Square s) { return s.side * 2; }\n",
    "one.cc": "struct Own { int n; };\nint main() { return Cube{0}.side + Own{0}.n; }\n",
    "two.cc": "struct Own { int n; };\nint main() { return Own{0}.n; }\n",
    "sextant.conf": "exclude = build/\n",
}


class CMakeTest(BuildTest):
    def assert_full_facts(self, compiler, build):
        self.write(PROJECT)
        for unity in "OFF", "ON":
            subprocess.run(["cmake", "-S", self.tree, "-B", build, f"-DCMAKE_CXX_COMPILER={compiler}",
                            f"-DCMAKE_UNITY_BUILD={unity}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"],
                           check=True, capture_output=True)
            self.sextant("index", "--compile-commands", build / "compile_commands.json")
            self.assertEqual(self.clang_status()["problems"], [])
            uses = self.fields("path precise", "refs", "--at", self.at("shapes.h", "Square { int ", "side"))
            self.assertEqual(sorted(uses), [("area.cc", True), ("shapes.h", True), ("shapes.h", True)])
            self.assertEqual(self.fields("path", "refs", "--at", self.at("one.cc", "{ int ", "n")), ["one.cc"] * 2)
        self.sextant("index")
        self.assertEqual(self.clang_status()["parsed"], 0)
        self.index({"area.cc": "int area(Cube s) { return s.side; }\n"})
        self.assertEqual(self.fields("line", "def", "--at", self.at("area.cc", "s.", "side")), [2])
        self.sextant("check")

    @installed("cmake", "g++")
    def test_gcc_with_a_build_folder_in_the_tree(self):
        self.assert_full_facts("g++", self.tree / "build")

    @installed("cmake", "clang++")
    def test_clang_with_a_build_folder_outside(self):
        self.assert_full_facts("clang++", self.outside / "build")

    def test_bodies_in_the_trees_system_headers_are_read(self):
        body = "static inline int get_{}(void) {{ return n; }}\n"
        self.build({"a.c": 'int n;\n#include "own.h"\n', "own.h": "#pragma GCC system_header\n" + body.format("own"),
                    "b.c": "int n;\n#include <late.h>\n", "late/late.h": body.format("late")},
                   "cc a.c", "cc -idirafter late b.c")
        self.assertEqual(self.fields("precise", "refs", "n", "--access", "read"), [True, True])
