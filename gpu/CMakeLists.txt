plumbline_library(gpu hot)
target_link_libraries(plumbline_gpu PUBLIC plumbline_backend plumbline_codegen PRIVATE Boost::context ${CMAKE_DL_LIBS})
