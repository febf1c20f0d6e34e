find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  unset(mozjs_FOUND CACHE)  # It may have been removed since.
  pkg_search_module(mozjs QUIET IMPORTED_TARGET mozjs-128 mozjs-102)
endif()
find_program(TICK_ESBUILD esbuild)
if(NOT mozjs_FOUND OR NOT TICK_ESBUILD)
  # Without the tests it is not expected: `trace` names the package to whoever wants it.
  if(TICK_BUILD_TESTS)
    tick_leave_out("`trace FILE.js`" "libmozjs-102-dev or libmozjs-128-dev, and esbuild")
  endif()
  return()
endif()

find_package(Threads REQUIRED)
add_library(tickbench_js STATIC
  command.cpp engine.cpp journal.cpp natives.cpp program.cpp session.cpp watchdog.cpp)
target_link_libraries(tickbench_js PUBLIC tickbench_trace
                                   PRIVATE tick::loops PkgConfig::mozjs Threads::Threads)
# JS::Rooted links its own address into a list, and unlinks it as it goes. g++ sees only the first.
target_compile_options(tickbench_js PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-pointer>)
tick_embed_script(tickbench_js js_prelude prelude/main.js)
