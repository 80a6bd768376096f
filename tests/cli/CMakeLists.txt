function(require_numpy result python)
  execute_process(COMMAND ${python} -c "import numpy" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Without NumPy these tests fail rather than vanish. `./dev test` installs it for the system's Python.
find_program(PLUMBLINE_PYTHON NAMES python3 VALIDATOR require_numpy DOC "A Python with NumPy, for the tests")
if(NOT PLUMBLINE_PYTHON)
  set(PLUMBLINE_PYTHON /usr/bin/python3)
endif()

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME cli.${name} COMMAND ${PLUMBLINE_PYTHON} -B -m unittest ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli.${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "PLUMBLINE=$<TARGET_FILE:plumbline>;PLUMBLINE_CACHE=${PROJECT_BINARY_DIR}/test-cache")
endforeach()
