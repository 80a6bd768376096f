plumbline_library(gpu)
target_link_libraries(plumbline_gpu PUBLIC plumbline_ir PRIVATE Boost::context ${CMAKE_DL_LIBS})
