# Wraps OpenCV's arrays around filters/faces/calls.
find_package(OpenCV QUIET COMPONENTS core imgproc)
if(NOT OpenCV_FOUND OR OpenCV_VERSION VERSION_LESS 4.5)
  message(STATUS "texflow: texflow::opencv is left out; it needs libopencv-dev 4.5 or later")
  return()
endif()

texflow_objects(texflow_opencv_objects INCLUDES ${CMAKE_CURRENT_SOURCE_DIR}/include
                LINKS opencv_core opencv_imgproc fmt::fmt ${CMAKE_DL_LIBS})
texflow_sources(texflow_opencv_objects .)
target_link_libraries(texflow_opencv_objects PRIVATE texflow_filters)
texflow_library(texflow_opencv OBJECTS texflow_opencv_objects USES texflow)
target_link_libraries(texflow_opencv PUBLIC opencv_core opencv_imgproc)
