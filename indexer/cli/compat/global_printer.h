/* Prints tags in Global's formats. */
#ifndef SEXTANT_CLI_COMPAT_GLOBAL_PRINTER_H
#define SEXTANT_CLI_COMPAT_GLOBAL_PRINTER_H

#include "cli/compat/global_options.h"
#include "cli/compat/tagged_tree.h"
#include "cmdline/output.h"

struct global_printer {
    const struct global_options *options;
    const struct tagged_tree *tree; /* whose tags come next; the caller sets it */
    size_t count;                   /* of tags printed */
    struct output output;
    char *working, *colour; /* `colour` is NULL for none */
    GString *pattern_name, *path, *shown_path;
};

void global_printer_open(struct global_printer *printer, const struct global_options *options);

/* Writes the rest, and says whether all was written that had a reader. */
bool global_printer_close(struct global_printer *printer);

/* Each is false once a write has failed. The first is a tag_request's visitor. */
bool global_print_tag(const struct tag *tag, void *printer);
bool global_print_word(struct global_printer *printer, const char *word);

#endif
