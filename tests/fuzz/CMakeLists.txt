# The libFuzzer targets. scripts/fuzz builds and runs them.

add_library(fuzz_packing STATIC packing.c)
target_link_libraries(fuzz_packing PUBLIC sextant_extract sextant_store)

add_executable(fuzz-seeds seeds.c)
target_link_libraries(fuzz-seeds PRIVATE fuzz_packing sextant_input)
add_custom_target(fuzzers DEPENDS fuzz-seeds)

foreach(name analyser decoders grammars imports)
  string(REPLACE grammars analyser source ${name}.c)
  add_executable(fuzz-${name} ${source})
  target_compile_definitions(fuzz-${name} PRIVATE FUZZ_GRAMMARS=$<STREQUAL:${name},grammars>)
  target_link_libraries(fuzz-${name} PRIVATE fuzz_packing)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
target_link_libraries(fuzz-imports PRIVATE sextant_measure_readers)
target_sources(fuzz-imports PRIVATE ${PROJECT_SOURCE_DIR}/indexer/measure/import/costs.c
  ${PROJECT_SOURCE_DIR}/indexer/measure/import/estimated_stacks.c)
