cmake_minimum_required(VERSION 3.25)
project(tickbench VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "JavaScript-style event loops for C++20, and their benchmarks")

option(TICK_BUILD_BENCH "Build the tickbench command and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TICK_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/BuildSettings.cmake)
endif()

add_subdirectory(queues)
add_subdirectory(loops)
if(TICK_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(TICK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
