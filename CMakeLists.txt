cmake_minimum_required(VERSION 3.21)

file(STRINGS python/eigencut/__init__.py version_line REGEX "^__version__")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(eigencut VERSION ${version} LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL AND SKBUILD)
    set(building_wheel ON)
endif()
option(EIGENCUT_PYTHON "Build the Python module" ${building_wheel})
option(EIGENCUT_TESTS "Build the C++ tests" OFF)
option(EIGENCUT_INSTALL "Install the C++ library" ${PROJECT_IS_TOP_LEVEL})
option(EIGENCUT_DOWNLOAD "Download the header-only libraries that are not installed" ON)
option(EIGENCUT_OPENMP "Take the default number of threads from OpenMP" ON)
option(EIGENCUT_WERROR "Treat compiler warnings as errors" OFF)
option(EIGENCUT_SANITIZE "Build with AddressSanitizer, UBSan and assertions" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)

include(cmake/Dependencies.cmake)

function(eigencut_compile_settings target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_include_directories(${target} PRIVATE
        ${PROJECT_SOURCE_DIR}/cpp/include ${PROJECT_SOURCE_DIR}/cpp/src)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
        -fno-math-errno $<$<BOOL:${EIGENCUT_WERROR}>:-Werror>)
    # A host's -ffast-math would remove the checks for NaN.
    target_compile_options(${target} BEFORE PRIVATE
        $<$<NOT:$<BOOL:${PROJECT_IS_TOP_LEVEL}>>:-fno-fast-math>)
    # A host that names no build type still gets a fast library.
    target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O3;-DNDEBUG>")
    if(EIGENCUT_SANITIZE)
        target_compile_options(${target} PRIVATE ${sanitizers} -O1 -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
    endif()
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cpp/src/*.cpp)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS cpp/src/*.simd.cpp)
list(REMOVE_ITEM sources ${kernel_sources})

add_library(eigencut STATIC ${sources})
add_library(eigencut::eigencut ALIAS eigencut)
eigencut_compile_settings(eigencut)
target_include_directories(eigencut PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>)
target_link_options(eigencut INTERFACE "$<$<BOOL:${EIGENCUT_SANITIZE}>:${sanitizers}>")
target_include_directories(eigencut SYSTEM PRIVATE
    ${EIGENCUT_EIGEN_DIR} ${EIGENCUT_SPECTRA_DIR})
# Renamed namespaces keep our instantiations apart from a host's, which may be built with other
# instruction sets and so disagree about alignment.
target_compile_definitions(eigencut PRIVATE EIGEN_DONT_PARALLELIZE EIGEN_MPL2_ONLY
    Eigen=eigencut_eigen Spectra=eigencut_spectra)

# Each *.simd.cpp is compiled once per instruction set; support/isa.hpp chooses at run time.
set(instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND instruction_sets avx2 avx512)
    set(avx2_flags -mavx2 -mfma)
    set(avx512_flags ${avx2_flags} -mavx512f -mavx512vl -mavx512bw -mavx512dq)
endif()
foreach(isa IN LISTS instruction_sets)
    add_library(eigencut_${isa} OBJECT ${kernel_sources})
    eigencut_compile_settings(eigencut_${isa})
    target_compile_options(eigencut_${isa} PRIVATE ${${isa}_flags} -ffp-contract=fast -Wno-psabi)
    target_compile_definitions(eigencut_${isa} PRIVATE EIGENCUT_ISA=${isa})
    target_sources(eigencut PRIVATE $<TARGET_OBJECTS:eigencut_${isa}>)
endforeach()

target_link_libraries(eigencut PRIVATE -pthread)
if(EIGENCUT_OPENMP)
    find_package(OpenMP COMPONENTS CXX)
    if(OpenMP_CXX_FOUND)
        target_link_libraries(eigencut PRIVATE OpenMP::OpenMP_CXX)
    else()
        message(WARNING "OpenMP was not found, so eigencut will run on one thread by default.")
    endif()
endif()

if(EIGENCUT_PYTHON)
    find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
    find_package(pybind11 CONFIG REQUIRED)
    file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
    pybind11_add_module(_core NO_EXTRAS ${binding_sources})
    eigencut_compile_settings(_core)
    # The bindings only convert, and compile much faster this way.
    target_compile_options(_core PRIVATE -O1)
    target_compile_definitions(_core PRIVATE PY_SSIZE_T_CLEAN)
    target_link_libraries(_core PRIVATE eigencut)
    install(TARGETS _core DESTINATION eigencut COMPONENT python)
endif()

if(EIGENCUT_INSTALL)
    include(cmake/Install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
    add_executable(time_call EXCLUDE_FROM_ALL benchmarks/time_call.cpp)
    eigencut_compile_settings(time_call)
    target_link_libraries(time_call PRIVATE eigencut)
endif()

if(EIGENCUT_TESTS)
    enable_testing()
    add_subdirectory(tests/cpp)
endif()
