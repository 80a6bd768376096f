plumbline_library(interp)
target_link_libraries(plumbline_interp PUBLIC plumbline_ir PRIVATE Boost::headers PkgConfig::MPFR PkgConfig::GMP)
