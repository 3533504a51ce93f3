file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
if(SEXTANT_SANITIZE)
  # It makes a build of its own, which would be the same again.
  list(FILTER scripts EXCLUDE REGEX test_packages)
endif()

foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  sextant_python_test(packaging/${name} ${script})
  set_property(TEST packaging/${name} APPEND PROPERTY ENVIRONMENT
               PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/browser
               MAN_PAGE=${PROJECT_BINARY_DIR}/packaging/sextant.1)
endforeach()

if(NOT SEXTANT_SANITIZE)
  set_tests_properties(packaging/test_packages PROPERTIES TIMEOUT 1200 COST 100)
  # With the options of this build, a compiler cache has every object already.
  set_property(TEST packaging/test_packages APPEND PROPERTY ENVIRONMENT
               CMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
               CMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE} SEXTANT_WERROR=${SEXTANT_WERROR})
endif()
