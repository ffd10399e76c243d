// The warps whose positions come from a matrix.
#include <algorithm>

#include "filters/common/options.hpp"
#include "filters/warp/embedded.hpp"
#include "filters/warp/warp_stage.hpp"
#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace warp {
namespace {

/// Row by row: 6 values for an affine map, and 9 for a perspective one.
using Matrix = std::vector<double>;

bool is_finite(const Matrix& matrix) {
  return std::ranges::all_of(matrix, [](double value) { return std::isfinite(value); });
}

/// In OpenCV's order of operations, on which snapped positions depend. A singular matrix gives no finite one.
Matrix inverted(const Matrix& m) {
  if (m.size() == 6) {
    const double scale = 1 / (m[0] * m[4] - m[1] * m[3]);
    const double a = m[4] * scale, b = -m[1] * scale, c = -m[3] * scale, d = m[0] * scale;
    return {a, b, -a * m[2] - b * m[5], c, d, -c * m[2] - d * m[5]};
  }
  const auto at = [&](int row, int column) { return m[row % 3 * 3 + column % 3]; };
  Matrix result(9);
  for (int i = 0; i < 9; ++i) {
    const int row = i % 3, column = i / 3;
    result[i] = at(row + 1, column + 1) * at(row + 2, column + 2) - at(row + 1, column + 2) * at(row + 2, column + 1);
  }
  const double scale = 1 / (m[0] * result[0] + m[1] * result[3] + m[2] * result[6]);
  for (double& value : result) value *= scale;
  return result;
}

/// The pixel of the result that is nearest to where the input's centre lands.
Point origin_for(const Matrix& backward, Point centre, Size result) {
  const Matrix forward = inverted(backward);
  const auto row = [&](int first) {
    return forward[first] * centre.x + forward[first + 1] * centre.y + forward[first + 2];
  };
  const auto nearest = [scale = forward.size() == 9 ? row(6) : 1](double value, int side) {
    return std::isfinite(value / scale) ? static_cast<int>(std::clamp(value / scale, 0.0, side - 1.0)) : side / 2;
  };
  return {nearest(row(0), result.width), nearest(row(3), result.height)};
}

/// `backward` goes from the result to the input.
void write_matrix(kernel::Arguments& arguments, Matrix backward, Size source, Size result, bool snap) {
  const Point centre{source.width / 2, source.height / 2};
  const bool projects = backward.size() == 9;
  const Point origin = snap && !projects ? Point{} : origin_for(backward, centre, result);
  for (std::size_t i = 0; i < backward.size(); i += 3) {
    backward[i + 2] += backward[i] * origin.x + backward[i + 1] * origin.y;
  }
  if (projects) {
    for (int i = 0; i < 6; ++i) backward[i] -= backward[6 + i % 3] * (i < 3 ? centre.x : centre.y);
    // Any multiple is the same map, and this one is within a float's range.
    int exponent = 0;
    std::frexp(std::abs(backward[6]) + std::abs(backward[7]) + std::abs(backward[8]), &exponent);
    for (double& value : backward) value = std::ldexp(value, -exponent);
    arguments.set_float("centre_x", centre.x);
    arguments.set_float("centre_y", centre.y);
  }
  arguments.set_int("origin_x", origin.x);
  arguments.set_int("origin_y", origin.y);
  set_pairs(arguments, "matrix", backward);
}

class MatrixStage final : public WarpStage {
 public:
  MatrixStage(const std::string& name, const Affine::Options& options, std::size_t rows)
      : WarpStage(name, embedded::matrix_position, sampling_of(options)), options_(options) {
    const Matrix& matrix = options.matrix.initial();
    require(matrix.size() == 3 * rows, "{}: matrix takes {} rows of 3 numbers, not {} numbers", name, rows,
            matrix.size());
    // Any multiple of a perspective matrix is the same map, so it need not fit a float.
    require(is_finite(matrix), "{}: matrix must be finite", name);
    require(options.inverse || options.matrix.parameter() || is_finite(inverted(matrix)),
            "{}: matrix has no inverse; set inverse if it goes from the result to the input", name);
    if (options.size != Size{}) check_size(options.size, name);
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    return chosen_size(options_.size, inputs.front().size);
  }

 private:
  [[nodiscard]] Mapping mapping(const kernel::Situation& /*situation*/) const override {
    const auto write = [this](kernel::Arguments& arguments) {
      const Size source = arguments.input_size();
      const Size result = arguments.output_size();
      const Matrix& matrix = arguments.values(options_.matrix);
      write_matrix(arguments, options_.inverse ? matrix : inverted(matrix), source, result, snaps());
    };
    return {.defines = {{"PROJECTS", options_.matrix.initial().size() == 9}}, .straight = true, .arguments = write};
  }

  Affine::Options options_;
};

/// A turn shrinks nothing, so antialiasing leaves it as it is.
Sampling turn_sampling(Rotate::Options options) {
  options.antialias = false;
  return sampling_of(options);
}

class RotateStage final : public WarpStage {
 public:
  explicit RotateStage(const Rotate::Options& options)
      : WarpStage("rotate", embedded::matrix_position, turn_sampling(options)),
        degrees_(options.degrees),
        expand_(options.expand) {
    common::check_number(name(), "degrees", degrees_);
    require(!expand_ || !degrees_.parameter(), "rotate: with expand, degrees sets the size and cannot be a parameter");
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    const Size input = inputs.front().size;
    const auto direction = direction_at(degrees_.initial());
    const auto extent = [&](int along, int across) {
      // The allowance keeps a rounding error from adding a pixel.
      return static_cast<int>(
          std::ceil(std::abs(direction.first) * along + std::abs(direction.second) * across - 1e-6));
    };
    return chosen_size(expand_ ? Size{extent(input.width, input.height), extent(input.height, input.width)} : Size{},
                       input);
  }

 private:
  [[nodiscard]] Mapping mapping(const kernel::Situation& /*situation*/) const override {
    const auto write = [this](kernel::Arguments& arguments) {
      const Size source = arguments.input_size();
      const Size result = arguments.output_size();
      const auto [cosine, sine] = direction_at(arguments.value(degrees_));
      const double x = (result.width - 1) / 2.0, y = (result.height - 1) / 2.0;
      write_matrix(arguments,
                   {cosine, -sine, (source.width - 1) / 2.0 - cosine * x + sine * y,  //
                    sine, cosine, (source.height - 1) / 2.0 - sine * x - cosine * y},
                   source, result, snaps());
    };
    return {.defines = {{"PROJECTS", 0}}, .straight = true, .arguments = write};
  }

  Number degrees_;
  bool expand_;
};

}  // namespace
}  // namespace warp

Affine::Affine(const Options& options)
    : Filter(graph::stage_filter(std::make_shared<warp::MatrixStage>("affine", options, 2))) {}

Perspective::Perspective(const Options& options)
    : Filter(graph::stage_filter(std::make_shared<warp::MatrixStage>("perspective", options, 3))) {}

Rotate::Rotate(const Options& options) : Filter(graph::stage_filter(std::make_shared<warp::RotateStage>(options))) {}

}  // namespace texflow
