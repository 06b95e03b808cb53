# Installs the finished build in HGL_BUILD, so that `./dev package` makes a wheel without compiling.
cmake_minimum_required(VERSION 3.22)
project(hgl_repack LANGUAGES NONE)
install(SCRIPT ${HGL_BUILD}/cmake_install.cmake ALL_COMPONENTS)
