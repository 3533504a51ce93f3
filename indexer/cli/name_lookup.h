/* What `def` and `refs` share: from the arguments to a lookup, and from there to the listing. */
#ifndef SEXTANT_CLI_NAME_LOOKUP_H
#define SEXTANT_CLI_NAME_LOOKUP_H

#include "cli/command.h"

#define NAME_LOOKUP_OPTIONS                                                      \
    (BIT(OPTION_AT) | BIT(OPTION_PATH) | BIT(OPTION_KIND) | BIT(OPTION_ACCESS) | \
     BIT(OPTION_ASSUME) | BIT(OPTION_COVERED) | BIT(OPTION_JSON) | BIT(OPTION_DB))

/* `roles` is as in struct lookup_request. Sets `error` if it gives EXIT_TROUBLE. */
enum exit_status name_lookup_answer(struct reader *reader, const struct arguments *arguments,
                                    unsigned roles, GError **error);

#endif
