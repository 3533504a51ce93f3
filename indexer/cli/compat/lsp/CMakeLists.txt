# A program of its own, because it analyses buffers and so links the parser.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(sextant-lsp ${sources} ../command_lsp.c)
target_link_libraries(sextant-lsp PRIVATE sextant_cli_arguments sextant_query)
