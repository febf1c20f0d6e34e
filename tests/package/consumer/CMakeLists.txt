# A user's project. It takes tick from TICK_GIT_URL if that is set, and otherwise from an install.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(TICK_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(tick GIT_REPOSITORY ${TICK_GIT_URL} GIT_TAG ${TICK_GIT_TAG})
  FetchContent_MakeAvailable(tick)
else()
  find_package(tick CONFIG REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE tick::loops)
