# tick_browser_test(<name> <script.mjs>) adds a ctest test that drives headless Chromium.
# Without Node, Chromium or `npm ci`, ctest lists it as disabled.
include_guard(GLOBAL)

find_program(TICK_NODE node)
find_program(TICK_CHROMIUM NAMES chromium chromium-browser google-chrome)

function(tick_browser_test name script)
  cmake_path(ABSOLUTE_PATH script)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E env CHROMIUM=${TICK_CHROMIUM}
                                TICKBENCH=$<TARGET_FILE:tickbench> ${TICK_NODE} ${script})
  set_tests_properties(${name} PROPERTIES LABELS browser TIMEOUT 180)
  if(NOT TICK_NODE OR NOT TICK_CHROMIUM
     OR NOT EXISTS ${PROJECT_SOURCE_DIR}/node_modules/playwright-core)
    message(STATUS "Test ${name} is disabled: it needs node, chromium and `npm ci`")
    set_tests_properties(${name} PROPERTIES DISABLED TRUE)
  endif()
endfunction()
