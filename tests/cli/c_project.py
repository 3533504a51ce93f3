"""A C project of some dozens of files, made from a seed, for the comparisons with other indexers.

Each module has what ordinary C has: a header with a guard, macros, types, a table of function
pointers, statics, loops, labels, #if arms, comments and strings. Modules call each other.
"""

import random

THINGS = "tank pump valve gauge boiler filter nozzle mixer sump meter heater cooler vent tap".split()
VERBS = "open close flush prime drain check reset start stop tune".split()
FIELDS = "level limit rate count depth width speed load age mark".split()

HEADER = """/* The {thing}, and what is done with one. */
#ifndef {THING}_H
#define {THING}_H

#include <stddef.h>

#define {THING}_MAX {number}
#define {THING}_CLAMP(value) ((value) > {THING}_MAX ? {THING}_MAX : (value))

enum {thing}_state {{
    {THING}_IDLE,
    {THING}_BUSY = 2,
    {THING}_BROKEN,
}};

struct {thing} {{
    enum {thing}_state {thing}_now;
    int {thing}_{a}, {thing}_{b};
    char {thing}_label[{THING}_MAX];
    struct {thing} *{thing}_next;
}};

typedef struct {thing} {thing}_t;
typedef int (*{thing}_hook)(struct {thing} *self);

struct {thing}_methods {{
    int (*{thing}_run)(struct {thing} *self, int amount);
}};

extern int {thing}_total;

{prototypes}

#endif
"""

SOURCE = """#include "{thing}.h"
#include "{other}.h"

int {thing}_total;
static const char *{thing}_title = "a {thing}, not a {other}_total";

static int {thing}_scale(int amount)
{{
    return {THING}_CLAMP(amount * {number});
}}
{functions}
static const struct {thing}_methods {thing}_table = {{
    .{thing}_run = {thing}_{verb},
}};

int {thing}_dispatch({thing}_t *self)
{{
    if (!{thing}_title)
        return 0;
    return {thing}_table.{thing}_run(self, 1);
}}
"""

FUNCTIONS = [
    """
int {thing}_{verb}(struct {thing} *self, int amount)
{{
    int before = self->{thing}_{a};
    self->{thing}_{a} = {thing}_scale(amount); /* not {other}_dispatch */
    {thing}_total += amount;
    return before + {other}_total;
}}
""",
    """
int {thing}_{verb}(struct {thing} *self, int amount)
{{
    struct {thing} *each;
    for (each = self; each; each = each->{thing}_next) {{
        if (each->{thing}_now == {THING}_BROKEN)
            goto out;
        each->{thing}_{b}++;
    }}
    amount = {other}_{verb}(NULL, amount);
out:
    return amount;
}}
""",
    """
#ifdef {THING}_FAST
int {thing}_{verb}(struct {thing} *self, int amount)
{{
    return self ? amount : {THING}_MAX;
}}
#else
int {thing}_{verb}(struct {thing} *self, int amount)
{{
    switch (self->{thing}_now) {{
    case {THING}_IDLE:
        self->{thing}_now = {THING}_BUSY;
        break;
    default:
        self->{thing}_label[0] = 0;
    }}
    return {other}_{verb}(NULL, {thing}_scale(amount));
}}
#endif
""",
]


def files(seed=1):
    """The text of each file, by path."""
    chance = random.Random(seed)
    made = {}
    for thing in THINGS:
        a, b = chance.sample(FIELDS, 2)
        other = chance.choice([name for name in THINGS if name != thing])
        words = dict(thing=thing, THING=thing.upper(), other=other, a=a, b=b, number=chance.randint(2, 99))
        prototypes = "\n".join(f"int {thing}_{verb}(struct {thing} *self, int amount);" for verb in VERBS)
        functions = "".join(chance.choice(FUNCTIONS).format(**words, verb=verb) for verb in VERBS)
        made[f"src/{thing}.h"] = HEADER.format(**words, prototypes=prototypes)
        made[f"src/{thing}.c"] = SOURCE.format(**words, functions=functions, verb=chance.choice(VERBS))
    return {path: text.encode() for path, text in made.items()}


def read(tree):
    """The same for a real project."""
    return {str(p.relative_to(tree)): p.read_bytes() for p in tree.rglob("*.[ch]") if p.is_file()}
