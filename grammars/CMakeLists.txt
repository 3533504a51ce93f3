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
target_include_directories(tree_sitter SYSTEM PUBLIC ${runtime}/include PRIVATE ${runtime}/src)
target_compile_definitions(tree_sitter PRIVATE _DEFAULT_SOURCE)

set(cpp ${packages}/tree-sitter-cpp/src)
add_library(grammar_cpp STATIC ${cpp}/parser.c ${cpp}/scanner.c)
target_include_directories(grammar_cpp PRIVATE ${cpp})
# Nearly all tables: instrumenting them costs minutes and finds nothing of ours.
target_compile_options(grammar_cpp PRIVATE -w -g0 -fno-sanitize=all)

file(CONFIGURE OUTPUT generated/grammar_languages.inc CONTENT "")
