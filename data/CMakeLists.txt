plumbline_library(data hot)
target_link_libraries(plumbline_data PUBLIC plumbline_support PRIVATE PkgConfig::LIBZIP ${CMAKE_DL_LIBS} $<BUILD_INTERFACE:xtensor>)

# netCDF is loaded at run time, by name. A folder that the loader does not know joins the program's run path.
list(GET NETCDF_LINK_LIBRARIES 0 netcdf)
file(REAL_PATH ${netcdf} netcdf)
cmake_path(GET netcdf PARENT_PATH netcdf_folder)
if(NOT netcdf_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
  target_link_options(plumbline_data INTERFACE "LINKER:-rpath,${netcdf_folder}")
endif()
string(REGEX MATCH "libnetcdf[^/.]*\\.so(\\.[0-9]+)?" netcdf ${netcdf})
file(GLOB netcdf_sources netcdf_*.cpp)
set_source_files_properties(${netcdf_sources} PROPERTIES INCLUDE_DIRECTORIES "${NETCDF_INCLUDE_DIRS}")
set_source_files_properties(netcdf_library.cpp PROPERTIES COMPILE_DEFINITIONS PLUMBLINE_NETCDF_LIBRARY="${netcdf}")
