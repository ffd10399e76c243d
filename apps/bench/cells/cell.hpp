// A cell is one row of a table: an operation, as each contender spells it, and the images that it runs on.
#pragma once

#include <functional>
#include <limits>
#include <opencv2/core/mat.hpp>
#include <span>
#include <texflow/graph.hpp>

namespace texflow::bench {

/// How far a result may be from the reference, in the pixels' own units.
struct Tolerance {
  double max = std::numeric_limits<double>::infinity();
  double mean = std::numeric_limits<double>::infinity();
  double share_above_one = 1;
};

namespace npp {
/// Code that names NPP's routes goes under `if constexpr (npp::available)`.
constexpr bool available = TEXFLOW_HAS_NPP;
class Session;

/// One way to do an operation with NPP.
struct Route {
  std::string name;
  std::function<void(Session&, std::span<const View> inputs, const View& output)> queue;
  /// For a route that leaves its result in its first scratch image: makes of that what the reference gives.
  std::function<cv::Mat(const cv::Mat& scratch, const cv::Mat& expected)> translate{};
};
}  // namespace npp

/// An operation as cvcuda_frames.py knows it. With no kind, CV-CUDA lacks it.
struct CvCudaWork {
  std::string kind;
  std::vector<double> numbers;
};

struct Operation {
  Filter filter;
  /// The reference, and a peer. It gets a Mat or a UMat, or a vector of them if there are several inputs.
  std::function<void(cv::InputArray, cv::OutputArray)> opencv;
  Tolerance tolerance;
  std::vector<npp::Route> npp_routes;
  /// How NPP's work differs from texflow's. Where it does, NPP's result is held only to a likeness.
  std::string npp_difference;
  CvCudaWork cvcuda{};
};

struct Input {
  Size size;
  Format format = Format::u8x1;
  cv::Mat pixels;  ///< Empty takes `test_picture`.
};

struct Cell {
  std::string name;
  Operation operation;
  std::vector<Input> inputs;
  bool unaligned = false;            ///< Packed rows that start one pixel into their allocation.
  bool planar_output = false;        ///< The reference stays interleaved.
  bool floor_copies_source = false;  ///< Else the floor moves as many bytes as the inputs and the output hold.

  /// The name, then the first input's format and size.
  [[nodiscard]] std::string label() const;
};

}  // namespace texflow::bench
