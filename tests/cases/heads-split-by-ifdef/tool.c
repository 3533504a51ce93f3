#ifdef LIBRARY
int tool_main(count, values)
#else
int main(count, values)
#endif
    int count;
    char **values;
{
    return count;
}

#if defined(PROTOTYPES) && LEVEL   >  1
static long scale(long amount, int by)
#elif defined OLD || ANCIENT
static long scale(amount, by) long amount;
#else
static int scale(int amount)
#endif
{
#ifndef WIDE
    int result;
#else
    long result;
#endif
    result = amount;
    return result;
}

#if defined(ASSEMBLY)
    error: this needs match.S or match32.asm
#endif

position_t origin;
