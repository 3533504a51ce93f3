find_program(NODE NAMES node nodejs REQUIRED)

set(installed ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.installed)
configure_file(package.json package.json COPYONLY)
configure_file(package-lock.json package-lock.json COPYONLY)
add_custom_command(
  OUTPUT ${installed}
  COMMAND ${NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch ${installed}
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/package-lock.json
  COMMENT "Fetching playwright-core and axe-core with npm"
  VERBATIM)
add_custom_target(playwright ALL DEPENDS ${installed})

set(here ${CMAKE_CURRENT_SOURCE_DIR})
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  sextant_python_test(web/${name} -m unittest discover -s ${here} -p ${name}.py)
endforeach()

# Runs the tests in `script` while `fixture` serves its tree. The name says in which browser.
function(browser_test name fixture script)
  sextant_python_test(web/${name} ${here}/${fixture} ${NODE} --test ${here}/${script})
  string(REGEX MATCH "^[a-z]+" browser ${name})
  set_property(TEST web/${name} APPEND PROPERTY ENVIRONMENT SEXTANT_BROWSER=${browser}
               NODE_PATH=${CMAKE_CURRENT_BINARY_DIR}/node_modules)
endfunction()

browser_test(chromium with_server.py chromium.test.mjs)
browser_test(chromium_measured measured_tree.py measured.test.mjs)
browser_test(chromium_macros macro_tree.py macros.test.mjs)
browser_test(chromium_calls calls_tree.py calls.test.mjs)
browser_test(chromium_revisions revision_tree.py revisions.test.mjs)
browser_test(chromium_search search_tree.py search.test.mjs)
browser_test(firefox_search search_tree.py search.test.mjs)
browser_test(chromium_reading reading_tree.py reading.test.mjs)
browser_test(firefox_reading reading_tree.py reading.test.mjs)
browser_test(chromium_accessibility reading_tree.py accessibility.test.mjs)
