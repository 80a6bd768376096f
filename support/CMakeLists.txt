plumbline_library(support plain)
target_link_libraries(plumbline_support PUBLIC fmt::fmt nlohmann_json::nlohmann_json PRIVATE Boost::filesystem Threads::Threads)
set_source_files_properties(python.cpp PROPERTIES COMPILE_DEFINITIONS PLUMBLINE_PACKAGE_PATH="${PLUMBLINE_PACKAGE_PATH}")
