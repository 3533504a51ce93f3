#include "measure/flame.h"

#include "util/count.h"
#include "util/numbering.h"

/* The callers of a function that is too narrow to be drawn are left out. */
enum { MAX_INVERTED_DEPTH = 256, NARROWEST_PART = 10000 };

static uint32_t frame_number(struct numbering *numbers, uint32_t parent, uint32_t function,
                             bool is_inlined)
{
    return numbering_of(numbers, parent, 2 * (uint64_t)function + is_inlined);
}

static void invert(struct profile_record *record, uint64_t whole)
{
    struct profile_record upright = {.frames = record->frames};
    const struct hot_frame *frames = upright.frames.items;
    memset(&record->frames, 0, sizeof record->frames);
    g_autofree uint64_t *below = g_new0(uint64_t, upright.frames.count);
    struct numbering numbers = {0};
    for (size_t leaf = upright.frames.count; leaf-- > 0;) {
        if (frames[leaf].parent != NONE)
            count_add(&below[frames[leaf].parent], frames[leaf].cost);
        uint64_t self = frames[leaf].cost - MIN(frames[leaf].cost, below[leaf]);
        bool is_narrow =
            record->functions.items[frames[leaf].function].cost.self < whole / NARROWEST_PART;
        unsigned left = self == 0 ? 0 : is_narrow ? 1 : MAX_INVERTED_DEPTH;
        for (uint32_t at = (uint32_t)leaf, parent = NONE; at != NONE && left > 0;
             at = frames[at].parent, left--) {
            uint32_t number = frame_number(&numbers, parent, frames[at].function, false);
            if (number == record->frames.count)
                *vector_push(&record->frames) =
                    (struct hot_frame){parent, frames[at].function, 0, false};
            count_add(&record->frames.items[number].cost, self);
            parent = number;
        }
    }
    numbering_release(&numbers);
    profile_record_release(&upright);
}

void profile_invert(struct profile *profile)
{
    for (; profile; profile = profile->baseline)
        invert(&profile->record, profile->import->cost);
}

uint64_t *profile_frames_before(const struct profile *profile)
{
    const struct profile_record *old = &profile->baseline->record;
    uint64_t *costs = g_new0(uint64_t, profile->record.frames.count + old->frames.count);
    g_autofree uint32_t *counterparts = g_new0(uint32_t, old->frames.count);
    struct numbering numbers = {0};
    VECTOR_FOREACH (const struct hot_frame, frame, &profile->record.frames)
        frame_number(&numbers, frame->parent, frame->function, frame->is_inlined);
    for (size_t i = 0; i < old->frames.count; i++) {
        const struct hot_frame *frame = &old->frames.items[i];
        counterparts[i] =
            frame_number(&numbers, frame->parent == NONE ? NONE : counterparts[frame->parent],
                         profile->counterparts[frame->function], frame->is_inlined);
        count_add(&costs[counterparts[i]], frame->cost);
    }
    numbering_release(&numbers);
    return costs;
}

uint64_t profile_cost_of_matches(const struct profile *profile, const char *text)
{
    const struct profile_record *record = &profile->record;
    g_autofree bool *is_inside = g_new0(bool, record->frames.count);
    uint64_t cost = 0;
    for (size_t i = 0; i < record->frames.count; i++) {
        const struct hot_frame *frame = &record->frames.items[i];
        bool is_counted = frame->parent != NONE && is_inside[frame->parent];
        is_inside[i] =
            is_counted || strcasestr(record->functions.items[frame->function].name, text);
        count_add(&cost, is_inside[i] && !is_counted ? frame->cost : 0);
    }
    return cost;
}

/* By parent, so that each is laid out before its children, and then by name. */
static int compare_frames(const void *left, const void *right, void *data)
{
    const struct profile_record *record = data;
    const struct hot_frame *a = *(void *const *)left, *b = *(void *const *)right;
    return a->parent != b->parent ? count_compare(a->parent + 1, b->parent + 1)
                                  : strcmp(record->functions.items[a->function].name,
                                           record->functions.items[b->function].name);
}

flame_box_vector *profile_flame(const struct profile *profile, uint32_t focus, double least_width)
{
    const struct profile_record *record = &profile->record;
    struct room {
        bool is_shown;
        uint32_t depth;
        double next; /* where the next child starts */
    };
    /* Each frame's is at its number plus one, which puts NONE's first. */
    g_autofree struct room *rooms = g_new0(struct room, record->frames.count + 1);
    flame_box_vector *boxes = flame_box_vector_new();
    uint32_t depth = 0;
    for (uint32_t frame = focus; frame != NONE; frame = record->frames.items[frame].parent)
        depth++;
    rooms[focus + 1] = (struct room){true, depth, 0};
    for (uint32_t frame = focus; frame != NONE; frame = record->frames.items[frame].parent) {
        struct flame_box box = {frame, --depth, 0, 1};
        *vector_push(boxes) = box;
    }

    double whole =
        (double)(focus == NONE ? profile->import->cost : record->frames.items[focus].cost);
    g_autoptr(GPtrArray) wide = g_ptr_array_new();
    VECTOR_FOREACH (struct hot_frame, frame, &record->frames)
        if ((double)frame->cost >= least_width * whole)
            g_ptr_array_add(wide, frame);
    g_ptr_array_sort_with_data(wide, compare_frames, (void *)record);
    for (guint i = 0; i < wide->len && whole > 0; i++) {
        const struct hot_frame *frame = wide->pdata[i];
        struct room *parent = &rooms[frame->parent + 1];
        if (!parent->is_shown)
            continue;
        struct flame_box box = {(uint32_t)(frame - record->frames.items), parent->depth,
                                parent->next, (double)frame->cost / whole};
        parent->next += box.width;
        rooms[box.frame + 1] = (struct room){true, box.depth + 1, box.start};
        *vector_push(boxes) = box;
    }
    return boxes;
}
