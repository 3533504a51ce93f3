/* A generator or a macro may put a prefix before each label of a file of assembly, so that the
 * symbol `lj_vm_call` is the label `vm_call`. */
#ifndef SEXTANT_MEASURE_IMPORT_PREFIXED_LABEL_H
#define SEXTANT_MEASURE_IMPORT_PREFIXED_LABEL_H

#include "facts/name.h"
#include "snapshot/source.h"

bool language_has_labels(enum language language);

/* Whether the definition of a function, in such a language, is a label and not C. */
bool definition_is_label(struct source *source, const struct hit *definition);

/* One symbol may end in a label's name by chance, as `do_exit` does. A prefix is believed once the
 * weights of its symbols add up to PREFIX_WEIGHT_MIN. */
enum { PREFIX_WEIGHT_MIN = 3 };
unsigned label_weight(const char *label, enum language language);

/* Whether a word of the path is a name for the processor that `uname -m` calls `machine`. */
bool path_names_machine(const char *path, const char *machine);

#endif
