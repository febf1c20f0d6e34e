# A project of its own, built against an installed tickbench:
#   cmake -S examples/own_workload -B build-own -DCMAKE_PREFIX_PATH=<prefix>
#   cmake --build build-own
#   tickbench run --quick --filter '^(tick_then_immediate|post)/' --with build-own/own_workload_bench
cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type")
project(own_workload LANGUAGES CXX)

find_package(tick CONFIG REQUIRED COMPONENTS bench)

add_executable(own_workload_bench bench.cpp)
target_link_libraries(own_workload_bench PRIVATE tick::bench tick::loops uv)
