#include "query/tags/tag_parts.h"

#include "config/settings.h"
#include "input/read.h"
#include "query/text/regex.h"
#include "snapshot/source_buffer.h"
#include "util/bytes.h"
#include "util/path.h"

#include <fcntl.h>

char *tag_expression(const struct tag_request *request)
{
    if (!request->is_literal)
        return posix_pattern_translate(request->pattern, request->is_basic);
    GString *expression = g_string_new(NULL);
    regex_append_literal(expression, slice_of(request->pattern));
    return g_string_free(expression, FALSE);
}

bool tag_is_source(const struct indexed_file *file)
{
    /* What Global parses, whether or not we do. */
    static const char *const endings[] = {".y",   ".s",    ".S",     ".java",
                                          ".php", ".php3", ".phtml", NULL};
    const char *ending = strrchr(path_name(file->path), '.');
    return (file->language != LANGUAGE_TEXT && !language_is_build(file->language)) ||
           (ending && g_strv_contains(endings, ending));
}

/* How many steps up from `near` reach a folder that holds `path`. */
static unsigned distance(const char *near, const char *path)
{
    size_t shared = 0;
    while (near[shared] && near[shared] == path[shared])
        shared++;
    if (!near[shared] && !path[shared])
        return 0;
    unsigned steps = 1;
    for (const char *rest = near + shared; *rest; rest++)
        steps += *rest == '/';
    return steps;
}

static int compare_by_nearness(const void *a, const void *b, void *near)
{
    int order = (int)distance(near, ((const struct indexed_file *)a)->path) -
                (int)distance(near, ((const struct indexed_file *)b)->path);
    return order ? order : file_compare(a, b);
}

void tag_arrange_files(const struct tag_request *request, unsigned kinds, file_vector *files)
{
    VECTOR_KEEP(struct indexed_file, file, files,
                g_str_has_prefix(file->path, request->folder) &&
                    (!kinds || (kinds & (tag_is_source(file) ? TAG_SOURCES : TAG_OTHER_FILES))));
    if (request->near)
        vector_sort_with(files, compare_by_nearness, (void *)request->near);
    else
        files_sort(files);
}

bool tag_hit_passes(unsigned classes, struct hit *hit)
{
    hit_infer_head(hit);
    bool defines = hit->role == ROLE_DEF && hit->binding == NONE;
    return classes == TAG_DEFINITION ? defines : !defines && !hit->is_implicit;
}

struct tag tag_of_hit(struct source *source, const struct hit *hit)
{
    struct line line = source_line_at(source, hit->offset);
    size_t start = MIN(hit->offset - line.offset, line.text.length);
    return (struct tag){.name = hit->name,
                        .line = line.number,
                        .text = line.text,
                        .start = (uint32_t)start,
                        .length = (uint32_t)MIN(hit->length, line.text.length - start)};
}

struct packed_tag {
    uint32_t number, line, start, length, text_length;
};

void tag_pack(GString *packed, uint32_t number, const struct tag *tag)
{
    struct packed_tag head = {number, tag->line, tag->start, tag->length,
                              (uint32_t)tag->text.length};
    g_string_append_len(packed, (const char *)&head, sizeof head);
    append_slice(packed, tag->text);
}

bool tag_unpack(struct slice *packed, uint32_t *number, struct tag *tag)
{
    struct packed_tag head;
    if (packed->length == 0)
        return false;
    memcpy(&head, packed->data, sizeof head);
    *number = head.number;
    *tag = (struct tag){.line = head.line,
                        .text = {packed->data + sizeof head, head.text_length},
                        .start = head.start,
                        .length = head.length};
    packed->data += sizeof head + head.text_length;
    packed->length -= sizeof head + head.text_length;
    return true;
}

const char *tag_root(struct snapshot *snapshot, const struct tag_request *request)
{
    return request->root ? request->root : snapshot_root(snapshot);
}

bool tag_load_present(struct source *source, struct snapshot *snapshot,
                      const struct tag_request *request, const char *path, GError **error)
{
    g_autofree char *absolute = g_build_filename(tag_root(snapshot, request), path, NULL);
    struct encoding declared;
    if (!query_encoding(snapshot, path, &declared, error))
        return false;
    byte_vector bytes = {0};
    const char *problem =
        read_source_in(declared.name, AT_FDCWD, absolute, true,
                       setting_specs[SETTING_MAX_FILE_SIZE].most, &bytes, &(struct stamp){0});
    g_autoptr(GBytes) converted = NULL;
    if (!problem)
        problem = read_convert(slice_of_bytes(&bytes), declared.name, &converted);
    bool ok = !problem || fail(error, ERROR_FAILED, "cannot read %s: %s", path, problem);
    if (ok)
        source_load_buffer(source, snapshot, path,
                           converted ? slice_of_gbytes(converted) : slice_of_bytes(&bytes));
    vector_release(&bytes);
    return ok;
}
