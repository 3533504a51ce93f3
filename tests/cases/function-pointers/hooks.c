typedef int (*compare_fn)(const void *left, const void *right), plain_t;
typedef BOOL (WINAPI *callback_fn)(DWORD code);
static int (*table[4])(void *context), count, *cursor = &count;
API_ENTRY void (bracketed)(int depth);
API_ENTRY state_t *(make_state)(void);

void (*install(int number, void (*handler)(int)))(int)
{
    result_t (*chosen)(int) = lookup;
    (*chosen)(number);
    (*ops->run)(number);
    return handler;
}
