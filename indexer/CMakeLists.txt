# Each folder is a library. A folder may include only the folders that its line here names, and
# those that they may include; scripts/check-layers holds the code to that. Names with :: or a
# leading - are other people's libraries.

sextant_layer(util PkgConfig::GLIB)
# The demangler is linked statically: loading the whole C++ runtime would slow every lookup.
sextant_layer(facts util PkgConfig::XXHASH -l:libsupc++.a)
target_include_directories(sextant_facts PRIVATE ${PROJECT_BINARY_DIR}/grammars/generated)
sextant_layer(config facts)
sextant_layer(cmdline config PkgConfig::JANSSON)
sextant_layer(git util)
sextant_layer(input config git)

sextant_layer(extract/scan facts)
sextant_layer(extract/asm extract/scan)
sextant_layer(extract/tablegen extract/scan)
sextant_layer(extract/c extract/scan tree_sitter grammar_cpp)
sextant_layer(extract/treesitter extract/scan tree_sitter grammar_specs)
sextant_layer(extract extract/asm extract/tablegen extract/c extract/treesitter)
sextant_layer(extract/clang input PkgConfig::JANSSON)
add_subdirectory(extract/clang/worker)

sextant_layer(store/records facts PkgConfig::ZSTD)
sextant_layer(store/vfs util PkgConfig::SQLITE PkgConfig::XXHASH)
include(CheckSymbolExists)
check_symbol_exists(CPU_FEATURE_ACTIVE sys/platform/x86.h HAVE_AVX2_HASH)
if(HAVE_AVX2_HASH)
  target_compile_definitions(sextant_store_vfs PRIVATE HAVE_AVX2_HASH)
  set_source_files_properties(store/vfs/page_hash.c PROPERTIES COMPILE_OPTIONS "-mavx2;-funroll-loops")
endif()
sextant_layer(store store/records store/vfs config)
sextant_layer(update input extract extract/clang store Threads::Threads)

sextant_layer(snapshot update)
sextant_layer(preproc snapshot)
sextant_layer(resolve/macros preproc)
sextant_layer(resolve/c resolve/macros)
sextant_layer(resolve resolve/c)
sextant_layer(measure/readers store/records PkgConfig::ZLIB)
sextant_layer(measure snapshot)
sextant_layer(measure/import measure measure/readers resolve)

sextant_layer(query/text preproc PkgConfig::PCRE2)
sextant_layer(query/symbols resolve measure PkgConfig::JANSSON)
sextant_layer(query/calls query/symbols)
sextant_layer(query/files query/symbols)
sextant_layer(query/search query/files query/text)
sextant_layer(query/tags query/symbols query/text)
sextant_layer(query/editor query/calls)
sextant_layer(query query/editor query/search query/tags)

sextant_layer(cli/output query cmdline)
sextant_layer(cli/request cli/output)
sextant_layer(cli/commands cli/request measure/import)
sextant_layer(cli/compat cli/request)
add_subdirectory(cli)

sextant_layer(lsp query cmdline)
sextant_program(sextant-lsp lsp lsp/main.c )
