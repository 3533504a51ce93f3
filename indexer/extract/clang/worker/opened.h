/* Records each file that libclang opens, so that the indexer can tell whether one is private. */
#ifndef SEXTANT_EXTRACT_CLANG_WORKER_OPENED_H
#define SEXTANT_EXTRACT_CLANG_WORKER_OPENED_H

#include "util/bytes.h"

/* Appends their paths, as extract/clang/report.h describes. */
void opened_report(byte_vector *report);

#endif
