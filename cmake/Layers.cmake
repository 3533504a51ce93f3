# The functions that make a target of each folder.

# Makes the library sextant_FOLDER of the sources in a folder, but for a main.c. Further arguments
# are the folders and the libraries that it may use. A folder of folders only gathers those.
function(sextant_layer folder)
  string(MAKE_C_IDENTIFIER sextant_${folder} target)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  set(needed "")
  foreach(name IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER sextant_${name} layer)
    if(TARGET ${layer})
      set(name ${layer})
    endif()
    list(APPEND needed ${name})
  endforeach()
  if(sources)
    add_library(${target} STATIC ${sources})
    target_link_libraries(${target} PUBLIC ${needed})
  else()
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE ${needed})
  endif()
endfunction()

# Makes a program of some sources and a folder's library.
function(sextant_program name folder)
  string(MAKE_C_IDENTIFIER sextant_${folder} layer)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${layer})
endfunction()
