add_executable(echo_server echo_server.cpp)
target_link_libraries(echo_server PRIVATE tick::loops)
tick_node_test(example.echo_server ${PROJECT_SOURCE_DIR}/tests/examples/echo_server.test.mjs
               ECHO_SERVER=$<TARGET_FILE:echo_server>)

add_executable(inside_another_loop inside_another_loop.cpp)
target_link_libraries(inside_another_loop PRIVATE tick::loops)
add_test(NAME example.inside_another_loop COMMAND sh -c "echo late | $<TARGET_FILE:inside_another_loop>")
set_tests_properties(example.inside_another_loop PROPERTIES PASS_REGULAR_EXPRESSION "^late\nwoke [1-9] times\n$")

include(${PROJECT_SOURCE_DIR}/cmake/DocExamples.cmake)
tick_test_examples_in(${PROJECT_SOURCE_DIR}/docs/library.md)
tick_test_examples_in(${PROJECT_SOURCE_DIR}/docs/io.md)

add_subdirectory(puzzles)

# Also built as a project of its own, by tests/package/check.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(glib QUIET IMPORTED_TARGET glib-2.0)
endif()
if(glib_FOUND)
  add_executable(glib_scheduler_test glib_scheduler/test.cpp)
  target_link_libraries(glib_scheduler_test PRIVATE tick::testing PkgConfig::glib)
  target_compile_options(glib_scheduler_test PRIVATE -O0)
  add_test(NAME example.glib_scheduler COMMAND glib_scheduler_test --gtest_brief=1)
else()
  tick_leave_out("the GLib example" libglib2.0-dev)
endif()
