plumbline_library(verify)
target_link_libraries(plumbline_verify PUBLIC plumbline_interp PRIVATE plumbline_cpu plumbline_gpu)
set_source_files_properties(external/families.cpp PROPERTIES
  COMPILE_DEFINITIONS PLUMBLINE_PACKAGE_PATH="${PLUMBLINE_PACKAGE_PATH}")
