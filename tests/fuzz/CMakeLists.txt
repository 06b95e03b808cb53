# The parsers are compiled again here, instrumented, with the parts of the library that they fill.
set(framework ${PROJECT_SOURCE_DIR}/framework)
add_executable(hgl_fuzz targets.cpp table_targets.cpp ${framework}/estimator/model_file.cpp
               ${framework}/estimator/migration.cpp)
set_target_properties(hgl_fuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
file(GLOB data_folders RELATIVE ${framework} ${framework}/data/*)
list(FILTER data_folders EXCLUDE REGEX "\\.|/run$")
foreach(folder support support/system support/text task data ${data_folders})
  file(GLOB sources CONFIGURE_DEPENDS ${framework}/${folder}/*.cpp)
  # targets.cpp brings a small memory budget of its own.
  list(REMOVE_ITEM sources ${framework}/support/system/memory.cpp)
  get_filename_component(group ${folder} NAME)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  target_sources(hgl_fuzz PRIVATE ${sources})
endforeach()

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(hgl_fuzz PRIVATE -O1 -gline-tables-only ${sanitizers} ${OpenMP_CXX_FLAGS})
target_compile_definitions(hgl_fuzz PRIVATE _GLIBCXX_ASSERTIONS
  $<TARGET_PROPERTY:hgl,INTERFACE_COMPILE_DEFINITIONS>)
target_include_directories(hgl_fuzz PRIVATE ${framework} ${framework}/include)
target_link_options(hgl_fuzz PRIVATE ${sanitizers})
foreach(layer hgl_helpers hgl hgl_tools)
  get_target_property(libraries ${layer} LINK_LIBRARIES)
  list(REMOVE_ITEM libraries hgl_helpers)
  target_link_libraries(hgl_fuzz PRIVATE ${libraries})
endforeach()
