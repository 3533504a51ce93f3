# Stands apart from the main build, which needs no libclang:
#   cmake -S tests/bench -B build/bench && cmake --build build/bench
cmake_minimum_required(VERSION 3.20)
project(sextant-bench LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS /usr/lib/llvm-19/include)
find_library(LIBCLANG_LIBRARY NAMES clang-19 clang HINTS /usr/lib/llvm-19/lib)
if(NOT LIBCLANG_INCLUDE_DIR OR NOT LIBCLANG_LIBRARY)
  message(FATAL_ERROR "libclang 19 is missing: install libclang-19-dev")
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB IMPORTED_TARGET glib-2.0)
if(NOT GLIB_FOUND)
  message(FATAL_ERROR "GLib is missing: install libglib2.0-dev")
endif()

add_executable(clang-dump clang-dump/main.c clang-dump/classify.c)
add_executable(clang-uses clang-uses/main.c)
foreach(program clang-dump clang-uses)
  target_compile_definitions(${program} PRIVATE _GNU_SOURCE)
  target_compile_options(${program} PRIVATE -O2 -Wall -Wextra -Wshadow -Wmissing-prototypes)
  target_include_directories(${program} SYSTEM PRIVATE ${LIBCLANG_INCLUDE_DIR})
  target_link_libraries(${program} PRIVATE ${LIBCLANG_LIBRARY} PkgConfig::GLIB)
endforeach()
