# How the project's own targets are compiled and laid out.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

# The build tree has the shape of an installation, so the program finds its parts the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set(HGL_PLUGIN_DIR ${CMAKE_INSTALL_LIBDIR}/hgl/plugins)
set(HGL_SHARE_DIR ${CMAKE_INSTALL_DATADIR}/hgl)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${HGL_SHARE_DIR})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/specs ${PROJECT_BINARY_DIR}/${HGL_SHARE_DIR}/specs SYMBOLIC)

# Without contraction, a sum has the same bits whichever vector unit runs it.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    -ffp-contract=off $<$<BOOL:${HGL_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports these inside std::string itself, for correct code.
  add_compile_options(-Wno-restrict -Wno-stringop-overflow -Wno-stringop-overread -Wno-array-bounds)
endif()
if(HGL_SANITIZE)
  # Armadillo takes the address of the first cell of empty matrices. A real null access still crashes.
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-sanitize=null -Wno-maybe-uninitialized)
  add_link_options(-fsanitize=address,undefined)
endif()

# Armadillo is slow to parse, so all targets share one precompiled header.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(hgl_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_include_directories(hgl_precompiled SYSTEM PRIVATE ${ARMADILLO_INCLUDE_DIRS})
target_compile_definitions(hgl_precompiled PRIVATE ARMA_DONT_USE_OPENMP)
target_precompile_headers(hgl_precompiled PRIVATE
  <armadillo> <filesystem> <fmt/format.h> <functional> <map> <numeric> <optional> <set> <span>
  <unordered_map> <variant>)

# With HGL_UNITY, each folder of a target is also compiled as one unit.
function(hgl_precompile target)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    get_filename_component(folder ${source} DIRECTORY)
    get_filename_component(folder "${folder}" NAME)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${folder}")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HGL_UNITY} UNITY_BUILD_MODE GROUP)
  # Clang refuses a header that was compiled with other flags, as those of the targets differ.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_precompile_headers(${target} REUSE_FROM hgl_precompiled)
  endif()
  set_target_properties(${target} PROPERTIES DEFINE_SYMBOL "")
  # A program would get -fPIE, with which the compiler refuses the header.
  target_compile_options(${target} PRIVATE $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-fPIC>)
endfunction()

function(hgl_add_shipped_plugin name)
  hgl_add_plugin(hgl_plugin_${name} ${ARGN})
  hgl_precompile(hgl_plugin_${name})
  set_target_properties(hgl_plugin_${name} PROPERTIES
    OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${HGL_PLUGIN_DIR}
    INSTALL_RPATH "$ORIGIN/../..")
  add_dependencies(hgl_plugins hgl_plugin_${name})
  install(TARGETS hgl_plugin_${name} LIBRARY DESTINATION ${HGL_PLUGIN_DIR})
endfunction()

# Each source file in the folder is a plugin library of its name, and so is each subfolder. Even an
# empty one takes 3 s to compile, so with HGL_UNITY the files share one unit, with numbered entries.
function(hgl_add_shipped_plugins folder)
  file(GLOB entries CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*)
  set(unit "")
  set(entry_point hgl_plugin)
  set(count 0)
  foreach(entry ${entries})
    get_filename_component(name ${entry} NAME_WE)
    if(IS_DIRECTORY ${entry})
      file(GLOB sources CONFIGURE_DEPENDS ${entry}/*.cpp)
      hgl_add_shipped_plugin(${name} ${sources})
    elseif(entry MATCHES "\\.cpp$" AND HGL_UNITY)
      string(APPEND unit "#define hgl_plugin ${entry_point}\n#include \"${entry}\"\n#undef hgl_plugin\n")
      math(EXPR count "${count} + 1")
      set(entry_point hgl_plugin_${count})
    elseif(entry MATCHES "\\.cpp$")
      hgl_add_shipped_plugin(${name} ${entry})
    endif()
  endforeach()
  if(unit)
    get_filename_component(name ${folder} NAME)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "${unit}")
    hgl_add_shipped_plugin(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    set_target_properties(hgl_plugin_${name} PROPERTIES UNITY_BUILD OFF)
  endif()
endfunction()
add_custom_target(hgl_plugins)
