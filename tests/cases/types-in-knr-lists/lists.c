static void put(TYPE(short) value, TYPE(char *)out)
#ifdef NO_PROTOTYPES
    short value;
    char *out;
#endif
{
    *out = value;
}
