cmake_minimum_required(VERSION 3.22)
project(hgl VERSION 1.0.0 DESCRIPTION "Learning on hypergraphs" LANGUAGES C CXX)

option(HGL_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HGL_MPI "Spread studies over MPI ranks, if MPI is found" ON)
option(HGL_WERROR "Treat warnings as errors" OFF)
option(HGL_BENCHMARKS "Build the benchmark programs" OFF)
option(HGL_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/hglAddPlugin.cmake)

add_subdirectory(framework)
hgl_add_shipped_plugins(instantiations)
foreach(kind edges solvers losses transforms decisions baselines)
  hgl_add_shipped_plugins(plugins/${kind})
endforeach()
include(plugins/Libraries.cmake OPTIONAL)

if(HGL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
