# Finds the libraries. Each one that is missing is named with its Debian package.

find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  message(FATAL_ERROR "pkg-config is missing: install the package pkg-config")
endif()
find_package(Threads REQUIRED)

# Defines the target PkgConfig::<target>.
function(sextant_require target module package)
  pkg_check_modules(${target} QUIET IMPORTED_TARGET GLOBAL ${module})
  if(NOT ${target}_FOUND)
    message(SEND_ERROR "${module} is missing: install the package ${package}")
  endif()
endfunction()

# Loading shared libraries would take a third of the time of a lookup. The archives are in the
# same packages. Further arguments are the libraries that the archive itself needs.
function(sextant_prefer_archive target library)
  find_library(${target}_ARCHIVE lib${library}.a HINTS ${${target}_LIBDIR})
  if(SEXTANT_STATIC AND TARGET PkgConfig::${target} AND ${target}_ARCHIVE)
    # As a target of its own, it comes before what it needs wherever it is linked.
    add_library(${target}_archive STATIC IMPORTED GLOBAL)
    set_target_properties(${target}_archive PROPERTIES IMPORTED_LOCATION ${${target}_ARCHIVE}
                          INTERFACE_LINK_LIBRARIES "${ARGN}")
    set_property(TARGET PkgConfig::${target} PROPERTY INTERFACE_LINK_LIBRARIES ${target}_archive)
  endif()
endfunction()

sextant_require(GLIB glib-2.0>=2.74 libglib2.0-dev)
sextant_require(SQLITE sqlite3>=3.37 libsqlite3-dev)
sextant_require(ZSTD libzstd libzstd-dev)
sextant_require(ZLIB zlib zlib1g-dev)
sextant_require(XXHASH libxxhash>=0.8 libxxhash-dev)
sextant_require(PCRE2 libpcre2-8>=10.36 libpcre2-dev)
sextant_require(JANSSON jansson libjansson-dev)
sextant_require(PROTOBUF_C libprotobuf-c libprotobuf-c-dev)
sextant_require(MICROHTTPD libmicrohttpd libmicrohttpd-dev)
sextant_require(CMARK libcmark-gfm "libcmark-gfm-dev, with libcmark-gfm-extensions-dev")

find_program(PROTOC_C protoc-c)
if(NOT PROTOC_C)
  message(FATAL_ERROR "protoc-c is missing: install the package protobuf-c-compiler")
endif()

find_library(IBERTY iberty)
if(NOT IBERTY)
  message(FATAL_ERROR "libiberty is missing: install the package libiberty-dev (it demangles Rust)")
endif()

find_program(NPM npm)
if(NOT NPM)
  message(FATAL_ERROR "npm is missing: install the package npm (it fetches the tree-sitter grammars)")
endif()

option(SEXTANT_STATIC "Link the small libraries statically, for a quicker start" ON)
sextant_prefer_archive(GLIB glib-2.0 PkgConfig::PCRE2 m Threads::Threads)
sextant_prefer_archive(SQLITE sqlite3 m ${CMAKE_DL_LIBS} Threads::Threads)
sextant_prefer_archive(ZSTD zstd Threads::Threads)
sextant_prefer_archive(JANSSON jansson)
sextant_prefer_archive(PROTOBUF_C protobuf-c)
sextant_prefer_archive(XXHASH xxhash)
sextant_prefer_archive(ZLIB z)
sextant_prefer_archive(PCRE2 pcre2-8)
