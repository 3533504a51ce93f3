/* Binds local labels to their uses. A label's name may be used again in the next function or macro,
 * so a use looks in its own scope first. */
#include "extract/asm/assembly.h"

static void bind_label(struct occurrence *use, uint32_t label)
{
    if (use->role != ROLE_REF || use->binding != NONE || use->is_keyword || label == NONE)
        return;
    use->kind = KIND_LABEL;
    use->binding = label;
    use->access = 0;
}

void assembly_start_label_scope(struct assembly *assembly, uint32_t next)
{
    struct occurrence *uses = assembly->analysis->occurrences.items;
    for (uint32_t at = assembly->label_scope; at < next; at++) {
        uint32_t label =
            uses[at].word == NONE ? NONE : assembly->symbols.items[uses[at].word].latest_label;
        if (label >= uses[assembly->label_scope].offset)
            bind_label(&uses[at], label);
    }
    assembly->label_scope = MAX(next, assembly->label_scope);
}

void assembly_bind_remaining_labels(struct assembly *assembly)
{
    assembly_start_label_scope(assembly, (uint32_t)assembly->analysis->occurrences.count);
    VECTOR_FOREACH (struct occurrence, use, &assembly->analysis->occurrences)
        if (use->word != NONE && use->kind == KIND_UNKNOWN)
            bind_label(use, assembly->symbols.items[use->word].first_label);
}

void assembly_define_label(struct assembly *assembly, const struct token *name, bool is_private)
{
    struct asm_symbol *symbol = assembly_symbol(assembly, name);
    uint32_t scope = assembly->analysis->occurrences.items[assembly->label_scope].offset;
    if (symbol->latest_label == NONE || symbol->latest_label < scope)
        symbol->latest_label = name->offset;
    if (symbol->first_label == NONE && !is_private)
        symbol->first_label = name->offset;
    struct occurrence *label = token_occurrence(assembly->analysis, name);
    label->role = ROLE_DEF;
    label->kind = KIND_LABEL;
    label->binding = symbol->latest_label;
}
