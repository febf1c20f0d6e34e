add_executable(replay_test replay_test.cpp)
target_link_libraries(replay_test PRIVATE tick::bench GTest::gtest_main)
target_compile_options(replay_test PRIVATE -O0)
tick_test_each_suite(replay_test replay)

tick_node_test(replay.record record.test.mjs)
tick_node_test(replay.run run.test.mjs)
