# Loaded only under mpirun, so that no other command pays for MPI's start-up or needs it installed.
if(HGL_MPI AND MPI_C_FOUND)
  add_library(hgl_mpi MODULE ${CMAKE_CURRENT_LIST_DIR}/mpi_module.c)
  target_link_libraries(hgl_mpi PRIVATE MPI::MPI_C)
  set_target_properties(hgl_mpi PROPERTIES PREFIX "" SUFFIX ".so" OUTPUT_NAME mpi
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/hgl
    INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(hgl_plugins hgl_mpi)
  install(TARGETS hgl_mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/hgl)
endif()
