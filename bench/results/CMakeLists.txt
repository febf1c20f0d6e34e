add_library(tickbench_results STATIC
  accumulator.cpp reader.cpp result_file.cpp row_name.cpp statistics.cpp)
target_link_libraries(tickbench_results PUBLIC tickbench_support PRIVATE Boost::headers)
