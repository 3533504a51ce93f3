/* TypeScript has syntax that its grammar lacks, which can be rewritten at the same length. Private
 * to the engine.
 *
 *     interface Box<in out T> {          interface Box<       T> {
 *       (): T                              (): T
 *       <U>(other: U): U                  ;<U>(other: U): U
 */
#ifndef SEXTANT_EXTRACT_TREESITTER_TYPESCRIPT_H
#define SEXTANT_EXTRACT_TREESITTER_TYPESCRIPT_H

#include "util/slice.h"

/* The caller owns the result, which is as long as `text`. */
char *typescript_rewrite(struct slice text);

#endif
