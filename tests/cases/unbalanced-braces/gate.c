static const struct option options[] = {
    {"open"},
  };

int open_gate(int force)
{
#ifdef STRICT
    if (force > 1) {
#endif
#ifndef STRICT
    if (force) {
#endif
        return 1;
    }
    return 0;
}

int close_gate(int force)
{
    return force;
}
