// Keeps UMats alive while queued work uses them. OpenCV pools released buffers, and could hand one to another queue.
#pragma once

#include <opencv2/core.hpp>
#include <texflow/device.hpp>

namespace texflow::ocv {

/// Holds the UMats until a later call finds that what is now on the queue is done.
void hold_until_done(_cl_command_queue* queue, std::vector<cv::UMat> arrays);
void release_finished();

}  // namespace texflow::ocv
