/* The lists of store/file.h and store/status.h. */
#include "store/file.h"
#include "store/status.h"

#include <string.h>

static void clear_file(void *file)
{
    g_free(((struct indexed_file *)file)->path);
}

GArray *file_list_new(void)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(struct indexed_file));
    g_array_set_clear_func(files, clear_file);
    return files;
}

int file_compare(const void *a, const void *b)
{
    return strcmp(((const struct indexed_file *)a)->path, ((const struct indexed_file *)b)->path);
}

void file_list_sort(GArray *files)
{
    g_array_sort(files, file_compare);
}

static void clear_problem(void *item)
{
    struct file_problem *problem = item;
    g_free(problem->path);
    g_free(problem->reason);
}

GArray *problem_list_new(void)
{
    GArray *problems = g_array_new(FALSE, FALSE, sizeof(struct file_problem));
    g_array_set_clear_func(problems, clear_problem);
    return problems;
}
