add_library(tickbench_trace STATIC
  choices.cpp command.cpp default_hosts.cpp field.cpp html_output.cpp interpreter.cpp javascript.cpp
  json_places.cpp lines.cpp listing.cpp literals.cpp observed_hosts.cpp scenario.cpp
  scenario_reader.cpp session.cpp step_reader.cpp text_output.cpp timeline.cpp value.cpp)
target_link_libraries(tickbench_trace PUBLIC tickbench_support Boost::headers PRIVATE tick::loops)
# Optimising or sanitizing a loop for every choice would double the build. The default ones are
# both, and the loops' own tests sanitize the others.
set_source_files_properties(observed_hosts.cpp PROPERTIES COMPILE_OPTIONS
                            "$<$<NOT:$<CONFIG:Debug>>:-Og>;-fno-sanitize=address,undefined")

tick_embed(tickbench_trace trace_body page/body.html)
tick_embed(tickbench_trace trace_style page/page.css)
tick_embed_script(tickbench_trace trace_script page/page.js)
