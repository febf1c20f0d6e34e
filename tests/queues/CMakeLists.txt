file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(queue_tests ${sources})
tick_test_settings(queue_tests)
tick_test_each_suite(queue_tests queues)
