# Each puzzle is a C++ program and a scenario. Both must print what the real runtimes printed.
foreach(puzzle IN ITEMS async_await nested_timeouts timeout_or_immediate two_timers)
  set(scenario ${CMAKE_CURRENT_SOURCE_DIR}/${puzzle}.json)
  add_executable(${puzzle} ${puzzle}.cpp)
  target_compile_options(${puzzle} PRIVATE -O0)
  target_link_libraries(${puzzle} PRIVATE tick::loops)
  add_test(NAME puzzle.${puzzle}.program
           COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${puzzle}> -DSCENARIO=${scenario}
                   -P ${PROJECT_SOURCE_DIR}/tests/ordering/CheckProgram.cmake)
  if(TICK_BUILD_BENCH)
    add_test(NAME puzzle.${puzzle}.scenario COMMAND tickbench trace --check --queue all ${scenario})
  endif()
endforeach()
