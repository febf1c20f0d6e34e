find_package(benchmark CONFIG REQUIRED)
foreach(program IN ITEMS odd_cases small_cases)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE benchmark::benchmark)
endforeach()

add_executable(report_test command_test.cpp comparison_test.cpp reading_test.cpp rendering_test.cpp)
target_link_libraries(report_test PRIVATE tickbench_compare GTest::gtest_main)
target_compile_definitions(report_test PRIVATE TICKBENCH="$<TARGET_FILE:tickbench>"
                                               ODD_CASES="$<TARGET_FILE:odd_cases>"
                                               SMALL_CASES="$<TARGET_FILE:small_cases>"
                                               REFERENCE="${PROJECT_SOURCE_DIR}/results/reference.json")
target_include_directories(report_test PRIVATE ${PROJECT_BINARY_DIR}/bench/run)
target_compile_options(report_test PRIVATE -O0)
add_dependencies(report_test tickbench odd_cases small_cases)
gtest_discover_tests(report_test DISCOVERY_MODE PRE_TEST)

add_test(NAME bench.layers
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh ${PROJECT_SOURCE_DIR}/bench)

tick_node_test(report.answer answer.test.mjs)
tick_browser_test(report_pages page_test.mjs)

add_test(NAME report.figures COMMAND ${CMAKE_COMMAND} -E env TICKBENCH=$<TARGET_FILE:tickbench>
                                     ${PROJECT_SOURCE_DIR}/scripts/figures --check)
