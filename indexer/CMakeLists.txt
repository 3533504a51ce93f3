# A library for each layer; the link lines are the only directions that dependencies may take.

function(sextant_layer name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
  add_library(sextant_${name} STATIC ${sources})
  target_link_libraries(sextant_${name} PUBLIC ${ARGN})
endfunction()

sextant_layer(base PkgConfig::GLIB)
