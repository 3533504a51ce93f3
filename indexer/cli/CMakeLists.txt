# What every program needs.
add_library(sextant_cli_common STATIC index_location.c message.c visible.c)
target_link_libraries(sextant_cli_common PUBLIC sextant_base)

# The command line of the programs below.
add_library(sextant_cli_arguments STATIC arguments.c command_import.c command_index.c
  help.c output.c spelling.c)
target_link_libraries(sextant_cli_arguments PUBLIC sextant_cli_common PkgConfig::JANSSON)

file(GLOB compat_sources CONFIGURE_DEPENDS compat/*.c)

# Every library here delays every lookup.
add_library(sextant_commands OBJECT ${compat_sources}
  call_listing.c command_calls.c command_info.c precision_status.c
  command_grep.c command_search.c context.c time_limit.c
  command_complete.c command_def.c command_export.c command_refs.c command_serve.c
  command_status.c command_symbols.c command_check.c command_snapshot.c
  command_coverage.c command_hot.c command_imports.c ranking.c
  filters.c listing.c main.c name_lookup.c paths.c program.c reader.c terminal_row.c)
target_link_libraries(sextant_commands PUBLIC sextant_cli_arguments sextant_overlay sextant_query)
add_executable(sextant static_link.c)
target_link_libraries(sextant PRIVATE sextant_commands)

# Loading and relocating would take a sixth of a lookup, and more for each grammar.
if(SEXTANT_STATIC AND NOT SEXTANT_SANITIZE AND NOT SEXTANT_FUZZ)
  target_link_options(sextant PRIVATE -static -no-pie
    LINKER:--wrap=dlopen,--defsym=__wrap_dlopen=no_library,--defsym=getpwuid=no_user
    LINKER:--defsym=getpwuid_r=no_user_database,--defsym=getpwnam_r=no_user_database)
endif()

# Links that stand in for other programs, for whoever puts their folder on PATH.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/compat)
set(SEXTANT_LINKS global gtags gtags-cscope cscope CACHE INTERNAL "")
foreach(link IN LISTS SEXTANT_LINKS)
  file(CREATE_LINK ../sextant ${PROJECT_BINARY_DIR}/compat/${link} SYMBOLIC)
endforeach()

add_executable(sextant-index index_main.c index_options.c progress_bar.c)
target_link_libraries(sextant-index PRIVATE sextant_cli_arguments sextant_update)

add_executable(sextant-import import_main.c filters.c reader.c)
target_link_libraries(sextant-import PRIVATE sextant_cli_arguments sextant_overlay)

add_subdirectory(compat/lsp)
