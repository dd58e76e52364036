function(add_test_program name source)
    add_executable(${name} ${source})
    eigencut_compile_settings(${name})
    target_compile_options(${name} PRIVATE -O0) # It compiles far sooner.
    target_include_directories(${name} SYSTEM PRIVATE ${EIGENCUT_EIGEN_DIR})
    target_link_libraries(${name} PRIVATE eigencut::eigencut)
endfunction()

# Each .cpp file here is a program that fails by its exit status.
file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS programs)
    get_filename_component(name ${source} NAME_WE)
    add_test_program(${name} ${source})
    if(name MATCHES "^fuzz|^test_(context|limits)$") # These run no vector kernel.
        add_test(NAME ${name} COMMAND ${name})
        continue()
    endif()
    foreach(isa IN LISTS instruction_sets)
        add_test(NAME ${name}.${isa} COMMAND ${name})
        set_tests_properties(${name}.${isa} PROPERTIES ENVIRONMENT EIGENCUT_ISA=${isa})
    endforeach()
endforeach()

# This one shares Eigen's types with the library, so it needs the library's name for them.
target_compile_definitions(test_untrusted_cycle PRIVATE
    $<TARGET_PROPERTY:eigencut,COMPILE_DEFINITIONS>)

# The scheduler's test again, under ThreadSanitizer. That cannot see into OpenMP's runtime, which
# starts none of our threads, so it is left out.
if(NOT EIGENCUT_SANITIZE)
    file(GLOB support_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cpp/src/support/*.cpp)
    add_executable(test_context_races test_context.cpp ${support_sources})
    eigencut_compile_settings(test_context_races)
    target_compile_options(test_context_races PRIVATE -fsanitize=thread -O1 -g1)
    target_link_options(test_context_races PRIVATE -fsanitize=thread -pthread)
    if(CMAKE_SYSTEM_NAME STREQUAL Linux)
        # Older sanitizers cannot place their memory among a newer kernel's random addresses.
        set(without_random_addresses setarch -R)
    endif()
    add_test(NAME test_context_races
        COMMAND ${without_random_addresses} $<TARGET_FILE:test_context_races>)
endif()

include(manual.cmake)
add_test(NAME find_headers COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/find_headers.cmake)

# Builds and runs examples/cpp as a project of its own.
function(test_example name)
    add_test(NAME example.${name} COMMAND ${CMAKE_CTEST_COMMAND}
        --build-and-test ${PROJECT_SOURCE_DIR}/examples/cpp ${CMAKE_CURRENT_BINARY_DIR}/${name}
        --build-generator ${CMAKE_GENERATOR} --build-noclean
        --build-options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
            -DEIGEN_INCLUDE_DIR=${EIGENCUT_EIGEN_DIR} ${ARGN}
        --test-command example)
endfunction()

if(EIGENCUT_INSTALL)
    set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
    add_test(NAME install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR}
        --component eigencut --prefix ${prefix})
    test_example(installed -DCMAKE_PREFIX_PATH=${prefix})
    test_example(native -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_FLAGS=-march=native)
    set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)
    set_tests_properties(example.installed example.native PROPERTIES FIXTURES_REQUIRED installed)
endif()

# This compiles the library a second time, so it also covers what the first build cannot: no
# OpenMP, and Eigen's assertions. Without optimisation it is quick.
if(NOT EIGENCUT_SANITIZE)
    test_example(embedded -DEIGENCUT_SOURCE=${PROJECT_SOURCE_DIR} -DEIGENCUT_OPENMP=OFF
        -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O0 -DCMAKE_DISABLE_FIND_PACKAGE_Python=ON
        -DEIGENCUT_EIGEN_DIR=${EIGENCUT_EIGEN_DIR} -DEIGENCUT_SPECTRA_DIR=${EIGENCUT_SPECTRA_DIR})
endif()
