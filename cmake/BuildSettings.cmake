# Settings for our own builds. A project that embeds the library gets none of them.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Figures are taken at the level that users build at.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)

set(TICK_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined or thread")
if(TICK_SANITIZE)
  add_compile_options(-fsanitize=${TICK_SANITIZE} -fno-sanitize-recover=all
                      $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
  add_link_options(-fsanitize=${TICK_SANITIZE})
endif()

option(TICK_FUZZ "Build the libFuzzer targets in tests/fuzz; needs clang" OFF)
if(TICK_FUZZ)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "TICK_FUZZ needs clang: set CMAKE_CXX_COMPILER=clang++")
  endif()
  # clang 14 cannot compile a coroutine with UBSan's function check.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize=function)
endif()
