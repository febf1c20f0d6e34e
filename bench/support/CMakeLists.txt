add_library(tickbench_support STATIC
  document.cpp escape.cpp files.cpp interrupt.cpp json_input.cpp keeper.cpp name_filter.cpp
  page_shell.cpp process.cpp progress.cpp temporary_folder.cpp terminal.cpp)
target_include_directories(tickbench_support PUBLIC ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(tickbench_support PUBLIC fmt::fmt nlohmann_json::nlohmann_json
                                        PRIVATE Boost::headers)
tick_embed(tickbench_support base_style page/base.css)
