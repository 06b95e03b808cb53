# The libraries that shipped plugins need beyond hgl itself.
target_link_libraries(hgl_plugin_svm PRIVATE ${LINEAR_LIBRARY})
target_include_directories(hgl_plugin_kernel_ridge SYSTEM PRIVATE ${EIGEN3_INCLUDE_DIR})
