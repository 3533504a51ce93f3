#include "update/revisions.h"

#include "git/heads.h"
#include "input/commit_walk.h"
#include "input/language.h"
#include "update/revision_names.h"
#include "update/revision_rules.h"
#include "update/shares.h"

enum { NAMES_SHOWN = 3 };

/* A version of a file that the index does not hold yet. */
struct new_version {
    struct file_version version;
    struct git_object blob;  /* its size is -1 until git has been asked */
    struct tree_file file;   /* for its job */
    struct blob_place place; /* likewise */
    size_t job;              /* its place among the run's, if it is used and has no problem */
    bool is_used;            /* by a revision that is not left out */
};

struct revision_run {
    struct run *run;
    struct revision_rules rules;
    struct commit_rules walk_rules;
    struct object_reader *measurer;
    file_version_vector known;
    GPtrArray *fresh; /* struct new_version, by id from `first_fresh_id`; at last by path */
    int64_t first_fresh_id;
    GHashTable *versions; /* struct file_version of both, by source */
    bool has_passed_over; /* a revision, since nothing that it depends on has changed */
    bool has_new_privacy; /* a path has become private, or is no longer so */
    GTree *troubles;      /* by what is wrong: the names of the revisions, a GPtrArray */
    GError *shortage;     /* see git_is_shortage; it fails the run */
};

static bool load_known(struct revision_run *self, GError **error)
{
    struct run *run = self->run;
    if (!writer_file_versions(run->store, &self->known, run->known_strings, error))
        return false;
    const char *path = NULL;
    bool is_private = false, is_left_out = false;
    VECTOR_FOREACH (struct file_version, version, &self->known) {
        g_hash_table_insert(self->versions, &version->source, version);
        self->first_fresh_id = MAX(self->first_fresh_id, version->id + 1);
        if (version->path != path) {
            path = version->path;
            is_private = revision_rules_is_private(&self->rules, path);
            is_left_out = is_private || excludes_cover(self->rules.excludes, path) ||
                          !revision_rules_list(&self->rules, path);
        }
        self->has_new_privacy |= is_private != (g_strcmp0(version->problem, PROBLEM_PRIVATE) == 0);
        run->publication.must_purge |= is_left_out && version->content;
    }
    return true;
}

static struct new_version *as_fresh(const struct revision_run *self, int64_t id)
{
    return id >= self->first_fresh_id ? self->fresh->pdata[id - self->first_fresh_id] : NULL;
}

/* `key` is room to work in. */
static const struct file_version *version_of(struct revision_run *self,
                                             const struct commit_file *file, GString *key)
{
    struct revision_rules *rules = &self->rules;
    bool leads_to_private = file->target && revision_rules_is_private(rules, file->target);
    const char *problem = revision_rules_is_private(rules, file->path) ? PROBLEM_PRIVATE
                          : leads_to_private                           ? PROBLEM_LINK_TO_LEFT_OUT
                                                                       : file->problem;
    struct encoding encoding = revision_rules_encoding(rules, file->path);
    const char *const parts[] = {file->path, problem ? problem : file->blob,
                                 encoding.name ? encoding.name : ""};
    g_string_append_len(g_string_truncate(key, 0), (const char *)&rules->reading,
                        sizeof rules->reading);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_c(g_string_append(key, parts[i]), 0);
    struct content_hash source = content_hash_of(slice_of_string(key));
    const struct file_version *known = g_hash_table_lookup(self->versions, &source);
    if (known)
        return known;

    struct new_version *fresh = g_new(struct new_version, 1);
    *fresh = (struct new_version){
        .version = {self->first_fresh_id + self->fresh->len,
                    g_string_chunk_insert_const(self->run->known_strings, file->path), source,
                    .problem = problem},
        .blob.size = problem ? 0 : -1,
        .file.encoding = encoding,
        .place = {file->top, fresh->blob.id}};
    g_strlcpy(fresh->blob.id, problem ? "" : file->blob, sizeof fresh->blob.id);
    g_ptr_array_add(self->fresh, fresh);
    g_hash_table_insert(self->versions, &fresh->version.source, &fresh->version);
    return &fresh->version;
}

/* Of struct new_version. This is also how a blob that git lacks is noticed in time. */
static bool measure_blobs(struct revision_run *self, const GPtrArray *versions, GError **error)
{
    g_autoptr(GPtrArray) blobs = g_ptr_array_new();
    for (guint i = 0; i < versions->len; i++) {
        struct new_version *fresh = versions->pdata[i];
        if (fresh->blob.size < 0)
            g_ptr_array_add(blobs, &fresh->blob);
        if (i + 1 < versions->len &&
            ((struct new_version *)versions->pdata[i + 1])->place.top == fresh->place.top)
            continue;
        if (!objects_measure(self->measurer, fresh->place.top, (struct git_object **)blobs->pdata,
                             blobs->len, error))
            return false;
        g_ptr_array_set_size(blobs, 0);
    }
    return true;
}

/* By the path alone: a revision that is indexed is not listed again when the work tree changes.
 * A link goes with its target, since only the shard that has that notices when it is left out. */
static bool is_in_share(const struct revision_run *self, const struct commit_file *file)
{
    const char *path = file->target ? file->target : file->path;
    return !self->run->shard || shares_is_first_choice(path, self->run->shard->manifest.place);
}

/* A shard measures the blobs of other shares too, so that all leave out the same revisions. */
static bool find_members(struct revision_run *self, const struct commit_tree *tree, bitmap *members,
                         GError **error)
{
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    VECTOR_FOREACH (const struct commit_file, file, &tree->files) {
        if (!revision_rules_list(&self->rules, file->path))
            continue;
        int64_t id = version_of(self, file, key)->id;
        if (is_in_share(self, file))
            bitmap_add(members, id);
        struct new_version *fresh = as_fresh(self, id);
        if (fresh && !fresh->is_used)
            g_ptr_array_add(unused, fresh);
    }
    if (!measure_blobs(self, unused, error))
        return false;
    for (guint i = 0; i < unused->len; i++) {
        struct new_version *fresh = unused->pdata[i];
        fresh->is_used = bitmap_has(members, fresh->version.id);
    }
    return true;
}

static void note_trouble(struct revision_run *self, const char *name, const char *trouble)
{
    GPtrArray *names = g_tree_lookup(self->troubles, trouble);
    if (!names)
        g_tree_insert(self->troubles, g_strdup(trouble), names = g_ptr_array_new());
    g_ptr_array_add(names, (char *)name);
}

static gboolean warn_of_trouble(void *trouble, void *revisions, void *run)
{
    const GPtrArray *names = revisions;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, NAMES_SHOWN); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > NAMES_SHOWN)
        g_string_append_printf(list, " and %u more", names->len - NAMES_SHOWN);
    run_warn(run, "revision%s %s: %s", names->len > 1 ? "s" : "", list->str, (const char *)trouble);
    return FALSE;
}

/* Never 0, which marks a revision that lacks a submodule and is looked at by every run. */
static int64_t state_of_revision(const struct revision_run *self,
                                 const struct named_revision *named)
{
    g_autoptr(GString) text = g_string_new(NULL);
    VECTOR_FOREACH (const struct named_commit, each, &named->commits)
        heads_append(text, each->repository->folder, each->commit.id);
    uint64_t seed = self->rules.listing + (uint64_t)named->depth;
    return (int64_t)(XXH3_64bits_withSeed(text->str, text->len, seed) | 1);
}

/* Fills all of `found` but its contents and its count of files. False if it is left out. */
static bool list_revision(struct revision_run *self, const struct named_revision *named,
                          struct new_revision *found)
{
    struct commit_tree tree = {0};
    g_autoptr(GError) problem = NULL;
    bool ok = true;
    for (const struct named_commit *each = named->commits.items;
         ok && each <= vector_last(&named->commits); each++)
        ok = commit_tree_add(&tree, &self->walk_rules, each->repository, &each->commit, &problem);
    commit_tree_finish(&tree, &self->walk_rules);
    ok = ok && find_members(self, &tree, &found->members, &problem);
    if (ok) {
        for (guint i = 0; i < tree.warnings->len; i++)
            note_trouble(self, named->name, tree.warnings->pdata[i]);
        int64_t state = state_of_revision(self, named);
        found->revision = (struct indexed_revision){
            .name = g_strdup(named->name),
            .commit = g_strdup(named->commits.items->commit.id),
            .date = named->date,
            .state = tree.warnings->len ? 0 : state,
            .digest = revision_digest(&found->members, tree.heads->str, state)};
        found->depth = named->depth;
        found->heads = g_strdup(tree.heads->str);
    } else if (git_is_shortage(problem) && !self->shortage) {
        g_propagate_prefixed_error(&self->shortage, g_steal_pointer(&problem),
                                   "cannot read the revision %s: ", named->name);
    } else {
        g_autofree char *trouble = g_strconcat("not indexed, since ", problem->message, NULL);
        note_trouble(self, named->name, trouble);
    }
    commit_tree_release(&tree);
    return ok;
}

static bool compare_revisions(struct revision_run *self, const named_revision_vector *wanted,
                              const revision_vector *indexed, GError **error)
{
    struct revision_changes *changes = &self->run->publication.revisions;
    g_autoptr(GHashTable) going = g_hash_table_new(g_str_hash, g_str_equal);
    VECTOR_FOREACH (struct indexed_revision, revision, indexed)
        g_hash_table_insert(going, revision->name, revision);
    VECTOR_FOREACH (const struct named_revision, named, wanted) {
        const struct indexed_revision *old = g_hash_table_lookup(going, named->name);
        struct new_revision found = {0};
        bool stays = old && old->state == state_of_revision(self, named) && !self->has_new_privacy;
        self->has_passed_over |= stays;
        bool is_listed = !stays && list_revision(self, named, &found);
        stays |= is_listed && old && old->digest == found.revision.digest;
        if (stays)
            g_hash_table_remove(going, named->name);
        if (is_listed && !stays)
            *vector_push(&changes->added) = found;
        else
            new_revision_release(&found);
    }
    VECTOR_FOREACH (const struct indexed_revision, revision, indexed)
        if (g_hash_table_contains(going, revision->name))
            *vector_push(&changes->removed) = revision->id;
    g_tree_foreach(self->troubles, warn_of_trouble, self->run);
    if (self->shortage)
        g_propagate_error(error, self->shortage);
    return !self->shortage;
}

static int compare_fresh_paths(const void *a, const void *b)
{
    return strcmp((*(const struct new_version *const *)a)->version.path,
                  (*(const struct new_version *const *)b)->version.path);
}

/* The versions of a file are read one after the other, newest first, as git packs them. */
static void add_jobs(struct revision_run *self)
{
    struct run *run = self->run;
    const char *const *languages = settings_list(&run->setup.settings, SETTING_LANGUAGE);
    int64_t size_limit = run_setting(run, SETTING_MAX_FILE_SIZE);
    g_autofree char *too_large = tree_explain_size_limit(size_limit);
    g_ptr_array_sort(self->fresh, compare_fresh_paths);
    for (guint i = 0; i < self->fresh->len; i++) {
        struct new_version *fresh = self->fresh->pdata[i];
        struct file_version *version = &fresh->version;
        version->size = fresh->blob.size;
        if (version->size > size_limit)
            version->problem = g_intern_string(too_large);
        fresh->job = run->jobs.count;
        fresh->file.path = version->path;
        fresh->file.stamp.size = version->size;
        if (fresh->is_used && !version->problem)
            *vector_push(&run->jobs) =
                (struct job){&fresh->file, &fresh->place,
                             .language = language_of_path(version->path, languages)};
    }
}

/* A pattern that matches only in a revision may be all that keeps an old secret out, so it must not
 * be called idle. Of a revision that was passed over, only the last run's warnings tell. */
static bool narrow_unmatched(struct revision_run *self, GError **error)
{
    g_autofree char *earlier = store_warnings(self->run->store, error);
    g_autoptr(GPtrArray) in_revisions = g_ptr_array_new();
    excludes_list_unmatched(self->rules.excludes, in_revisions);
    GPtrArray *unmatched = self->run->tree.unmatched;
    for (guint i = earlier ? unmatched->len : 0; i-- > 0;) {
        g_autofree char *warning =
            g_strdup_printf(UNMATCHED_EXCLUDE_FORMAT, (char *)unmatched->pdata[i]);
        if (!g_ptr_array_find_with_equal_func(in_revisions, unmatched->pdata[i], g_str_equal,
                                              NULL) ||
            (self->has_passed_over && !strstr(earlier, warning)))
            g_ptr_array_remove_index(unmatched, i);
    }
    return earlier != NULL;
}

static int compare_troubles(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

static bool find_revisions(struct revision_run *self, const revision_vector *indexed,
                           GError **error)
{
    struct run *run = self->run;
    g_autoptr(GPtrArray) repositories = heads_parse(run->publication.heads, run->setup.root);
    revision_rules_init(&self->rules, run, repositories);
    self->walk_rules =
        (struct commit_rules){run->setup.root, run->setup.index_path, self->rules.excludes,
                              !run_setting(run, SETTING_FILE_LINKS), object_reader_new()};
    self->measurer = object_reader_new();
    self->versions = g_hash_table_new(content_hash_hash, content_hash_equal);
    self->troubles =
        g_tree_new_full(compare_troubles, NULL, g_free, (GDestroyNotify)g_ptr_array_unref);

    g_autoptr(named_revision_vector) wanted =
        revision_names_find(run, repositories, self->walk_rules.reader, error);
    bool ok = wanted && load_known(self, error) &&
              compare_revisions(self, wanted, indexed, error) && narrow_unmatched(self, error);
    run->publication.must_purge |=
        self->rules.has_private_repository && run->publication.revisions.removed.count;

    g_tree_unref(self->troubles);
    g_hash_table_unref(self->versions);
    object_reader_free(self->measurer);
    object_reader_free(self->walk_rules.reader);
    revision_rules_release(&self->rules);
    return ok;
}

struct revision_run *revisions_plan(struct run *run, GError **error)
{
    g_autoptr(revision_vector) indexed = store_revisions(run->store, error);
    if (!indexed)
        return NULL;
    struct revision_run *self = g_new(struct revision_run, 1);
    *self = (struct revision_run){run, .fresh = g_ptr_array_new_with_free_func(g_free)};
    if ((indexed->count || settings_list(&run->setup.settings, SETTING_REVISIONS)) &&
        !find_revisions(self, indexed, error)) {
        revision_run_free(self);
        return NULL;
    }
    add_jobs(self);
    return self;
}

void revisions_collect(struct revision_run *self)
{
    struct run *run = self->run;
    struct revision_changes *changes = &run->publication.revisions;
    for (guint i = 0; i < self->fresh->len; i++) {
        struct new_version *fresh = self->fresh->pdata[i];
        if (!fresh->is_used)
            continue;
        if (!fresh->version.problem) {
            fresh->version.content = run->jobs.items[fresh->job].content;
            fresh->version.problem = run->jobs.items[fresh->job].problem;
        }
        *vector_push(&changes->versions) = fresh->version;
    }
    VECTOR_FOREACH (struct new_revision, revision, &changes->added) {
        new_revision_add_contents(revision, &self->known);
        new_revision_add_contents(revision, &changes->versions);
    }
}

void revision_run_free(struct revision_run *self)
{
    if (!self)
        return;
    g_ptr_array_unref(self->fresh);
    vector_release(&self->known);
    g_free(self);
}
