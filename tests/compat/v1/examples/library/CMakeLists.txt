cmake_minimum_required(VERSION 3.22)
project(rings LANGUAGES CXX)

find_package(hgl 1.0 REQUIRED)
add_executable(rings rings.cpp)
target_link_libraries(rings PRIVATE hgl::hgl)
