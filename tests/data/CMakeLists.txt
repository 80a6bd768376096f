plumbline_tests(data plumbline_data)
