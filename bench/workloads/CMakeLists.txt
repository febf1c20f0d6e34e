find_package(benchmark CONFIG REQUIRED)
find_package(Threads REQUIRED)

# The harness and the workloads, for our subjects, the peers, and users' own.
add_library(tick_bench STATIC
  allocations.cpp checks.cpp histogram.cpp inputs.cpp machine.cpp trial.cpp)
add_library(tick::bench ALIAS tick_bench)
set_target_properties(tick_bench PROPERTIES EXPORT_NAME bench)
target_compile_features(tick_bench PUBLIC cxx_std_20)
if(TICK_SANITIZE)
  target_compile_definitions(tick_bench PRIVATE TICKBENCH_SANITIZED)
endif()
file(GLOB headers CONFIGURE_DEPENDS *.hpp)
target_sources(tick_bench PUBLIC FILE_SET HEADERS BASE_DIRS .. FILES ${headers})
target_link_libraries(tick_bench PUBLIC Threads::Threads PRIVATE benchmark::benchmark)
install(TARGETS tick_bench EXPORT tickBenchTargets
        FILE_SET HEADERS DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/tickbench")

# Adds the executable tickbench-<name>, where `tickbench run` looks for it.
function(tickbench_add_executable name)
  add_executable(tickbench-${name} ${ARGN})
  target_link_libraries(tickbench-${name} PRIVATE tick::bench)
  set_target_properties(tickbench-${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")
  set_property(GLOBAL APPEND PROPERTY tickbench_executables tickbench-${name})
  install(TARGETS tickbench-${name} DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/tickbench" OPTIONAL)
endfunction()

tickbench_add_executable(tick
  tick/browser_loops.cpp tick/default_loop.cpp tick/legacy_loops.cpp tick/main.cpp
  tick/node_loops.cpp tick/queues.cpp tick/variants.cpp)
target_link_libraries(tickbench-tick PRIVATE tick::loops)
