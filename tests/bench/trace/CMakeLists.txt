add_executable(trace_tests run_test.cpp scenario_reader_test.cpp)
target_compile_options(trace_tests PRIVATE -O0)
target_link_libraries(trace_tests PRIVATE tickbench_trace GTest::gtest_main)
gtest_discover_tests(trace_tests TEST_PREFIX trace.)

add_test(NAME trace.command
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh $<TARGET_FILE:tickbench>)

include(${PROJECT_SOURCE_DIR}/cmake/BrowserTest.cmake)
tick_browser_test(trace.page page_test.mjs)
if(TICK_NODE)
  add_test(NAME trace.javascript COMMAND ${TICK_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/javascript_test.mjs
                                         $<TARGET_FILE:tickbench>)
endif()
