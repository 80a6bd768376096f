plumbline_library(ir)
target_link_libraries(plumbline_ir
  PUBLIC fmt::fmt
  PRIVATE Boost::filesystem nlohmann_json::nlohmann_json PkgConfig::LIBZIP Threads::Threads xtensor ${CMAKE_DL_LIBS})
