# Finds liburing 2.3 or later, and sets TICK_URING_HEADERS and TICK_URING_LIBRARY.

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(tick_uring QUIET liburing)
endif()
find_path(TICK_URING_HEADERS liburing.h HINTS ${tick_uring_INCLUDE_DIRS})
find_library(TICK_URING_LIBRARY uring HINTS ${tick_uring_LIBRARY_DIRS})

# The headers state a version only from 2.4 on, so look for a call that 2.3 added.
if(TICK_URING_HEADERS)
  file(STRINGS ${TICK_URING_HEADERS}/liburing.h recent REGEX io_uring_submit_and_get_events)
endif()
if(NOT TICK_URING_LIBRARY OR NOT recent OR (tick_uring_FOUND AND tick_uring_VERSION VERSION_LESS 2.3))
  message(FATAL_ERROR "tick::loops needs liburing 2.3 or later (Debian package liburing-dev)")
endif()
