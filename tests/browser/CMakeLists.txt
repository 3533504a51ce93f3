find_program(NODE NAMES node nodejs REQUIRED)

set(installed ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.installed)
configure_file(package.json package.json COPYONLY)
configure_file(package-lock.json package-lock.json COPYONLY)
add_custom_command(
  OUTPUT ${installed}
  COMMAND ${NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch ${installed}
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/package-lock.json
  COMMENT "Fetching playwright-core with npm"
  VERBATIM)
add_custom_target(playwright ALL DEPENDS ${installed})

set(here ${CMAKE_CURRENT_SOURCE_DIR})
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  sextant_python_test(web/${name} -m unittest discover -s ${here} -p ${name}.py)
endforeach()

sextant_python_test(web/chromium ${here}/with_server.py ${NODE} --test ${here}/chromium.test.mjs)
sextant_python_test(web/chromium_measured
  ${here}/measured_tree.py ${NODE} --test ${here}/measured.test.mjs)
sextant_python_test(web/chromium_macros
  ${here}/macro_tree.py ${NODE} --test ${here}/macros.test.mjs)
set_property(TEST web/chromium web/chromium_macros web/chromium_measured APPEND PROPERTY ENVIRONMENT
             NODE_PATH=${CMAKE_CURRENT_BINARY_DIR}/node_modules)
