"""Calls through pointers and virtual methods, with no build.

`// -> a b` ends a line whose call may reach those functions in that way, and no others.
"""

import unittest
from collections import defaultdict

from harness import TreeTest


class Edges(TreeTest):
    def expected(self):
        return {
            (path, number): set(line.partition("// ->")[2].split())
            for path, text in self.FILES.items()
            for number, line in enumerate(text.split("\n"), 1)
            if "// ->" in line
        }

    def functions(self):
        rows = [row for path in self.FILES for row in self.objects("symbols", path)]
        return [row for row in rows if row["role"] == "def" and row["kind"] in ("function", "macro")]

    def rows(self, command, function):
        place = "%s:%d:%d" % (function["path"], function["line"], function["column"])
        return self.objects(command, "--at", place, status=None)

    def assert_edges_hold(self):
        onwards, back = defaultdict(set), defaultdict(set)
        for function in self.functions():
            for row in self.rows("callees", function):
                if row.get("targets"):
                    onwards[row["path"], row["line"]].add(row["found"])
            for row in self.rows("callers", function):
                if row["via"] and function["kind"] == "function":
                    back[row["path"], row["line"]].add(function["qualified_name"])
        expected = {place: names for place, names in self.expected().items() if names}
        self.assertEqual(dict(onwards), expected)
        self.assertEqual(dict(back), expected)


class C(Edges):
    FILES = {
        "ops.h": """typedef int (*reader)(int);
struct ops { const char *name; reader read; int (*write)(int); };
struct timer { void (*fire)(void); int (*read)(int); };
struct file { const struct ops *ops; struct timer timer; };
#define LOAD(x) (x)
#define OPS(r, w) { "made", r, w }
void on_timeout(struct timer *timer, void (*handler)(void));
void each(int (*visit)(int));
""",
        "disk.c": """#include "ops.h"
static int disk_read(int n) { return n; }
static int disk_write(int n) { return n; }
static int clock_read(int n) { return n; }
const struct ops disk_ops = { .read = disk_read, .write = &disk_write };
struct timer clock = { .read = clock_read };
""",
        "net.c": """#include "ops.h"
static int net_read(int n) { return n; }
static int net_write(int n) { return n; }
static int made_read(int n) { return n; }
static int made_write(int n) { return n; }
static int fast_read(int n) { return n; }
static int slow_read(int n) { return n; }
static const struct ops net_ops[] = { { "net", net_read, (int (*)(int))net_write }, OPS(made_read, made_write) };
void choose(struct ops *ops, int fast) { ops->read = fast ? fast_read : slow_read; }
""",
        "io.c": """#include "ops.h"
int io_read(struct file *f) { return f->ops->read(1); } // -> disk_read net_read made_read fast_read slow_read
int io_write(struct file *f) { return (*f->ops->write)(1); } // -> disk_write net_write made_write
int io_load(struct file *f) { return LOAD(f->ops->write)(1); } // -> disk_write net_write made_write
int io_time(struct file *f) {
    reader copy = f->timer.read;
    return copy(1); // -> clock_read
}
void on_timeout(struct timer *timer, void (*handler)(void)) { timer->fire = handler; }
void tick(struct file *f) { f->timer.fire(); } // -> expire
void each(int (*visit)(int)) { visit(1); } // -> count
""",
        "user.c": """#include "ops.h"
#include <signal.h>
static void expire(void) {}
static int count(int n) { return n; }
static void first(void) {}
static void second(void) {}
static void hook(void) {}
static void picked(void) {}
static void on_signal(int n) {}
static void on_action(int n) {}
static void forgotten(void) {}
static void (*steps[])(void) = { first, [3] = second };
static const struct { const char *name; void (*run)(void); } commands[] = { { "a", first } };
void (*global_hook)(void) = hook;
void (*unread)(void) = forgotten;
typedef void action(void);
static action *pick(void) { return picked; }
int main(int i) {
    struct timer timer;
    struct sigaction sa;
    on_timeout(&timer, expire);
    each(count);
    steps[i](); // -> first second
    commands[i].run(); // -> first
    global_hook(); // -> hook
    pick()(); // -> picked
    signal(SIGINT, on_signal);
    sa.sa_handler = on_action;
}
""",
        "idioms.c": """typedef void hook(void);
struct link { void (*watch)(struct link *, hook *); hook *ready; };
static void store(struct link *link, hook *f) { link->ready = f; }
static void on_ready(void) {}
static struct link tcp = { store };
void connect_to(struct link *link) { link->watch(link, on_ready); } // -> store
void poll_once(struct link *link) { link->ready(); } // -> on_ready
static void late(void) {}
static void inner(void) {}
static struct arms { int size; hook *last; } arms = {
#ifdef A
    1,
#else
    2,
#endif
    late };
static struct mixed { int tag; union { hook *code; long data; }; } mixed = { 1, { inner } };
void use_arms(void) { arms.last(); } // -> late
void use_mixed(void) { mixed.code(); } // -> inner
""",
        "pasted.c": """struct attribute { int (*show)(void); };
#define ATTRIBUTE(name) struct attribute name##_attribute = { .show = name##_show }
static int size_show(void) { return 1; }
ATTRIBUTE(size);
int show(struct attribute *a) { return a->show(); } // -> size_show
""",
    }

    def test_each_call_reaches_what_is_stored_and_nothing_else(self):
        self.assert_edges_hold()

    def test_a_call_is_marked_in_every_form(self):
        self.assertEqual(self.fields("found via", "callers", "disk_read"), [("io_read", "ops::read")])
        self.assertRegex(self.lines("callers", "disk_read")[0], r"^io\.c:2:int io_read.*  \[via ops::read\]$")
        self.assertIn("[via ops::read]", self.lines("callers", "disk_read", "--vimgrep")[0])
        self.assertIn("via ops::read", self.on_terminal("callers", "disk_read"))
        self.assertEqual(self.lines("callers", "disk_read", "--tree"), ["disk_read", "  io_read  io.c:2  [via ops::read]"])
        self.assertIn('  n1 -> n0 [style=dashed] [label="via ops::read"];', self.lines("callers", "disk_read", "--dot"))
        self.assertEqual(self.fields("via", "callers", "each"), [None])

    def test_a_macro_or_an_attribute_may_make_the_call(self):
        self.index({"m.c": """#define APPLY(f) f(1)
#define SCOPED(f) __attribute__((cleanup(f)))
void one(int n) {}
void release(int *n) {}
void user(void) { SCOPED(release) int n; APPLY(one); }
"""})
        for name in "one", "release":
            self.assertEqual(self.fields("found via", "callers", name), [("user", None)])
        self.assertEqual(self.fields("found", "callees", "user"), ["SCOPED", "release", "APPLY", "one"])

    def test_a_member_of_an_unnamed_struct_is_named_after_its_variable(self):
        self.assertEqual(self.fields("via", "callers", "first"), ["steps", "commands::run"])

    def test_an_address_that_is_not_understood_is_told(self):
        self.index({"old.c": "long sum;\nvoid old(void) {}\nvoid add(void) { sum = (long)old + 1; }\n"})
        self.assertIn("is taken at old.c:3", self.on_terminal("callers", "old", status=1))

    def test_a_function_that_a_macro_defines_beside_its_table_is_listed(self):
        self.index({"show.c": """struct viewer { int (*open)(void); };
#define VIEWER(name) static int name##_open(void) { return 0; } struct viewer name = { .open = name##_open }
VIEWER(stats);
"""})
        self.assertEqual(self.fields("name line inferred_from", "implementations", "viewer::open"), [("stats_open", 3, "VIEWER")])

    def test_direct_leaves_them_out(self):
        self.assertEqual(self.objects("callers", "disk_read", "--direct", status=1), [])
        self.assert_finds_nothing("callees", "io_read", "--direct")

    def test_path_chooses_among_the_calls_and_not_the_stores(self):
        self.assertEqual(self.fields("found", "callers", "disk_read", "--path", "io.c"), ["io_read"])

    def test_an_address_that_cannot_be_followed_is_told(self):
        for name, where in (
            ("on_signal", "passed to signal at user.c:27"),
            ("on_action", "stored in sigaction::sa_handler at user.c:28"),
            ("forgotten", "stored in unread at user.c:15"),
        ):
            with self.subTest(name):
                said = self.on_terminal("callers", name, status=1)
                self.assertIn(where, said)
                self.assertNotIn("no calls of", said)

    def test_naming_a_function_takes_its_address(self):
        self.assertEqual(self.fields("line access", "refs", "disk_read", "--access", "address"), [(5, ["address"])])
        self.assert_finds_nothing("refs", "disk_read", "--access", "read")

    def test_implementations_have_their_tables(self):
        self.assertEqual(
            self.fields("name role table", "implementations", "ops::read"),
            [("disk_read", "def", "disk_ops"), ("net_read", "def", "net_ops"), ("made_read", "def", "net_ops")]
            + [("fast_read", "def", None), ("slow_read", "def", None)],
        )
        self.assertEqual(self.lines("implementations", "ops.write", "--path", "disk.c"), ["disk.c:3:static int disk_write(int n) { return n; }  [in disk_ops]"])
        self.assertEqual(self.fields("stores", "implementations", "--at", "io.c:10:39"), [[{"table": None, "path": "user.c", "line": 21}]])

    def test_a_plain_name_stands_for_every_pointer_that_is_spelt_so(self):
        self.assertEqual(len(self.objects("implementations", "read")), 6)
        self.assertEqual(self.fields("name", "implementations", "visit"), ["count"])

    def test_a_pointers_signature_is_whole(self):
        self.assertEqual(self.fields("signature", "info", "ops::write"), ["int (*write)(int)"])
        self.assertEqual(self.fields("signature", "info", "each::visit"), ["int (*visit)(int)"])

    def test_what_is_no_pointer_says_so(self):
        self.assertIn("'ops::name' is no pointer", self.on_terminal("implementations", "ops::name", status=1))
        self.assertIn("did you mean steps", self.on_terminal("implementations", "stepz", status=1))

    def test_assumptions_rule_out_stores(self):
        self.index({"arm.c": """#include "ops.h"
void a(void) {}
void b(void) {}
#ifdef A
struct timer t = { a };
#else
struct timer t = { .fire = b };
#endif
"""})
        self.assertEqual(self.fields("name", "implementations", "timer::fire", "--assume", "A", "--path", "arm.c"), ["a"])
        self.assertEqual(self.objects("callers", "b", "--assume", "A", status=1), [])


class Many(TreeTest):
    FILES = {
        "a.c": "".join(f"void f{n}(void) {{ leaf(); }}\n" for n in range(12))
        + "void (*table[])(void) = { %s };\n" % ", ".join(f"f{n}" for n in range(12))
        + "void run(int i) { table[i](); }\n"
    }

    def test_a_tree_folds_many_targets(self):
        self.assertEqual(self.lines("callees", "run", "--tree", "--depth", "3"), ["run", "  table  a.c:14  [via table: 12 targets]"])

    def test_json_lists_them_and_goes_no_further(self):
        self.assertEqual(sorted(self.fields("found targets", "callees", "run", "--depth", "3")), sorted((f"f{n}", 12) for n in range(12)))

    def test_paths_go_through_them(self):
        self.assertEqual(len(self.objects("paths", "run", "leaf", "--limit", "50")), 12)


class Cxx(Edges):
    FILES = {
        "shape.h": """#include <functional>
struct Shape { virtual ~Shape() {} virtual int area() const = 0; int twice() const; };
struct Square : Shape { ~Square(); int area() const override; };
struct Cube : Square { int area() const override { return 6; } };
struct Round : Shape {};
struct Ring : Round { ~Ring() {} };
struct Circle : Round { int area() const override { return 3; } };
struct Plot { int area() const { return 0; } };
class Button {
public:
    explicit Button(void (*callback)()) : callback_(callback) {}
    void press() { callback_(); } // -> beep
    std::function<void()> on_close;
    void close() { on_close(); } // -> Menu::quit
private:
    void (*callback_)();
};
struct Loop { virtual void post(void (*task)()) = 0; };
struct Inline : Loop { void post(void (*task)()) override { task(); } }; // -> later
struct Menu { static void quit() {} void open() {} };
""",
        "shape.cc": """#include "shape.h"
int Square::area() const { return 1; }
int Shape::twice() const { return 2 * area(); } // -> Square::area Cube::area Circle::area
int any(const Shape &s) { return s.area(); } // -> Square::area Cube::area Circle::area
int round(Round *r) { return r->area(); } // -> Circle::area
int square(Square *s) { return s->area(); } // -> Cube::area
int named(Square *s) { return s->Square::area(); }
int value() { Square s; return s.area() + Square().area(); }
Square::~Square() {}
void drop(Shape **all) { delete all[0]; } // -> Square::~Square Ring::~Ring
void drop_round(Round *r) { delete r; } // -> Ring::~Ring
void later() {}
void start(Loop *loop) { loop->post(later); } // -> Inline::post
void beep() {}
void (Menu::*chosen)() = &Menu::open;
void build(Menu *menu) {
    Button button(beep);
    button.on_close = Menu::quit;
    (menu->*chosen)(); // -> Menu::open
}
""",
    }

    def test_each_call_reaches_the_overrides_that_its_receiver_allows(self):
        self.assert_edges_hold()

    def test_via_is_the_method_that_the_call_names(self):
        self.assertEqual(
            self.fields("found via", "callers", "Cube::area"),
            [("Shape::twice", "Shape::area"), ("any", "Shape::area"), ("square", "Square::area")],
        )
        self.assertEqual(self.fields("found", "callers", "Square::area", "--direct"), ["square", "named", "value", "value"])
        self.assertEqual(self.fields("found", "callees", "any", "--direct"), ["Shape::area"])

    def test_an_override_may_spell_its_parameters_in_another_way(self):
        self.index({"spelt.cc": """typedef int Id;
struct Base { virtual void a(Id); virtual void b(unsigned); virtual void c(char *); virtual void d(int); };
using Parent = Base;
struct Heir : Parent { void a(int) {} void b(unsigned int) {} void c(char p[]) {} void d(Base *) {} };
"""})
        self.assertEqual([self.fields("qualified_name", "implementations", "Base::" + name, status=None) for name in "abcd"], [["Heir::a"], ["Heir::b"], ["Heir::c"], []])
        self.assertEqual(self.fields("name", "implementations", "Base"), ["Heir"])

    def test_a_class_tree_may_be_deep(self):
        self.index({"deep.cc": "struct C0 { virtual void m() {} };\n" + "".join(f"struct C{n + 1} : C{n} {{ void m() {{}} }};\n" for n in range(200))})
        self.assertEqual(len(self.objects("implementations", "C0::m")), 200)

    def test_delete_calls_the_destructor(self):
        self.assertEqual(self.fields("name found via resolved", "callers", "Shape::~Shape"), [("~Shape", name, None, True) for name in ("drop", "drop_round")])
        self.assertEqual(self.fields("name", "implementations", "Shape::~Shape"), ["~Square", "~Ring"])

    def test_implementations_are_overrides_and_heirs(self):
        self.assertEqual(self.fields("qualified_name role", "implementations", "Shape::area"), [("Square::area", "def"), ("Cube::area", "def"), ("Circle::area", "def")])
        self.assertEqual(self.fields("name", "implementations", "Shape"), ["Square", "Cube", "Round", "Ring", "Circle"])
        self.assertEqual(self.fields("name", "implementations", "Square"), ["Cube"])


if __name__ == "__main__":
    unittest.main()
