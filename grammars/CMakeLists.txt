# Fetches the pinned packages into the build folder, and compiles their C.

set(packages ${CMAKE_CURRENT_BINARY_DIR}/node_modules)
set(stamp ${packages}/.installed)
configure_file(package.json package.json COPYONLY)
configure_file(package-lock.json package-lock.json COPYONLY)

if(${CMAKE_CURRENT_BINARY_DIR}/package-lock.json IS_NEWER_THAN ${stamp})
  message(STATUS "Fetching tree-sitter and its grammars with npm")
  execute_process(COMMAND ${NPM} ci --ignore-scripts --legacy-peer-deps --no-audit --no-fund
                  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH ${stamp})
endif()

set(runtime ${packages}/tree-sitter/vendor/tree-sitter/lib)
add_library(tree_sitter STATIC ${runtime}/src/lib.c)
target_include_directories(tree_sitter SYSTEM PUBLIC ${runtime}/include ${runtime}
                           PRIVATE ${runtime}/src)
target_compile_definitions(tree_sitter PRIVATE _DEFAULT_SOURCE
                           INTERFACE $<$<BOOL:${SEXTANT_SANITIZE}>:SEXTANT_SANITIZE>)
# The query cursor calls a dozen accessors for each node, which GCC finds too large to inline.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT SEXTANT_SANITIZE)
  target_compile_options(tree_sitter PRIVATE "$<$<CONFIG:Release>:-O3>"
                         --param=max-inline-insns-auto=200 --param=max-inline-insns-single=400
                         --param=inline-unit-growth=200 --param=large-function-growth=400)
endif()
# The fuzzer is to explore our code and the scanners. Tracing the runtime only slows it.
target_compile_options(tree_sitter PRIVATE -fno-sanitize=undefined
                       "$<$<C_COMPILER_ID:Clang>:-fno-sanitize=fuzzer-no-link>")

include(languages.cmake)
sextant_grammar(cpp ${packages}/tree-sitter-cpp/src)

sextant_language(bash)
sextant_language(go)
sextant_language(java)
sextant_language(javascript)
sextant_language(lua)
sextant_language(python)
sextant_language(rust)
sextant_language(tsx)
sextant_language(typescript)
sextant_write_language_tables()
