# find_package(texflow [COMPONENTS io opencv]) defines texflow::texflow, texflow::io and, where texflow was built with
# OpenCV, texflow::opencv.
include(${CMAKE_CURRENT_LIST_DIR}/texflow-targets.cmake)

# Only those who link texflow::opencv need OpenCV.
if(TARGET texflow::opencv AND NOT TARGET opencv_core)
  find_package(OpenCV QUIET)
endif()

foreach(texflow_component ${texflow_FIND_COMPONENTS})
  set(texflow_${texflow_component}_FOUND FALSE)
  if(NOT TARGET texflow::${texflow_component})
    set(texflow_problem "this texflow has no component '${texflow_component}'")
  elseif(texflow_component STREQUAL "opencv" AND NOT TARGET opencv_core)
    set(texflow_problem "texflow::opencv needs OpenCV, which was not found")
  else()
    set(texflow_${texflow_component}_FOUND TRUE)
  endif()
  if(texflow_FIND_REQUIRED_${texflow_component} AND NOT texflow_${texflow_component}_FOUND)
    set(texflow_FOUND FALSE)
    set(texflow_NOT_FOUND_MESSAGE "${texflow_problem}")
  endif()
endforeach()
