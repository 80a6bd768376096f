file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME cli.${name} COMMAND ${PLUMBLINE_PYTHON} -B -m unittest ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli.${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "PLUMBLINE=$<TARGET_FILE:plumbline>;PLUMBLINE_CACHE=${PROJECT_BINARY_DIR}/test-cache")
endforeach()
