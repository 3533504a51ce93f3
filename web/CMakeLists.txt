file(GLOB static_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/static/*)
add_custom_command(
  OUTPUT assets.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/static -DOUTPUT=assets.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_assets.cmake
  DEPENDS embed_assets.cmake ${static_files}
  COMMENT "Embedding static/"
  VERBATIM)

# As in indexer/CMakeLists.txt. A route is a row in server/routes.c and a file in pages/ or api/.
include_directories(${PROJECT_SOURCE_DIR})
sextant_layer(http query PkgConfig::ZLIB)
target_sources(sextant_http PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
sextant_layer(html http PkgConfig::CMARK)
sextant_layer(html/history html)
sextant_layer(html/results html)
sextant_layer(html/calls html)
sextant_layer(pages html/calls html/history html/results)
sextant_layer(pages/calls pages)
sextant_layer(pages/revisions pages)
sextant_layer(api pages cli/commands)
sextant_layer(server pages/revisions pages pages/calls api cmdline PkgConfig::MICROHTTPD)
sextant_program(sextant-serve server server/main.c)
