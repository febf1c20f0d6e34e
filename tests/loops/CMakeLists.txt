# A new file needs no registering: its name says where it goes.
file(GLOB test_sources CONFIGURE_DEPENDS *_test.cpp)
file(GLOB thread_sources CONFIGURE_DEPENDS *thread*_test.cpp)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
file(GLOB loop_sources CONFIGURE_DEPENDS support/*_loops.cpp)
file(GLOB refusals CONFIGURE_DEPENDS refusals/*.cpp)
set(counting_heap ${CMAKE_CURRENT_SOURCE_DIR}/support/heap.cpp)
list(REMOVE_ITEM test_sources ${thread_sources})
list(REMOVE_ITEM support_sources ${loop_sources} ${counting_heap})

add_library(test_system OBJECT ${support_sources})
target_include_directories(test_system PUBLIC . ${PROJECT_SOURCE_DIR}/bench)  # For matrix.hpp.
string(COMPARE NOTEQUAL "${TICK_SANITIZE}" "" sanitized)
target_compile_definitions(test_system PUBLIC TICK_SANITIZED=${sanitized})
tick_test_settings(test_system)

add_library(every_loop OBJECT ${loop_sources})
target_link_libraries(every_loop PUBLIC test_system)
tick_test_settings(every_loop)

add_executable(loop_tests ${test_sources} ${counting_heap} ../fuzz/api_calls.cpp)
tick_test_settings(loop_tests)
target_link_libraries(loop_tests PRIVATE every_loop test_system)
target_link_options(loop_tests PRIVATE LINKER:--wrap=malloc,--wrap=free,--wrap=mmap,--wrap=munmap)
tick_test_each_suite(loop_tests loops)

# Apart, so that ThreadSanitizer's build need not compile every loop.
add_executable(thread_tests ${thread_sources})
tick_test_settings(thread_tests)
target_link_libraries(thread_tests PRIVATE test_system)
tick_test_each_suite(thread_tests threads PROCESSORS 2)

# Apart, because it replaces the system's clock.
add_executable(suspends suspends.cpp)
target_link_libraries(suspends PRIVATE tick::loops)
foreach(count 0 1 2 5 1000)
  add_test(NAME loops.suspends.${count} COMMAND suspends ${count})
endforeach()

# Relacy switches stacks, and a sanitizer holds on to freed memory.
if(NOT TICK_SANITIZE)
  add_executable(soak soak.cpp)
  tick_test_settings(soak)
  target_link_libraries(soak PRIVATE every_loop test_system)
  add_test(NAME loops.soak COMMAND soak 2)

  find_path(TICK_RELACY_HEADERS relacy/relacy.hpp NO_CACHE)
  if(TICK_RELACY_HEADERS)
    add_executable(wake_model wake_model.cpp)
    target_include_directories(wake_model SYSTEM PRIVATE ${TICK_RELACY_HEADERS})
    target_link_libraries(wake_model PRIVATE tick::loops)
    target_compile_options(wake_model PRIVATE -O0 -Wno-dollar-in-identifier-extension)  # Relacy has `$`.
    add_test(NAME loops.wake_model COMMAND wake_model)
  else()
    tick_leave_out("the model check of the wake protocol" relacy-dev)
  endif()
endif()

include(${PROJECT_SOURCE_DIR}/cmake/RefusalTests.cmake)
foreach(source IN LISTS refusals)
  tick_test_refusals(${source})
endforeach()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES TIMEOUT 300)
