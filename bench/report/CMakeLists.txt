add_library(tickbench_report STATIC
  command.cpp contests.cpp findings.cpp history.cpp layout.cpp output.cpp standing.cpp
  render/chart_svg.cpp render/exports.cpp render/figures.cpp render/html.cpp render/markdown.cpp
  sections/answer.cpp sections/choices.cpp sections/details.cpp sections/files.cpp
  sections/histories.cpp sections/overview.cpp sections/sentences.cpp sections/wording.cpp)
target_link_libraries(tickbench_report PUBLIC tickbench_catalog tickbench_results)

find_file(TICK_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js NO_CMAKE_FIND_ROOT_PATH
          DOC "Chart.js 3, which HTML reports embed")
if(TICK_CHART_JS)
  tick_embed(tickbench_report chart_library ${TICK_CHART_JS})
else()
  tick_leave_out("HTML reports and comparisons" libjs-chart.js)
  tick_embed(tickbench_report chart_library)
endif()
tick_embed(tickbench_report report_style page/style.css)
tick_embed_script(tickbench_report report_script page/main.js)
