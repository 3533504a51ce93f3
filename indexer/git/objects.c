#include "git/objects.h"

#include "git/repository.h"
#include "util/bytes.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SILENCE_SECONDS_MAX = 600,
    /* Asked before any answer is read, so they must fit in the socket's buffer. */
    QUESTIONS_MAX = 256,
    COMPLAINT_BYTES = 1000,
};

struct object_reader {
    char *top; /* of the git that runs; NULL if none does */
    bool gives_bytes;
    GPid pid;
    FILE *answers;  /* a socket, which also takes the questions: a pipe would raise SIGPIPE */
    int complaints; /* a file in memory, which git cannot fill up */
};

struct object_reader *object_reader_new(void)
{
    return g_new0(struct object_reader, 1);
}

static void stop(struct object_reader *reader)
{
    if (!reader->top)
        return;
    kill(reader->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(reader->pid, NULL, 0));
    fclose(reader->answers);
    close(reader->complaints);
    g_clear_pointer(&reader->top, g_free);
}

void object_reader_free(struct object_reader *reader)
{
    if (reader)
        stop(reader);
    g_free(reader);
}

static bool start(struct object_reader *reader, const char *top, bool gives_bytes, GError **error)
{
    if (reader->top && strcmp(reader->top, top) == 0 && reader->gives_bytes == gives_bytes)
        return true;
    stop(reader);
    int ends[2] = {-1, -1};
    int complaints = memfd_create("git", MFD_CLOEXEC);
    FILE *answers = complaints >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0
                        ? fdopen(ends[0], "r")
                        : NULL;
    struct git_call call = {
        .folder = top,
        .arguments = GIT_ARGUMENTS("cat-file", gives_bytes ? "--batch" : "--batch-check")};
    bool ok = answers ? git_start(&call, ends[1], complaints, &reader->pid, error)
                      : git_fail_for_shortage(g_strerror(errno), error);
    if (ends[1] >= 0)
        close(ends[1]);
    if (ok) {
        struct timeval silence = {.tv_sec = SILENCE_SECONDS_MAX};
        setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &silence, sizeof silence);
        *reader =
            (struct object_reader){g_strdup(top), gives_bytes, reader->pid, answers, complaints};
        return true;
    }
    if (answers)
        fclose(answers);
    else if (ends[0] >= 0)
        close(ends[0]);
    if (complaints >= 0)
        close(complaints);
    return false;
}

/* With git's last words. */
static bool fail_for_silence(struct object_reader *reader, GError **error)
{
    char text[COMPLAINT_BYTES + 1] = "";
    struct stat status;
    if (fstat(reader->complaints, &status) != 0 ||
        pread(reader->complaints, text, COMPLAINT_BYTES,
              MAX(status.st_size - COMPLAINT_BYTES, 0)) <= 0)
        g_strlcpy(text, "it gave no reason", sizeof text);
    stop(reader);
    const char *last_line = strrchr(g_strchomp(text), '\n');
    /* In a partial clone, git ends rather than say that an object is missing. */
    if (strstr(text, "promisor remote"))
        return history_fail(error, HISTORY_ABSENT,
                            "the clone is partial, and lacks some of its objects");
    return history_fail(error, HISTORY_REFUSED, "git cat-file failed: %s",
                        last_line ? last_line + 1 : text);
}

/* A failure shows when the answer is read. */
static void ask(struct object_reader *reader, const char *lines)
{
    for (size_t left = strlen(lines); left;) {
        ssize_t sent = TEMP_FAILURE_RETRY(send(fileno(reader->answers), lines, left, MSG_NOSIGNAL));
        if (sent <= 0)
            return;
        lines += sent;
        left -= (size_t)sent;
    }
}

/* It is "ID TYPE SIZE", or "NAME missing". */
static bool read_header(struct object_reader *reader, struct git_object *object, GError **error)
{
    char line[256];
    if (!fgets(line, sizeof line, reader->answers))
        return fail_for_silence(reader, error);
    const char *size = strrchr(line, ' ');
    line[strcspn(line, " ")] = 0;
    if (!size || !g_ascii_isdigit(size[1]))
        return history_fail(error, HISTORY_ABSENT, "the repository lacks the object %.10s", line);
    g_strlcpy(object->id, line, sizeof object->id);
    object->size = g_ascii_strtoll(size + 1, NULL, 10);
    return true;
}

bool object_read(struct object_reader *reader, const char *top, const char *name,
                 struct git_object *object, byte_vector *bytes, GError **error)
{
    if (!start(reader, top, true, error))
        return false;
    g_autofree char *question = g_strconcat(name, "\n", NULL);
    ask(reader, question);
    struct git_object found;
    if (!read_header(reader, &found, error))
        return false;
    size_t size = (size_t)found.size;
    vector_reserve(bytes, size + 1);
    if (fread(bytes->items, 1, size + 1, reader->answers) != size + 1)
        return fail_for_silence(reader, error);
    bytes->count = size;
    bytes->items[size] = 0; /* in place of a line feed */
    if (object)
        *object = found;
    return true;
}

bool objects_measure(struct object_reader *reader, const char *top,
                     struct git_object *const *objects, size_t count, GError **error)
{
    g_autoptr(GString) questions = g_string_new(NULL);
    for (size_t first = 0; first < count; first += QUESTIONS_MAX) {
        if (!start(reader, top, false, error))
            return false;
        size_t end = MIN(first + QUESTIONS_MAX, count);
        g_string_truncate(questions, 0);
        for (size_t i = first; i < end; i++)
            g_string_append_c(g_string_append(questions, objects[i]->id), '\n');
        ask(reader, questions->str);
        for (size_t i = first; i < end; i++) {
            if (!read_header(reader, objects[i], error)) {
                stop(reader); /* it has more answers */
                return false;
            }
        }
    }
    return true;
}

bool object_read_commit(struct object_reader *reader, const char *top, const char *id,
                        struct commit_object *commit, GError **error)
{
    g_autofree char *peeled = g_strconcat(id, "^{commit}", NULL);
    g_autoptr(byte_vector) bytes = byte_vector_new();
    struct git_object object;
    if (!object_read(reader, top, peeled, &object, bytes, error))
        return false;
    *commit = (struct commit_object){0};
    g_strlcpy(commit->id, object.id, sizeof commit->id);
    struct slice rest = slice_of_bytes(bytes);
    for (struct slice field; git_next_field(&rest, '\n', &field) && field.length;) {
        g_autofree char *line = slice_dup(field);
        if (g_str_has_prefix(line, "tree ") && !*commit->tree)
            g_strlcpy(commit->tree, line + strlen("tree "), sizeof commit->tree);
        else if (g_str_has_prefix(line, "committer ") && strchr(line, '>'))
            commit->time = g_ascii_strtoll(strrchr(line, '>') + 1, NULL, 10);
    }
    return revision_is_id(commit->tree) ||
           history_fail(error, HISTORY_REFUSED, "the commit %.10s names no tree", commit->id);
}

/* An entry is its mode in octal, a blank, its name, a NUL and the bytes of its id. */
bool tree_entry_next(struct slice *rest, const char *tree_id, struct tree_entry *entry)
{
    static const char digits[] = "0123456789abcdef";
    size_t id_bytes = strlen(tree_id) / 2;
    struct slice mode, name;
    if (!git_next_field(rest, ' ', &mode) || !git_next_field(rest, 0, &name) ||
        rest->length < id_bytes)
        return false;
    mode_t type = (mode_t)g_ascii_strtoull(mode.data, NULL, 8);
    entry->type = S_ISREG(type)   ? TREE_ENTRY_FILE
                  : S_ISLNK(type) ? TREE_ENTRY_LINK
                  : S_ISDIR(type) ? TREE_ENTRY_FOLDER
                                  : TREE_ENTRY_SUBMODULE;
    entry->name = name.data;
    for (size_t i = 0; i < id_bytes; i++) {
        entry->id[2 * i] = digits[(uint8_t)rest->data[i] >> 4];
        entry->id[2 * i + 1] = digits[rest->data[i] & 15];
    }
    entry->id[2 * id_bytes] = 0;
    *rest = (struct slice){rest->data + id_bytes, rest->length - id_bytes};
    return true;
}
