# Builds one CUDA program with CMake. README.md, beside this file, has the commands.
cmake_minimum_required(VERSION 3.17)

project(mine LANGUAGES CXX CUDA)

set(SOURCE "${PROJECT_SOURCE_DIR}/main.cu" CACHE FILEPATH "The .cu file to build")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release) # otherwise host code is not optimised
endif()

add_executable(mine "${SOURCE}")
set_target_properties(mine PROPERTIES CUDA_STANDARD 14 CUDA_STANDARD_REQUIRED ON)

# From CMake 3.24 on, all of this is the one line set(CMAKE_CUDA_ARCHITECTURES native), before project().
if(NOT CMAKE_CUDA_ARCHITECTURES)
    set_target_properties(mine PROPERTIES CUDA_ARCHITECTURES OFF)
    target_compile_options(mine PRIVATE -arch=native)
elseif(CMAKE_VERSION VERSION_LESS 3.18)
    foreach(number IN LISTS CMAKE_CUDA_ARCHITECTURES)
        target_compile_options(mine PRIVATE "-gencode=arch=compute_${number},code=sm_${number}")
    endforeach()
endif()

enable_testing()
add_test(NAME runs COMMAND mine)
