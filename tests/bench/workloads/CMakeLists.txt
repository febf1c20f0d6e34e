find_package(nlohmann_json CONFIG REQUIRED)
add_compile_options(-O0)
link_libraries(tick::bench)

add_executable(harness_test harness_test.cpp)
target_link_libraries(harness_test PRIVATE GTest::gtest_main)
tick_test_each_suite(harness_test workloads)

add_executable(odd_subjects odd_subjects.cpp)
target_link_libraries(odd_subjects PRIVATE tick::loops)
add_executable(print_shared print_shared.cpp)
target_link_libraries(print_shared PRIVATE nlohmann_json::nlohmann_json)

tick_node_test(workloads.rows rows.test.mjs OUR_SUBJECTS=$<TARGET_FILE:tickbench-tick>
               ODD_SUBJECTS=$<TARGET_FILE:odd_subjects> PRINT_SHARED=$<TARGET_FILE:print_shared>)
