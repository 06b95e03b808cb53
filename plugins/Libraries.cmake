# The libraries that shipped plugins need beyond hgl itself.
target_link_libraries(hgl_plugin_lift PRIVATE ${LINEAR_LIBRARY})
target_link_libraries(hgl_plugin_linear_svm PRIVATE ${LINEAR_LIBRARY})
