hgl_add_shipped_plugins(instantiations)
file(GLOB kinds RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS *)
foreach(kind ${kinds})
  hgl_add_shipped_plugins(${kind})
endforeach()

# The libraries that shipped plugins need beyond hgl itself.
target_link_libraries(hgl_plugin_svm PRIVATE ${LINEAR_LIBRARY})
target_link_libraries(hgl_plugin_boosted PRIVATE ${XGBOOST_LIBRARY})
target_include_directories(hgl_plugin_kernel_ridge SYSTEM PRIVATE ${EIGEN3_INCLUDE_DIR})
