// Times the three forms of an OpenCV program, from a frame in host memory to a result there.
#pragma once

#include <chrono>
#include <functional>
#include <iomanip>
#include <iostream>
#include <opencv2/core.hpp>
#include <string>

/// The frame's size, from the optional arguments WIDTH and HEIGHT.
inline cv::Size frame_size(int argc, char** argv) {
  return argc == 3 ? cv::Size(std::stoi(argv[1]), std::stoi(argv[2])) : cv::Size(480, 360);
}

/// Prints the best time within a third of a second. The first call, which compiles, is not timed.
inline void report_time(const char* form, const std::function<void()>& call) {
  using Clock = std::chrono::steady_clock;
  call();
  std::chrono::duration<double, std::milli> best = std::chrono::hours(1);
  const auto end = Clock::now() + std::chrono::milliseconds(333);
  for (auto start = Clock::now(); start < end; start = Clock::now()) {
    call();
    best = std::min<decltype(best)>(best, Clock::now() - start);
  }
  std::cout << std::left << std::setw(14) << form << std::fixed << std::setprecision(2) << best.count() << " ms\n";
}

/// A camera's noise.
inline cv::Mat with_grain(const cv::Mat& frame, double sigma) {
  cv::Mat grain(frame.size(), CV_16SC3);
  cv::randn(grain, cv::Scalar(), cv::Scalar::all(sigma));
  cv::Mat noisy;
  cv::add(frame, grain, noisy, cv::noArray(), CV_8U);
  return noisy;
}
