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
