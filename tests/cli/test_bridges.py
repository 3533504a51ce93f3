"""Symbols that one language declares and another defines."""

import unittest

from marked import Marked


class Jni(Marked):
    FILES = {
        "java/net/Socket.java": """package net;
class Socket {
    native void /*open*/open0();
    native void /*set*/set_up();
    native void /*send1*/send(int a);
    native void /*send2*/send(byte[] a, String b);
    native void /*close*/close0(int how);
    static class Peer { native void /*name*/name(); }
    void run() { /*open*/open0(); /*close*/close0(1); /*send2*/send(null, ""); }
}
""",
        "java/web/Socket.java": "package web;\nclass Socket { native void open0(); }\n",
        "native/socket.cpp": """
extern "C" JNIEXPORT void JNICALL /*=open*/Java_net_Socket_open0(JNIEnv *env, jobject self) {}
extern "C" void /*=set*/Java_net_Socket_set_1up(JNIEnv *env, jobject self) {}
extern "C" void /*=send1*/Java_net_Socket_send__I(JNIEnv *env, jobject self, jint a) {}
extern "C" void /*=send2*/Java_net_Socket_send___3BLjava_lang_String_2(JNIEnv *env) {}
extern "C" void /*=name*/Java_net_Socket_00024Peer_name(JNIEnv *env, jobject self) {}
static void /*=close*/shut(JNIEnv *env, jobject self, jint how) {}
static const JNINativeMethod methods[] = {{(char *)"close0", (char *)"(I)V", (void *)/*close*/shut}};
""",
        "native/other.c": "static void shut(void) {}\nvoid name(void) {}\n",
    }

    def test_marks(self):
        self.assert_marks_hold()

    def test_a_plain_name_leads_across(self):
        self.assertEqual(self.fields("name", "def", "close0"), ["shut"])
        self.assertEqual(self.fields("scope", "callers", "Java_net_Socket_open0"), ["run"])

    def test_a_method_of_another_package_is_not_joined(self):
        self.assert_finds_nothing("def", "--at", "java/web/Socket.java:2:28")

    def test_a_search_for_text_is_by_spelling(self):
        self.assertEqual(self.fields("path", "search", "Java_net_Socket_open0"), ["native/socket.cpp"])


class Linker(Marked):
    FILES = {
        "lib.h": "int /*sum*/sum(int);\nint /*copy*/copy(void);\nint /*grow*/grow(void);\nint /*serve*/Serve(void);\n"
        "struct /*=pair*/pair { int a; };\nint /*swap*/swap(void);\n",
        "lib.c": """#include "lib.h"
int /*=sum*/sum(int a) { return /*copy*/copy() + /*grow*/grow() + /*serve*/Serve() + /*swap*/swap(); }
int /*=trap*/trap(void) { return 0; }
""",
        "own.c": "static int sum(void) { return 1; }\n",
        "copy.S": ".globl copy\n/*=copy*/copy:\n    call /*sum*/sum\n    ret\n",
        "darwin.S": ".globl _swap\n/*=swap*/_swap:\n    call /*trap*/_trap\n    ret\n",
        "src/lib.rs": """
extern "C" { fn /*sum*/sum(a: i32) -> i32; }
#[no_mangle]
pub extern "C" fn /*=grow*/grow() -> i32 { unsafe { /*sum*/sum(1) } }
mod own { fn grow() {} fn sum() {} }
""",
        "main.go": """package main
// #include "lib.h"
import "C"
//export Serve
func /*=serve*/Serve() { var p C./*pair*/struct_pair; C./*sum*/sum(p.a) }
func sum() {}
""",
    }

    def test_marks(self):
        self.assert_marks_hold()


PORT = """|.type TAB, /*table*/Table
|.type NODE, struct /*node*/node
|.define LAST, TAB:rdi
|.macro /*=saveP*/save; push rbx; .endmacro
static void build(void) {
  |->/*=enterP*/vm_enter:
  |  /*saveP*/save
  |  mov rax, TAB:rbx->/*size*/size; add rax, LAST->/*size*/size
  |  mov rax, NODE:rbx[1]->/*weight*/size
  |  mov rcx, /*limit*/LIMIT
  |  call extern /*grow*/lj_tab_grow
  |  jmp ->/*leaveP*/vm_leave
  |->/*=leaveP*/vm_leave:
  |  jmp ->/*enterP*/vm_enter
  |->exit:
}
"""


class DynAsm(Marked):
    FILES = {
        "table.h": "#define /*=limit*/LIMIT 4\ntypedef struct { int /*=size*/size; } /*=table*/Table;\n"
        "struct /*=node*/node { int /*=weight*/size; };\n",
        "table.c": "void /*=grow*/lj_tab_grow(void) {}\n",
        "x64.dasc": PORT.replace("P*/", "_x64*/"),
        "arm.dasc": PORT.replace("P*/", "_arm*/"),
        "vm.h": "void lj_vm_enter(void);\nvoid do_exit(void);\n",
        "api.c": '#include "vm.h"\nvoid run(void) { lj_vm_enter(); do_exit(); }\n',
    }

    def test_marks(self):
        self.assert_marks_hold()

    def test_a_function_of_c_leads_to_its_label_in_each_port(self):
        for name in ["lj_vm_enter"], ["--at", "api.c:2:18"]:
            self.assertEqual(self.fields("path", "def", *name), ["arm.dasc", "x64.dasc"])

    def test_a_label_has_the_callers_of_its_symbol(self):
        for name in ["vm_enter"], ["--at", "x64.dasc:6:6"]:
            self.assertIn("api.c", self.fields("path", "callers", *name))

    def test_one_word_behind_a_prefix_is_chance(self):
        self.assert_finds_nothing("def", "do_exit")


class Grammars(Marked):
    FILES = {
        "calc.y": """%{ struct item { int value; }; %}
%union { int /*=value*/value; }
%token /*=number*/NUMBER
%type </*value*/value> /*sum*/sum
%%
input: /*sum*/sum ;
/*=sum*/sum: /*number*/NUMBER | /*sum*/sum '+' /*number*/NUMBER ;
""",
        "other.y": "%token NUMBER\n%%\nsum: NUMBER ;\n",
        "calc.l": "%x /*=state*/QUOTED\n/*=digit*/DIGIT [0-9]\n%%\n</*state*/QUOTED>{/*digit*/DIGIT}+ ;\n",
    }

    def test_marks(self):
        self.assert_marks_hold()


class CMakeNames(Marked):
    FILES = {
        "CMakeLists.txt": "macro(ADD_TOOL name)\nendmacro()\nAdd_Tool(a)\nadd_library(Demo::core ALIAS core)\n",
        "tool.c": "void add_tool(void) {}\n",
    }

    def test_a_command_is_found_in_any_case(self):
        self.assertEqual(self.fields("path", "def", "ADD_TOOL"), ["CMakeLists.txt"])
        self.assertEqual(self.fields("line", "refs", "Add_Tool"), [1, 3])

    def test_a_target_may_have_colons(self):
        self.assertEqual(self.fields("line", "def", "Demo::core"), [4])


class Builds(Marked):
    FILES = {
        "net/Kconfig": "config /*=pump*/PUMP\n\ttristate\nconfig VALVE\n\tdepends on /*pump*/PUMP\nconfig SIZE\n\tint\n",
        "net/Makefile": "obj-$(/*pump*/CONFIG_PUMP) += pump.o\n",
        "configs/small_defconfig": "/*pump*/CONFIG_PUMP=m\n",
        "net/pump.c": """
#define /*=own*/CONFIG_SIZE 4
#if defined(/*pump*/CONFIG_PUMP) || defined(/*pump*/CONFIG_PUMP_MODULE)
static struct id ids[/*own*/CONFIG_SIZE] = {{.compatible = "/*=card*/acme,card"}};
int on(void *node) { return IS_ENABLED(/*pump*/CONFIG_PUMP) && of_device_is_compatible(node, "/*card*/acme,card"); }
#endif
""",
        "net/start.S": "#ifdef /*pump*/CONFIG_PUMP\n#endif\n",
        "tools/fake.c": "#define CONFIG_PUMP 1\n#define IRQ_HIGH 0\n",
        "include/dt/irq.h": "#define /*=high*/IRQ_HIGH 4\n",
        "dts/soc.dtsi": "#include <dt/irq.h>\n/ { /*=uart*/uart0: serial {}; };\n",
        "dts/other.dtsi": "/ { uart0: serial {}; };\n",
        "dts/part.dtsi": "&/*?uart*/uart0 {};\n",
        "dts/board.dts": '#include "soc.dtsi"\n&/*uart*/uart0 { compatible = "/*card*/acme,card"; irq = </*high*/IRQ_HIGH>; };\n',
    }

    def test_marks(self):
        self.assert_marks_hold()

    def test_the_name_of_a_module_leads_to_its_option(self):
        self.assertEqual(self.fields("path line", "def", "CONFIG_PUMP_MODULE"), [("net/Kconfig", 1)])


if __name__ == "__main__":
    unittest.main()
