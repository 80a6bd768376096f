# The program, its adapters, shell completion, and the libraries as the CMake package `plumbline`.
include(CMakePackageConfigHelpers)
set(package_folder lib/cmake/plumbline)

install(TARGETS plumbline EXPORT plumbline-targets DESTINATION bin)
foreach(folder ${plumbline_libraries})
  install(TARGETS plumbline_${folder} EXPORT plumbline-targets DESTINATION lib INCLUDES DESTINATION include/plumbline)
  install(DIRECTORY ${folder} DESTINATION include/plumbline FILES_MATCHING PATTERN *.h
    REGEX "/(netcdf_conventions|[a-z]+_library|tensor)\\.h$" EXCLUDE)  # These include what only our own sources need.
endforeach()
install(DIRECTORY python DESTINATION share/plumbline PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE README.md DESTINATION share/doc/plumbline)
install(DIRECTORY docs DESTINATION share/doc/plumbline)

write_basic_package_version_file(plumbline-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT plumbline-targets NAMESPACE plumbline:: DESTINATION ${package_folder})
install(FILES cmake/plumbline-config.cmake cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/plumbline-config-version.cmake
  DESTINATION ${package_folder})

function(install_completion shell folder name)
  set(script ${PROJECT_BINARY_DIR}/completion.${shell})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:plumbline>\" completion ${shell} OUTPUT_FILE \"${script}\"
    COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${script} DESTINATION share/${folder} RENAME ${name})
endfunction()
install_completion(bash bash-completion/completions plumbline)
install_completion(zsh zsh/site-functions _plumbline)
install_completion(fish fish/vendor_completions.d plumbline.fish)
