cmake_minimum_required(VERSION 3.22)
project(steepest LANGUAGES CXX)

find_package(hgl 1.0 REQUIRED)
hgl_add_plugin(steepest steepest.cpp)
