include(GoogleTest)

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

add_executable(test_headers ${PROJECT_BINARY_DIR}/nothing.cpp)
target_link_libraries(test_headers PRIVATE fmt::fmt nlohmann_json::nlohmann_json GTest::gtest_main)
target_compile_options(test_headers PRIVATE -O0)
target_precompile_headers(test_headers PRIVATE ${plumbline_common_headers} <gtest/gtest.h>)

# Declares the test program of the current folder, from the `*_test.cpp` files in it. Further arguments are libraries.
function(plumbline_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gtest_main)
  target_compile_definitions(${name}_tests PRIVATE PLUMBLINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test code is not hot, and optimising its macros would double the time of the build.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_precompile_headers(${name}_tests REUSE_FROM test_headers)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 600 ENVIRONMENT PLUMBLINE_CACHE=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
