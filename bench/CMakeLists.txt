find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_subdirectory(report)
add_subdirectory(trace)
add_subdirectory(workloads)
add_subdirectory(peers)
add_subdirectory(cli)
