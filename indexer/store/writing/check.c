#include "store/writing/check.h"

#include "store/database.h"
#include "store/imports/imports.h"
#include "store/records/analysis_record.h"
#include "store/records/import_records.h"
#include "store/remembered.h"
#include "store/terms.h"
#include "store/writing/revision_writer.h"
#include "store/writing/units.h"
#include "util/hash.h"

#include <stdlib.h>

enum { SMALL_INDEX_BYTES = 8 << 20 };
enum { NAME_FLAGS = WORD_NAME | WORD_DEF | WORD_GLOBAL_DEF | WORD_DECL };

/* A content's names are added up from its analysis, and taken away as its postings are met. That
 * compares the two in no order, and in memory that does not depend on the number of names. */
struct balance {
    int64_t content, segment;
    int64_t postings;
    uint64_t names;
};

struct checker {
    struct store *store;
    struct check_totals *totals;
    VECTOR(struct balance) balances; /* by content */
    struct text_record text;
    struct analysis_record analysis;
    hit_vector *hits;
};

static uint64_t name_weight(struct slice name, unsigned flags)
{
    return flags & NAME_FLAGS ? XXH3_64bits(name.data, name.length) * (2 * (flags & NAME_FLAGS) + 1)
                              : 0;
}

static void check_pages(struct store *store, const char *pragma)
{
    sqlite3_stmt *row = db_bind(store, pragma, NULL, 0);
    g_autofree char *verdict = db_next(store, row) ? db_column_dup(row, 0) : NULL;
    sqlite3_reset(row);
    /* SQLite reports a page that it could not read by the number of the error. */
    g_autofree char *bad_checksum = g_strdup_printf("error code=%d", SQLITE_IOERR_DATA);
    if (verdict && strstr(verdict, bad_checksum))
        db_damaged(store, "a page fails its checksum");
    else if (verdict && strcmp(verdict, "ok") != 0)
        db_damaged(store, g_strdelimit(verdict, "\n", ' '));
}

#define META(key) " coalesce((SELECT value FROM meta WHERE key = '" key "'), 0) "
#define GENERATION META("generation")
#define FILE_COUNT META("files")
#define SETTLED_ID META("settled_id")

static void check_rows(struct store *store)
{
    static const struct {
        const char *sql, *damage;
    } rules[] = {
        {"SELECT 1 FROM file WHERE content != 0 AND content NOT IN (SELECT id FROM content)",
         "a file has no content"},
        {"SELECT 1 FROM file WHERE (content = 0) != (problem NOT NULL)",
         "a file is neither indexed nor skipped"},
        {"SELECT 1 FROM file AS a WHERE first > last OR first >" GENERATION "OR EXISTS"
         " (SELECT 1 FROM file WHERE path = a.path AND first > a.first AND first <= a.last)",
         "a file's generations overlap, or are yet to come"},
        {"SELECT count(*) !=" FILE_COUNT "FROM file WHERE content > 0 AND last = " OPEN_ENDED,
         "files are missing"},
        {"SELECT 1 FROM content WHERE segment NOT IN (SELECT id FROM segment)",
         "a content has no segment"},
        {"SELECT 1 FROM content WHERE id NOT IN (SELECT id FROM analysis) OR NOT EXISTS"
         " (SELECT 1 FROM text WHERE id = content.text)",
         "a content lacks a record"},
        {"SELECT 1 FROM analysis WHERE id <=" SETTLED_ID "AND id NOT IN (SELECT id FROM content)",
         "an analysis belongs to no content"},
        {"SELECT 1 FROM text WHERE id <=" SETTLED_ID "AND id NOT IN (SELECT text FROM content)",
         "a text belongs to no content"},
        {"SELECT (SELECT count(*) FROM block) != total(last_block - first_block + 1) OR"
         " (SELECT count(*) FROM block) != (SELECT count(*) FROM block_key) FROM segment",
         "blocks, their keys and their segments do not tally"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (db_first_integer(store, db_bind(store, rules[i].sql, NULL, 0)))
            db_damaged(store, rules[i].damage);
}

static unsigned flags_of(const struct hit *hit)
{
    if (hit->role == ROLE_DEF || hit->heads_function)
        return WORD_NAME | WORD_DEF | (hit->binding == NONE ? WORD_GLOBAL_DEF : 0);
    return WORD_NAME | (hit->role == ROLE_DECL ? WORD_DECL : 0);
}

/* The hits come name by name. */
static uint64_t weigh_names(const hit_vector *hits)
{
    uint64_t sum = 0;
    for (size_t at = 0; at < hits->count;) {
        struct slice name = hits->items[at].name;
        unsigned flags = 0;
        for (; at < hits->count && slice_equal(hits->items[at].name, name); at++)
            flags |= flags_of(&hits->items[at]);
        sum += name_weight(name, flags);
    }
    return sum;
}

enum { ID, SEGMENT, POSTINGS, HASH, LINES, CHECKSUM, OCCURRENCES, TEXT_DATA, ANALYSIS_DATA };

/* What is wrong with the records in `row`, or NULL. */
static const char *check_records(struct checker *checker, sqlite3_stmt *row)
{
    struct text_record *text = &checker->text;
    text_record_open(text, db_column(row, TEXT_DATA));
    struct content_hash hash =
        content_hash_of(text_record_range(text, 0, (uint32_t)text->text.count));
    struct slice found = {(const char *)hash.bytes, sizeof hash.bytes};
    if (text->is_damaged || !slice_equal(found, db_column(row, HASH)) ||
        text->lines != sqlite3_column_int64(row, LINES) || !text_record_has_true_filters(text))
        return "does not match its hash";

    struct slice bytes = db_column(row, ANALYSIS_DATA);
    if (checksum_of(bytes) != sqlite3_column_int64(row, CHECKSUM))
        return "has an analysis that fails its checksum";
    struct analysis_record *analysis = &checker->analysis;
    analysis_record_open(analysis, bytes, text);
    analysis_record_read_regions(analysis);
    analysis_record_read_conditions(analysis);
    analysis_record_read_spans(analysis);
    checker->hits->count = 0;
    analysis_record_hits(analysis, checker->hits);
    if (analysis->is_damaged || text->is_damaged ||
        (int64_t)checker->hits->count != sqlite3_column_int64(row, OCCURRENCES))
        return "has an analysis that cannot be read";
    return NULL;
}

static void blame_content(struct store *store, int64_t content, const char *damage)
{
    sqlite3_stmt *row = db_query(store, "SELECT path FROM file WHERE content = ?", INT(content));
    g_autofree char *path = db_next(store, row) ? db_column_dup(row, 0) : NULL;
    g_autofree char *what =
        g_strdup_printf("the stored copy of %s %s", path ? path : "a former file", damage);
    db_damaged(store, what);
}

static void check_contents(struct checker *checker)
{
    struct store *store = checker->store;
    sqlite3_stmt *rows = db_query(
        store, "SELECT content.id, segment, postings, content.hash, lines, checksum, occurrences,"
               " text.data, analysis.data FROM content JOIN text ON text.id = content.text"
               " JOIN analysis ON analysis.id = content.id ORDER BY content.id");
    while (db_next(store, rows)) {
        const char *damage = check_records(checker, rows);
        if (damage)
            blame_content(store, sqlite3_column_int64(rows, ID), damage);
        else
            *vector_push(&checker->balances) = (struct balance){
                .content = sqlite3_column_int64(rows, ID),
                .segment = sqlite3_column_int64(rows, SEGMENT),
                .postings = sqlite3_column_int64(rows, POSTINGS),
                .names = weigh_names(checker->hits),
            };
    }
}

static int compare_balance(const void *content, const void *balance)
{
    int64_t left = *(const int64_t *)content;
    int64_t right = ((const struct balance *)balance)->content;
    return (left > right) - (left < right);
}

static void check_segment(struct checker *checker, int64_t segment)
{
    struct terms *terms = terms_open_segments(checker->store, &segment, 1);
    posting_vector postings = {0};
    for (struct slice term; checker->balances.count && terms_next(terms, &term);) {
        terms_postings(terms, &postings);
        if (term_is_trigram(term))
            continue;
        VECTOR_FOREACH (const struct posting, posting, &postings) {
            struct balance *balance =
                bsearch(&posting->content, checker->balances.items, checker->balances.count,
                        sizeof *balance, compare_balance);
            if (!balance) /* dropped, and not yet merged away */
                continue;
            if (balance->segment != segment)
                db_damaged(checker->store, "a posting is in the wrong segment");
            balance->postings--;
            balance->names -= name_weight(term, posting->flags);
            checker->totals->postings++;
        }
    }
    vector_release(&postings);
    GError *error = NULL;
    if (!terms_close(terms, &error))
        checker->store->error = error;
}

/* A lookup finds its block by the key alone. */
static void check_keys(struct store *store)
{
    sqlite3_stmt *rows =
        db_query(store, "SELECT key, data FROM block_key LEFT JOIN segment ON segment.id = segment"
                        " LEFT JOIN block ON block.id = block"
                        " AND block BETWEEN first_block AND last_block");
    while (db_next(store, rows)) {
        struct block_reader block = {.reader = reader_of(db_column(rows, 1))};
        if (!block_reader_next(&block) ||
            term_compare_folded(slice_of_bytes(&block.term), db_column(rows, 0)) != 0)
            db_damaged(store, "a key does not lead to its block");
        vector_release(&block.term);
    }
}

static void check_postings(struct checker *checker)
{
    struct store *store = checker->store;
    for (sqlite3_stmt *rows = db_query(store, "SELECT id FROM segment"); db_next(store, rows);)
        check_segment(checker, sqlite3_column_int64(rows, 0));
    check_keys(store);
    VECTOR_FOREACH (const struct balance, balance, &checker->balances)
        if (!store->error && (balance->postings || balance->names))
            blame_content(store, balance->content, "disagrees with its postings");
}

bool store_check(struct store *store, struct check_totals *totals, GError **error)
{
    struct checker checker = {.store = store, .totals = totals, .hits = hit_vector_new()};
    store_resume(store);
    *totals = (struct check_totals){.files = db_meta(store, "files")};
    check_pages(store, "PRAGMA integrity_check(1)");
    check_rows(store);
    check_contents(&checker);
    check_postings(&checker);
    unit_table_check(store);
    revisions_check(store);
    totals->contents = (int64_t)checker.balances.count;

    vector_release(&checker.balances);
    text_record_release(&checker.text);
    analysis_record_release(&checker.analysis);
    hit_vector_free(checker.hits);
    struct saved_settings saved_settings = {0};
    bool ok = store_saved_settings(store, &saved_settings, error);
    saved_settings_clear(&saved_settings);
    return ok;
}

bool store_check_briefly(struct store *store, GError **error)
{
    struct index_status status;
    if (!store_status(store, &status, error))
        return false;
    if (status.index_bytes <= SMALL_INDEX_BYTES)
        check_pages(store, "PRAGMA quick_check(1)");
    db_run(store, "SELECT (SELECT min(path) FROM file), (SELECT min(content) FROM file),"
                  " (SELECT min(id) FROM content), (SELECT min(id) FROM text),"
                  " (SELECT min(id) FROM analysis), (SELECT min(id) FROM block),"
                  " (SELECT min(segment) FROM block_key)");
    return db_check(store, error);
}

static bool file_record_reads(enum import_kind kind, GBytes *bytes)
{
    struct coverage_record coverage = {0};
    struct heat_record heat = {0};
    bool ok = kind == IMPORT_COVERAGE ? coverage_record_read(&coverage, bytes)
                                      : heat_record_read(&heat, bytes);
    coverage_record_release(&coverage);
    heat_record_release(&heat);
    return ok;
}

static bool profile_reads(GBytes *bytes)
{
    struct profile_record profile = {0};
    bool ok = profile_record_read(&profile, bytes);
    profile_record_release(&profile);
    return ok;
}

static void check_import(struct store *imports, const struct import *import)
{
    sqlite3_stmt *rows = db_query(imports,
                                  "SELECT data, 1 FROM file WHERE import = ?1 UNION ALL"
                                  " SELECT data, 0 FROM record WHERE id = ?1 AND ?2",
                                  INT(import->id), INT(import->kind == IMPORT_PROFILE));
    while (db_next(imports, rows)) {
        struct slice data = db_column(rows, 0);
        g_autoptr(GBytes) bytes = g_bytes_new_static(data.data, data.length);
        bool is_of_file = sqlite3_column_int(rows, 1);
        if (is_of_file ? file_record_reads(import->kind, bytes) : profile_reads(bytes))
            continue;
        g_autofree char *what = g_strdup_printf("a record of '%s' cannot be read", import->name);
        db_damaged(imports, what);
    }
}

bool store_check_imports(struct store *store, GError **error)
{
    struct store *imports;
    if (!imports_open(store, &imports, error))
        return false;
    if (!imports)
        return true;
    check_pages(imports, "PRAGMA integrity_check(1)");
    g_autoptr(import_vector) list = imports_list(imports, error);
    for (size_t i = 0; list && i < list->count; i++)
        check_import(imports, &list->items[i]);
    bool ok = list && db_check(imports, error);
    store_close(imports);
    return ok;
}
