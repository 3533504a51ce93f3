"""What the names of C and C++ mean with no build."""

import unittest

from harness import TreeTest
from marked import Marked


class Receivers(Marked):
    """Few functions below spell the struct that they use, and so many files have the members' names
    that those with no name that leads to it are passed over."""

    FILES = {
        "pool.h": """
struct pool { int /*=lock*/lock; struct { int /*=depth*/depth; } /*=stats*/stats, *more; };
typedef struct pool pool_t;
typedef pool_t *handle_t;
struct job { int id; struct pool *owner, own; handle_t spare_pool[2]; };
struct other { int /*=other.lock*/lock; struct other *peer; };
extern struct pool *main_pool;
struct pool *get(void);
struct job *first(void);
#define QUEUE(name, type) struct name { type *head; }
QUEUE(queue, struct pool);
#define DECLARE(name) extern struct pool name##_storage
DECLARE(idle);
#define POOL struct pool
extern POOL *by_macro;
""",
        "macros.h": """#include "pool.h"
#define boss owner
#define CURRENT (first()->owner)
#define SAME(x) (x)
#define LATEST SAME(CURRENT)
#define PICK(job, kind) ((job)->kind##_pool[0])
#define FIELD(name) (first()->owner->name)
#define HOLD(x) ((x)->/*?lock*/lock)
#define HOLD_NEAR() (near->/*?lock*/lock)
""",
        "member.c": """#include "macros.h"
int a(struct job *j) { return j->owner->/*lock*/lock + j->own./*lock*/lock + j->spare_pool[j->id]->/*lock*/lock; }
int b(struct other *o) { return o->peer->/*other.lock*/lock; }
""",
        "typedef.c": '#include "macros.h"\nint a(handle_t h) { return h->/*lock*/lock + h->more->/*depth*/depth; }\n',
        "global.c": """#include "macros.h"
int a(void) { return main_pool->/*lock*/lock; }
int b(void) { return get()->/*lock*/lock; }
int c(void) { return idle_storage.stats./*?depth*/depth; }
int d(void) { return by_macro->/*lock*/lock; }
int e(struct queue *q) { return q->head->/*lock*/lock; }
""",
        "macro.c": """#include "macros.h"
int a(struct job *j) { return j->boss->/*lock*/lock; }
int b(void) { return LATEST->/*lock*/lock; }
int c(struct job *j) { return PICK(j, spare)->/*lock*/lock; }
int d(void) { return FIELD(/*lock*/lock); }
""",
        "typeof.c": """#include "macros.h"
static typeof(first()->owner) saved;
int a(void) { return saved->/*lock*/lock; }
""",
        "auto.c": '#include "macros.h"\nint a(struct job *j) { __auto_type p = j->owner; return p->/*lock*/lock; }\n',
        "braces.c": '#include "macros.h"\nstruct job job = { 1, 0, { ./*lock*/lock = 1 } };\n',
        "path.c": '#include "macros.h"\nstruct job other = { 1, 0, { ./*stats*/stats./*depth*/depth = 1 } };\n',
        "local.c": """#include "macros.h"
int a(int i) { static const struct entry { int /*=entry.lock*/lock; } all[] = { { 1 } }; return all[i]./*entry.lock*/lock; }
int b(void *v) { union { void *raw; struct pool *p; } u; u.raw = v; return u.p->/*lock*/lock; }
int c(struct pool *p, int n) { return n-->p->/*lock*/lock; }
""",
        "made.h": """#include "macros.h"
struct header8 { int /*=header.lock*/lock; };
#define HEADER(bits, s) ((struct header##bits *)(s))
#define COUNT(j, name) do { ((j)->owner)->name++; } while (0)
#define ALIGNED(declaration) declaration
struct padded { ALIGNED(struct pool inner); };
struct _Widget { int /*=widget.lock*/lock; };
#define DECLARE_TYPE(name) typedef struct _##name name;
DECLARE_TYPE(Widget)
""",
        "made.c": """#include "made.h"
int a(char *s) { return HEADER(8, s)->/*header.lock*/lock; }
void b(struct job *j) { COUNT(j, /*lock*/lock); }
int c(Widget *w) { return w->/*widget.lock*/lock; }
""",
        **{f"many/{n}.c": f"struct s{n} {{ int lock, depth, stats; }};\n" for n in range(400)},
        "body.inc": "local->/*?lock*/lock = 1;\n",
    }

    def test_no_use_is_passed_over(self):
        self.assert_marks_hold()

    def test_a_function_with_no_such_name_is(self):
        self.index({"far.c": "int f(void) { return mystery()->lock; }\n"})
        self.assertNotIn("far.c", self.fields("path", "refs", "pool::lock"))
        self.assertIn("far.c", self.fields("path", "refs", "pool::lock", "--path", "far.c"))


class C(Marked):
    FILES = {
        "include/core.h": """
struct /*=tag*/node { struct /*tag*/node */*=node.next*/next; int /*=node.size*/size; };
typedef struct { int /*=blob.size*/size; struct node head; } blob_t;
struct task {
    union { int /*=task.size*/size; long wide; };
    struct { int /*=inner.size*/size; } inner;
    blob_t *(*make)(struct node *);
    struct node /*=task.link*/link;
};
struct /*opaque*/hidden;
extern int /*shared*/shared;
struct task *running(void);
#define current running()
#define owner_of(p, type, member) ((type *)((char *)(p) - __builtin_offsetof(type, member)))
#define COMMON int /*=made.flags*/flags;
struct file { COMMON
    int mode; };
#define node_alias node
#define HANDLER(name) static int on_##name(struct task *task)
""",
        "src/use.c": """#include "core.h"
int /*=shared*/shared, /*=variable*/node;
struct /*=opaque*/hidden { int size; };
static int /*=use.step*/step(void) { return /*variable*/node; }
int chains(struct task *t, blob_t b, void *p, struct node *n, struct file *f, int link)
{
    struct task made = { .inner = { ./*inner.size*/size = 1 }, ./*task.link*/link./*node.size*/size = 2 };
    n->/*node.next*/next->/*node.size*/size = b./*blob.size*/size + b.head./*node.size*/size;
    t->/*task.size*/size = t->inner./*inner.size*/size + ((blob_t *)p)->/*blob.size*/size;
    current->/*task.size*/size = owner_of(n, struct task, /*task.link*/link)->/*task.size*/size;
    ((struct node_alias *)p)->/*node.size*/size = f->/*made.flags*/flags + /*use.step*/step();
    mystery(p)->/*?node.size*/size = t
        ->/*task.size*/size;
    return (*t->make)(n)->/*blob.size*/size;
}
HANDLER(tick) { return task->/*task.size*/size; }
static HANDLER(idle)

int /*=public*/public(void) { return 0; }
#define SIZE_OF(x) ((x)->/*?blob.size*/size)
""",
        "src/other.c": """#include "core.h"
static int /*other.step*/step(void);
#ifdef WIDE
static long /*=arms*/width(void) { return 8; }
#else
static int /*=arms*/width(void) { return 4; }
#endif
/* static */ int user(struct /*opaque*/hidden *h) { return /*other.step*/step() + /*shared*/shared + /*arms*/width(); }
int /*=other.step*/step(void) { return /*public*/public(); }
""",
        "tools/copy.c": "struct node { int /*=copy.size*/size; };\nint f(struct node *n) { return n->/*copy.size*/size; }\n",
    }

    def test_each_use_means_its_symbol(self):
        self.assert_marks_hold()

    def test_a_qualified_name_means_that_member_alone(self):
        for name in "task::size", "task.size":
            self.assertEqual(self.fields("path line qualified_name", "def", name)[0], ("include/core.h", 5, "task::size"))
        self.assertEqual(self.fields("line", "def", "task.inner.size"), [6])
        self.assertEqual(self.fields("line", "def", "blob_t::size"), [3])
        self.assert_finds_nothing("refs", "no_such_struct::size")

    def test_a_class_that_has_a_method_in_one_arm_does_not_mean_its_bases(self):
        self.index({"arms.cc": "struct A { void h() {} };\n#ifdef L\nstruct B : A { void h() {} };\n#else\nstruct B : A {};\n#endif\n"})
        self.assertEqual(self.fields("line", "def", "B::h"), [3])

    def test_a_field_that_the_same_use_of_a_macro_declares_is_the_likeliest(self):
        event = "EVENT(e,\n ARGS(size),\n FIELDS(FIELD(int, size)),\n ASSIGN(entry->size = size;));\n"
        self.index({"events.h": event + event.replace("(int, size)", "(int, other)")})
        self.assertEqual(self.fields("path line resolved", "def", "--at", "events.h:4:16"), [("events.h", 3, False)])
        self.assertNotIn("events.h", self.fields("path", "def", "--at", "events.h:8:16"))

    def test_a_static_overload_does_not_make_the_others_static(self):
        self.index({
            "run.h": "void run(int);\n",
            "run.cc": '#include "run.h"\nstatic void run();\nvoid run(int) {}\n',
            "user.cc": '#include "run.h"\nvoid f() { run(1); }\n',
        })
        self.assertEqual(self.fields("path line", "def", "--at", "user.cc:2:12"), [("run.cc", 3)])

    def test_a_macro_in_a_struct_may_be_asked_for_as_its_member(self):
        self.index({"socket.c": "struct socket { int raw;\n#define family raw\n};\nint f(struct socket *s) { return s->family; }\n"})
        self.assertEqual(self.fields("line", "def", "socket::family"), [2])
        self.assertEqual(self.fields("line", "refs", "socket::family"), [2, 4])
        self.assert_finds_nothing("refs", "include/core.h")

    def test_unsure_rows_are_counted_marked_and_can_be_left_out(self):
        result = self.sextant("refs", "blob_t::size")
        self.assertIn(b"2 unsure", result.stderr)
        self.assertEqual(self.on_terminal("refs", "blob_t::size").count("[unsure"), 2)
        self.assertEqual(len(self.lines("refs", "blob_t::size", "--resolved")), 4)

    def test_a_line_alone_stands_for_what_it_defines(self):
        self.assertEqual(self.fields("path line", "refs", "--at", "src/use.c:4"), [("src/use.c", 4), ("src/use.c", 11)])
        self.assertIn("several names", self.refusal("def", "--at", "src/use.c:8"))

    def test_line_ends_and_a_bom_change_nothing(self):
        self.MARKED = {path: "\n" + text for path, text in self.MARKED.items()}
        self.FILES = {path: "\n" + text for path, text in self.FILES.items()}
        self.index({path: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode() for path, text in self.FILES.items()})
        self.assert_marks_hold()


class Cxx(Marked):
    FILES = {
        "lib.h": """#include <map>
#include <memory>
#include <vector>
namespace lib {
inline namespace v1 {
struct /*=Item*/Item { Item(int); int /*=Item.id*/id; int /*Item.get*/get() const; };
}
struct Other { int /*=Other.id*/id; int /*=Other.get*/get() { return /*Other.id*/id; } };
/// Something with an area.
struct Shape { virtual int /*=Shape.area*/area() const { return 0; } int /*=Shape.sides*/sides; };
struct Square : Shape { int /*=Square.area*/area() const override { return this->/*Shape.sides*/sides; } };
template <class T> struct Box { T /*=Box.held*/held; T *operator->() { return &held; } };
void /*put.int*/put(int);
void /*put.item*/put(const /*Item*/Item &);
Item *make(int);
Other *make(const char *);
}
""",
        "lib.cc": """#include "lib.h"
namespace lib {
Item::Item(int id) : /*Item.id*/id(id) {}
// Its number.
int Item::/*=Item.get*/get() const { return /*Item.id*/id; }
void /*=put.int*/put(int) {}
void /*=put.item*/put(const Item &item) {}
}
""",
        "use.cc": """#include "lib.h"
using lib::Item;
using Items = std::vector<std::unique_ptr<Item>>;
int all(Items &items, std::map<int, lib::Other> &others, lib::Box<lib::Other> box, lib::Shape *shape)
{
    using namespace lib;
    for (const auto &item : items)
        /*put.int*/put(item->/*Item.get*/get()), /*put.item*/put(*item);
    auto found = others.find(1);
    Square square;
    auto *made = new /*Item*/Item(3);
    return found->second./*Other.id*/id + box->/*Other.get*/get() + box./*Box.held*/held./*Other.id*/id + made->/*Item.id*/id +
        shape->/*Shape.area*/area() + square./*Square.area*/area() + square./*Shape.sides*/sides +
        make("name")->/*Other.id*/id + make(unknown)->/*?Other.id*/id + std::get<1>(unknown)./*?Item.id*/id;
}
struct Late { int /*=outer.late*/late; };
namespace inner {
int early(Late value) { return value./*outer.late*/late; }
struct Late { int /*=inner.late*/late; };
}
struct Top { int rank; };
struct Left : virtual Top {};
struct Right : virtual Top { int /*=Right.rank*/rank; };
struct Bottom : Left, Right { int get() { return /*?Right.rank*/rank; } };
#ifdef SMALL
template <class T> struct List : std::vector<T> {};
#else
template <class T> struct List { void /*=List.clear*/clear() {} };
#endif
void empty(List<int> list) { list./*List.clear*/clear(); }
template <class T> int any(T t) { return t./*?Item.get*/get(); }
""",
    }

    def test_each_use_means_its_symbol(self):
        self.assert_marks_hold()

    def test_info_needs_no_build(self):
        [get] = self.objects("info", "Item::get")
        self.assertEqual((get["name"], get["signature"], get["comment"]), ("lib::Item::get", "int Item::get() const", "Its number."))
        [shape] = self.objects("info", "lib::Shape")
        self.assertEqual((shape["derived"], shape["members"]), (["lib::Square"], ["lib::Shape::area", "lib::Shape::sides"]))
        self.assertEqual(self.fields("bases", "info", "Square"), [["lib::Shape"]])
        self.assertEqual(self.fields("overrides", "info", "Square::area"), [["lib::Shape::area"]])
        self.assertEqual(self.fields("overridden_by", "info", "Shape::area"), [["lib::Square::area"]])

    def test_callers_reach_an_override_and_a_constructor(self):
        self.assertEqual(self.fields("line", "callers", "Square::area"), [13, 13])
        self.assertEqual(self.fields("line", "callers", "Item::Item"), [11])


class MacrosAndAssumptions(TreeTest):
    FILES = {
        "calls.c": "#define CALL(n) long sys_##n(void)\n#define NOTE(x)\nNOTE(a) NOTE(b c)\n"
        "CALL(read) NOTE(.) { return 0; }\nlong user(void) { return sys_read(); }\n",
        "tools/copy.c": "long sys_read(void) { return 1; }\n",
        "own.c": "#define FAST\n#ifdef FAST\nint quick;\n#endif\n",
        "a/util.h": "int clamp;\n",
        "z/util.h": "int twice;\n",
        "z/two.c": '#ifdef FAST\n#include "util.h"\n#endif\n',
    }

    def test_a_copy_elsewhere_does_not_hide_what_a_macro_makes(self):
        self.assertEqual(self.fields("path line", "def", "sys_read"), [("calls.c", 4), ("tools/copy.c", 1)])
        self.assertEqual(self.fields("path line", "def", "--at", "calls.c:5:26"), [("calls.c", 4)])

    def test_a_files_own_define_and_own_folder_come_before_an_assumption(self):
        self.assertEqual(self.fields("path", "def", "quick", "--assume", "!FAST"), ["own.c"])
        self.assertEqual(self.fields("path", "def", "clamp", "--assume", "!FAST"), ["a/util.h"])
        self.sextant("def", "twice", "--assume", "!FAST", status=1)


class OtherProgram(TreeTest):
    FILES = {
        "include/sys/calls.h": "#define CALL(n) long sys_##n(void)\nlong sys_open(void);\nlong shared(void);\n",
        "fs/open.c": "#include <sys/calls.h>\nCALL(open) { return 0; }\n",
        "tools/test/helpers.h": "long sys_open(void);\n",
        "tools/test/helpers.c": '#include "helpers.h"\nlong sys_open(void) { return 1; }\n',
        "tools/lib/shared.c": '#include "../../include/sys/calls.h"\nlong shared(void) { return 1; }\n',
    } | {f"{top}include/{folder}/any.h": "" for top in ("", "tools/") for folder in ("sys", "net", "asm")}

    def test_its_function_does_not_define_what_the_tree_declares(self):
        self.assertEqual(self.fields("path", "def", "sys_open"), ["fs/open.c", "tools/test/helpers.c"])
        self.assertEqual(self.fields("path", "def", "--at", "include/sys/calls.h:2:6"), ["fs/open.c"])

    def test_info_joins_the_declaration_to_what_the_macro_makes(self):
        paragraphs = self.sextant("info", "sys_open").stdout.decode().split("\n\n")
        self.assertEqual([("fs/open.c" in each, "sys/calls.h" in each, "helpers" in each) for each in paragraphs],
                         [(True, True, False), (False, False, True)])

    def test_unless_it_includes_that_declaration(self):
        self.assertEqual(self.fields("path", "def", "--at", "include/sys/calls.h:3:6"), ["tools/lib/shared.c"])


class Endless(TreeTest):
    FILES = {
        "loop.cc": "struct A : B { int x; };\nstruct B : A {};\ntypedef T U;\ntypedef U T;\n#define M(a) M(a)\n"
        "int f(B b, T t) { auto v = v; return b.y + t.x + v.x + M(b).x + " + "(" * 5000 + "b" + ")" * 5000 + ".x; }\n",
    }

    def test_what_is_defined_by_itself_is_unsure(self):
        self.assertEqual(self.fields("resolved", "refs", "A::x"), [True, False, False, False, False])


if __name__ == "__main__":
    unittest.main()
