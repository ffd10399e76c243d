// Compares one of texflow::ocv's functions with OpenCV's, on seeded random arrays and arguments.
#pragma once

#include <functional>
#include <sstream>

#include "tests/support/pictures.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {

/// One random call. A test picks the type and the arguments; the size, the ROI and the kinds of array are picked for
/// it.
class Trial {
 public:
  using Call = std::function<void(cv::InputArray src, cv::OutputArray dst)>;

  /// Calls `body` for each trial: few on a CPU device, where kernels compile slowly, and more on a GPU or in a full
  /// run.
  static void each(const std::function<void(Trial&)>& body);

  int between(int low, int high) { return random_.uniform(low, high + 1); }
  double real(double low, double high) { return random_.uniform(low, high); }
  bool coin() { return between(0, 1) == 1; }
  template <class Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[between(0, static_cast<int>(values.size()) - 1)];
  }
  cv::Mat matrix(cv::Size size, int type, double low, double high);

  /// Makes the source, and returns its depth.
  int pick_source(std::initializer_list<int> depths = {CV_8U, CV_8U, CV_16U, CV_16S, CV_32F},
                  std::initializer_list<int> channels = {1, 2, 3, 4}, Content content = Content::noise);
  [[nodiscard]] cv::Mat source() const { return parent_(roi_); }
  /// Noise like the source, or of its size and this type, from 0 to 3.
  [[nodiscard]] cv::Mat other(int type = -1);
  /// The spread of the source's values.
  [[nodiscard]] double range() const;

  /// Use it through COMPARE.
  void compare(const std::string& arguments, const Tolerance& tolerance, const Call& ours, const Call& theirs);

  template <class... Arguments>
  static std::string describe(const Arguments&... arguments) {
    std::ostringstream text;
    const auto print = [&](const auto& argument) {
      if constexpr (std::is_same_v<decltype(argument), const cv::Mat&>) {
        text << cv::typeToString(argument.type()) << argument.size() << ", ";
      } else {
        text << argument << ", ";
      }
    };
    (print(arguments), ...);
    return text.str();
  }

 private:
  Trial(std::uint64_t seed, int turn) : random_(seed), turn_(turn) {}

  cv::RNG random_;
  int turn_;
  cv::Mat parent_;
  cv::Rect roi_;
};

/// The same text calls both functions: only the namespace differs.
#define COMPARE(trial, tolerance, function, ...)                                                       \
  (trial).compare(                                                                                     \
      Trial::describe(__VA_ARGS__), tolerance,                                                         \
      [&](cv::InputArray src, cv::OutputArray dst) { texflow::ocv::function(src, dst, __VA_ARGS__); }, \
      [&](cv::InputArray src, cv::OutputArray dst) { cv::function(src, dst, __VA_ARGS__); })

/// The same for a statement on `src` and `dst`, in which `lib` is either namespace.
#define COMPARE_STATEMENT(trial, tolerance, ...)     \
  (trial).compare(                                   \
      #__VA_ARGS__, tolerance,                       \
      [&](cv::InputArray src, cv::OutputArray dst) { \
        namespace lib = texflow::ocv;                \
        __VA_ARGS__;                                 \
      },                                             \
      [&](cv::InputArray src, cv::OutputArray dst) { \
        namespace lib = cv;                          \
        __VA_ARGS__;                                 \
      })

}  // namespace texflow::test
