plumbline_library(ir)
target_link_libraries(plumbline_ir
  PUBLIC fmt::fmt
  PRIVATE Boost::filesystem PkgConfig::LIBZIP Threads::Threads ${CMAKE_DL_LIBS}
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:xtensor>)

# netCDF is loaded at run time, by the name that holds its major version.
list(GET NETCDF_LINK_LIBRARIES 0 netcdf)
file(REAL_PATH ${netcdf} netcdf)
string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" netcdf ${netcdf})
file(GLOB netcdf_sources data/netcdf_*.cpp)
set_source_files_properties(${netcdf_sources} PROPERTIES
  COMPILE_DEFINITIONS PLUMBLINE_NETCDF_LIBRARY="${netcdf}" INCLUDE_DIRECTORIES "${NETCDF_INCLUDE_DIRS}")
