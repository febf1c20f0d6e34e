find_package(benchmark CONFIG REQUIRED)
add_executable(small_cases small_cases.cpp)
target_link_libraries(small_cases PRIVATE benchmark::benchmark)

add_executable(report_test command_test.cpp comparison_test.cpp reading_test.cpp rendering_test.cpp)
target_link_libraries(report_test PRIVATE tickbench_compare GTest::gtest_main)
target_compile_definitions(report_test PRIVATE TICKBENCH="$<TARGET_FILE:tickbench>"
                                               SMALL_CASES="$<TARGET_FILE:small_cases>")
target_compile_options(report_test PRIVATE -O0)
add_dependencies(report_test tickbench small_cases)
gtest_discover_tests(report_test DISCOVERY_MODE PRE_TEST)

tick_browser_test(report_pages page_test.mjs)
