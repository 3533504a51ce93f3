# The programs. Every library that `sextant` links delays every lookup.
add_library(sextant_main OBJECT main.c)
target_link_libraries(sextant_main PUBLIC sextant_cli_commands sextant_cli_compat)
sextant_program(sextant main static_link.c)

# Loading and relocating would take a sixth of a lookup, and more for each grammar.
if(SEXTANT_STATIC AND NOT SEXTANT_SANITIZE AND NOT SEXTANT_FUZZ)
  target_link_options(sextant PRIVATE -static -no-pie
    LINKER:--wrap=dlopen,--defsym=__wrap_dlopen=no_library,--defsym=getpwuid=no_user
    LINKER:--defsym=getpwuid_r=no_user_database,--defsym=getpwnam_r=no_user_database
    LINKER:--wrap=g_convert,--defsym=__wrap_g_convert=convert_by_command)
  # Otherwise the strings lie scattered among the grammars' tables, and each costs a page fault.
  target_link_options(sextant PRIVATE LINKER:--sort-section=name)
endif()

# Links that stand in for other programs, for whoever puts their folder on PATH.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/compat)
set(SEXTANT_LINKS global gtags gtags-cscope cscope CACHE INTERNAL "")
foreach(link IN LISTS SEXTANT_LINKS)
  file(CREATE_LINK ../sextant ${PROJECT_BINARY_DIR}/compat/${link} SYMBOLIC)
endforeach()

sextant_program(sextant-index cli/commands index_main.c progress_bar.c)
target_link_libraries(sextant-index PRIVATE sextant_update_merge sextant_update_watch)
sextant_program(sextant-import cli/commands import_main.c)
