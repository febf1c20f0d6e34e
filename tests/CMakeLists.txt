find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Unoptimised, which builds several times faster, and with the library's debug checks on.
function(tick_test_settings name)
  target_link_libraries(${name} PRIVATE tick::testing)
  target_compile_options(${name} PRIVATE -O0 -UNDEBUG)
endfunction()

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
