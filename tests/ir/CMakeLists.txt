plumbline_tests(ir plumbline_ir)
