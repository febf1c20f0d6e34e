find_package(Boost CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
# Debian builds fmt with g++, which gives one of its functions another name than clang does.
add_compile_definitions($<$<CXX_COMPILER_ID:Clang>:FMT_HEADER_ONLY>)

include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

add_subdirectory(support)
add_subdirectory(results)
add_subdirectory(report)
add_subdirectory(trace)
add_subdirectory(workloads)
add_subdirectory(replay)
add_subdirectory(peers)
add_subdirectory(run)
add_subdirectory(compare)
add_subdirectory(cli)
