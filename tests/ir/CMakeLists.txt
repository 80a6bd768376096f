plumbline_tests(ir plumbline_front)
