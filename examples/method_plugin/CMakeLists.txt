cmake_minimum_required(VERSION 3.22)
project(weighted_terms LANGUAGES CXX)

find_package(hgl 1.1 REQUIRED)
hgl_add_plugin(weighted_terms weighted_terms.cpp)
