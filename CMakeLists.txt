cmake_minimum_required(VERSION 3.20)
project(sextant VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(SEXTANT_WERROR "Treat warnings as errors" OFF)
option(SEXTANT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SEXTANT_TESTS "Build the tests, which need cmocka, Python and Chromium" OFF)
option(SEXTANT_NO_SKIPS "Fail a test that cannot run here, rather than skip it" OFF)
option(SEXTANT_FUZZ "Build the libFuzzer targets, which need clang" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

if(SEXTANT_SANITIZE)
  add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  # Tests start thousands of processes, and relocating the sanitizers' tables was most of each.
  set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  add_link_options("$<${is_program}:-no-pie;$<$<C_COMPILER_ID:GNU>:-static-libasan;-static-libubsan>>")
endif()

# Before our warnings: the runtime and the grammars are not our code.
add_subdirectory(grammars)

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    $<$<BOOL:${SEXTANT_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE SEXTANT_VERSION="${PROJECT_VERSION}")
add_link_options(LINKER:--as-needed)
include_directories(${PROJECT_SOURCE_DIR}/indexer)

if(SEXTANT_FUZZ)
  # The stack's depth varies with its alignment, so runs from one seed would drift apart.
  add_compile_options(
    "$<$<C_COMPILER_ID:Clang>:-fsanitize=fuzzer-no-link;-fno-sanitize-coverage=stack-depth>")
  add_subdirectory(tests/fuzz)
endif()

add_subdirectory(indexer)
add_subdirectory(web)
add_subdirectory(packaging)

if(SEXTANT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
