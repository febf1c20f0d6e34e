option(TICK_OPTIMISE_TESTS "Build the library's tests as the library ships, and not at -O0" OFF)
include(GoogleTest)

# For a test of the library. -O0 builds several times faster, and has the debug checks on.
function(tick_test_settings name)
  target_link_libraries(${name} PRIVATE tick::testing)
  if(NOT TICK_OPTIMISE_TESTS)
    target_compile_options(${name} PRIVATE -O0 -UNDEBUG)
  endif()
endfunction()

include(${PROJECT_SOURCE_DIR}/cmake/SuiteTests.cmake)
add_subdirectory(queues)
add_subdirectory(loops)

if(TICK_BUILD_BENCH)
  add_subdirectory(bench/report)
  add_subdirectory(bench/trace)
  add_subdirectory(bench/run)
  add_subdirectory(ordering)
endif()
if(TICK_FUZZ)
  add_subdirectory(fuzz)
endif()
