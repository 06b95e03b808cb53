cmake_minimum_required(VERSION 3.22)
project(estimator LANGUAGES CXX)

find_package(hgl 1.1 REQUIRED)
add_executable(estimator estimator.cpp)
target_link_libraries(estimator PRIVATE hgl::hgl)
