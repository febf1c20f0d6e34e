# One libFuzzer executable, fuzz_<name>, for each <name>.cpp. Configure with clang and
# -DTICK_FUZZ=ON -DTICK_SANITIZE=address,undefined.
function(tick_fuzzer name)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

tick_fuzzer(api_calls every_loop tick::loops)
target_include_directories(fuzz_api_calls PRIVATE ../suites)

if(TICK_BUILD_BENCH)
  tick_fuzzer(result_reader tickbench_compare)
  tick_fuzzer(scenario_reader tickbench_trace)
endif()
