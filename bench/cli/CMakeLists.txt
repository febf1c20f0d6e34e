add_executable(tickbench main.cpp js_handover.cpp surroundings.cpp)
target_include_directories(tickbench PRIVATE ..)
target_compile_definitions(tickbench PRIVATE TICKBENCH_VERSION="${PROJECT_VERSION}")
# CLI11 builds slowly at -O2. Not -O0: the linker would keep this file's unoptimised copies of
# std::string and the like for the whole command.
target_compile_options(tickbench PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_link_libraries(tickbench PRIVATE
  CLI11::CLI11
  tickbench_compare
  tickbench_trace
)
set_target_properties(tickbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS tickbench)

if(TARGET tickbench_js)
  add_executable(tickbench-js js_main.cpp surroundings.cpp)
  target_link_libraries(tickbench-js PRIVATE tickbench_js)
  tickbench_bundle(tickbench-js)
endif()

# Building the command alone would leave it nothing to run, or something stale.
get_property(executables GLOBAL PROPERTY tickbench_executables)
add_dependencies(tickbench ${executables})
