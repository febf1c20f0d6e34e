# The commands' side.
add_library(tickbench_replay STATIC command.cpp foreground.cpp reader.cpp)
target_link_libraries(tickbench_replay PUBLIC tickbench_support)
tick_embed(tickbench_replay recorder recorder.cjs)

# The executables' side, which is installed as part of tick::bench.
add_library(tickbench_recordings OBJECT plan.cpp reader.cpp recordings.cpp timing.cpp)
target_include_directories(tickbench_recordings PRIVATE ..)
target_compile_features(tickbench_recordings PRIVATE cxx_std_20)
foreach(program IN ITEMS eslint express fastify)
  tick_embed(tickbench_recordings replay_${program} recordings/${program}.replay)
endforeach()
target_sources(tick_bench PRIVATE $<TARGET_OBJECTS:tickbench_recordings>
                          PUBLIC FILE_SET HEADERS FILES plan.hpp reader.hpp recordings.hpp timing.hpp)
