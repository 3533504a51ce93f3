# What every program needs.
add_library(sextant_cli_common STATIC index_location.c message.c visible.c)
target_link_libraries(sextant_cli_common PUBLIC sextant_base)
