plumbline_tests(opt plumbline_ir)
