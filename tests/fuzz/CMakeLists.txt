plumbline_tests(fuzz plumbline_fuzz)
