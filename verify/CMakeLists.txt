plumbline_library(verify hot)
target_link_libraries(plumbline_verify PUBLIC plumbline_backend PRIVATE plumbline_cpu plumbline_gpu)
# toml++ serves as headers alone.
target_include_directories(plumbline_verify SYSTEM PRIVATE
  $<BUILD_INTERFACE:$<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>>)
