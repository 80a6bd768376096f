plumbline_library(backend hot)
target_link_libraries(plumbline_backend PUBLIC plumbline_front plumbline_interp PRIVATE plumbline_codegen Boost::headers ${CMAKE_DL_LIBS})
set_source_files_properties(shared_object.cpp PROPERTIES
  COMPILE_DEFINITIONS PLUMBLINE_DEFAULT_CXX="${PLUMBLINE_DEFAULT_CXX}")
