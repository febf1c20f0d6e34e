# tick_test_refusals(<program.cpp>) tests that mistakes are refused at compile time, with advice.
# As it stands, the program follows the advice, and must exit with 0. Each mistake is a branch:
#   #ifdef NAME  // Refused: words of the message
#   #elif defined(OTHER)  // Refused by g++ 12: words of the message
# Any other compiler must accept the second kind, and the program must then exit with 0.

function(tick_test_program name source)
  add_executable(${name} ${source})
  tick_test_settings(${name})
  target_compile_definitions(${name} PRIVATE ${ARGN})
  add_test(NAME refusals.${name} COMMAND ${name})
endfunction()

function(tick_test_refusals source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  cmake_path(GET source STEM stem)
  tick_test_program(${stem} ${source})
  file(STRINGS ${source} branches REGEX "// Refused")
  if(NOT branches)
    message(FATAL_ERROR "${source} has no branch that is marked `// Refused`")
  endif()
  foreach(branch IN LISTS branches)
    if(NOT branch MATCHES "^#[a-z (]+([A-Z0-9_]+)\\)? +// Refused( by g\\+\\+ 12)?: (.+)$")
      message(FATAL_ERROR "${source}: cannot read `${branch}`")
    endif()
    set(macro ${CMAKE_MATCH_1})
    if(CMAKE_MATCH_2 AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL GNU
                              AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13))
      tick_test_program(${stem}.${macro} ${source} ${macro})
      continue()
    endif()
    string(REGEX REPLACE "[^A-Za-z0-9 ]" "." words "${CMAKE_MATCH_3}")
    add_test(NAME refusals.${stem}.${macro} COMMAND_EXPAND_LISTS
             COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -S -o /dev/null -D${macro} ${source}
                     "-I$<JOIN:$<TARGET_PROPERTY:${stem},INCLUDE_DIRECTORIES>,;-I>")
    set_tests_properties(refusals.${stem}.${macro} PROPERTIES ENVIRONMENT LC_ALL=C
                         PASS_REGULAR_EXPRESSION "error: .*${words}")
  endforeach()
endfunction()
