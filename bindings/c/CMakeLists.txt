# Builds the libraries with Cargo. Use it through add_subdirectory, or install it and use find_package.
cmake_minimum_required(VERSION 3.21)
project(goap VERSION 0.1.1 LANGUAGES C)

set(GOAP_CARGO_PROFILE release CACHE STRING "The Cargo profile: release or dev")
set(GOAP_CARGO_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
option(GOAP_BUILD_TESTS "Build the tests, which run under Valgrind" OFF)

find_program(GOAP_CARGO cargo)
if(NOT GOAP_CARGO)
    message(FATAL_ERROR "goap-kit is built by Cargo; install Rust from https://rustup.rs")
endif()

string(REGEX REPLACE "^dev$" debug profile_folder "${GOAP_CARGO_PROFILE}")
set(goap_library_dir "${GOAP_CARGO_TARGET_DIR}/${profile_folder}")
set(goap_include_dir "${CMAKE_CURRENT_SOURCE_DIR}/include")
include(cmake/goap-targets.cmake)

add_custom_target(goap_cargo ALL
    COMMAND "${GOAP_CARGO}" build --locked --package goap-c --lib
        --profile "${GOAP_CARGO_PROFILE}" --target-dir "${GOAP_CARGO_TARGET_DIR}"
    BYPRODUCTS ${goap_libraries}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
add_dependencies(goap::static goap_cargo)
add_dependencies(goap::shared goap_cargo)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(goap-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${goap_libraries} DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)
install(FILES ../../LICENSE-APACHE ../../LICENSE-MIT DESTINATION share/doc/goap)
install(FILES cmake/goap-config.cmake cmake/goap-targets.cmake
    "${CMAKE_CURRENT_BINARY_DIR}/goap-config-version.cmake"
    DESTINATION lib/cmake/goap)

if(GOAP_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
