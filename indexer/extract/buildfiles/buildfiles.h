/* The languages that configure and build a program. Each function reads the whole text of an
 * empty analysis, and records all its facts. Private to the scanner. */
#ifndef SEXTANT_EXTRACT_BUILDFILES_BUILDFILES_H
#define SEXTANT_EXTRACT_BUILDFILES_BUILDFILES_H

#include "facts/analysis.h"

/* An option is recorded under the name that C and Make know it by: `config NET` defines
 * CONFIG_NET. */
void kconfig_scan(struct analysis *analysis);

/* A .config or a defconfig. */
void defconfig_scan(struct analysis *analysis);

void make_scan(struct analysis *analysis);

/* Commands ignore letter case, so functions and macros are recorded in lower case. */
void cmake_scan(struct analysis *analysis);

#endif
