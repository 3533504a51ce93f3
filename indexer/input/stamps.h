/* The part of a walk that takes most of its time: asking the kernel about each file. Private to
 * input/. */
#ifndef SEXTANT_INPUT_STAMPS_H
#define SEXTANT_INPUT_STAMPS_H

#include "input/walk.h"

/* Gives a stamp to each file that `needs_stamp`, on several threads. Passes over any that is not
 * a regular file, or that the rules do not admit as it is. `root` is a descriptor. */
void tree_stamp_files(struct tree *tree, const struct walk_rules *rules, int root);

#endif
