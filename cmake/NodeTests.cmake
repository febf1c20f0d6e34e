# Tests in JavaScript. ctest lists one as disabled if what it needs is missing.

find_program(TICK_NODE node)
find_program(TICK_CHROMIUM NAMES chromium chromium-browser google-chrome)

# tick_node_test(<name> <script.mjs> [<VARIABLE=value>...]). TICKBENCH names the command.
function(tick_node_test name script)
  cmake_path(ABSOLUTE_PATH script)
  if(TICK_BUILD_BENCH)
    list(APPEND ARGN TICKBENCH=$<TARGET_FILE:tickbench>)
  endif()
  add_test(NAME ${name} COMMAND ${TICK_NODE} ${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${ARGN}")
  if(NOT TICK_NODE)
    tick_leave_out("the test ${name}" nodejs)
    set_tests_properties(${name} PROPERTIES DISABLED TRUE)
  endif()
endfunction()

# The same, for a script that drives the headless browser named by CHROMIUM.
function(tick_browser_test name script)
  tick_node_test(${name} ${script} CHROMIUM=${TICK_CHROMIUM} ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS browser TIMEOUT 180)
  if(NOT TICK_CHROMIUM OR NOT EXISTS ${PROJECT_SOURCE_DIR}/node_modules/playwright-core)
    tick_leave_out("the test ${name}" "chromium and `npm ci`")
    set_tests_properties(${name} PROPERTIES DISABLED TRUE)
  endif()
endfunction()
