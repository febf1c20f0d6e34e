# A project of its own, built against an installed tickbench:
#   cmake -S examples/own_queue -B build-own -DCMAKE_PREFIX_PATH=<prefix>
#   cmake --build build-own
#   ctest --test-dir build-own
#   tickbench run --quick --filter '^next_tick' --with build-own/own_queue_bench
cmake_minimum_required(VERSION 3.25)
# Optimised as the other rows are; CMake's default is not to optimise at all.
set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type")
project(own_queue LANGUAGES CXX)

find_package(tick CONFIG REQUIRED COMPONENTS bench testing)

add_executable(own_queue_bench bench.cpp)
target_link_libraries(own_queue_bench PRIVATE tick::bench tick::loops)

enable_testing()
add_executable(own_queue_test test.cpp)
target_link_libraries(own_queue_test PRIVATE tick::testing)
target_compile_options(own_queue_test PRIVATE -O0)  # Builds several times faster.
add_test(NAME own_queue COMMAND own_queue_test)
