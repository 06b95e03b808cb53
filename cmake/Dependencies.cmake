# Everything comes from the system; `./dev` lists the Debian packages.
find_package(Armadillo 10.8 REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS filesystem)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
get_target_property(EIGEN3_INCLUDE_DIR Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(pugixml REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_path(SPECTRA_INCLUDE_DIR Spectra/SymEigsSolver.h REQUIRED)
find_library(LINEAR_LIBRARY linear REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(UCHARDET REQUIRED IMPORTED_TARGET GLOBAL uchardet)
# Orcus has its version in its name.
pkg_search_module(ORCUS REQUIRED IMPORTED_TARGET GLOBAL
  liborcus-0.17 liborcus-0.18 liborcus-0.20 liborcus-0.21)

# yaml-cpp put its target in a namespace in version 0.8.
if(TARGET yaml-cpp::yaml-cpp)
  set(YAML_LIBRARY yaml-cpp::yaml-cpp)
else()
  set(YAML_LIBRARY yaml-cpp)
endif()

if(HGL_MPI)
  find_package(MPI COMPONENTS C)
endif()
