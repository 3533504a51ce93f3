# The libFuzzer targets. scripts/fuzz builds and runs them.

add_library(fuzz_packing STATIC packing.c)
target_link_libraries(fuzz_packing PUBLIC sextant_syntax sextant_store)

add_executable(fuzz-seeds seeds.c)
target_link_libraries(fuzz-seeds PRIVATE fuzz_packing sextant_tree)
add_custom_target(fuzzers DEPENDS fuzz-seeds)

foreach(name analyser decoders grammars imports)
  string(REPLACE grammars analyser source ${name}.c)
  add_executable(fuzz-${name} ${source})
  target_compile_definitions(fuzz-${name} PRIVATE FUZZ_GRAMMARS=$<STREQUAL:${name},grammars>)
  target_link_libraries(fuzz-${name} PRIVATE fuzz_packing)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
# The readers alone: their library would bring the whole query layer into this build.
foreach(part overlay/callgrind overlay/costs overlay/folded overlay/format overlay/input overlay/lcov
             overlay/numbering overlay/perf overlay/samples overlay/tracefile query/demangle
             query/typed_name)
  target_sources(fuzz-imports PRIVATE ${PROJECT_SOURCE_DIR}/indexer/${part}.c)
endforeach()
target_link_libraries(fuzz-imports PRIVATE PkgConfig::ZLIB -l:libsupc++.a)
