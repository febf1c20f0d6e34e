add_library(tick_queues INTERFACE)
add_library(tick::queues ALIAS tick_queues)
set_target_properties(tick_queues PROPERTIES EXPORT_NAME queues)
target_compile_features(tick_queues INTERFACE cxx_std_20)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp)
target_sources(tick_queues INTERFACE FILE_SET HEADERS BASE_DIRS include FILES ${headers})
