find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

if(TICK_BUILD_BENCH)
  add_subdirectory(bench/report)
  add_subdirectory(bench/trace)
  add_subdirectory(bench/run)
endif()
