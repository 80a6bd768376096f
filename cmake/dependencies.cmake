# What the libraries link. The installed package needs these too.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED COMPONENTS context filesystem)
find_package(fmt REQUIRED)
find_package(rapidcheck REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)
pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
