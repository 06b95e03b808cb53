# hgl_add_plugin(NAME SOURCE...) builds the plugin library NAME.so.
function(hgl_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE hgl::hgl)
  set_target_properties(${name} PROPERTIES
    PREFIX "" SUFFIX ".so" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # With no build type CMake would not optimise, and Armadillo would be many times slower.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2>)
endfunction()
