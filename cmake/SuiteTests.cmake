# tick_test_each_suite(<executable> <prefix> [<property> <value>]...) adds the ctest test
# <prefix>.<Suite> for each GoogleTest suite, on all its types and parameters. A process for each
# test, as gtest_discover_tests has it, would take longer than these tests do.

function(tick_test_each_suite target prefix)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}_suites.cmake)
  file(GENERATE OUTPUT ${script} CONTENT "include([[${CMAKE_CURRENT_FUNCTION_LIST_FILE}]])
tick_add_listed_suites([[$<TARGET_FILE:${target}>]] ${prefix} ${ARGN})\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${script})
endfunction()

# Runs inside ctest, and asks the executable itself, so that no suite can be left out.
function(tick_add_listed_suites executable prefix)
  execute_process(COMMAND ${executable} --gtest_list_tests --gtest_filter=*
                  OUTPUT_VARIABLE listing ERROR_QUIET RESULT_VARIABLE status)
  # A suite's line is [Instance/]Suite[/Type] and a dot. Its tests' lines are indented.
  string(REGEX REPLACE "  # [^\n]*" "" listing "\n${listing}")
  string(REGEX MATCHALL "\n[^ \n]+\\." lines "${listing}")
  foreach(line IN LISTS lines)
    string(STRIP ${line} full_name)
    string(REGEX REPLACE "(/[0-9]+)?\\.$" "" suite ${full_name})
    string(REGEX REPLACE "^.*/" "" suite ${suite})
    list(APPEND suites ${suite})
    string(APPEND filter_of_${suite} "${full_name}*:")
  endforeach()
  list(REMOVE_DUPLICATES suites)
  foreach(suite IN LISTS suites)
    add_test(${prefix}.${suite} ${executable} --gtest_brief=1 --gtest_filter=${filter_of_${suite}})
    set_tests_properties(${prefix}.${suite} PROPERTIES TIMEOUT 300 ${ARGN})
  endforeach()
  if(NOT status EQUAL 0 OR NOT suites)
    add_test(${prefix}.lists_no_suites false)
    set_tests_properties(${prefix}.lists_no_suites PROPERTIES TIMEOUT 300 ${ARGN})
  endif()
endfunction()
