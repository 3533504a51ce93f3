#include "syntax/analyser.h"

#include "scan/scan.h"

/* Raise one with any change to what is recorded for its languages: indexes then analyse those
 * files again. */
enum { TEXT_VERSION = 1, C_FAMILY_VERSION = 1 };

struct analyser {
    struct analysis analysis;
    struct scan scan;
};

int64_t analyser_identity(enum language language)
{
    return (language == LANGUAGE_TEXT ? TEXT_VERSION : C_FAMILY_VERSION) << 8 | language;
}

struct analyser *analyser_new(void)
{
    return g_new0(struct analyser, 1);
}

void analyser_trim(struct analyser *analyser)
{
    analysis_release(&analyser->analysis);
    scan_release(&analyser->scan);
}

void analyser_free(struct analyser *analyser)
{
    if (!analyser)
        return;
    analyser_trim(analyser);
    g_free(analyser);
}

/* Drops the occurrences that were keywords, and sums up the rest in their words' flags. */
static void summarise(struct analysis *analysis)
{
    size_t kept = 0;
    analysis->definitions = 0;
    VECTOR_FOREACH (const struct occurrence, occurrence, &analysis->occurrences) {
        if (occurrence->word == NONE)
            continue;
        unsigned flags = WORD_NAME;
        if (occurrence->role == ROLE_DEF) {
            flags |= occurrence->binding == NONE ? WORD_DEF | WORD_GLOBAL_DEF : WORD_DEF;
            analysis->definitions++;
        } else if (occurrence->role == ROLE_DECL) {
            flags |= WORD_DECL;
        }
        analysis->words.words.items[occurrence->word].flags |= flags;
        analysis->occurrences.items[kept++] = *occurrence;
    }
    analysis->occurrences.count = kept;
}

const struct analysis *analyser_run(struct analyser *analyser, struct slice text,
                                    enum language language)
{
    scan_text(&analyser->scan, &analyser->analysis, text, language);
    summarise(&analyser->analysis);
    return &analyser->analysis;
}
