/* fuzz-seeds FOLDER FILE...: writes the sources and their records as the targets' first inputs,
 * into FOLDER/analyser, FOLDER/grammars and FOLDER/decoders, which must exist. */
#include "fuzz.h"
#include "packing.h"

#include "extract/analyser.h"
#include "input/language.h"
#include "store/records/block.h"

static const char *folder;

static void save(const char *target, struct slice input)
{
    g_autofree char *name =
        g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)input.data, input.length);
    g_autofree char *path = g_build_filename(folder, target, name, NULL);
    g_autoptr(GError) error = NULL;
    g_file_set_contents_full(path, input.data, (gssize)input.length, G_FILE_SET_CONTENTS_NONE, 0666,
                             &error);
    g_assert_no_error(error);
}

static void save_record(enum decoder decoder, const struct slice *text, struct slice record)
{
    byte_vector input = {0};
    put_varint(&input, decoder);
    if (text)
        put_slice(&input, *text);
    put_bytes(&input, record.data, record.length);
    save("decoders", slice_of_bytes(&input));
    vector_release(&input);
}

static void save_block(G_GNUC_UNUSED struct slice key, struct slice block, G_GNUC_UNUSED void *data)
{
    save_record(DECODER_BLOCK, NULL, block);
}

static int by_term(const void *a, const void *b)
{
    return term_compare(*(const struct slice *)a, *(const struct slice *)b);
}

static void save_blocks(const struct analysis *analysis)
{
    g_autoptr(slice_vector) terms = slice_vector_new();
    VECTOR_FOREACH (const struct word, word, &analysis->words.words)
        if (word->flags)
            *vector_push(terms) = *&(struct slice){word->text, word->length};
    vector_sort(terms, by_term);

    const struct posting postings[] = {{1, WORD_NAME}, {300, WORD_NAME | WORD_DEF}};
    struct block_writer writer = {.sink = save_block};
    for (size_t i = 0; i < terms->count; i++)
        block_writer_add(&writer, terms->items[i], postings, 1 + i % 2);
    block_writer_finish(&writer);
}

static void save_seeds(struct analyser *analyser, const char *path)
{
    g_autofree char *contents = NULL;
    g_autoptr(GError) error = NULL;
    size_t length = 0;
    g_file_get_contents(path, &contents, &length, &error);
    g_assert_no_error(error);

    struct slice text = {contents, length};
    enum language language = language_of_path(path, NULL);
    bool has_grammar = language >= LANGUAGE_FIRST_GRAMMAR;
    const struct analysis *analysis = analyser_run(analyser, text, language);
    g_autoptr(GBytes) packed_text = pack_text(text);
    g_autoptr(GBytes) packed_analysis = pack_analysis(analysis);
    /* The target picks a language by the size. */
    g_autoptr(GString) padded = g_string_new_len(contents, (gssize)length);
    while (language_of_size(padded->len, has_grammar) != language)
        g_string_append_c(padded, '\n');
    save(has_grammar ? "grammars" : "analyser", (struct slice){padded->str, padded->len});
    save_record(DECODER_TEXT, NULL, packed_slice(packed_text));
    save_record(DECODER_ANALYSIS, &text, packed_slice(packed_analysis));
    save_blocks(analysis);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        g_printerr("usage: fuzz-seeds FOLDER FILE...\n");
        return 2;
    }
    folder = argv[1];
    struct analyser *analyser = analyser_new(grammar_specs);
    for (int i = 2; i < argc; i++)
        save_seeds(analyser, argv[i]);
    analyser_free(analyser);
    return 0;
}
