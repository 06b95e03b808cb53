# find_package(hgl) gives the targets hgl::hgl and hgl::program, and hgl_add_plugin().
include(CMakeFindDependencyMacro)
find_dependency(Armadillo)

if(NOT TARGET hgl::hgl)
  include(${CMAKE_CURRENT_LIST_DIR}/hglTargets.cmake)
  target_include_directories(hgl::hgl INTERFACE ${ARMADILLO_INCLUDE_DIRS})
  target_link_libraries(hgl::hgl INTERFACE ${ARMADILLO_LIBRARIES})
endif()
include(${CMAKE_CURRENT_LIST_DIR}/hglAddPlugin.cmake)
