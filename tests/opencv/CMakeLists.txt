find_package(OpenCV REQUIRED COMPONENTS calib3d photo)
texflow_test_program(opencv texflow_opencv_internal opencv_calib3d opencv_photo OpenCL::OpenCL)
