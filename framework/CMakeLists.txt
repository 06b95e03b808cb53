set(sources)
foreach(folder core base data graph component problem method plugin spec estimator run report verify reference analysis study)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(APPEND sources ${found})
endforeach()

add_library(hgl SHARED ${sources})
add_library(hgl::hgl ALIAS hgl)
hgl_precompile(hgl)
set_target_properties(hgl PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_features(hgl PUBLIC cxx_std_20)
target_compile_options(hgl PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
# Armadillo's own threads would make sums depend on their count.
target_compile_definitions(hgl PUBLIC ARMA_DONT_USE_OPENMP)
target_include_directories(hgl
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(hgl SYSTEM PUBLIC "$<BUILD_INTERFACE:${ARMADILLO_INCLUDE_DIRS}>"
  PRIVATE ${SPECTRA_INCLUDE_DIR} ${EIGEN3_INCLUDE_DIR} ${Boost_INCLUDE_DIRS})
target_link_libraries(hgl
  PUBLIC "$<BUILD_INTERFACE:${ARMADILLO_LIBRARIES}>"
  PRIVATE $<LINK_ONLY:fmt::fmt> nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB
          ${YAML_LIBRARY} ${MATIO_LIBRARY} ${XXHASH_LIBRARY} ${OpenMP_CXX_LIBRARIES}
          ${CMAKE_DL_LIBS})

set_source_files_properties(base/threads.cpp PROPERTIES
  COMPILE_FLAGS "${OpenMP_CXX_FLAGS}" SKIP_PRECOMPILE_HEADERS ON)
file(RELATIVE_PATH share_from_library /${CMAKE_INSTALL_LIBDIR} /${HGL_SHARE_DIR})
set_source_files_properties(plugin/installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "HGL_VERSION=\"${PROJECT_VERSION}\";HGL_SHARE_FROM_LIBRARY=\"${share_from_library}\"")

# For the program and the tests, which also use the framework's own headers.
add_library(hgl_internal INTERFACE)
target_include_directories(hgl_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hgl_internal INTERFACE hgl $<LINK_ONLY:fmt::fmt> nlohmann_json::nlohmann_json)

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(hgl_program ${program_sources})
hgl_precompile(hgl_program)
set_target_properties(hgl_program PROPERTIES OUTPUT_NAME hgl)
target_link_libraries(hgl_program PRIVATE hgl_internal CLI11::CLI11)
add_dependencies(hgl_program hgl_plugins)
add_executable(hgl::program ALIAS hgl_program)

include(study/Mpi.cmake)
