sextant_require(CMOCKA cmocka libcmocka-dev)

file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE sextant_update sextant_query sextant_measure_import
    PkgConfig::CMOCKA)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME unit/${name} COMMAND ${name})
  set_tests_properties(unit/${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 300)
endforeach()

add_test(NAME unit/test_vector_code_without_avx2 COMMAND test_vector_code)
set_tests_properties(unit/test_vector_code_without_avx2 PROPERTIES
  ENVIRONMENT "${test_environment};GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2" TIMEOUT 300)
