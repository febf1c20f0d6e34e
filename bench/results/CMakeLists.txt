add_library(tickbench_results STATIC
  accumulator.cpp joined_runs.cpp metric_choice.cpp reader.cpp repair.cpp result_file.cpp row_gatherer.cpp
  row_name.cpp statistics.cpp writer.cpp)
target_link_libraries(tickbench_results PUBLIC tickbench_support PRIVATE Boost::headers)
