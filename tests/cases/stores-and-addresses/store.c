#define RESET(counter) ((counter).hits = 0, note(&(counter)))

void update(struct record *data, int kind, int *out)
{
    *((u16 *)&data->sites[kind]) = kind;
    data->rows[kind].size += 2;
    (total) = 1;
    ++data->count;
    *(out + kind) = 0;
    find(data)->flags |= 4;
    report(&limit, &data->name, kind & mask, (word)&base);
    struct record fresh __attribute__((unused)) = {.count = kind};
}
