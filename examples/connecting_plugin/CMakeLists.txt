cmake_minimum_required(VERSION 3.22)
project(nearby LANGUAGES CXX)

find_package(hgl 1.1 REQUIRED)
hgl_add_plugin(nearby nearby.cpp)
