/* V8's .cpuprofile: a tree of calls, and for each sample the id of the node that it fell in. */
#include "measure/readers/frame_label.h"
#include "measure/readers/json.h"

struct profile_node {
    const json_t *entry;
    uint32_t caller; /* a stack, or NONE */
    uint64_t samples;
    bool is_reached;
};

struct cpuprofile {
    struct samples *samples;
    struct numbering ids;
    VECTOR(struct profile_node) nodes; /* numbered as their ids are */
};

static uint32_t number_of(struct cpuprofile *profile, const json_t *id)
{
    return numbering_of(&profile->ids, (uint64_t)json_integer_value(id), 0);
}

/* NULL if there is no such node. */
static struct profile_node *node_with(struct cpuprofile *profile, const json_t *id)
{
    uint32_t number = number_of(profile, id);
    return number < profile->nodes.count ? &profile->nodes.items[number] : NULL;
}

static struct site site_of(struct samples *samples, const json_t *frame)
{
    const char *name = json_string_value(json_object_get(frame, "functionName"));
    const char *url = json_string_value(json_object_get(frame, "url"));
    struct site site = {samples_string(samples, name && *name ? name : "(anonymous)"),
                        .file = NONE};
    if (url && *url) {
        site_set_script(samples, &site, url);
        site.first_line = json_line(json_object_get(frame, "lineNumber")) + 1;
    } else {
        site.flags = SITE_LABEL;
    }
    return site;
}

/* Gives the node's stack. */
static uint32_t charge_node(struct samples *samples, const struct profile_node *node)
{
    struct site site = site_of(samples, json_object_get(node->entry, "callFrame"));
    uint32_t stack = samples_stack(samples, node->caller, site);
    uint64_t left = node->samples;
    size_t i;
    const json_t *position;
    json_array_foreach (json_object_get(node->entry, "positionTicks"), i, position) {
        uint64_t ticks = MIN(left, json_count(json_object_get(position, "ticks")));
        site.line = json_line(json_object_get(position, "line"));
        samples_charge(samples, samples_stack(samples, node->caller, site), ticks);
        left -= ticks;
    }
    samples_charge(samples, stack, left);
    return stack;
}

static bool read_nodes(struct cpuprofile *profile, const json_t *document)
{
    const json_t *listed = json_object_get(document, "samples"), *item;
    size_t i;
    json_array_foreach (json_object_get(document, "nodes"), i, item) {
        if (number_of(profile, json_object_get(item, "id")) != i)
            return false;
        uint64_t hits = listed ? 0 : json_count(json_object_get(item, "hitCount"));
        *vector_push(&profile->nodes) = (struct profile_node){item, NONE, hits, i == 0};
    }
    json_array_foreach (listed, i, item) {
        struct profile_node *node = node_with(profile, item);
        if (!node)
            return false;
        node->samples++;
    }
    return true;
}

/* The first node is the root, which is no frame. */
static bool read_tree(struct cpuprofile *profile)
{
    if (profile->nodes.count == 0)
        return false;
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, profile->nodes.items);
    for (guint next = 0; next < queue->len; next++) {
        const struct profile_node *node = queue->pdata[next];
        uint32_t stack = next || node->samples ? charge_node(profile->samples, node) : NONE;
        size_t i;
        const json_t *id;
        json_array_foreach (json_object_get(node->entry, "children"), i, id) {
            struct profile_node *child = node_with(profile, id);
            if (!child || child->is_reached)
                return false;
            child->is_reached = true;
            child->caller = next ? stack : NONE;
            g_ptr_array_add(queue, child);
        }
    }
    return queue->len == profile->nodes.count;
}

void cpuprofile_read(struct input *input, struct samples *samples)
{
    if (!samples_accept_event(samples, "samples"))
        return;
    for (json_t *document; (document = input_json(input)); json_decref(document)) {
        struct cpuprofile profile = {.samples = samples};
        if (!read_nodes(&profile, document) || !read_tree(&profile))
            input_refuse(input, "the nodes and samples of this .cpuprofile do not form one tree");
        numbering_release(&profile.ids);
        vector_release(&profile.nodes);
    }
}
