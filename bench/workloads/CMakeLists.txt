find_package(benchmark CONFIG REQUIRED)
find_package(Threads REQUIRED)

# The harness and the workloads, for our subjects, the peers, and users' own.
add_library(tick_bench STATIC
  harness/allocations.cpp harness/checks.cpp harness/clocks.cpp harness/connections.cpp
  harness/cores.cpp harness/guarantees.cpp harness/histogram.cpp harness/inputs.cpp
  harness/memory_growth.cpp harness/topology.cpp harness/trial.cpp harness/usage.cpp
  harness/work.cpp)
add_library(tick::bench ALIAS tick_bench)
set_target_properties(tick_bench PROPERTIES EXPORT_NAME bench)
target_compile_features(tick_bench PUBLIC cxx_std_20)
if(TICK_SANITIZE)
  target_compile_definitions(tick_bench PRIVATE TICKBENCH_SANITIZED)
endif()
file(GLOB headers CONFIGURE_DEPENDS *.hpp harness/*.hpp)
list(FILTER headers EXCLUDE REGEX "/catalog.hpp$")
list(APPEND headers ../peers/flood_pause.hpp ../peers/handler_pool.hpp ../peers/locked_inbox.hpp
     ../peers/slots.hpp ../peers/small_task.hpp ../peers/socket_reader.hpp)
target_sources(tick_bench PUBLIC FILE_SET HEADERS BASE_DIRS .. FILES ${headers})
target_link_libraries(tick_bench PUBLIC Threads::Threads PRIVATE benchmark::benchmark ${CMAKE_DL_LIBS})
install(TARGETS tick_bench EXPORT tickBenchTargets
        FILE_SET HEADERS DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/tickbench")

add_library(tickbench_catalog STATIC catalog.cpp)
target_include_directories(tickbench_catalog PUBLIC ..)
target_compile_features(tickbench_catalog PUBLIC cxx_std_20)

# Puts an executable where the command looks for it, in the build tree and when installed.
function(tickbench_bundle target)
  set_target_properties(${target} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")
  set_property(GLOBAL APPEND PROPERTY tickbench_executables ${target})
  install(TARGETS ${target} DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/tickbench" OPTIONAL)
endfunction()

function(tickbench_add_executable name)
  add_executable(tickbench-${name} ${ARGN})
  target_link_libraries(tickbench-${name} PRIVATE tick::bench)
  tickbench_bundle(tickbench-${name})
endfunction()

tickbench_add_executable(tick
  tick/bare_queues.cpp tick/default_loop.cpp tick/inboxes.cpp tick/job_policies.cpp tick/main.cpp
  tick/options.cpp tick/other_loops.cpp tick/queues_in_loops.cpp tick/timer_orders.cpp)
target_link_libraries(tickbench-tick PRIVATE tick::loops)
