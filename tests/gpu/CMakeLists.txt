plumbline_tests(gpu plumbline_gpu)
