"""Which declaration is in sight: blocks, classes, `using`, and the specialisations of templates."""

import unittest

from marked import Marked


class Blocks(Marked):
    FILES = {
        "types.h": """
struct /*=outer*/item { int /*=outer.size*/size; struct { int /*=part.size*/size; } /*=part*/part; void (*run)(void); };
typedef struct item /*=alias*/item_t;
enum { /*=limit*/LIMIT };
""",
        "blocks.c": """#include "types.h"
int /*=total*/total, /*=variable*/done;
void blocks(void)
{
    /*alias*/item_t before = { ./*outer.size*/size = /*limit*/LIMIT };
    {
        struct /*outer*/item early;
        struct /*=inner*/item { long /*=inner.size*/size; enum { /*=inner.limit*/LIMIT } kind; };
        typedef struct /*inner*/item /*=inner.alias*/item_t;
        /*inner.alias*/item_t late;
        late./*inner.size*/size = early./*outer.size*/size + /*inner.limit*/LIMIT;
        { enum { /*=innermost*/LIMIT }; late.size = /*innermost*/LIMIT; }
    }
    struct /*outer*/item after;
    after./*outer.size*/size = /*limit*/LIMIT;
    typedef struct /*later*/link link_t;
    struct /*=later*/link { link_t */*=later.next*/next; } *first = 0;
    first->next->/*later.next*/next = 0;
    { extern int /*total*/total; int /*helper*/helper(void); /*total*/total = /*helper*/helper(); }
}
int /*=helper*/helper(void)
{
    static void *table[] = { &&/*label*/done, (void *)&&/*label*/done };
    long step = &&again - &&/*label*/done;
    asm goto("" : : "r"(/*variable*/done) : : /*label*/done);
    asm_volatile_goto("" :::: again, /*label*/done);
    report(total ? 1 : /*variable*/done, total && /*variable*/done);
again:
/*=label*/done:
    return 0;
}
#define EACH(each, array) for (struct item *each = array; each->run; each++)
int sum(void *all) { EACH(one, all) total += one->/*outer.size*/size; return total; }
void ahead(void) { struct item; struct item *p; struct item { int /*=ahead*/size; }; p->/*ahead*/size = 0; }
static void start(void) {}
struct item old = { /*part*/part: { /*part.size*/size: 1 }, run: start, /*outer.size*/size: 2 };
""",
    }

    def test_each_use_means_its_symbol(self):
        self.assert_marks_hold()

    def test_an_old_designator_stores_a_function(self):
        self.assertEqual(self.fields("name", "implementations", "item::run"), ["start"])


class Classes(Marked):
    FILES = {
        "table.h": """
extern int /*global*/size;
typedef long /*=global.type*/Count;
enum { /*=global.max*/Max = 9, /*=global.red*/red };
enum class Colour { /*=colour.red*/red, /*=colour.green*/green };
enum class Fruit { /*=fruit.red*/red };
struct Table {
    enum { /*=table.max*/Max = 2 };
    typedef int /*=table.type*/Count;
    static int size, rows[Max], spare;
    static int /*=table.make*/make(int) { return 0; }
    long count();
    friend int peek(Table) { return /*table.size*/size; }
};
struct Palette { using enum Colour; Colour first() { return /*colour.red*/red; } Colour last(); };
namespace a { int /*=a.depth*/depth; extern int copy; }
namespace b { int /*=b.depth*/depth; }
""",
        "table.cc": """#include "table.h"
int /*=global*/size;
int Table::/*=table.size*/size = /*table.max*/Max;
int Table::rows[/*table.max*/Max] = { %s /*table.size*/size, /*table.make*/make(/*table.type*/Count(1)) };
int Table::spare = Table{}.count() + /*table.size*/size, second = /*global*/size;
int other = /*global*/size + /*global.max*/Max;
/*global.type*/Count Table::count() { return /*table.type*/Count(); }
int a::copy(/*a.depth*/depth);
Colour Palette::last() { return /*colour.green*/green; }
namespace c { using a::depth; }
namespace d { using namespace b; int f() { return /*b.depth*/depth; } }
namespace c { int g() { return /*a.depth*/depth + c::/*a.depth*/depth + d::/*b.depth*/depth; } }
namespace c::inner { int /*=inner.depth*/depth; int h() { return /*inner.depth*/depth; } }
namespace e { void /*=e.put*/put(int) {} }
namespace f { using e::put; void /*=f.put*/put(int, int) {} void both() { /*e.put*/put(1); /*f.put*/put(1, 2); } }
namespace g { void /*=g.put*/put(char *) {} }
namespace h { using e::put; using g::put; void both() { /*e.put*/put(1); h::/*g.put*/put(nullptr); } }
namespace i { using enum Fruit; namespace j { int /*=j.red*/red; int f() { return /*j.red*/red + i::/*fruit.red*/red; } } }
struct Deep { int depth; int f() { using a::depth; return /*a.depth*/depth; } };
void directives() { { using namespace a; /*?a.depth*/depth = 1; } { using namespace b; /*?b.depth*/depth = 2; } }
namespace mine { struct Text { int /*=length*/length; }; }
namespace theirs { struct Text { int /*=length*/length; }; }
#ifdef OWN
using mine::Text;
#else
using theirs::Text;
#endif
int measure(Text text) { return text./*length*/length; }
void blocks(Colour colour, Fruit fruit)
{
    switch (colour) { using enum Colour; case /*colour.red*/red: break; }
    switch (fruit) { using enum Fruit; case /*fruit.red*/red: break; }
    { using a::depth; /*a.depth*/depth = /*global.red*/red; }
    { using b::depth; /*b.depth*/depth = (int)Palette::/*colour.green*/green; }
    { union { int /*=union.size*/size; float real; }; /*union.size*/size = 1; }
    /*global*/size = 2;
}
""" % ("0, " * 100),
    }

    def test_each_use_means_its_symbol(self):
        self.assert_marks_hold()


class Templates(Marked):
    FILES = {
        "templates.cc": """#include <tuple>
#include <vector>
struct A { int /*=a*/x; };
struct B { int /*=b*/x; A a; };
template <class T> struct List {
    typedef T value_type;
    struct Cursor { value_type &operator*(); T *operator->(); };
    Cursor begin();
    value_type head;
};
template <class T> struct Info { enum { /*=primary*/key }; };
template <> struct Info<A> { enum { /*=of.a*/key }; };
template <> struct Info<B *> { enum { /*=of.pointer.b*/key }; };
template <class T> struct Info<T *> { enum { /*=of.pointer*/key }; T target; };
template <class T> struct Info<T &> { enum { /*=of.reference*/key }; };
template <class T> struct Info<List<T>> { enum { /*=of.list*/key }; T element; };
template <bool C, class T, class F> struct If { typedef T type; };
template <class T, class F> struct If<false, T, F> { typedef F type; };
template <class T, class U> struct Same { enum { /*=differ*/value }; };
template <class T> struct Same<T, T> { enum { /*=same*/value }; };
template <class T> int unbound() { return Info<T>::/*?of.a*/key; }
template <class T> struct Pipe { int end; int shut(); };
template <> struct Pipe<A> { int /*=pipe.a.end*/end; int shut(); int peer(Pipe<B> other) { return other./*pipe.shut*/shut(); } };
template <class T> int Pipe<T>::/*=pipe.shut*/shut() { return end; }
int Pipe<A>::/*=pipe.a.shut*/shut() { return /*pipe.a.end*/end + Pipe<A>()./*pipe.a.shut*/shut(); }
struct Reader { ALWAYS_INLINE(B field(int index) const); };
B Reader::/*=field*/field(int index) const { return Reader()./*field*/field(index); }
void load(const std::string &text) {}
void /*=load.stream*/load(std::istream &in) { std::stringstream text; /*load.stream*/load(text); }
typedef A *Handle;
void take(int, B);
void use(List<A> list, Info<A *> pointer, Info<List<B>> nested, std::tuple<A, B> tuple, std::vector<B> all)
{
    for (auto &each : list) each./*a*/x = list.begin()->/*a*/x + list.head./*a*/x;
    Info<B>::/*primary*/key + Info<A>::/*of.a*/key + Info<B *>::/*of.pointer.b*/key;
    Info<Handle>::/*of.pointer*/key + Info<A &>::/*?of.reference*/key + Info<List<A>>::/*of.list*/key;
    pointer.target./*a*/x = nested.element./*b*/x + Same<A, A>::/*same*/value + Same<A, B>::/*differ*/value;
    If<true, A, B>::type yes;
    If<false, A, B>::type no;
    yes./*a*/x = no./*b*/x + std::get<1>(tuple)./*b*/x;
    auto [number, part] = no;
    part./*a*/x = number;
    take(1, { ./*b*/x = 1, .a{ ./*a*/x = 2 } });
    all.push_back({ ./*b*/x = 1 });
    all = { { ./*b*/x = 1 } };
}
""",
    }

    def test_each_use_means_its_symbol(self):
        self.assert_marks_hold()


class OpenSpecialisations(Marked):
    FILES = {
        "traits.h": """
template <class T> struct Traits { enum { /*=primary*/key }; };
#ifdef WINDOWS
template <> struct Traits<short> { enum { /*=short*/key }; };
#endif
template <> struct Traits<char> { enum { /*=char*/key }; };
template <> struct Traits<signed char> { enum { /*=signed*/key }; };
template <class T> struct Traits<T[]> { enum { /*=array*/key }; };
struct S {};
template <class T> struct Plain { typedef T type; };
template <class T> struct Plain<const T> { typedef T type; };
template <> struct Traits<S> { enum { /*=s*/key }; };
enum class Size { Small, Large };
template <Size> struct Bytes { enum { value }; };
template <> struct Bytes<Size::Large> { enum { /*=large*/value }; };
template <class T> struct Big { enum { /*=any*/value }; };
template <class T> requires (sizeof(T) > 8) struct Big<T> { enum { /*=big*/value }; };
template <class T> struct Box { int count; void fill(); };
template <class T> struct Box<T *> { int /*=pointers*/count; void fill(); };
template <class U> void Box<U *>::fill() { /*pointers*/count = 1; }
struct Pair { static constexpr S none{}; struct { int /*=inner*/x; } only; };
""",
        "private.cc": '#include "traits.h"\nstruct P { int x; };\ntemplate <> struct Traits<float> { enum { key }; };\n',
        "use.cc": """#include "traits.h"
int sure = Traits<S *>::/*primary*/key + Traits<Plain<const S>::type>::/*s*/key + Bytes<Size::Large>::/*large*/value;
int open = Traits<short>::/*?primary*/key + Traits<signed char>::/*?signed*/key + Big<S>::/*?any*/value;
int hidden = Traits<float>::/*?primary*/key;
int bound(Pair pair) { auto [only] = pair; return only./*inner*/x; }
""",
    }

    def test_each_use_means_its_symbol(self):
        self.assert_marks_hold()

    def test_an_unsure_use_gives_each_that_may_apply(self):
        self.assertEqual(self.fields("line", "def", "--at", "use.cc:3:68"), [16, 17])


class Includers(Marked):
    FILES = {
        "merge.h": "struct state;\nstruct options { struct state *state; };\n",
        "fast.c": '#include "merge.h"\nstruct state { int /*=fast*/paths; };\nint f(struct options *o) { return o->state->/*fast*/paths; }\n',
        "slow.c": '#include "merge.h"\nstruct state { int /*=slow*/paths; };\nint g(struct options *o) { return o->state->/*slow*/paths; }\n',
        "opcodes.def": "OPCODE(Add, /*?wide*/Wide)\n",
        "type.h": "struct Type { enum { /*=wide*/Wide }; };\n",
    }

    def test_each_use_means_its_symbol(self):
        self.assert_marks_hold()


class OtherLanguages(Marked):
    FILES = {
        "base.py": """class Base:
    def /*=py.run*/run(self): pass
class Heir(Base):
    def walk(self): return my_super()./*?py.run*/run()
    def run(self): return super()./*py.run*/run(), super(Heir, self)./*py.run*/run()
""",
        "a.js": """export function /*=js.f*/f() {}
export class Table {
  #rows = { count: 0 };
  /*=js.grow*/grow() {
    const again = () => this./*js.grow*/grow();
    return { next() { return this./*?js.grow*/grow(); } };
  }
}
""",
        "b.js": """import { f } from "./a.js";
function one() { { function /*=js.inner*/f() {} /*js.inner*/f(); } /*?js.f*/f(); }
function three(wide) { if (wide) { var /*=js.var*/f = function () {}; } /*?js.var*/f(); }
function two(wide) { if (wide) { function /*=js.lifted*/g() {} } /*js.lifted*/g(); }
""",
        "crate/Cargo.toml": '[package]\nname = "blocks"\n',
        "crate/src/lib.rs": """mod a { pub fn /*=rs.a*/f() {} }
mod b { pub fn /*=rs.b*/f() {} pub fn g() {} }
use a::f;
#[inline] fn one() { { use b::{f, g}; /*rs.b*/f(); } { use b::*; /*rs.b*/f(); } /*rs.a*/f(); }
fn two() { { let open = '{'; /*rs.inner*/f(); fn /*=rs.inner*/f() {} } /*rs.a*/f(); }
""",
        "pkg/a.go": "package pkg\ntype /*=go.outer*/T int\nfunc f() { { type /*=go.inner*/T int; var a /*go.inner*/T }; var b /*go.outer*/T }\n",
        "Task.java": """class /*=java.task*/Task {
    int /*=java.count*/count;
    void start() {
        new Runnable() { int /*=java.inner*/count; public void run() { /*java.inner*/count++; } };
        /*java.count*/count--;
        { class /*=java.local*/Task {} /*java.local*/Task local; }
        /*java.task*/Task next;
    }
}
""",
    }

    def test_each_use_means_its_symbol(self):
        self.assert_marks_hold()


if __name__ == "__main__":
    unittest.main()
