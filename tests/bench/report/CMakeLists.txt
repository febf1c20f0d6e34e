find_package(benchmark CONFIG REQUIRED)
add_executable(small_cases small_cases.cpp)
target_link_libraries(small_cases PRIVATE benchmark::benchmark)
