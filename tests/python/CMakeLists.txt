# These need the other compilers, which `./dev test` installs. Without them they are reported as skipped.
set(python ${PROJECT_SOURCE_DIR}/.venv/bin/python)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME python.${name}
    COMMAND sh -c [[test -x "$0" || exit 77; exec "$0" -B -m pytest -q -rs -p no:cacheprovider "$1"]] ${python} ${script})
  set_tests_properties(python.${name} PROPERTIES TIMEOUT 1500 SKIP_RETURN_CODE 77 COST 100 ENVIRONMENT
    "PLUMBLINE=$<TARGET_FILE:plumbline>;PLUMBLINE_CACHE=${PROJECT_BINARY_DIR}/test-cache;PYTHONPATH=${PROJECT_SOURCE_DIR}/python")
endforeach()
