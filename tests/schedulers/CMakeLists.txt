add_executable(flawed_schedulers flawed_schedulers.cpp)
target_link_libraries(flawed_schedulers PRIVATE tick::testing)
target_compile_options(flawed_schedulers PRIVATE -O0)
add_test(NAME schedulers.flaws_are_found COMMAND flawed_schedulers)
