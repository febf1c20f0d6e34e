find_package(Boost CONFIG REQUIRED)

# Files, escaping and JSON input, shared by every command.
add_library(tickbench_io STATIC escape.cpp files.cpp json_input.cpp)
target_include_directories(tickbench_io PUBLIC ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(tickbench_io PUBLIC fmt::fmt nlohmann_json::nlohmann_json
                                   PRIVATE Boost::headers)

add_library(tickbench_report STATIC
  detail_sections.cpp
  document.cpp
  file_sections.cpp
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
