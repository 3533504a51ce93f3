# The worker is built where libclang is found. To choose one, set SEXTANT_LLVM to its prefix.
option(SEXTANT_CLANG "Build sextant-clang if libclang is installed" ON)
set(SEXTANT_LLVM "" CACHE PATH "The prefix of the libclang to use, such as /usr/lib/llvm-14")
if(NOT SEXTANT_CLANG)
  return()
endif()

file(GLOB prefixes /usr/lib/llvm-*)
list(SORT prefixes COMPARE NATURAL ORDER DESCENDING)
find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${SEXTANT_LLVM} ${prefixes}
          PATH_SUFFIXES include)
find_library(LIBCLANG_LIBRARY clang HINTS ${LIBCLANG_INCLUDE_DIR}/../lib)
if(NOT LIBCLANG_INCLUDE_DIR OR NOT LIBCLANG_LIBRARY)
  message(STATUS "libclang is missing, so compile commands will go unused: install libclang-dev")
  return()
endif()

add_executable(sextant-clang access.c classify.c details.c entities.c main.c opened.c parse.c
                             unit.c unknown.c walk.c)
# The libraries must see the open() of opened.c.
set_target_properties(sextant-clang PROPERTIES ENABLE_EXPORTS ON)
target_include_directories(sextant-clang SYSTEM PRIVATE ${LIBCLANG_INCLUDE_DIR})
target_link_libraries(sextant-clang PRIVATE sextant_extract_clang ${LIBCLANG_LIBRARY})
