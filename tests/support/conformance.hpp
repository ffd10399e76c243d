// How a filter family joins the conformance suite. In a file of tests/conformance:
//
//   CONFORMANCE("Box matches cv::blur", "[box]", 20) {
//     const Format format = sample.format();
//     const Border border = sample.border();
//     const int taps = sample.one_of({3, 5, 31});
//     for (const Size size : {Size{131, 67}, Size{1, 1}}) {
//       sample.add({.name = fmt::format("box {} {}", taps, to_string(border)),
//                   .filter = Box({.size = {taps, taps}, .border = border}),
//                   .inputs = {picture(size, format)},
//                   .reference = [=](const Mats& inputs) { return ...; }});
//     }
//   }
//
// The body runs once for each combination of its choices and a storage. Combinations come in pairwise order until
// their kernels fill the budget, here 20; the first always runs. Every case runs with every kernel variant, on every
// device of `devices()`, on all cores, and is compiled by NVRTC for cards that are not here.
// docs/testing.md says how to widen or narrow the sample.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <texflow/graph.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/conformance/combinations.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {

using Mats = std::vector<cv::Mat>;

/// Where a case's images lie. Outputs are prefilled, and have guard bytes beside them.
enum class Place {
  device,     ///< In the storage under test.
  host,       ///< In rows that are not packed.
  unaligned,  ///< On the device, at 1,1 inside a larger image with an odd pitch.
};

struct Case {
  std::string name;  ///< The filter and its options. Formats, sizes and the storage are added.
  Filter filter;
  Mats inputs;
  /// Gives any depth, at best unrounded doubles. It runs on any thread, so it captures by value and asserts nothing.
  std::function<cv::Mat(const Mats& inputs)> reference;
  Tolerance tolerance{};
  Place place = Place::device;
  /// This much of each input is a margin around the view. The reference gets the whole, and its result is cropped.
  Margin margin{};
  CompileOptions options{};  ///< A storage here replaces the sampled one.
  Size window{1, 1};         ///< What one result reads, where that is a choice. A simulator takes the small ones.
  bool bfloat = false;       ///< CV_16F inputs stand for bf16. A `Sample` that chose that depth sets it.

  [[nodiscard]] Format input_format(const cv::Mat& input) const {
    return bfloat && input.depth() == CV_16F ? make_format(Depth::bf16, input.channels()) : format_of(input);
  }
};

inline const std::vector<Depth> all_depths{Depth::u8, Depth::u16, Depth::s16, Depth::f16, Depth::f32, Depth::bf16};
inline const std::vector<Depth> deep_depths{Depth::u16, Depth::s16, Depth::f16, Depth::f32, Depth::bf16};

/// One combination. A body makes the same choices, in the same order, every time that it runs.
class Sample {
 public:
  explicit Sample(Combination picks) : picks_(std::move(picks)) {}

  template <class Value>
  Value one_of(const std::vector<Value>& values) {
    return noted(values[pick(static_cast<int>(values.size()))]);
  }
  template <class Value>
  Value one_of(std::initializer_list<Value> values) {
    return noted(values.begin()[pick(static_cast<int>(values.size()))]);
  }
  /// For formats and borders: the full product crosses these choices, while the others take turns.
  template <class Value>
  Value each_of(const std::vector<Value>& values) {
    return noted(values[pick(static_cast<int>(values.size()), true)]);
  }
  template <class Value>
  Value each_of(std::initializer_list<Value> values) {
    return each_of(std::vector(values));
  }
  bool flag() { return pick(2) == 1; }
  Format format(const std::vector<Depth>& depths = all_depths) {
    const Depth depth = each_of(depths);
    return make_format(depth, each_of({1, 2, 3, 4}));
  }
  Border border() { return static_cast<Border>(pick(5, true)); }
  Place place() { return static_cast<Place>(pick(3)); }

  /// A combination may have any number of cases. Those that differ only in arguments share their kernels.
  void add(Case added) {
    added.bfloat = bfloat_;
    for (cv::Mat& input : added.inputs) {
      if (bfloat_ && input.depth() == CV_16F) input = cut_to_bfloat(input);
    }
    cases_.push_back(std::move(added));
  }

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] std::vector<Case>& cases() { return cases_; }

 private:
  template <class Value>
  Value noted(Value value) {
    if constexpr (std::is_same_v<Value, Depth>) bfloat_ |= value == Depth::bf16;
    if constexpr (std::is_same_v<Value, Format>) noted(depth_of(value));
    return value;
  }
  int pick(int count, bool is_crossed = false) {
    axes_.push_back({count, is_crossed});
    return axes_.size() <= picks_.size() ? picks_[axes_.size() - 1] : 0;
  }

  Combination picks_;
  std::vector<Axis> axes_;
  std::vector<Case> cases_;
  bool bfloat_ = false;
};

struct Family {
  const char* name;
  /// Distinct kernels on a CPU device, where each takes about a second to compile. GPUs get a multiple.
  int kernel_budget;
  void (*body)(Sample& sample);
};

/// Every `CONFORMANCE` of the program.
std::vector<Family>& families();
Family register_family(const Family& family);
void check_family(const Family& family);

}  // namespace texflow::test

#define CONFORMANCE(name, tags, kernel_budget) CONFORMANCE_EXPANDED(name, tags, kernel_budget, __COUNTER__)
#define CONFORMANCE_EXPANDED(name, tags, kernel_budget, number) CONFORMANCE_NUMBERED(name, tags, kernel_budget, number)
#define CONFORMANCE_NUMBERED(name, tags, kernel_budget, number)                                                      \
  static void family_body_##number(::texflow::test::Sample& sample);                                                 \
  static const auto family_##number = ::texflow::test::register_family({name, kernel_budget, family_body_##number}); \
  TEST_CASE(name, tags) { ::texflow::test::check_family(family_##number); }                                          \
  static void family_body_##number(::texflow::test::Sample& sample)
