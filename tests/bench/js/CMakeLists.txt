if(NOT TARGET tickbench_js)
  return()
endif()

add_executable(js_recordings_test recordings_test.cpp)
target_compile_definitions(js_recordings_test PRIVATE
                           TICK_ORDERING_DIR="${PROJECT_SOURCE_DIR}/tests/ordering")
target_compile_options(js_recordings_test PRIVATE -O0)
target_link_libraries(js_recordings_test PRIVATE tickbench_js GTest::gtest_main)
add_test(NAME js.recordings COMMAND js_recordings_test --gtest_brief=1)

tick_node_test(js.programs programs.test.mjs)
tick_node_test(js.command command.test.mjs)
tick_browser_test(js.page page.test.mjs)
