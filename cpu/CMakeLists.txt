find_package(OpenMP REQUIRED COMPONENTS CXX)
plumbline_library(cpu)
target_link_libraries(plumbline_cpu PUBLIC plumbline_ir PRIVATE OpenMP::OpenMP_CXX)
