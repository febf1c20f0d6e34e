# One executable for each peer: libev and libevent export the same symbols.
# A peer that is not installed, or does not build, is left out, and `tickbench run` lists it as skipped.
function(tickbench_add_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 peer "" "HEADER;PACKAGE" "FOLDERS;LIBRARIES;SOURCES")
  set_property(GLOBAL APPEND PROPERTY tickbench_peers "{\"${name}\", \"${peer_PACKAGE}\"}")
  find_path(TICKBENCH_${name}_HEADERS ${peer_HEADER} PATH_SUFFIXES ${peer_FOLDERS} NO_CACHE)
  set(libraries "")
  foreach(library IN LISTS peer_LIBRARIES)
    # Static, as our loops are: calls into a shared library cost these a tenth.
    find_library(TICKBENCH_${library}_ARCHIVE NAMES lib${library}_a.a lib${library}.a ${library}
                 NO_CACHE)
    list(APPEND libraries "${TICKBENCH_${library}_ARCHIVE}")
  endforeach()
  if(NOT TICKBENCH_${name}_HEADERS OR libraries MATCHES "-NOTFOUND")
    tick_leave_out("the peer ${name}" ${peer_PACKAGE})
    return()
  endif()
  tickbench_add_executable(${name} ${name}.cpp ${peer_SOURCES})
  tick_may_fail(tickbench-${name})
  target_include_directories(tickbench-${name} SYSTEM PRIVATE "${TICKBENCH_${name}_HEADERS}")
  target_link_libraries(tickbench-${name} PRIVATE ${libraries})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}.hpp)
    install(FILES ${name}.hpp DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/tickbench/peers")
  endif()
  install(FILES /usr/share/doc/${peer_PACKAGE}/copyright OPTIONAL
          DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${name})
endfunction()

tickbench_add_peer(libuv HEADER uv.h LIBRARIES uv PACKAGE libuv1-dev)
tickbench_add_peer(libev HEADER ev.h LIBRARIES ev PACKAGE libev-dev)
tickbench_add_peer(libevent HEADER event2/event.h LIBRARIES event_pthreads event_core
                   PACKAGE libevent-dev)
tickbench_add_peer(asio HEADER asio.hpp SOURCES asio_threads.cpp PACKAGE libasio-dev)
tickbench_add_peer(moodycamel HEADER blockingconcurrentqueue.h
                   FOLDERS concurrentqueue/moodycamel concurrentqueue PACKAGE libconcurrentqueue-dev)
tickbench_add_peer(kj HEADER kj/async-unix.h LIBRARIES kj-async kj PACKAGE libcapnp-dev)
tickbench_add_peer(boost HEADER boost/lockfree/spsc_queue.hpp PACKAGE libboost-dev)
tickbench_add_peer(readerwriterqueue HEADER readerwriterqueue.h FOLDERS readerwriterqueue
                   PACKAGE libreaderwriterqueue-dev)
tickbench_add_peer(atomic_queue HEADER atomic_queue/atomic_queue.h PACKAGE libatomic-queue-dev)
tickbench_add_peer(tbb HEADER tbb/concurrent_queue.h LIBRARIES tbb PACKAGE libtbb-dev)

# Debian has no Folly. Its executable needs the libraries in that folder, so it is not installed.
set(TICK_FOLLY "" CACHE PATH "A conda environment with Folly, as scripts/folly makes")
set_property(GLOBAL APPEND PROPERTY tickbench_peers "{\"folly\", \"it with scripts/folly\"}")
if(TICK_FOLLY AND NOT EXISTS "${TICK_FOLLY}/lib/libfolly.so")
  tick_leave_out("the peer folly" "Folly in ${TICK_FOLLY}")
elseif(TICK_FOLLY)
  add_executable(tickbench-folly folly.cpp)
  target_link_libraries(tickbench-folly PRIVATE tick::bench)
  set_target_properties(tickbench-folly PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")
  set_property(GLOBAL APPEND PROPERTY tickbench_executables tickbench-folly)
  tick_may_fail(tickbench-folly)
  target_include_directories(tickbench-folly SYSTEM PRIVATE "${TICK_FOLLY}/include")
  file(GLOB package "${TICK_FOLLY}/conda-meta/folly-*.json")
  string(REGEX REPLACE ".*/folly-([^-]+)-[^/]*$" "\\1" version "${package}")
  target_compile_definitions(tickbench-folly PRIVATE GLOG_USE_GLOG_EXPORT
                                                     TICKBENCH_FOLLY_VERSION="${version}")
  foreach(library IN ITEMS folly glog fmt event jemalloc stdc++)
    target_link_libraries(tickbench-folly PRIVATE "${TICK_FOLLY}/lib/lib${library}.so")
  endforeach()
endif()
