/* To Rust's grammar a macro's arguments are only tokens. Where they are whole items, they can be
 * moved out of the macro's braces at the same length, and are then read as any others. Private to
 * the engine.
 *
 *     cfg_net! {                cfg_net!{}
 *         pub mod tcp;              pub mod tcp;
 *     }
 */
#ifndef SEXTANT_EXTRACT_TREESITTER_ITEM_MACROS_H
#define SEXTANT_EXTRACT_TREESITTER_ITEM_MACROS_H

#include "extract/treesitter/parser.h"

/* A copy that is as long as `text`, and that the caller owns; NULL if it has no such macro. It
 * makes a parser, so the thread must have none. */
char *item_macros_unwrap(const TSLanguage *grammar, struct slice text);

#endif
