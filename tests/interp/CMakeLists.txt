plumbline_tests(interp plumbline_interp rapidcheck PkgConfig::MPFR)
