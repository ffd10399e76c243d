#include <algorithm>
#include <cfloat>
#include <texflow/arithmetic.hpp>
#include <texflow/rank.hpp>

#include "filters/faces/calls/arguments.hpp"
#include "runtime/core/limits.hpp"

namespace texflow::calls {
namespace {

/// OpenCV's `MORPH_ERODE` and so on.
enum class Morph : int { erode, dilate, open, close, gradient, top_hat, black_hat, hit_or_miss };

bool is_rectangle(const Matrix& element) { return std::ranges::count(element.values, 0.0) == 0; }

/// OpenCV makes one larger rectangle of an iterated one, which changes what is read beyond the edges.
void merge_iterations(MorphologyOptions& options) {
  const int count = std::exchange(options.iterations, 1);
  const auto merged = [count](int side) {
    const std::int64_t total = std::int64_t{side - 1} * count + 1;
    if (total > limits::taps_1d) fail(ErrorKind::limit, "{} iterations make a window {} wide", count, total);
    return static_cast<int>(total);
  };
  const Point anchor = *options.anchor;
  require(anchor.x >= 0 && anchor.x < options.size.width && anchor.y >= 0 && anchor.y < options.size.height,
          "the anchor is outside the kernel");
  options.size = {merged(options.size.width), merged(options.size.height)};
  options.anchor = {anchor.x * count, anchor.y * count};
}

struct MorphArguments {
  Matrix element;
  Point anchor;
  int iterations;
  Border border;
  Scalar border_value;

  template <class Morphology>
  [[nodiscard]] Filter pass(const Given& given) const {
    if (iterations == 0 || element.values.size() == 1) return {};
    const Size size{element.cols, element.rows};
    MorphologyOptions options{.size = size, .anchor = anchor_in(size, anchor), .iterations = iterations};
    if (is_rectangle(element)) {
      merge_iterations(options);
    } else {
      options.element = rows_of(element);
    }
    // The last is `cv::morphologyDefaultBorderValue`.
    if (border != Border::constant || border_value != Scalar{DBL_MAX, DBL_MAX, DBL_MAX, DBL_MAX}) {
      options.border = border;
      if (border == Border::constant) options.border_value = channel_values(border_value, given);
    }
    return Morphology(options);
  }
};

/// The image must be set under the element's 1s and clear under its -1s.
Node hit_or_miss(const MorphArguments& arguments, const Given& given) {
  require(given.format() == Format::u8x1, "MORPH_HITMISS takes CV_8UC1");
  const Node& image = given.inputs[0];
  if (std::ranges::all_of(arguments.element.values, [](double value) { return value == 0; })) return image;
  const auto eroded = [&](const Node& source, double wanted) {
    MorphArguments part = arguments;
    for (double& value : part.element.values) value = value == wanted ? 1 : 0;
    const bool asks = std::ranges::count(part.element.values, 1.0) > 0;
    return source | (asks ? part.pass<Erode>(given) : Bitwise({Bitwise::Operation::either, 255}));
  };
  return Bitwise({Bitwise::Operation::both})(eroded(image, 1),
                                             eroded(image | Bitwise({Bitwise::Operation::invert}), -1));
}

Node morphed(Morph operation, const MorphArguments& arguments, const Given& given) {
  if (operation == Morph::hit_or_miss) return hit_or_miss(arguments, given);
  const Node& image = given.inputs[0];
  const Filter erode = arguments.pass<Erode>(given);
  const Filter dilate = arguments.pass<Dilate>(given);
  switch (operation) {
    case Morph::erode: return image | erode;
    case Morph::dilate: return image | dilate;
    case Morph::open: return image | erode | dilate;
    case Morph::close: return image | dilate | erode;
    case Morph::gradient: return Subtract()(image | dilate, image | erode);
    case Morph::top_hat: return Subtract()(image, image | erode | dilate);
    case Morph::black_hat: return Subtract()(image | dilate | erode, image);
    default: fail(ErrorKind::invalid_argument, "{} is no morphological operation", static_cast<int>(operation));
  }
}

}  // namespace

Call morphologyEx(int op, const Matrix& kernel, Point anchor, int iterations, int border_type,
                  const Scalar& border_value) {
  require(iterations >= 0, "iterations must not be negative, but is {}", iterations);
  MorphArguments arguments{kernel, anchor, iterations, border_of(border_type), border_value};
  if (kernel.values.empty()) {
    arguments.element = {std::vector(9, 1.0), 3, 3};
    arguments.anchor = {-1, -1};  // As OpenCV's erode and dilate do.
  }
  const Matrix& element = arguments.element;
  check_matrix(element, "the kernel");
  const double growth = is_rectangle(element) ? iterations : 1;
  return {.build = [=](const Given& given) { return std::vector{morphed(static_cast<Morph>(op), arguments, given)}; },
          .reach = window_reach(border_type, element.cols * growth, element.rows * growth)};
}

}  // namespace texflow::calls
