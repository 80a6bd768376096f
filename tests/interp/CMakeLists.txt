plumbline_tests(interp plumbline_interp plumbline_front rapidcheck PkgConfig::MPFR)
