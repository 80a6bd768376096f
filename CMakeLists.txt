cmake_minimum_required(VERSION 3.25)
project(plumbline VERSION 0.1.0 LANGUAGES C CXX)

option(PLUMBLINE_TESTS "Build the tests" ON)
option(PLUMBLINE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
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
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/dependencies.cmake)

# Declares the library of the current folder, from every source file in it and below it.
function(plumbline_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(plumbline_${name} STATIC ${sources})
  target_include_directories(plumbline_${name} PUBLIC ${PROJECT_SOURCE_DIR})
endfunction()

if(PLUMBLINE_LIBFUZZER)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_subdirectory(ir)
  add_subdirectory(tests/malformed)
  return()
endif()

foreach(folder ir interp cpu gpu verify fuzz cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

if(PLUMBLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
