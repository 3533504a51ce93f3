# Loaded into programs that may or may not have a sanitizer's runtime.
add_library(tripwire MODULE tripwire.c)
target_compile_options(tripwire PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(tripwire PRIVATE -fno-sanitize=all)

# Nothing can be loaded into a static program.
add_executable(sextant-dynamic $<TARGET_OBJECTS:sextant_main>)
target_link_libraries(sextant-dynamic PRIVATE sextant_cli_commands sextant_cli_compat)

list(APPEND test_environment TRIPWIRE=$<TARGET_FILE:tripwire>
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/tests/browser)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  sextant_python_test(faults/${name} ${script})
endforeach()
set_tests_properties(faults/test_kill PROPERTIES COST 20 LABELS kills)
set_tests_properties(faults/test_draft faults/test_shard_jobs PROPERTIES LABELS kills)
