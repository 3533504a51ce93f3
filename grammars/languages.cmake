# Turns the folders of the languages into libraries and tables.

function(sextant_grammar name folder)
  file(GLOB sources ${folder}/parser.c ${folder}/scanner.c)
  add_library(grammar_${name} STATIC ${sources})
  target_include_directories(grammar_${name} PRIVATE ${folder})
  target_compile_options(grammar_${name} PRIVATE -w -fno-sanitize=undefined)
  # Generated tables: instrumenting them costs minutes and finds nothing.
  set_source_files_properties(${folder}/parser.c PROPERTIES COMPILE_OPTIONS "-g0;-fno-sanitize=all")
  set_source_files_properties(${folder}/scanner.c PROPERTIES COMPILE_OPTIONS
                              "-include;${CMAKE_CURRENT_SOURCE_DIR}/scanner_guard.h")
endfunction()

# Reads NAME/language.conf, and adds the language to the tables.
function(sextant_language name)
  set(keys package folder types files interpreters queries rewrite imports modules
      selectors has_globals family)
  foreach(key IN LISTS keys)
    set(${key} "")
  endforeach()
  list(JOIN keys "|" any_key)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}/language.conf)
  file(STRINGS ${name}/language.conf lines REGEX "^[^#]")
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "^(${any_key}) *= *([^\"\\]*)$")
      message(FATAL_ERROR "${name}/language.conf: expected '${any_key} = ...', but got '${line}'")
    endif()
    string(STRIP "${CMAKE_MATCH_2}" ${CMAKE_MATCH_1})
  endforeach()
  if(NOT EXISTS ${packages}/${package}/${folder}/src/parser.c)
    message(FATAL_ERROR "${name}/language.conf: '${package}' of package.json has no parser")
  endif()
  sextant_grammar(${name} ${packages}/${package}/${folder}/src)

  separate_arguments(queries)
  set(query "")
  foreach(file IN LISTS queries)
    file(REAL_PATH ${name}/${file} file)
    list(APPEND query_files ${file})
    file(READ ${file} hex HEX)
    string(APPEND query ${hex}0a)
  endforeach()
  file(READ ${packages}/${package}/package.json manifest)
  string(JSON release GET "${manifest}" version)
  string(SHA256 version "${release} ${query}${rewrite}")
  string(REGEX REPLACE ".." "\\\\x\\0" query "${query}")

  string(APPEND language_rows
    "{\"${name}\", \"${types}\", \"${files}\", \"${interpreters}\", \"${version}\"},\n")
  if(NOT family)
    set(family ${name})
  endif()
  if(imports)
    string(TOUPPER ${imports} imports)
    string(COMPARE EQUAL "${has_globals}" yes has_globals)
    string(APPEND import_rows "{\"${name}\", \"${family}\", {IMPORT_BY_${imports}, \"${modules}\", "
                              "\"${selectors}\", .has_globals = ${has_globals}}},\n")
  endif()
  string(APPEND grammar_heads "const struct TSLanguage *tree_sitter_${name}(void);\n")
  if(NOT rewrite)
    set(rewrite nothing)
  endif()
  string(TOUPPER ${rewrite} rewrite)
  string(APPEND grammar_rows "{tree_sitter_${name}, \"${query}\", REWRITE_${rewrite}},\n")
  list(APPEND grammar_libraries grammar_${name})
  foreach(table language_rows import_rows grammar_heads grammar_rows grammar_libraries query_files)
    set(${table} "${${table}}" PARENT_SCOPE)
  endforeach()
endfunction()

# The names are apart from the grammars, which only the layers that analyse may link.
function(sextant_write_language_tables)
  list(REMOVE_DUPLICATES query_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${query_files})
  file(CONFIGURE OUTPUT generated/grammar_languages.inc CONTENT "@language_rows@" @ONLY)
  file(CONFIGURE OUTPUT generated/import_rules.inc CONTENT "@import_rows@" @ONLY)
  file(CONFIGURE OUTPUT generated/grammar_specs.c @ONLY CONTENT [[
#include "extract/treesitter/engine.h"
@grammar_heads@
const struct grammar_spec grammar_specs[] = {
@grammar_rows@};
]])
  add_library(grammar_specs STATIC ${CMAKE_CURRENT_BINARY_DIR}/generated/grammar_specs.c)
  target_include_directories(grammar_specs PRIVATE ${PROJECT_SOURCE_DIR}/indexer)
  target_link_libraries(grammar_specs PRIVATE ${grammar_libraries} PkgConfig::GLIB)
endfunction()
