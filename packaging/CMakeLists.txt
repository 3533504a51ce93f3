# What `cmake --install` and the Debian packages hold.

# Appends the programs that are built in a folder, or below it, to the list `programs`.
function(sextant_find_programs folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
      list(APPEND programs ${target})
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(below IN LISTS folders)
    sextant_find_programs(${below})
  endforeach()
  set(programs ${programs} PARENT_SCOPE)
endfunction()

sextant_find_programs(${PROJECT_SOURCE_DIR}/indexer)
sextant_find_programs(${PROJECT_SOURCE_DIR}/web)

# Not GNUInstallDirs' to move: sextant looks for the others in ../libexec/sextant.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
foreach(program IN LISTS programs)
  if(program STREQUAL sextant)
    install(TARGETS ${program} DESTINATION bin)
  elseif(program MATCHES clang)
    install(TARGETS ${program} DESTINATION libexec/sextant COMPONENT clang)
  else()
    install(TARGETS ${program} DESTINATION libexec/sextant)
  endif()
endforeach()

# Not in bin, where they would hide the real programs.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/compat)
foreach(link IN LISTS SEXTANT_LINKS)
  file(CREATE_LINK ../../../bin/sextant ${CMAKE_CURRENT_BINARY_DIR}/compat/${link} SYMBOLIC)
endforeach()
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/compat DESTINATION libexec/sextant)

add_custom_command(
  OUTPUT sextant.1
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-man-page $<TARGET_FILE:sextant> sextant.1
  DEPENDS make-man-page help-to-man.awk sextant.1.in ${programs}
  COMMENT "Writing the man page"
  VERBATIM)
add_custom_target(man-page ALL DEPENDS sextant.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sextant.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(FILES sextant.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME sextant)
# Zsh reads the first folder, but Debian's reads the second under /usr.
foreach(folder site-functions vendor-completions)
  install(FILES sextant.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder} RENAME _sextant)
endforeach()
install(FILES sextant.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES ../README.md ../CONTRIBUTING.md ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
file(READ ../grammars/package.json manifest)
string(REGEX MATCHALL "\"tree-sitter[a-z-]*\"" packages "${manifest}")
string(REPLACE "\"" "" packages "${packages}")
foreach(package IN LISTS packages)
  install(FILES ${PROJECT_BINARY_DIR}/grammars/node_modules/${package}/LICENSE
          DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME LICENSE.${package})
endforeach()

# Off until an operator enables them. systemd looks here under both /usr and /usr/local.
install(DIRECTORY systemd/ DESTINATION lib/systemd/system)
install(FILES sysusers.conf DESTINATION lib/sysusers.d RENAME sextant.conf)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sextant developers" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "cross-referencer for large C and C++ trees")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# libclang is large and optional, so the program that links it is a package of its own.
set(CPACK_DEB_COMPONENT_INSTALL ON)
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME sextant)
set(CPACK_DEBIAN_MAIN_DESCRIPTION
    "Indexes a tree without building it, and finds where a name is defined and used,\nin the terminal and in the browser.")
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS git)
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "sextant-clang, graphviz")
set(CPACK_DEBIAN_CLANG_DESCRIPTION "Lets sextant resolve names with libclang.")
set(CPACK_DEBIAN_CLANG_PACKAGE_DEPENDS "sextant (= ${PROJECT_VERSION})")
include(CPack)
