find_package(Boost CONFIG REQUIRED)

# Files, escaping and JSON input, shared by every command.
add_library(tickbench_io STATIC escape.cpp files.cpp json_input.cpp)
target_include_directories(tickbench_io PUBLIC ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(tickbench_io PUBLIC fmt::fmt nlohmann_json::nlohmann_json
                                   PRIVATE Boost::headers)

add_library(tickbench_report STATIC
  detail_sections.cpp
  document.cpp
  figures.cpp
  file_sections.cpp
  markdown.cpp
  result_builder.cpp
  result_parser.cpp
  results.cpp
  scoreboard.cpp
  statistics.cpp
  suite.cpp
  summary.cpp
  summary_sections.cpp
  text.cpp
)
target_link_libraries(tickbench_report PUBLIC tickbench_io PRIVATE Boost::headers)

# The report and compare commands.
add_library(tickbench_report_commands STATIC
  compare_command.cpp
  comparison.cpp
  comparison_sections.cpp
  executable.cpp
  exports.cpp
  headline.cpp
  interleave.cpp
  output.cpp
  page.cpp
  report_command.cpp
)
target_link_libraries(tickbench_report_commands PUBLIC tickbench_report PRIVATE tickbench_process)

find_file(TICK_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js NO_CMAKE_FIND_ROOT_PATH
          DOC "Chart.js 3, which HTML reports embed")
if(NOT TICK_CHART_JS)
  message(FATAL_ERROR "Chart.js was not found: install libjs-chart.js, or set TICK_CHART_JS")
endif()
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
tick_embed(tickbench_report_commands chart_library ${TICK_CHART_JS})
tick_embed(tickbench_report_commands report_style page/style.css)
tick_embed(tickbench_report_commands report_script page/elements.js page/subjects.js page/charts.js
           page/suite_charts.js page/views.js page/main.js)
