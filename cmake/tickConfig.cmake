# find_package(tick) gives tick::queues and tick::loops.
# The components `bench` and `testing` add tick::bench and tick::testing.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/tickTargets.cmake)

foreach(tick_component IN LISTS tick_FIND_COMPONENTS)
  if(tick_component STREQUAL "bench")
    find_dependency(benchmark CONFIG)
    include(${CMAKE_CURRENT_LIST_DIR}/tickBenchTargets.cmake OPTIONAL)
  elseif(tick_component STREQUAL "testing")
    find_dependency(GTest CONFIG)
    include(${CMAKE_CURRENT_LIST_DIR}/tickTestingTargets.cmake OPTIONAL)
  endif()
  if(TARGET tick::${tick_component})
    set(tick_${tick_component}_FOUND TRUE)
  elseif(tick_FIND_REQUIRED_${tick_component})
    set(tick_FOUND FALSE)
    set(tick_NOT_FOUND_MESSAGE "this installation has no component `${tick_component}`")
  endif()
endforeach()
