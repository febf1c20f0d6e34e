# An optional dependency that is missing, or does not compile, costs only what needs it.
# Each loss is a line that starts with "Left out:", which .ci/run counts as a failure.
include_guard(GLOBAL)

function(tick_leave_out what package)
  message(NOTICE "Left out: ${what}. It needs ${package}.")
endfunction()

# Lets the build go on without this executable if it does not compile or link.
# Install it with OPTIONAL.
function(tick_may_fail target)
  foreach(step IN ITEMS COMPILER LINKER)
    set_property(TARGET ${target} PROPERTY CXX_${step}_LAUNCHER
                 sh ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/may-fail.sh ${target}
                 ${CMAKE_CXX_${step}_LAUNCHER})
  endforeach()
endfunction()

# Defines the macro TICK_HAS_MOODYCAMEL as 1 or 0, here and in the folders below.
function(tick_check_moodycamel)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  try_compile(compiles SOURCE_FROM_CONTENT check.cpp "#include <tick/lock_free_queue.hpp>\n"
              NO_CACHE CXX_STANDARD 20
              CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${PROJECT_SOURCE_DIR}/queues/include)
  if(NOT compiles)
    tick_leave_out("whatever runs on LockFreeQueue or MoodycamelInbox" libconcurrentqueue-dev)
  endif()
  add_compile_definitions(TICK_HAS_MOODYCAMEL=$<BOOL:${compiles}>)
endfunction()
