/* LuaJIT has syntax that Lua's grammar lacks. Most of it can be rewritten as Lua of the same
 * length, with every name in its place and its role. Private to the engine.
 *
 *     const n = a != b ? t?.x : 1_000      local n = a ~= b < t .x < 10000
 *     n += 1                               n  = 1
 *
 * Short functions (`x -> x`) and `~=` as an assignment are left as they are. */
#ifndef SEXTANT_EXTRACT_TREESITTER_LUAJIT_H
#define SEXTANT_EXTRACT_TREESITTER_LUAJIT_H

#include "util/slice.h"

/* The caller owns the result, which is as long as `text`. */
char *luajit_rewrite(struct slice text);

#endif
