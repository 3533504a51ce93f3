/* One file's stored text and analysis, decoded only as far as it is asked about.
 *
 * A source is loaded again and again, to reuse its buffers. Whatever it hands out is borrowed
 * until the next source_load, unless a function says less. Offsets count bytes of the text, BOM
 * included: the file as it was saved, or its UTF-8 if it has another encoding. On a damaged record
 * the accessors give empty answers, and source_check fails: call it after using a file, before
 * trusting what it gave. */
#ifndef SEXTANT_SNAPSHOT_SOURCE_H
#define SEXTANT_SNAPSHOT_SOURCE_H

#include "facts/hit_range.h"
#include "snapshot/precise.h"
#include "snapshot/snapshot.h"
#include "store/records/analysis_record.h"
#include "util/encoding.h"

typedef struct source Source;

struct line {
    uint32_t number;   /* from 1; 0 where there is no such line */
    uint32_t offset;   /* of its first byte, after any BOM: a column is hit.offset - offset + 1 */
    struct slice text; /* without its line end */
};
DEFINE_VECTOR(line_vector, struct line)

/* A definition that holds other code: a function, macro, type or namespace. */
struct extent {
    struct slice name; /* unqualified; `data` is NULL where there is no extent */
    enum kind kind;
    uint32_t name_offset, start, end;
};

struct source *source_new(void);
void source_free(struct source *source); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

bool source_load(struct source *source, struct snapshot *snapshot, const struct indexed_file *file,
                 GError **error);

/* Fails with ERROR_NOT_FOUND if the snapshot has no such file. */
bool source_load_path(struct source *source, struct snapshot *snapshot, const char *path,
                      GError **error);

/* Quicker, but the file then seems to be plain text, without occurrences. */
bool source_load_text(struct source *source, struct snapshot *snapshot,
                      const struct indexed_file *file, GError **error);

/* What is declared for the indexed file at `path`; nothing if there is none. */
bool query_encoding(struct snapshot *snapshot, const char *path, struct encoding *encoding,
                    GError **error);

bool source_check(const struct source *source, GError **error);

const struct indexed_file *source_file(const struct source *source);

/* The one that it was loaded from; NULL for text that is in none, such as an old revision. */
struct snapshot *source_snapshot(const struct source *source);

/* For what another layer reads about this file on demand: room until the next load, and where to
 * put a failure, which source_check then reports. */
void *source_cache(struct source *source, const struct cache_slot *slot);
GError **source_late_error(struct source *source);

/* Never LANGUAGE_C_OR_CXX. */
enum language source_language(struct source *source);

/* All of the text; and some of it, which unpacks no more than that. */
struct slice source_text(struct source *source);
struct slice source_range(struct source *source, uint32_t offset, uint32_t length);
uint32_t source_size(const struct source *source);

/* For a search that goes frame by frame. */
struct text_record *source_text_record(struct source *source);

/* The file as it was saved: what is declared for it, its size, and its bytes. */
struct encoding source_encoding(const struct source *source);
size_t source_saved_size(const struct source *source);
void source_append_saved(struct source *source, GString *out);

/* LF, CRLF and a lone CR each end a line. Both are quickest when asked in rising order. */
struct line source_line_at(struct source *source, uint32_t offset);
struct line source_line(struct source *source, uint32_t number);
uint32_t source_line_count(struct source *source);

/* For a look ahead or back, which leaves the order of the other two undisturbed. */
uint32_t source_line_number(struct source *source, uint32_t offset);

/* Each replaces the contents of `hits`, an array of struct hit, in order of offset. An outline
 * has the definitions and declarations, but for arguments, locals and labels. */
void source_hits(struct source *source, hit_vector *hits);
void source_outline(struct source *source, hit_vector *hits);
void source_hits_of(struct source *source, struct slice name, hit_vector *hits);

/* As source_hits_of_in, without what the compiler adds or corrects. If `name` has no data, those
 * of every name, in no order. */
void source_written_hits_of(struct source *source, struct slice name, struct hit_range *range,
                            hit_vector *hits);

/* The first three a range at a time, for answers that may be as long as the file: see hit_range.h.
 */
struct hit_range source_ranges(const struct source *source);
void source_hits_in(struct source *source, struct hit_range *range, hit_vector *hits);
void source_outline_in(struct source *source, struct hit_range *range, hit_vector *hits);
void source_hits_of_in(struct source *source, struct slice name, struct hit_range *range,
                       hit_vector *hits);

/* All that the compiler found a hit to mean, its own entity first. The hit is from the last list
 * that the source gave. */
const struct precise_fact *source_facts_of(struct source *source, const struct hit *hit,
                                           size_t *count);

/* Comments, strings and included names; and the arms of each #if. Both in order. */
const struct span *source_spans(struct source *source, size_t *count);
const arm_vector *source_arms(struct source *source);

/* Its imports, exports and the like, in order. */
const module_clause_vector *source_clauses(struct source *source);

/* The span that holds `offset`, or NULL. */
const struct span *source_span_at(struct source *source, uint32_t offset);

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

/* Whether the qualified name of a definition or declaration ends with `qualifier` (names parted
 * by "::") and its own name. With `is_rooted`, nothing may come before. */
bool source_has_qualifier(struct source *source, const struct hit *hit, struct slice qualifier,
                          bool is_rooted);

/* A file's extents are numbered. This is the number of the innermost one around `offset` whose kind
 * is in the set `kinds`, or NONE. */
uint32_t source_region_at(struct source *source, uint32_t offset, unsigned kinds);

struct numbered_extent {
    struct extent extent;
    struct slice qualifier; /* as written before its name */
    uint32_t parent;        /* the one that it is a member of, or NONE */
};

struct numbered_extent source_region(struct source *source, uint32_t number);

bool source_is_inline_namespace(struct source *source, uint32_t number);

#endif
