# tick_embed(<target> <name> <file>...) compiles the files, joined in order, into the target.
# `#include "embedded/<name>.hpp"` then declares `std::string_view tickbench::embedded::<name>`.
# tick_embed_script(<target> <name> <entry.js>) does the same for a page's script and its imports.

if(CMAKE_SCRIPT_MODE_FILE)
  set(bytes "")
  foreach(input IN LISTS INPUTS)
    file(READ "${input}" hex HEX)
    string(APPEND bytes "${hex}")
  endforeach()
  string(LENGTH "${bytes}" digits)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(WRITE "${OUTPUT}" "#include \"embedded/${NAME}.hpp\"\n"
       "constinit const std::string_view tickbench::embedded::${NAME}{\"${bytes}\", ${digits} / 2};\n")
  return()
endif()

function(tick_embed target name)
  set(inputs "")
  foreach(input IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH input)
    list(APPEND inputs "${input}")
  endforeach()
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}")
  # Written at configure time, so that clang-tidy can run before a build.
  file(CONFIGURE OUTPUT "${stem}.hpp" CONTENT "#pragma once
#include <string_view>
namespace tickbench::embedded {
extern const std::string_view ${name};
}
")
  add_custom_command(
    OUTPUT "${stem}.cpp"
    COMMAND ${CMAKE_COMMAND} "-DNAME=${name}" "-DINPUTS=${inputs}" "-DOUTPUT=${stem}.cpp"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${inputs} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    VERBATIM)
  set_source_files_properties("${stem}.cpp" PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  target_sources(${target} PRIVATE "${stem}.cpp")
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

function(tick_embed_script target name entry)
  find_program(TICK_ESBUILD esbuild)
  if(NOT TICK_ESBUILD)
    tick_leave_out("the HTML page of ${target}" esbuild)
    tick_embed(${target} ${name})
    return()
  endif()
  cmake_path(ABSOLUTE_PATH entry)
  cmake_path(GET entry PARENT_PATH folder)
  file(GLOB modules CONFIGURE_DEPENDS "${folder}/*.js" "${PROJECT_SOURCE_DIR}/bench/support/page/*.js")
  set(bundle "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.js")
  add_custom_command(
    OUTPUT "${bundle}"
    COMMAND "${TICK_ESBUILD}" "${entry}" --bundle --format=esm --log-level=warning "--outfile=${bundle}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    DEPENDS ${modules}
    VERBATIM)
  tick_embed(${target} ${name} "${bundle}")
endfunction()
