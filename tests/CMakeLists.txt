# The system's own comes first: a version manager's shim adds a fifth of a second to each test.
set(Python3_ROOT_DIR /usr)
find_package(Python3 3.11 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(FATAL_ERROR "Python 3.11 is missing: install the package python3")
endif()

# A sanitizer's default exit status, 1, would pass for "nothing found".
set(test_environment
  SEXTANT=$<TARGET_FILE:sextant> PYTHONDONTWRITEBYTECODE=1 G_SLICE=always-malloc
  SANITIZED=$<$<BOOL:${SEXTANT_SANITIZE}>:1>
  ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1)

set(skipping "OK \\(skipped=")

function(sextant_python_test name)
  add_test(NAME ${name} COMMAND Python3::Interpreter ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 300)
  # A script that skips any of its tests shows as skipped, or fails where nothing may be missing.
  if(SEXTANT_NO_SKIPS)
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "${skipping}")
  else()
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "${skipping}")
  endif()
  # These spend their time in a browser or an editor, on C that other tests run too. They are the
  # longest, so they start first.
  if(name MATCHES "chromium|firefox|vim|emacs|_plugins")
    set_tests_properties(${name} PROPERTIES LABELS clients COST 50)
  endif()
endfunction()

file(GLOB tables CONFIGURE_DEPENDS cases/*/expected.tsv)
foreach(table IN LISTS tables)
  cmake_path(GET table PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  sextant_python_test(cases/${name}
    ${CMAKE_CURRENT_SOURCE_DIR}/run_cases.py $<TARGET_FILE:sextant> ${folder})
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  sextant_python_test(cli/${name}
    -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/cli -p ${name}.py)
endforeach()

foreach(suite unit browser editors faults mcp packaging)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${suite}/CMakeLists.txt)
    add_subdirectory(${suite})
  endif()
endforeach()
