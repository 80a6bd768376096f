# Finds all that the build needs, and names all that is missing in one message.
include(CheckLanguage)
include(CheckCXXSourceCompiles)

# Indented lines are printed as they are.
function(plumbline_give_up)
  list(JOIN ARGN "\n   - " lacks)
  message(FATAL_ERROR "Plumbline cannot be built here. This machine lacks:\n   - ${lacks}\n"
    "Clone the repository, and do one of these in it. Neither needs root.\n"
    "   - `./dev wheel` fetches all from conda-forge, and makes a wheel that needs none of it.\n"
    "     Then: pip install dist/*.whl\n"
    "   - `conda env create -f environment.yml`, `conda activate plumbline`, and try again.\n"
    "On Debian 12, `./dev build` installs what is missing with apt. See docs/installing.md.")
endfunction()

set(compiler "a working C++20 compiler, such as GCC 12 or later")
foreach(language CXX C)
  if(NOT DEFINED CMAKE_${language}_COMPILER)
    check_language(${language})
    if(NOT CMAKE_${language}_COMPILER)
      set(no_compiler TRUE)
    endif()
    # What the check leaves would outlast a later `module load`, and has lost the arguments in $CXX.
    unset(CMAKE_${language}_COMPILER)
    unset(CMAKE_${language}_COMPILER CACHE)
  endif()
endforeach()
if(no_compiler)
  plumbline_give_up("${compiler}, with its C compiler. Without them, the rest cannot be looked for:\n     \
pkg-config, Boost, fmt, RapidCheck, GMP, MPFR, libzip, CLI11, nlohmann-json, toml++, xtensor and netCDF")
endif()
enable_language(C CXX)

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
plumbline_needs_package("CLI11" CLI11)
plumbline_needs_package("toml++" tomlplusplus)
plumbline_needs_package("xtensor" xtensor)
plumbline_needs_module("netCDF" NETCDF netcdf)
if(PLUMBLINE_TESTS AND NOT PLUMBLINE_LIBFUZZER)
  plumbline_needs_package("GoogleTest, unless -DPLUMBLINE_TESTS=OFF" GTest)
endif()

set(CMAKE_CXX_STANDARD 20)
if(cxx_std_20 IN_LIST CMAKE_CXX_COMPILE_FEATURES)
  check_cxx_source_compiles("
    #include <bit>
    #include <charconv>
    #include <ranges>
    int main() { char text[9]; return std::to_chars(text, text + 9, std::bit_cast<float>(0)).ptr == text; }"
    PLUMBLINE_HAS_CXX20)
endif()
if(NOT PLUMBLINE_HAS_CXX20)
  list(PREPEND plumbline_lacks
    "${compiler} (${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION})")
endif()

if(plumbline_lacks)
  plumbline_give_up(${plumbline_lacks})
endif()
