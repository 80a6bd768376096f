plumbline_tests(gpu plumbline_ir)
