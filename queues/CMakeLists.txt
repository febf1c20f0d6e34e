add_library(tick_queues INTERFACE)
add_library(tick::queues ALIAS tick_queues)
set_target_properties(tick_queues PROPERTIES EXPORT_NAME queues)
target_compile_features(tick_queues INTERFACE cxx_std_20)
# The pools are inline, so the library and all its users must agree on whether they poison memory.
if(TICK_SANITIZE MATCHES address)
  target_compile_definitions(tick_queues INTERFACE TICK_POISON)
endif()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp)
target_sources(tick_queues INTERFACE FILE_SET HEADERS BASE_DIRS include FILES ${headers})
