find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME faults.still_apply COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/measure.py --check)
