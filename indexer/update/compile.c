#include "update/compile.h"

#include "extract/clang/flags.h"
#include "extract/clang/pool.h"
#include "extract/clang/report.h"
#include "input/read.h"
#include "update/converted_texts.h"
#include "util/message.h"
#include "util/path.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

/* Raise it when the worker would give other facts for the same unit. */
enum { FACTS_VERSION = 3, UNITS_REPORTED_MAX = 10, OUTSIDE_FILE_BYTES_MAX = 512 << 20 };

struct compilation {
    const struct compile_plan *plan;
    struct unit_table *unit_table;
    GHashTable *files;       /* by path: the struct file_state of each that will be published */
    GHashTable *added_names; /* of new files, which may hide a header of the same name */
    bool headers_changed;
    bool has_listed_files;    /* into those three, which is done once a command needs them */
    file_state_vector listed; /* in a shard, what `files` points to */
    GPtrArray *commands;      /* those to parse */
    VECTOR(int64_t) keys;     /* of each of those */
    GHashTable *public_paths; /* those that first_private has passed */
    struct update_progress progress;
    unsigned troubled;
    const char *old_warnings; /* of the run before, or NULL */
};

static int64_t setting(const struct compilation *run, enum setting which)
{
    return settings_number(&run->plan->setup->settings, which);
}

/* The index keeps each run's warnings, so that the next can tell which of its own are new. */
static void warn(const char *message, void *data)
{
    struct compilation *run = data;
    struct unit_table *unit_table = run->unit_table;
    g_autofree char *line = g_strconcat("\n", message, "\n", NULL);
    g_autofree char *all =
        g_strconcat(unit_table->warnings ? unit_table->warnings : "", line, NULL);
    unit_table->warnings = g_string_chunk_insert(unit_table->strings, all);
    bool is_new = !run->old_warnings || !strstr(run->old_warnings, line);
    run->plan->request->on_warning(message, is_new, run->plan->request->data);
}

static int64_t content_at(const struct compilation *run, const char *path)
{
    const struct file_state *file = g_hash_table_lookup(run->files, path);
    return file ? file->content : 0;
}

static void list_files(struct compilation *run)
{
    const struct publication *publication = run->plan->publication;
    VECTOR_FOREACH (const struct file_state, file, run->plan->known)
        if (file->content)
            g_hash_table_insert(run->files, (char *)file->path, (void *)file);
    VECTOR_FOREACH (const struct file_state, file, &publication->added) {
        if (!g_hash_table_contains(run->files, file->path))
            g_hash_table_add(run->added_names, (char *)path_name(file->path));
        run->headers_changed |=
            content_at(run, file->path) != file->content && !commands_is_source(file->path);
    }
    for (size_t i = 0; i < publication->removed.count; i++)
        g_hash_table_remove(run->files, publication->removed.items[i]);
    VECTOR_FOREACH (const struct file_state, file, &publication->added)
        if (file->content)
            g_hash_table_insert(run->files, (char *)file->path, (void *)file);
}

/* A shard has few of the files that its units read, so text ids stand in for contents. */
static void list_files_of_all_shards(struct compilation *run)
{
    const struct tree_listing *listing = &run->plan->shard->listing;
    g_hash_table_remove_all(run->files);
    g_hash_table_remove_all(run->added_names);
    run->headers_changed = false;
    vector_resize(&run->listed, listing->files.count);
    for (size_t i = 0; i < listing->files.count; i++) {
        const char *path = listing->tree->files.items[i].path;
        const struct listed_file *now = &listing->files.items[i], *old = listing_before(listing, i);
        run->listed.items[i] = (struct file_state){.path = path, .content = now->text};
        if (!now->text)
            continue;
        g_hash_table_insert(run->files, (char *)path, &run->listed.items[i]);
        if (!old || !old->text)
            g_hash_table_add(run->added_names, (char *)path_name(path));
        run->headers_changed |= (!old || old->text != now->text) && !commands_is_source(path);
    }
}

/* Its facts would outlast a file of another share that is now left out. */
static bool shard_has_facts_of_secret(const struct compilation *run)
{
    VECTOR_FOREACH (const struct unit_input, input, &run->unit_table->inputs) {
        if (!input->entity_table || content_at(run, input->path))
            continue;
        g_autofree char *path = g_canonicalize_filename(input->path, run->plan->setup->root);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

static char **list_projects(const struct compilation *run)
{
    g_autoptr(GStrvBuilder) projects = g_strv_builder_new();
    g_autoptr(GDir) root = g_dir_open(run->plan->setup->root, 0, NULL);
    for (const char *name;
         root && setting(run, SETTING_PROJECTS) && (name = g_dir_read_name(root));)
        if (*name != '.')
            g_strv_builder_add(projects, name);
    return g_strv_builder_end(projects);
}

/* Without the root, so that a tree that moves is not parsed again. */
static int64_t key_of(const struct compilation *run, const struct compile_command *command)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%d %d %s\n%s", FACTS_VERSION, command->is_guess,
                    run->unit_table->version, command->path);
    for (char **flag = command->flags; *flag; flag++) {
        const char *inside = **flag == '/' ? path_inside(run->plan->setup->root, *flag) : NULL;
        g_string_append_printf(text, "%c%s", 0, inside ? inside : *flag);
    }
    return (int64_t)XXH3_64bits(text->str, text->len);
}

static int64_t short_hash(struct slice hash)
{
    return hash.length ? (int64_t)XXH3_64bits(hash.data, hash.length) : 0;
}

static bool is_current(const struct compilation *run, const struct unit_input *input,
                       byte_vector *text)
{
    if (input->content != content_at(run, input->path) ||
        g_hash_table_contains(run->added_names, path_name(input->path)))
        return false;
    if (input->content)
        return true;
    g_autofree char *path = g_canonicalize_filename(input->path, run->plan->setup->root);
    if (!input->hash)
        return !g_file_test(path, G_FILE_TEST_EXISTS);
    if (flags_file_is_private(path, run->plan->setup->index_path))
        return input->hash == HASH_PRIVATE;
    if (read_source(AT_FDCWD, path, false, OUTSIDE_FILE_BYTES_MAX, text, &(struct stamp){0}))
        return false;
    struct content_hash hash = content_hash_of(slice_of_bytes(text));
    return input->hash == short_hash((struct slice){(const char *)&hash, sizeof hash});
}

/* Nobody knows what a lost unit includes, nor whether it would pass other limits. */
static bool deserves_retry(const struct compilation *run, const struct unit_record *unit)
{
    if (unit->outcome != UNIT_LOST)
        return unit->outcome == UNIT_INTERRUPTED;
    g_autofree char *seconds =
        g_strdup_printf(" %" PRId64 " s", setting(run, SETTING_CLANG_TIMEOUT));
    g_autofree char *megabytes =
        g_strdup_printf(" %" PRId64 " MB", setting(run, SETTING_CLANG_MEMORY) >> 20);
    return run->headers_changed || !unit->problem ||
           (strstr(unit->problem, " limit ") && !g_str_has_suffix(unit->problem, seconds) &&
            !g_str_has_suffix(unit->problem, megabytes));
}

/* Keeps each old unit that a command still asks for and that is current, and lists the rest. */
static void choose_commands(struct compilation *run, const compile_command_vector *commands)
{
    struct unit_table *unit_table = run->unit_table;
    g_autofree bool *is_fresh = g_new0(bool, unit_table->inputs.count + 1);
    byte_vector text = {0};
    for (size_t i = 0; i < unit_table->inputs.count; i++)
        is_fresh[i] = is_current(run, &unit_table->inputs.items[i], &text);
    vector_release(&text);

    g_autoptr(GHashTable) current = g_hash_table_new(g_int64_hash, g_int64_equal);
    VECTOR_FOREACH (struct unit_record, unit, &unit_table->units) {
        bool is_stale = deserves_retry(run, unit);
        VECTOR_FOREACH (const uint32_t, index, &unit->inputs)
            is_stale |= !is_fresh[*index];
        if (!is_stale)
            g_hash_table_insert(current, &unit->key, unit);
    }
    g_autofree int64_t *keys = g_new(int64_t, commands->count);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < commands->count; i++) {
        struct compile_command *command = &commands->items[i];
        keys[i] = key_of(run, command);
        struct unit_record *unit = g_hash_table_lookup(current, &keys[i]);
        if (unit) {
            unit->is_dropped = false;
        } else if (g_hash_table_add(seen, &keys[i])) {
            g_ptr_array_add(run->commands, command);
            *vector_push(&run->keys) = keys[i];
        }
    }
}

static bool content_has_hash(const struct compilation *run, int64_t content, struct slice hash)
{
    return run->plan->shard ? content == text_id_of(hash)
                            : writer_content_is(run->plan->store, content, hash);
}

/* Facts are kept only if the worker read the very bytes that the index has. */
static bool add_file(struct compilation *run, struct unit_record *unit, const char *path,
                     const struct reported_file *file, GError **error)
{
    struct store *store = run->plan->store;
    struct unit_input input = {.path = path, .content = content_at(run, path)};
    if (!input.content)
        input.hash = short_hash(file->hash);
    else if (!content_has_hash(run, input.content, file->hash))
        input.content = CONTENT_UNSETTLED;
    else if (file->entity_table.length && unit->outcome != UNIT_DISCARDED &&
             !writer_add_entity_table(store, input.content, file->entity_table, &input.entity_table,
                                      error))
        return false;
    unit_add_input(run->unit_table, unit, input);
    return true;
}

/* Reads the paths that a report starts with. Returns the first that is private, which the caller
 * owns, or NULL. A later one might be named only in that file's text. */
static char *first_private(struct compilation *run, struct reader *report)
{
    char *private_path = NULL;
    for (struct slice opened; (opened = get_slice(report)).length;) {
        g_autofree char *path = slice_dup(opened);
        if (private_path || g_hash_table_contains(run->public_paths, path))
            continue;
        const char *inside = path_inside(run->plan->setup->root, path);
        bool is_indexed = inside && content_at(run, inside);
        if (!is_indexed && flags_file_is_private(path, run->plan->setup->index_path))
            private_path = g_strdup(inside ? inside : path);
        else
            g_hash_table_add(run->public_paths, g_steal_pointer(&path));
    }
    return private_path;
}

/* A private file's text can show in any fact or error of the unit, so only its path is kept. */
static bool add_report(struct compilation *run, struct unit_record *unit, struct reader report,
                       bool is_guess, GError **error)
{
    g_autofree char *private_path = first_private(run, &report);
    struct slice first_error = get_slice(&report);
    g_autofree char *problem =
        private_path
            ? g_strdup_printf("it reads %s, which is private, and the index is not", private_path)
            : slice_dup(first_error);
    if (*problem) {
        unit->outcome = private_path || is_guess ? UNIT_DISCARDED : UNIT_HAS_ERRORS;
        unit->problem = g_string_chunk_insert(run->unit_table->strings, problem);
    }
    if (private_path) {
        unit_add_input(run->unit_table, unit,
                       (struct unit_input){.path = private_path, .hash = HASH_PRIVATE});
        run->plan->publication->must_purge = true;
    }
    for (struct reported_file file; report_next_file(&report, &file);) {
        g_autofree char *path = slice_dup(file.path);
        if ((!private_path || content_at(run, path)) && !add_file(run, unit, path, &file, error))
            return false;
    }
    return true;
}

static void report_unit(struct compilation *run, const struct unit_record *unit)
{
    if (!unit->problem || ++run->troubled > UNITS_REPORTED_MAX)
        return;
    g_autofree char *message = g_strdup_printf(
        "%s %s: %s",
        unit->outcome == UNIT_HAS_ERRORS ? "clang found errors in" : "no precise facts from",
        unit->path, unit->problem);
    run->plan->request->on_warning(message, true, run->plan->request->data);
}

static bool take_result(const struct pool_result *result, void *data, GError **error)
{
    struct compilation *run = data;
    GStringChunk *strings = run->unit_table->strings;
    const struct compile_command *command = run->commands->pdata[result->index];
    struct unit_record *unit = vector_push(&run->unit_table->units);
    *unit = (struct unit_record){.key = run->keys.items[result->index],
                                 .path = g_string_chunk_insert_const(strings, command->path),
                                 .is_new = true};
    if (result->failure) {
        unit->outcome = result->is_transient ? UNIT_INTERRUPTED : UNIT_LOST;
        unit->problem = g_string_chunk_insert(strings, result->failure);
        unit_add_input(
            run->unit_table, unit,
            (struct unit_input){.path = unit->path, .content = content_at(run, unit->path)});
    } else if (!add_report(run, unit, reader_of(result->report), command->is_guess, error)) {
        return false;
    }
    if (run->plan->shard && !writer_save_unit(run->plan->store, run->unit_table, unit, error))
        return false;
    report_unit(run, unit);
    run->unit_table->parsed++;
    run->progress.bytes_done = ++run->progress.files_done;
    run->plan->request->on_progress(&run->progress, run->plan->request->data);
    return true;
}

static bool open_converted_texts(const struct compilation *run, int *descriptor, GError **error)
{
    const struct compile_plan *plan = run->plan;
    return plan->shard ? converted_texts_open_listed(&plan->shard->listing, descriptor, error)
                       : converted_texts_open(plan->store, plan->setup->root, run->files,
                                              descriptor, error);
}

static bool parse_units(struct compilation *run, GError **error)
{
    run->progress.bytes_total = run->progress.files_total = run->commands->len;
    unsigned jobs = (unsigned)setting(run, SETTING_JOBS);
    struct pool_plan plan = {
        .root = run->plan->setup->root,
        .commands = (const struct compile_command *const *)run->commands->pdata,
        .count = run->commands->len,
        .workers = jobs ? jobs : g_get_num_processors(),
        .seconds = setting(run, SETTING_CLANG_TIMEOUT),
        .bytes = setting(run, SETTING_CLANG_MEMORY),
        .converted_texts = -1,
        .on_result = take_result,
        .data = run,
    };
    bool ok = plan.count == 0 ||
              (open_converted_texts(run, &plan.converted_texts, error) && pool_run(&plan, error));
    if (plan.converted_texts >= 0)
        close(plan.converted_texts);
    if (ok && run->troubled > UNITS_REPORTED_MAX) {
        g_autofree char *message = g_strdup_printf(
            "%u units in all had trouble; 'sextant status' lists them", run->troubled);
        run->plan->request->on_warning(message, true, run->plan->request->data);
    }
    return ok;
}

/* The units may take hours, and until an index has a generation nobody can read it. */
static bool publish_syntax(struct compilation *run, GError **error)
{
    const struct compile_plan *plan = run->plan;
    guint count = run->commands->len;
    g_autofree char *missing = g_strdup_printf(
        "libclang has yet to parse %u unit%s; unless a run is under way, run 'sextant index'",
        count, message_plural(count));
    if (!writer_publish_before_units(plan->store, plan->publication, missing, error))
        return false;
    g_autofree char *message =
        g_strdup_printf("the index can be read now, while the compiler parses %u unit%s", count,
                        message_plural(count));
    plan->request->on_warning(message, false, plan->request->data);
    return true;
}

/* Only the text tells whether a source is indexed, or binary. */
static bool keep_if_indexed(const struct compilation *run, struct compile_command *command)
{
    bool is_kept = command->included || content_at(run, command->path);
    if (!is_kept)
        compile_command_clear(command);
    return is_kept;
}

static void choose_commands_of_shard(struct compilation *run, compile_command_vector *commands)
{
    struct shard_run *shard = run->plan->shard;
    listing_read_all(&shard->listing);
    list_files_of_all_shards(run);
    run->plan->publication->must_purge |= shard_has_facts_of_secret(run);
    VECTOR_KEEP(struct compile_command, command, commands, keep_if_indexed(run, command));
    g_autofree char *version = g_strdup_printf("%d %s", FACTS_VERSION, run->unit_table->version);
    shard_run_divide_commands(shard, commands, version);
    choose_commands(run, commands);
    /* Units are saved as they end. After a kill, those that remain must be true to the listing. */
    writer_drop_units(run->plan->store, run->unit_table);
    shard_write_listing(run->plan->store, &shard->listing.files);
}

static GHashTable *indexed_files(void *data)
{
    struct compilation *run = data;
    if (!run->has_listed_files)
        (run->plan->shard ? list_files_of_all_shards : list_files)(run);
    run->has_listed_files = true;
    return run->files;
}

static bool compile(struct compilation *run, GError **error)
{
    const struct settings *settings = &run->plan->setup->settings;
    g_auto(GStrv) projects = list_projects(run);
    struct command_sources sources = {
        .root = run->plan->setup->root,
        .index_path = run->plan->setup->index_path,
        .paths = indexed_files,
        .databases = settings_list(settings, SETTING_COMPILE_COMMANDS),
        .projects = (const char *const *)projects,
        .flags = settings_text(settings, SETTING_CLANG_FLAGS),
        .on_unusable = warn,
        .data = run,
    };
    g_autoptr(compile_command_vector) commands = commands_find(&sources, error);
    if (!commands || commands->count == 0)
        return commands != NULL;
    g_autoptr(GError) missing = NULL;
    g_autofree char *version = pool_version(&missing);
    /* To go on would drop the facts of every unit over a passing shortage. */
    if (g_error_matches(missing, SEXTANT_ERROR, ERROR_FAILED))
        return fail(error, ERROR_FAILED, "%s", missing->message);
    if (!version) {
        run->unit_table->missing =
            g_string_chunk_insert(run->unit_table->strings, missing->message);
        g_prefix_error(&missing, "names are not told apart by the compiler: ");
        warn(missing->message, run);
        return true;
    }
    run->unit_table->version = g_string_chunk_insert(run->unit_table->strings, version);
    if (run->plan->shard)
        choose_commands_of_shard(run, commands);
    else
        choose_commands(run, commands);
    bool is_first = !run->plan->shard && store_generation(run->plan->store) == 0;
    if (is_first && !publish_syntax(run, error))
        return false;
    bool ok = parse_units(run, error);
    if (!ok && is_first)
        g_prefix_error(error, "the index is published, but without the compiler's facts: ");
    return ok;
}

bool compile_units(const struct compile_plan *plan, struct unit_table *unit_table, GError **error)
{
    if (!unit_table_load(unit_table, plan->store, error))
        return false;
    VECTOR_FOREACH (struct unit_record, unit, &unit_table->units)
        unit->is_dropped = true;
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) added_names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) commands = g_ptr_array_new();
    g_autoptr(GHashTable) public_paths =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct compilation run = {plan,        unit_table,           files,
                              added_names, .commands = commands, .public_paths = public_paths};
    run.old_warnings = g_steal_pointer(&unit_table->warnings);
    bool ok = !setting(&run, SETTING_CLANG) || compile(&run, error);
    vector_release(&run.keys);
    vector_release(&run.listed);
    return ok;
}
