add_library(tickbench_process STATIC interrupt.cpp process.cpp progress.cpp)
target_include_directories(tickbench_process PUBLIC ..)
target_link_libraries(tickbench_process PRIVATE fmt::fmt)
