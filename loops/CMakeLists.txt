find_package(Threads REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/Uring.cmake)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp)

add_library(tick_loops STATIC ${sources})
add_library(tick::loops ALIAS tick_loops)
set_target_properties(tick_loops PROPERTIES EXPORT_NAME loops POSITION_INDEPENDENT_CODE ON)
target_sources(tick_loops PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${headers})
target_link_libraries(tick_loops PUBLIC tick::queues Threads::Threads PRIVATE ${TICK_URING_LIBRARY})
target_include_directories(tick_loops SYSTEM PRIVATE ${TICK_URING_HEADERS})
target_compile_options(tick_loops PRIVATE -fno-semantic-interposition)
