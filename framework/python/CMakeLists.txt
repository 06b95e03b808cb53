# The extension hgl._core. With the modules beside it, build/python is a package ready to import.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
# An earlier install may have found it in an environment that is gone.
unset(nanobind_DIR CACHE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# The last two options keep the flags that the precompiled header was made with.
nanobind_add_module(hgl_python ${sources} NB_SUPPRESS_WARNINGS NOMINSIZE PROTECT_STACK)
get_target_property(nanobind_library hgl_python LINK_LIBRARIES)
target_compile_options(${nanobind_library} PRIVATE -w)
hgl_precompile(hgl_python)
target_link_libraries(hgl_python PRIVATE hgl_tools)
add_dependencies(hgl_python hgl_plugins)

set(package ${PROJECT_BINARY_DIR}/python/hgl)
set_target_properties(hgl_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH "$ORIGIN/${CMAKE_INSTALL_LIBDIR}")
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/hgl hgl/*.py)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/hgl/${module} ${package}/${module} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${package}/bin SYMBOLIC)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DATADIR} ${package}/share SYMBOLIC)

# A wheel is the whole installed tree inside the package's folder, with the extension at its top.
install(TARGETS hgl_python LIBRARY DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)

if(HGL_TESTS)
  # For the tests, a compiled plugin that is not among the installed ones.
  hgl_add_plugin(hgl_python_sequence ${PROJECT_SOURCE_DIR}/examples/edge_plugin/sequence.cpp)
  hgl_precompile(hgl_python_sequence)
  set_target_properties(hgl_python_sequence PROPERTIES
    OUTPUT_NAME sequence LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python/plugins)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider tests/python
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
