file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(plumbline ${sources})
target_link_libraries(plumbline PRIVATE plumbline_fuzz plumbline_bench CLI11::CLI11)
target_compile_definitions(plumbline PRIVATE PLUMBLINE_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and the option parser takes long to optimise.
target_compile_options(plumbline PRIVATE -O0)
plumbline_compile_by_folder(plumbline)
