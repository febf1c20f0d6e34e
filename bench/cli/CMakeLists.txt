add_executable(tickbench main.cpp)
target_include_directories(tickbench PRIVATE ..)
target_compile_definitions(tickbench PRIVATE TICKBENCH_VERSION="${PROJECT_VERSION}")
# Parsing flags is never slow, and optimising CLI11 would triple this file's build time.
target_compile_options(tickbench PRIVATE -O0)
target_link_libraries(tickbench PRIVATE
  CLI11::CLI11
  tickbench_report_commands
  tickbench_run
  tickbench_trace
)
set_target_properties(tickbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS tickbench)

# Building the command alone would leave it nothing to run, or something stale.
get_property(executables GLOBAL PROPERTY tickbench_executables)
add_dependencies(tickbench ${executables})
