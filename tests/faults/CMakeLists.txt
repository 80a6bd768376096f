add_test(NAME faults.still_apply COMMAND ${PLUMBLINE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/measure.py --check)
