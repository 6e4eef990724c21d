cmake_minimum_required(VERSION 3.21)
project(demo LANGUAGES HIP)

add_executable(demo demo.hip)
