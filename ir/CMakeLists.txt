plumbline_library(ir plain)
# Its `using enum` would hide the nodes of the same names from the files after it.
set_source_files_properties(features.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(plumbline_ir PUBLIC plumbline_data)
