cmake_minimum_required(VERSION 3.20)
project(uncrease_example LANGUAGES CXX)

find_package(uncrease 0.4 REQUIRED)
add_executable(example main.cpp)
target_link_libraries(example PRIVATE uncrease::uncrease)
