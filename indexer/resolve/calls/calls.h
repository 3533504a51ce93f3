/* What a call may reach without naming it, in C and C++: an override, or a function whose address
 * was stored. These work as those of c/rules.h do. Private to resolve/. */
#ifndef SEXTANT_RESOLVE_CALLS_CALLS_H
#define SEXTANT_RESOLVE_CALLS_CALLS_H

#include "resolve/c/rules.h"

/* ---- inheritance.c: heirs and overrides */

/* The classes that have it as a direct base. */
struct declarations record_heirs(struct resolver *resolver, struct scope *record);

/* The declarations in the nearest bases, and in the nearest heirs. */
struct declarations overridden_by(struct resolver *resolver, struct declaration *method);
struct declarations overriders_of(struct resolver *resolver, struct declaration *method);

/* A method's overriders or a class's heirs, and theirs in turn. */
struct declarations descendants_of(struct resolver *resolver, struct declaration *declaration);

/* The definitions that the call at `at` may reach in place of `callee`, which it names. */
struct declarations call_overriders(struct tokens *tokens, int at, const struct meaning *callee);

/* The destructor that the `delete` at `at` names, or NULL; and those that it may reach instead. */
struct declaration *destructor_called(struct tokens *tokens, int at,
                                      struct declarations *overriders);

/* ---- flows.c: where a value goes */

struct value_flow {
    enum flow_step step;
    /* A variable, member or parameter; or the function or macro that returns it. */
    struct declaration *to;
    const char *outside; /* if that is NULL: the name of what is not in the tree, or is not known */
    bool is_unsure;
    unsigned argument; /* as in struct symbol */
};
typedef VECTOR(struct value_flow) value_flow_vector;

/* Appends what becomes of the value of the name at `at`; with `is_result`, of what its call gives.
 */
void follow_value(struct tokens *tokens, int at, bool is_result, value_flow_vector *flows);

/* Whether one of those flows is a call. */
bool value_is_called(struct tokens *tokens, int at, bool is_result);

/* ---- assignments.c: what a value is stored in */

/* Each appends a flow for whatever gets a value: the name at `at`; the target of the `=` before
 * `first`; the member or element that the item at `at` of a list in braces initialises. */
void assign_to_name(struct tokens *tokens, int at, value_flow_vector *flows);
void assign_after_equals(struct tokens *tokens, int first, value_flow_vector *flows);
void assign_to_element(struct tokens *tokens, int at, value_flow_vector *flows);

/* The first token of `a.b[i]->c`, for the index of its last name. */
int chain_start(struct tokens *tokens, int at);

/* The variable, parameter or member that the name at `at` declares, or NULL. */
struct declaration *variable_declared_at(struct tokens *tokens, int at);

/* Whether it is a variable, parameter or member whose type lets it hold a function's address. */
bool declaration_may_hold_function(struct resolver *resolver, struct declaration *declaration);

/* The variables, parameters and members that the name at `at` may mean. */
struct declarations pointers_named(struct tokens *tokens, int at, bool *is_unsure);

/* Whether the name at `at` heads an item of a constructor's list, as in `A() : size(0) {}`. */
bool is_member_initialiser(struct tokens *tokens, int at);

/* The variable whose initialiser holds an offset, or NULL. */
struct declaration *variable_initialised_at(struct resolver *resolver, struct code_file *file,
                                            uint32_t offset);

#endif
