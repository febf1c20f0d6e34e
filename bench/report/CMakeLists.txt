find_package(Boost CONFIG REQUIRED)

# Files, escaping and JSON input, shared by every command.
add_library(tickbench_io STATIC escape.cpp files.cpp json_input.cpp)
target_include_directories(tickbench_io PUBLIC ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(tickbench_io PUBLIC fmt::fmt nlohmann_json::nlohmann_json
                                   PRIVATE Boost::headers)
