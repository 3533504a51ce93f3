HOOK(int, 0, file_open, struct file *file)

TRACE_EVENT(wakeup,
            PROTO(struct task *task, int cpu),
            ASSIGN(int target = cpu; entry->id = task->id;));

PROBE(on_exit, struct task *task)
{
    return task->id;
}

struct packet {
    member_group(addresses, u32 source; u32 target;);
};

int total(struct list *items)
{
    int sum = 0;
    FOREACH(const struct item *item, items)
        sum += item->size;
    for_each_cpu(sum) *cursor = 0;
    list_for_each(node, items) {
        int twice = ({ int once = node->size; once * 2; });
    }
    return sum;
}
