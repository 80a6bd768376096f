cmake_minimum_required(VERSION 3.25)
project(plumbline VERSION 0.1.0 LANGUAGES NONE)

option(PLUMBLINE_TESTS "Build the tests" ON)
option(PLUMBLINE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PLUMBLINE_COVERAGE "Count the lines that run in the oracle, the optimiser and the emitters" OFF)
option(PLUMBLINE_LIBFUZZER "Build only the libFuzzer programs of tests/malformed; needs Clang" OFF)
set(PLUMBLINE_DEFAULT_CXX c++ CACHE STRING "The compiler of generated code, unless $PLUMBLINE_CXX names another")

include(cmake/requirements.cmake)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O1")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The oracle's arithmetic must round each operation as written, whatever the target machine offers.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
if(PLUMBLINE_SANITIZE)
  add_compile_options(-g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

# Where the program finds the Python package with its adapters, from its own folder. A wheel has it inside the package.
if(SKBUILD)
  set(PLUMBLINE_PACKAGE_PATH "..")
else()
  set(PLUMBLINE_PACKAGE_PATH "../share/plumbline/python/plumbline")
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/plumbline)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python ${PROJECT_BINARY_DIR}/share/plumbline/python SYMBOLIC)
endif()

# Each may include only from those before it. tests/layout checks that.
set(plumbline_libraries support data ir front interp codegen backend cpu gpu verify report fuzz bench)

# Most source files take less time to compile than these do, so they are compiled once.
set(plumbline_common_headers <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <optional> <set>
  <span> <string> <unordered_map> <variant> <vector> <fmt/format.h> <fmt/ranges.h> <nlohmann/json.hpp>)
file(CONFIGURE OUTPUT nothing.cpp CONTENT "")

# A precompiled header serves one level of optimisation. Only code in which the time of a run is spent is `hot`.
set(level_hot $<$<CONFIG:Release>:-O2>)
foreach(kind plain hot)
  add_library(${kind}_headers OBJECT ${PROJECT_BINARY_DIR}/nothing.cpp)
  target_link_libraries(${kind}_headers PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
  target_compile_options(${kind}_headers PRIVATE ${level_${kind}})
  target_precompile_headers(${kind}_headers PRIVATE ${plumbline_common_headers})
endforeach()

# Compiles the files of each folder as one unit, which takes a third of the time. So the names in their anonymous
# namespaces must differ. The files in which tests/faults plants faults stay apart, to be replaced one by one.
function(plumbline_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)  # It takes them for headers.
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE file)
    cmake_path(GET file PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    if(NOT file MATCHES "^(interp|codegen|cpu|gpu|verify/judge)/")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# Declares the library of the current folder, from every source file in it and below it.
function(plumbline_library name kind)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(plumbline_${name} STATIC ${sources})
  target_include_directories(plumbline_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(plumbline_${name} PUBLIC cxx_std_20)
  set_target_properties(plumbline_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_options(plumbline_${name} PRIVATE ${level_${kind}})
  target_precompile_headers(plumbline_${name} REUSE_FROM ${kind}_headers)
  plumbline_compile_by_folder(plumbline_${name})
  if(PLUMBLINE_COVERAGE)
    list(FILTER sources INCLUDE REGEX "^${PROJECT_SOURCE_DIR}/(interp/|codegen/|cpu/|gpu/emit/|gpu/generate)")
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "--coverage;-O0" SKIP_PRECOMPILE_HEADERS ON)
    target_link_options(plumbline_${name} PUBLIC --coverage -Wl,--undefined=__gcov_dump)
  endif()
endfunction()

if(PLUMBLINE_LIBFUZZER)
  add_compile_options(-O1 -fsanitize=fuzzer-no-link)
  foreach(folder support data ir front tests/malformed)
    add_subdirectory(${folder})
  endforeach()
  return()
endif()

foreach(folder ${plumbline_libraries} cli)
  add_subdirectory(${folder})
endforeach()

if(SKBUILD)
  install(TARGETS plumbline DESTINATION plumbline/bin)
else()
  include(cmake/install.cmake)
endif()

if(PLUMBLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
