#include "update/shares.h"

enum { CHOICES = 8, EXCESS_DIVISOR = 8 };

/* Down to 2, 3, 4, 6, 8, 12 and so on, so that most edits leave a cost as it was. */
static int64_t rounded(int64_t cost)
{
    unsigned dropped = MAX(g_bit_storage((gulong)cost), 2) - 2;
    return cost >> dropped << dropped;
}

static unsigned choice(const char *path, unsigned attempt, unsigned count)
{
    return (unsigned)(hash_mix_text(attempt, path) % count);
}

bool shares_is_first_choice(const char *path, struct shard_place place)
{
    return choice(path, 0, place.count) == place.number - 1;
}

static int compare_costs(const void *a, const void *b)
{
    int64_t left = (*(const struct share_item *const *)a)->cost;
    int64_t right = (*(const struct share_item *const *)b)->cost;
    return (left < right) - (left > right);
}

/* The first of its choices that has room, or else the shard with the least. */
static unsigned find_room(const struct share_item *item, const int64_t *loads, unsigned count,
                          int64_t bound)
{
    for (unsigned attempt = 0; attempt < CHOICES; attempt++) {
        unsigned shard = choice(item->path, attempt, count);
        if (loads[shard] == 0 || loads[shard] + item->cost <= bound)
            return shard;
    }
    unsigned least = 0;
    for (unsigned shard = 1; shard < count; shard++)
        least = loads[shard] < loads[least] ? shard : least;
    return least;
}

void shares_divide(share_item_vector *items, struct shard_place place, int64_t slack)
{
    VECTOR(struct share_item *) by_cost = {0};
    int64_t total = 0;
    VECTOR_FOREACH (struct share_item, item, items) {
        total += item->cost = rounded(item->cost);
        *vector_push(&by_cost) = item;
    }
    vector_sort(&by_cost, compare_costs);
    int64_t average = total / place.count;
    int64_t bound = average + MAX(average / EXCESS_DIVISOR, slack);
    g_autofree int64_t *loads = g_new0(int64_t, place.count);
    VECTOR_FOREACH (struct share_item *, item, &by_cost) {
        unsigned shard = find_room(*item, loads, place.count, bound);
        loads[shard] += (*item)->cost;
        (*item)->is_ours = shard == place.number - 1;
    }
    vector_release(&by_cost);
}
