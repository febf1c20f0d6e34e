add_library(test_system OBJECT support/system.cpp)
target_include_directories(test_system PUBLIC .)
string(COMPARE NOTEQUAL "${TICK_SANITIZE}" "" sanitized)
target_compile_definitions(test_system PUBLIC TICK_SANITIZED=${sanitized})
tick_test_settings(test_system)

add_library(every_loop OBJECT support/real_time_loops.cpp support/virtual_time_loops.cpp)
target_include_directories(every_loop PUBLIC .)
tick_test_settings(every_loop)

add_executable(loop_tests
  browser_test.cpp contract_test.cpp coroutine_test.cpp driving_test.cpp fault_test.cpp io_test.cpp
  memory_test.cpp node_test.cpp policy_test.cpp promise_test.cpp random_calls_test.cpp
  real_time_test.cpp many_timers_test.cpp support/heap.cpp ../fuzz/api_calls.cpp)
tick_test_settings(loop_tests)
target_link_libraries(loop_tests PRIVATE every_loop test_system)
target_link_options(loop_tests PRIVATE LINKER:--wrap=malloc,--wrap=free)
# Shards, because a process for each of the 1,500 tests would take longer than the tests do.
foreach(shard RANGE 3)
  add_test(NAME loops.${shard} COMMAND loop_tests --gtest_brief=1)
  set_tests_properties(loops.${shard} PROPERTIES
                       ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
endforeach()

add_executable(thread_tests thread_test.cpp)
tick_test_settings(thread_tests)
target_link_libraries(thread_tests PRIVATE test_system)
add_test(NAME loops.threads COMMAND thread_tests --gtest_brief=1)
set_tests_properties(loops.threads PROPERTIES LABELS threads PROCESSORS 2)

add_executable(soak soak.cpp)
tick_test_settings(soak)
target_link_libraries(soak PRIVATE every_loop test_system)

# Relacy switches stacks, and a sanitizer holds on to freed memory.
if(NOT TICK_SANITIZE)
  add_test(NAME loops.soak COMMAND soak 2)

  add_executable(wake_model wake_model.cpp)
  target_link_libraries(wake_model PRIVATE tick::loops)
  target_compile_options(wake_model PRIVATE -O0 -Wno-dollar-in-identifier-extension)  # Relacy has `$`.
  add_test(NAME loops.wake_model COMMAND wake_model)
endif()

add_executable(closure_in_co_await closure_in_co_await.cpp)
tick_test_settings(closure_in_co_await)
add_test(NAME loops.closure_in_co_await COMMAND closure_in_co_await)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_definitions(closure_in_co_await PRIVATE NAME_THE_PROMISE)
  add_test(NAME loops.closure_in_co_await_is_refused COMMAND_EXPAND_LISTS
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only
                   ${CMAKE_CURRENT_SOURCE_DIR}/closure_in_co_await.cpp
                   "-I$<JOIN:$<TARGET_PROPERTY:closure_in_co_await,INCLUDE_DIRECTORIES>,;-I>")
  set_tests_properties(loops.closure_in_co_await_is_refused PROPERTIES
                       PASS_REGULAR_EXPRESSION "error: static assertion failed.*Name the promise first")
endif()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES TIMEOUT 300)
