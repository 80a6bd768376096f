cmake_minimum_required(VERSION 3.25)
project(plumbline VERSION 0.1.0 LANGUAGES C CXX)

option(PLUMBLINE_TESTS "Build the tests" ON)
option(PLUMBLINE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PLUMBLINE_COVERAGE "Count the lines that run in the oracle, the optimiser and the emitters" OFF)
option(PLUMBLINE_LIBFUZZER "Build only the libFuzzer programs of tests/malformed; needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The oracle's arithmetic must round each operation as written, whatever the target machine offers.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
if(PLUMBLINE_SANITIZE)
  add_compile_options(-g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/dependencies.cmake)

# Where the program finds the Python package with its adapters, from its own folder. A wheel has it inside the package.
if(SKBUILD)
  set(PLUMBLINE_PACKAGE_PATH "..")
else()
  set(PLUMBLINE_PACKAGE_PATH "../share/plumbline/python/plumbline")
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/plumbline)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python ${PROJECT_BINARY_DIR}/share/plumbline/python SYMBOLIC)
endif()

# Declares the library of the current folder, from every source file in it and below it.
function(plumbline_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(plumbline_${name} STATIC ${sources})
  target_include_directories(plumbline_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  if(PLUMBLINE_COVERAGE)
    list(FILTER sources INCLUDE REGEX "^${PROJECT_SOURCE_DIR}/(interp/|ir/opt/|cpu/|gpu/emit/|gpu/generate)")
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "--coverage;-O0")
    target_link_options(plumbline_${name} PUBLIC --coverage -Wl,--undefined=__gcov_dump)
  endif()
endfunction()

if(PLUMBLINE_LIBFUZZER)
  add_compile_options(-O1 -fsanitize=fuzzer-no-link)
  add_subdirectory(ir)
  add_subdirectory(tests/malformed)
  return()
endif()

foreach(folder ir interp cpu gpu verify fuzz cli)
  add_subdirectory(${folder})
endforeach()

if(PLUMBLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
