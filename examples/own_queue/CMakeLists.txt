# A project of its own, built against an installed tickbench:
#   cmake -S examples/own_queue -B build-own -DCMAKE_PREFIX_PATH=<prefix>
#   cmake --build build-own
#   tickbench run --quick --filter '^next_tick' --with build-own/own_queue_bench
cmake_minimum_required(VERSION 3.25)
# Optimised as the other rows are; CMake's default is not to optimise at all.
set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type")
project(own_queue LANGUAGES CXX)

find_package(tick CONFIG REQUIRED COMPONENTS bench)

add_executable(own_queue_bench bench.cpp)
target_link_libraries(own_queue_bench PRIVATE tick::bench tick::loops)
