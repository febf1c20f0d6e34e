add_library(tickbench_report STATIC
  command.cpp contests.cpp layout.cpp output.cpp
  render/chart_svg.cpp render/exports.cpp render/figures.cpp render/html.cpp render/markdown.cpp
  sections/answers.cpp sections/details.cpp sections/files.cpp)
target_link_libraries(tickbench_report PUBLIC tickbench_results)

find_file(TICK_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js NO_CMAKE_FIND_ROOT_PATH
          DOC "Chart.js 3, which HTML reports embed")
if(NOT TICK_CHART_JS)
  message(FATAL_ERROR "Chart.js was not found: install libjs-chart.js, or set TICK_CHART_JS")
endif()
tick_embed(tickbench_report chart_library ${TICK_CHART_JS})
tick_embed(tickbench_report report_style page/style.css)
tick_embed_script(tickbench_report report_script page/main.js)
