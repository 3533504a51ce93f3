# A library for each layer; the link lines are the only directions that dependencies may take.

function(sextant_layer name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c ${name}/*/*.c)
  list(FILTER sources EXCLUDE REGEX /clang/worker/)
  add_library(sextant_${name} STATIC ${sources})
  target_link_libraries(sextant_${name} PUBLIC ${ARGN})
endfunction()

sextant_layer(base PkgConfig::GLIB)
target_include_directories(sextant_base PRIVATE ${PROJECT_BINARY_DIR}/grammars/generated)
sextant_layer(tree sextant_history)
sextant_layer(scan sextant_base PkgConfig::XXHASH)
sextant_layer(syntax sextant_scan tree_sitter grammar_cpp grammar_specs)
sextant_layer(clang sextant_base PkgConfig::JANSSON)
sextant_layer(store sextant_base PkgConfig::SQLITE PkgConfig::ZSTD)
include(CheckSymbolExists)
check_symbol_exists(CPU_FEATURE_ACTIVE sys/platform/x86.h HAVE_AVX2_HASH)
if(HAVE_AVX2_HASH)
  target_compile_definitions(sextant_store PRIVATE HAVE_AVX2_HASH)
  set_source_files_properties(store/page_hash.c PROPERTIES COMPILE_OPTIONS "-mavx2;-funroll-loops")
endif()
sextant_layer(history sextant_base)
sextant_layer(update sextant_history sextant_tree sextant_syntax sextant_clang sextant_store
              Threads::Threads)
# The demangler is linked statically: loading the whole C++ runtime would slow every lookup.
sextant_layer(query sextant_history sextant_syntax sextant_tree sextant_store
              -l:libsupc++.a PkgConfig::JANSSON PkgConfig::PCRE2)
sextant_layer(overlay sextant_query PkgConfig::ZLIB)

add_subdirectory(clang/worker)
add_subdirectory(cli)
