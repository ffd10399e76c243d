// How a drop-in is written:  DropIn("flip", {src}, dst).run(calls::flip, flipCode);
#pragma once

#include "filters/faces/opencv/arguments.hpp"
#include "filters/faces/opencv/array_runner.hpp"
#include "filters/faces/opencv/errors.hpp"

namespace texflow::ocv {

/// The images of one call of one of OpenCV's functions.
class DropIn {
 public:
  DropIn(std::string_view name, std::vector<cv::_InputArray> inputs, cv::OutputArray output)
      : DropIn(name, std::move(inputs), std::vector{output}) {}
  DropIn(std::string_view name, std::vector<cv::_InputArray> inputs, std::vector<cv::_OutputArray> outputs)
      : name_(name), inputs_(std::move(inputs)), outputs_(std::move(outputs)) {}

  /// Where the mask is 0, the output keeps what it has, or is 0 if it has to be allocated. An empty one does nothing.
  DropIn& masked(cv::InputArray mask) {
    mask_ = mask;
    return *this;
  }

  /// For a warp to this size, or to the source's if it is empty: `BORDER_TRANSPARENT` draws over what the output has.
  DropIn& bordered(int border_mode, cv::Size size);

  /// Runs what the function of filters/faces/calls makes of these arguments.
  template <class Function, class... Arguments>
  void run(Function function, const Arguments&... arguments) {
    try {
      run_translated(calls::translated(name_, function, plain(arguments)...));
    } catch (const Error& error) {
      throw_from(name_, error);
    }
  }

 private:
  void run_translated(calls::Call call);

  std::string_view name_;
  std::vector<cv::_InputArray> inputs_;
  std::vector<cv::_OutputArray> outputs_;
  cv::_InputArray mask_;
  bool draws_over_ = false;
};

/// A drop-in with two operands, of which either may be a scalar. Its function of filters/faces/calls takes that first.
class BinaryDropIn {
 public:
  BinaryDropIn(std::string_view name, cv::InputArray first, cv::InputArray second, cv::OutputArray output,
               cv::InputArray mask = cv::noArray());

  template <class Function, class... Arguments>
  void run(Function function, const Arguments&... arguments) {
    images_.run(function, other_, scalar_first_, arguments...);
  }

 private:
  bool scalar_first_;
  Operand other_;
  DropIn images_;
};

}  // namespace texflow::ocv
