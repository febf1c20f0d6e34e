add_executable(run_test process_test.cpp sampling_test.cpp)
target_link_libraries(run_test PRIVATE tickbench_run GTest::gtest_main)
target_compile_options(run_test PRIVATE -O0)
gtest_discover_tests(run_test TEST_PREFIX run. DISCOVERY_MODE PRE_TEST)

add_executable(faulty_subjects faulty_subjects.cpp)
target_link_libraries(faulty_subjects PRIVATE tick::bench)
target_compile_options(faulty_subjects PRIVATE -O0)

foreach(suite command every_row)
  tick_node_test(run.${suite} ${suite}.test.mjs FAULTY_SUBJECTS=$<TARGET_FILE:faulty_subjects>)
endforeach()
