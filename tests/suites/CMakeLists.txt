# The queue suite and the loop contract, for our queues and for users' own.
# Only headers, so it is always there, and only who links it needs GoogleTest.
add_library(tick_testing INTERFACE)
add_library(tick::testing ALIAS tick_testing)
set_target_properties(tick_testing PROPERTIES EXPORT_NAME testing)
file(GLOB headers CONFIGURE_DEPENDS tick/testing/*.hpp)
target_sources(tick_testing INTERFACE FILE_SET HEADERS FILES ${headers})
target_link_libraries(tick_testing INTERFACE tick::loops GTest::gtest_main)
if(TICK_INSTALL)
  install(TARGETS tick_testing EXPORT tickTestingTargets FILE_SET HEADERS)
endif()
