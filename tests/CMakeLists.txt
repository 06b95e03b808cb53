find_package(Catch2 REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(hgl_test_support STATIC ${support_sources})
hgl_precompile(hgl_test_support)
target_include_directories(hgl_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hgl_test_support PUBLIC hgl_tools Catch2::Catch2)
set_source_files_properties(support/places.cpp PROPERTIES COMPILE_DEFINITIONS
  "HGL_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";HGL_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")

# One program a folder of *_test.cpp files. Cases tagged [public] need the public data, so they run
# as a test of their own, which is skipped without it.
function(hgl_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  get_filename_component(name ${folder} NAME)
  add_executable(test_${name} ${sources})
  hgl_precompile(test_${name})
  target_link_libraries(test_${name} PRIVATE hgl_test_support)
  add_dependencies(test_${name} hgl_plugins)
  # Optimising the tests would take longer than running them.
  target_compile_options(test_${name} PRIVATE -Og)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND test_${name} "~[public]~[.]")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  foreach(source ${sources})
    file(STRINGS ${source} tagged REGEX "\\[public\\]")
    if(tagged)
      add_test(NAME ${name}_public COMMAND test_${name} --needs-public-data "[public]")
      set_tests_properties(${name}_public PROPERTIES SKIP_RETURN_CODE 77)
      break()
    endif()
  endforeach()
endfunction()

file(GLOB test_files CONFIGURE_DEPENDS */*_test.cpp)
list(TRANSFORM test_files REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  hgl_add_tests(${folder})
endforeach()
target_link_libraries(test_data PRIVATE ${MATIO_LIBRARY})

foreach(name faulty unloadable)
  hgl_add_plugin(${name} plugin/broken/${name}.cpp)
  hgl_precompile(${name})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/broken)
  add_dependencies(test_plugin ${name})
endforeach()

# The system's Python comes first, since that is where its packages put jsonschema and yaml.
find_program(HGL_PYTHON python3 HINTS /usr/bin)
add_test(NAME docs COMMAND ${HGL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/docs/check_docs.py
                           $<TARGET_FILE:hgl_program>)
add_test(NAME layers COMMAND ${HGL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/layers.py $<TARGET_FILE:hgl>)
add_test(NAME compat COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compat/run $<TARGET_FILE:hgl_program>)
if(NOT HGL_SANITIZE)  # A program built outside would lack the sanitizers' runtime.
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/run ${PROJECT_BINARY_DIR})
  add_test(NAME fetch COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/fetch --configure-only)
  add_test(NAME deb COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/deb ${PROJECT_BINARY_DIR})
  set_tests_properties(fetch deb PROPERTIES SKIP_RETURN_CODE 77)
endif()

if(HGL_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(HGL_FUZZ)
  add_subdirectory(fuzz)
endif()
