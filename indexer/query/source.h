/* One file's stored text and analysis, decoded only as far as it is asked about.
 *
 * A source is loaded again and again, to reuse its buffers. Whatever it hands out is borrowed
 * until the next source_load, unless a function says less. Offsets count bytes of the text, BOM
 * included: the file as it was saved, or its UTF-8 if it has another encoding. On a damaged record
 * the accessors give empty answers, and source_check fails: call it after using a file, before
 * trusting what it gave. */
#ifndef SEXTANT_QUERY_SOURCE_H
#define SEXTANT_QUERY_SOURCE_H

#include "base/encoding.h"
#include "query/query.h"
#include "store/file.h"
#include "store/hit_range.h"

struct source;

struct line {
    uint32_t number;   /* from 1; 0 where there is no such line */
    uint32_t offset;   /* of its first byte, after any BOM: a column is hit.offset - offset + 1 */
    struct slice text; /* without its line end */
};

/* A definition that holds other code: a function, macro, type or namespace. */
struct extent {
    struct slice name; /* unqualified; `data` is NULL where there is no extent */
    enum kind kind;
    uint32_t name_offset, start, end;
};

struct source *source_new(void);
void source_free(struct source *source); /* accepts NULL */

bool source_load(struct source *source, struct query *query, const struct indexed_file *file,
                 GError **error);

/* Quicker, but the file then seems to be plain text, without occurrences. */
bool source_load_text(struct source *source, struct query *query, const struct indexed_file *file,
                      GError **error);

/* What is declared for the indexed file at `path`; nothing if there is none. */
bool query_encoding(struct query *query, const char *path, struct encoding *encoding,
                    GError **error);

bool source_check(const struct source *source, GError **error);

/* Never LANGUAGE_C_OR_CXX. */
enum language source_language(struct source *source);

/* All of the text. */
struct slice source_text(struct source *source);

/* The file as it was saved: what is declared for it, its size, and its bytes. */
struct encoding source_encoding(const struct source *source);
size_t source_saved_size(const struct source *source);
void source_append_saved(struct source *source, GString *out);

/* LF, CRLF and a lone CR each end a line. Both are quickest when asked in rising order. */
struct line source_line_at(struct source *source, uint32_t offset);
struct line source_line(struct source *source, uint32_t number);
uint32_t source_line_count(struct source *source);

/* Each replaces the contents of `hits`, an array of struct hit, in order of offset. An outline
 * has the definitions and declarations, but for arguments, locals and labels. */
void source_hits(struct source *source, GArray *hits);
void source_outline(struct source *source, GArray *hits);
void source_hits_of(struct source *source, struct slice name, GArray *hits);

/* The same a range at a time, for answers that may be as long as the file: see hit_range.h. */
struct hit_range source_ranges(const struct source *source);
void source_hits_in(struct source *source, struct hit_range *range, GArray *hits);
void source_outline_in(struct source *source, struct hit_range *range, GArray *hits);
void source_hits_of_in(struct source *source, struct slice name, struct hit_range *range,
                       GArray *hits);

/* Comments, strings and included names, in order. */
const struct span *source_spans(struct source *source, size_t *count);

/* The innermost function around `offset`, and the macro whose parameters or body hold it. */
struct extent source_function_at(struct source *source, uint32_t offset);
struct extent source_macro_at(struct source *source, uint32_t offset);

/* The name by which a function that a macro heads is found; empty for any other. */
struct slice source_headed_name(struct source *source, struct extent function);

/* What an inferred definition is inferred from: a macro's head, or the macros that make it. */
struct slice source_inferred_from(struct source *source, const struct hit *definition);

/* What a definition spans, if it holds other code. */
struct extent source_extent_of(struct source *source, const struct hit *definition);

/* Each replaces the contents of `out`: with the qualified name of the function around `offset`
 * (empty if none), and with that of a definition or declaration. */
void source_qualified_scope(struct source *source, uint32_t offset, GString *out);
void source_qualified_name(struct source *source, const struct hit *hit, GString *out);

/* The #if conditions around `offset`, outermost first. The caller frees with g_strfreev. */
char **source_conditions(struct source *source, uint32_t offset);

#endif
