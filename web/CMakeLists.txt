file(GLOB static_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/static/*)
add_custom_command(
  OUTPUT assets.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/static -DOUTPUT=assets.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_assets.cmake
  DEPENDS embed_assets.cmake ${static_files}
  COMMENT "Embedding static/"
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.c api/*.c pages/*.c)
add_executable(sextant-serve ${sources} ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
target_include_directories(sextant-serve PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sextant-serve PRIVATE sextant_cli_common sextant_query PkgConfig::MICROHTTPD
                      PkgConfig::CMARK PkgConfig::ZLIB)
