add_executable(queue_tests queue_test.cpp)
tick_test_settings(queue_tests)
add_test(NAME queues COMMAND queue_tests --gtest_brief=1)
