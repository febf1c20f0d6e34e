add_library(tickbench_compare STATIC
  command.cpp contender.cpp exports.cpp interleave.cpp metrics.cpp samples.cpp sections.cpp
  self_check.cpp settling.cpp subjects.cpp verdicts.cpp)
target_link_libraries(tickbench_compare PUBLIC tickbench_report tickbench_run)
