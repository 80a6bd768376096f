add_test(NAME layout.includes_point_one_way
  COMMAND ${PLUMBLINE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/includes.py ${plumbline_libraries} cli)
