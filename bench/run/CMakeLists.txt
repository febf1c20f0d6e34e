get_property(peers GLOBAL PROPERTY tickbench_peers)
list(JOIN peers ", " peers)
file(RELATIVE_PATH installed_benchmarks "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_LIBEXECDIR}/tickbench")
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" flags)
if(TICK_SANITIZE)
  string(APPEND flags " -fsanitize=${TICK_SANITIZE}")
endif()
configure_file(build_info.hpp.in run/build_info.hpp @ONLY)

set(commit_source "${CMAKE_CURRENT_BINARY_DIR}/commit.cpp")
add_custom_target(tickbench_commit
  COMMAND ${CMAKE_COMMAND} "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${commit_source}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/RecordCommit.cmake"
  BYPRODUCTS "${commit_source}" VERBATIM)

add_library(tickbench_run STATIC
  commands.cpp executable.cpp measurement.cpp native_jobs.cpp runtime_jobs.cpp sampler.cpp
  selection.cpp "${commit_source}")
add_dependencies(tickbench_run tickbench_commit)
target_include_directories(tickbench_run PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(tickbench_run PUBLIC tickbench_catalog tickbench_replay tickbench_results)
file(GLOB scripts CONFIGURE_DEPENDS ../peers/js/*)
foreach(script IN LISTS scripts)
  cmake_path(GET script FILENAME file)
  string(MAKE_C_IDENTIFIER "peer_${file}" name)
  tick_embed(tickbench_run ${name} "${script}")
  string(APPEND script_includes "#include \"embedded/${name}.hpp\"\n")
  string(APPEND script_entries "    {\"${file}\", &embedded::${name}},\n")
endforeach()
configure_file(scripts.hpp.in run/scripts.hpp @ONLY)
