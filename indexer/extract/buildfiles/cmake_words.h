/* The words that CMake itself gives a meaning. Commands are given in lower case. */
#ifndef SEXTANT_EXTRACT_BUILDFILES_CMAKE_WORDS_H
#define SEXTANT_EXTRACT_BUILDFILES_CMAKE_WORDS_H

#include "facts/facts.h"

bool cmake_is_built_in(struct slice command);

/* What a command other than set() defines with its first argument, or KIND_UNKNOWN. */
enum kind cmake_defined_kind(struct slice command);

/* Whether a bare argument is a constant, an operator or a common keyword of a command. */
bool cmake_is_keyword(struct slice word);

#endif
