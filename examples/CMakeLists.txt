add_executable(echo_server echo_server.cpp)
target_link_libraries(echo_server PRIVATE tick::loops)
find_program(TICK_NODE node REQUIRED)
add_test(NAME example.echo_server
         COMMAND ${TICK_NODE} ${PROJECT_SOURCE_DIR}/tests/examples/echo_server.test.mjs)
set_tests_properties(example.echo_server PROPERTIES TIMEOUT 60
                     ENVIRONMENT ECHO_SERVER=$<TARGET_FILE:echo_server>)

include(${PROJECT_SOURCE_DIR}/cmake/DocExamples.cmake)
tick_test_examples_in(${PROJECT_SOURCE_DIR}/docs/library.md)

add_subdirectory(puzzles)
