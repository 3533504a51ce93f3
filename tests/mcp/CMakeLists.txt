find_program(NODE NAMES node nodejs REQUIRED)

set(installed ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.installed)
configure_file(package.json package.json COPYONLY)
configure_file(package-lock.json package-lock.json COPYONLY)
add_custom_command(
  OUTPUT ${installed}
  COMMAND ${NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch ${installed}
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/package-lock.json
  COMMENT "Fetching the client of the MCP SDK with npm"
  VERBATIM)
add_custom_target(mcp-client ALL DEPENDS ${installed})

add_test(NAME mcp/client COMMAND ${NODE} --test ${CMAKE_CURRENT_SOURCE_DIR}/client.test.mjs)
set_tests_properties(mcp/client PROPERTIES TIMEOUT 300
  ENVIRONMENT "${test_environment};NODE_PATH=${CMAKE_CURRENT_BINARY_DIR}/node_modules")
