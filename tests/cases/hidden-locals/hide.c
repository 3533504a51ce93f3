int pick(int first
#ifdef WIDE
         , long wide
#else
         , int narrow
#endif
         )
{
    int n = wide + narrow;
    { extern int n; use(n); }
    { enum { n }; use(n); }
    { typedef int n; n inner; }
    use(offsetof(struct row, n), container_of(first, struct row, n));
    (ops->run)(n);
    ops->table[n](first);
    return n;
}
