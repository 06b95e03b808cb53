# Three layers: helpers with no state (core), the library that plugins link, and the tools on top.
# tests/layers checks what each folder may include.
function(hgl_add_layer target type)
  set(sources)
  foreach(folder ${ARGN})
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(APPEND sources ${found})
  endforeach()
  add_library(${target} ${type} ${sources})
  hgl_precompile(${target})
  set_target_properties(${target} PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_definitions(${target} PUBLIC ARMA_DONT_USE_OPENMP)  # Its sums vary with threads.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PUBLIC "$<BUILD_INTERFACE:${ARMADILLO_INCLUDE_DIRS}>"
    PRIVATE ${SPECTRA_INCLUDE_DIR} ${EIGEN3_INCLUDE_DIR} ${Boost_INCLUDE_DIRS} ${ICU_INCLUDE_DIRS}
            ${LibArchive_INCLUDE_DIRS})
endfunction()

hgl_add_layer(hgl_core STATIC core)
target_link_libraries(hgl_core PUBLIC $<LINK_ONLY:fmt::fmt>
  PRIVATE ${YAML_LIBRARY} ${UCHARDET_LIBRARY} ICU::uc ICU::i18n ${LibArchive_LIBRARIES} ZLIB::ZLIB
          $<LINK_ONLY:Boost::filesystem>)

hgl_add_layer(hgl SHARED
  base exchange numerics graph component problem method plugin spec estimator explore)
add_library(hgl::hgl ALIAS hgl)
# Sources keep working from one release to the next, but programs must be compiled again.
set_target_properties(hgl PROPERTIES VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(hgl PUBLIC cxx_std_20)
target_include_directories(hgl PUBLIC $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(hgl PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(hgl
  PUBLIC "$<BUILD_INTERFACE:${ARMADILLO_LIBRARIES}>"
  PRIVATE hgl_core ${XXHASH_LIBRARY} ${OpenMP_CXX_LIBRARIES} ${CMAKE_DL_LIBS})
set_source_files_properties(base/threads.cpp PROPERTIES
  COMPILE_FLAGS "${OpenMP_CXX_FLAGS}" SKIP_PRECOMPILE_HEADERS ON)
file(RELATIVE_PATH share_from_library /${CMAKE_INSTALL_LIBDIR} /${HGL_SHARE_DIR})
set_source_files_properties(plugin/installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "HGL_VERSION=\"${PROJECT_VERSION}\";HGL_SHARE_FROM_LIBRARY=\"${share_from_library}\"")

# Shared by the program, the Python extension and the tests.
hgl_add_layer(hgl_tools STATIC data run report analysis study verify reference)
target_include_directories(hgl_tools INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hgl_tools PUBLIC hgl_core hgl nlohmann_json::nlohmann_json
  PRIVATE pugixml::pugixml ${MATIO_LIBRARY} ${CMAKE_DL_LIBS})

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(hgl_program ${program_sources})
hgl_precompile(hgl_program)
set_target_properties(hgl_program PROPERTIES OUTPUT_NAME hgl BUILD_RPATH_USE_ORIGIN ON)
target_link_libraries(hgl_program PRIVATE hgl_tools CLI11::CLI11)
add_dependencies(hgl_program hgl_plugins)
add_executable(hgl::program ALIAS hgl_program)

include(study/Mpi.cmake)
