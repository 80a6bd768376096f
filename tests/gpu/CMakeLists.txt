plumbline_tests(gpu plumbline_cpu plumbline_gpu plumbline_bench)

add_library(cuda_stand_in MODULE stand_in/control.cpp stand_in/driver.cpp stand_in/nvrtc.cpp)
target_link_libraries(cuda_stand_in PRIVATE plumbline_gpu)
target_compile_options(cuda_stand_in PRIVATE -O0)
add_dependencies(gpu_tests cuda_stand_in)
target_compile_definitions(gpu_tests PRIVATE PLUMBLINE_STAND_IN="$<TARGET_FILE:cuda_stand_in>")

# Only tests look at the toolkit's files, and they are skipped without it.
find_path(PLUMBLINE_CUDA_ROOT include/nvrtc.h PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda NO_DEFAULT_PATH)
if(PLUMBLINE_CUDA_ROOT)
  target_include_directories(gpu_tests SYSTEM PRIVATE ${PLUMBLINE_CUDA_ROOT}/include)
  target_compile_definitions(gpu_tests PRIVATE PLUMBLINE_CUDA_ROOT="${PLUMBLINE_CUDA_ROOT}")
endif()

# The GPU bundle runs this under compute-sanitizer.
add_executable(sanitizer-control sanitizer_control.cpp)
target_link_libraries(sanitizer-control PRIVATE plumbline_gpu plumbline_verify)

if(NOT PLUMBLINE_SANITIZE)
  add_test(NAME gpu.Bundle COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bundle_test.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
    $<TARGET_FILE:cuda_stand_in>)
  set_tests_properties(gpu.Bundle PROPERTIES TIMEOUT 600 ENVIRONMENT PLUMBLINE_CACHE=${PROJECT_BINARY_DIR}/test-cache)
endif()
