# The parsers are compiled again here, instrumented, and without the rest of the library.
set(framework ${PROJECT_SOURCE_DIR}/framework)
file(GLOB core_sources CONFIGURE_DEPENDS ${framework}/core/*.cpp)
file(GLOB_RECURSE data_sources CONFIGURE_DEPENDS ${framework}/data/*.cpp)
# targets.cpp brings a small memory budget of its own.
list(REMOVE_ITEM core_sources ${framework}/core/memory.cpp)
set(other_sources targets.cpp ${framework}/spec/yaml.cpp ${framework}/run/model_file.cpp)

add_executable(hgl_fuzz ${core_sources} ${data_sources} ${other_sources})
set_target_properties(hgl_fuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(group core data other)
  set_source_files_properties(${${group}_sources} PROPERTIES UNITY_GROUP ${group})
endforeach()

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(hgl_fuzz PRIVATE -O1 -gline-tables-only ${sanitizers} ${OpenMP_CXX_FLAGS})
target_compile_definitions(hgl_fuzz PRIVATE _GLIBCXX_ASSERTIONS
  $<TARGET_PROPERTY:hgl,INTERFACE_COMPILE_DEFINITIONS>)
target_include_directories(hgl_fuzz PRIVATE ${framework} ${framework}/include)
target_link_options(hgl_fuzz PRIVATE ${sanitizers})
get_target_property(libraries hgl LINK_LIBRARIES)
target_link_libraries(hgl_fuzz PRIVATE ${libraries})
