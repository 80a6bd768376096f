plumbline_library(interp hot)
target_link_libraries(plumbline_interp PUBLIC plumbline_ir PRIVATE Boost::headers PkgConfig::MPFR PkgConfig::GMP Threads::Threads)
# GCC 12 drops a pair of float64 -> float32 -> float64 conversions when it packs two of them into one vector.
target_compile_options(plumbline_interp PRIVATE -fno-tree-slp-vectorize)
# The evaluator spends its time choosing among a few cases, and many virtual machines predict no indirect jump.
target_compile_options(plumbline_interp PRIVATE -fno-jump-tables -fno-semantic-interposition)
