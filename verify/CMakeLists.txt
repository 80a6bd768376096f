plumbline_library(verify hot)
target_link_libraries(plumbline_verify PUBLIC plumbline_backend PRIVATE plumbline_cpu plumbline_gpu)
# toml++ serves as headers alone.
target_include_directories(plumbline_verify SYSTEM PRIVATE
  $<BUILD_INTERFACE:$<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>>)
set_source_files_properties(families.cpp PROPERTIES COMPILE_DEFINITIONS PLUMBLINE_PACKAGE_PATH="${PLUMBLINE_PACKAGE_PATH}")
