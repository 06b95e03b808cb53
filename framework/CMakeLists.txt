# The library that plugins link, the tools on top of it, and the helpers of which each has a copy.
# tests/layers.py checks what each folder may include.
function(hgl_add_layer target type)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  list(REMOVE_ITEM sources ${placed_sources} "")
  set(placed_sources ${placed_sources} ${sources} PARENT_SCOPE)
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

hgl_add_layer(hgl_helpers STATIC support/system support/text)
target_link_libraries(hgl_helpers PUBLIC ${FMT_LIBRARY}
  PRIVATE ${YAML_LIBRARY} ${UCHARDET_LIBRARY} ICU::uc ICU::i18n ${LibArchive_LIBRARIES} ZLIB::ZLIB
          $<LINK_ONLY:Boost::filesystem>)

hgl_add_layer(hgl SHARED support task numerics component graph spec estimator)
add_library(hgl::hgl ALIAS hgl)
# Sources keep working from one release to the next, but programs must be compiled again.
set_target_properties(hgl PROPERTIES VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(hgl PUBLIC cxx_std_20)
target_include_directories(hgl PUBLIC $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(hgl PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(hgl
  PUBLIC "$<BUILD_INTERFACE:${ARMADILLO_LIBRARIES}>"
  PRIVATE hgl_helpers ${XXHASH_LIBRARY} ${OpenMP_CXX_LIBRARIES} ${CMAKE_DL_LIBS})
set_source_files_properties(support/threads.cpp PROPERTIES
  COMPILE_FLAGS "${OpenMP_CXX_FLAGS}" SKIP_PRECOMPILE_HEADERS ON)
file(RELATIVE_PATH share_from_library /${CMAKE_INSTALL_LIBDIR} /${HGL_SHARE_DIR})
set_source_files_properties(spec/plugins/installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "HGL_VERSION=\"${PROJECT_VERSION}\";HGL_SHARE_FROM_LIBRARY=\"${share_from_library}\"")

# Shared by the program, the Python extension and the tests.
hgl_add_layer(hgl_tools STATIC data study inspect draw report verify)
target_include_directories(hgl_tools INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hgl_tools PUBLIC hgl_helpers hgl nlohmann_json::nlohmann_json
  PRIVATE pugixml::pugixml ${MATIO_LIBRARY} ${CMAKE_DL_LIBS})

# A target of its own, so that it need not wait for the plugins to be compiled.
hgl_add_layer(hgl_cli OBJECT cli)
target_link_libraries(hgl_cli PUBLIC hgl_tools CLI11::CLI11)
add_executable(hgl_program)
set_target_properties(hgl_program PROPERTIES OUTPUT_NAME hgl BUILD_RPATH_USE_ORIGIN ON)
target_link_libraries(hgl_program PRIVATE hgl_cli)
# Most of their time goes into compiling, not running.
target_compile_options(hgl_tools PRIVATE $<$<CONFIG:Release>:-O2>)
target_compile_options(hgl_cli PRIVATE $<$<CONFIG:Release>:-Og>)
add_dependencies(hgl_program hgl_plugins)
add_executable(hgl::program ALIAS hgl_program)

include(study/Mpi.cmake)
