add_executable(trace_tests run_test.cpp scenario_reader_test.cpp)
target_compile_options(trace_tests PRIVATE -O0)
target_link_libraries(trace_tests PRIVATE tickbench_trace GTest::gtest_main)
gtest_discover_tests(trace_tests TEST_PREFIX trace.)

add_test(NAME trace.command
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh $<TARGET_FILE:tickbench>)

tick_browser_test(trace.page page_test.mjs)
tick_node_test(trace.javascript javascript_test.mjs)
