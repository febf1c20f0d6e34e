# One executable for each peer: libev and libevent export the same symbols.
# A peer that is not installed is left out, and `tickbench run` lists it as skipped.
function(tickbench_add_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 peer "" "HEADER;PACKAGE" "LIBRARIES;SOURCES")
  set_property(GLOBAL APPEND PROPERTY tickbench_peers "{\"${name}\", \"${peer_PACKAGE}\"}")
  find_path(TICKBENCH_${name}_INCLUDE_DIR ${peer_HEADER})
  set(libraries "")
  foreach(library IN LISTS peer_LIBRARIES)
    # Static, as our loops are: calls into a shared library cost these a tenth.
    find_library(TICKBENCH_${library}_ARCHIVE NAMES lib${library}_a.a lib${library}.a ${library})
    list(APPEND libraries "${TICKBENCH_${library}_ARCHIVE}")
  endforeach()
  if(NOT TICKBENCH_${name}_INCLUDE_DIR OR libraries MATCHES "-NOTFOUND")
    message(STATUS "Skipping the peer ${name}: install ${peer_PACKAGE} to have it")
    return()
  endif()
  tickbench_add_executable(${name} ${name}.cpp ${peer_SOURCES})
  target_include_directories(tickbench-${name} SYSTEM PRIVATE "${TICKBENCH_${name}_INCLUDE_DIR}")
  target_link_libraries(tickbench-${name} PRIVATE ${libraries})
  install(FILES /usr/share/doc/${peer_PACKAGE}/copyright OPTIONAL
          DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${name})
endfunction()

tickbench_add_peer(libuv HEADER uv.h LIBRARIES uv PACKAGE libuv1-dev)
tickbench_add_peer(libev HEADER ev.h LIBRARIES ev PACKAGE libev-dev)
tickbench_add_peer(libevent HEADER event2/event.h LIBRARIES event_pthreads event_core
                   PACKAGE libevent-dev)
tickbench_add_peer(asio HEADER asio.hpp SOURCES asio_threads.cpp PACKAGE libasio-dev)
tickbench_add_peer(moodycamel HEADER concurrentqueue/blockingconcurrentqueue.h
                   PACKAGE libconcurrentqueue-dev)
