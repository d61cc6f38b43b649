cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C CXX)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_subdirectory(../../examples/cpp examples)
add_subdirectory(../../examples/c c_examples)

find_package(perpend REQUIRED)
link_libraries(perpend::perpend)
foreach(name fast_math locale raw_rows schema)
  add_executable(${name} ${name}.cpp)
endforeach()
target_compile_options(fast_math PRIVATE -ffast-math)
target_link_options(fast_math PRIVATE -ffast-math)

add_library(tour_objects OBJECT tour.cpp)
add_executable(tour $<TARGET_OBJECTS:tour_objects>)

add_executable(c_interface c_interface.c)
target_compile_options(c_interface PRIVATE -std=c99 -Wall -Wextra -Wpedantic -Werror -pthread)
target_link_options(c_interface PRIVATE -pthread)

# These test parts that have no public header, and that a shared library hides.
get_target_property(type perpend::perpend TYPE)
if(type STREQUAL "STATIC_LIBRARY" AND UNIX)
  foreach(name limits numeric parallel)
    add_executable(${name} ${name}.cpp)
    target_include_directories(${name} PRIVATE ../../cpp/src)
  endforeach()

  # The linker takes this runtime, which has no OpenMP, in place of the library's own.
  file(GLOB runtime ../../cpp/src/runtime/*.cpp ../../cpp/src/runtime/posix/*.cpp)
  add_executable(standard_threads $<TARGET_OBJECTS:tour_objects> ${runtime})
  target_include_directories(standard_threads PRIVATE ../../cpp/src)
  set_target_properties(standard_threads PROPERTIES UNITY_BUILD ON)
endif()
