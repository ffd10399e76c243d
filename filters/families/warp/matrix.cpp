// The warps whose positions come from a matrix.
#include <algorithm>

#include "filters/common/options.hpp"
#include "filters/families/warp/embedded.hpp"
#include "filters/families/warp/matrix_rule.hpp"
#include "filters/families/warp/warp_stage.hpp"
#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace warp {
namespace {

bool is_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

/// From 6 values or 9.
Matrix matrix_of(const std::vector<double>& values, bool invert) {
  Matrix matrix{{0, 0, 0, 0, 0, 0, 0, 0, 1}};
  std::ranges::copy(values, matrix.at);
  return invert ? inverse_of(matrix, values.size() == 9) : matrix;
}

WarpSizes sizes_of(const kernel::Arguments& arguments) {
  const Size source = arguments.input_size(), result = arguments.output_size();
  return {source.width, source.height, result.width, result.height};
}

void write_centre(kernel::Arguments& arguments) {
  arguments.set_float("centre_x", middle_pixel(arguments.input_size().width));
  arguments.set_float("centre_y", middle_pixel(arguments.input_size().height));
}

/// `backward` goes from the result to the input.
void write_matrix(kernel::Arguments& arguments, const Matrix& backward, bool projects, bool snap) {
  const PlacedMatrix placed = placed_matrix(backward, projects, snap, sizes_of(arguments));
  if (projects) write_centre(arguments);
  arguments.set_int("origin_x", placed.origin_x);
  arguments.set_int("origin_y", placed.origin_y);
  set_pairs(arguments, "matrix", std::span(placed.matrix.at, projects ? 9 : 6));
}

/// Does the same on the device, for a matrix or an angle that lies there.
template <class Option>
kernel::Setup setup_from(const Option& given, bool projects, bool inverse, bool snap) {
  return {.source = embedded::matrix_setup,
          .uses = {embedded::matrix_rule},
          .defines = {{"TURNS", std::is_same_v<Option, Number>},
                      {"PROJECTS", projects},
                      {"INVERSE", inverse},
                      {"SNAP", snap}},
          .arguments = [given](kernel::Arguments& arguments) {
            const WarpSizes sizes = sizes_of(arguments);
            arguments.set_int("source_width", sizes.source_width);
            arguments.set_int("source_height", sizes.source_height);
            arguments.set_int("width", sizes.width);
            arguments.set_int("height", sizes.height);
            arguments.pass("given", given);
            arguments.reserve<float>("matrix", 18);
            arguments.reserve<int>("origin", 2);
            arguments.set_work(1);
          }};
}

class MatrixStage final : public WarpStage {
 public:
  MatrixStage(const std::string& name, const Affine::Options& options, std::size_t rows, std::optional<Over> over = {})
      : WarpStage(name, embedded::matrix_position, sampling_of(options, over)), options_(options) {
    const std::vector<double>& matrix = options.matrix.initial();
    require(matrix.size() == 3 * rows, "{}: matrix takes {} rows of 3 numbers, not {} numbers", name, rows,
            matrix.size());
    // Any multiple of a perspective matrix is the same map, so it need not fit a float.
    require(is_finite(matrix), "{}: matrix must be finite", name);
    require(options.inverse || options.matrix.parameter() || is_finite(matrix_of(matrix, true).at),
            "{}: matrix has no inverse; set inverse if it goes from the result to the input", name);
    if (options.size != Size{}) check_size(options.size, name);
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    return chosen_size(options_.size, inputs);
  }

 private:
  [[nodiscard]] Mapping mapping(const kernel::Situation& situation) const override {
    const bool projects = options_.matrix.initial().size() == 9;
    Mapping mapping{.defines = {{"PROJECTS", projects}}, .straight = true};
    if (situation.on_device(options_.matrix)) {
      require_doubles(situation, name(), "a matrix");
      mapping.setup = setup_from(options_.matrix, projects, options_.inverse, snaps());
      if (projects) mapping.arguments = write_centre;
    } else {
      mapping.arguments = [this, projects](kernel::Arguments& arguments) {
        write_matrix(arguments, matrix_of(arguments.values(options_.matrix), !options_.inverse), projects, snaps());
      };
    }
    return mapping;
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
    const Direction direction = direction_at(degrees_.initial());
    const auto extent = [&](int along, int across) {
      // The allowance keeps a rounding error from adding a pixel.
      return static_cast<int>(std::ceil(std::abs(direction.cosine) * along + std::abs(direction.sine) * across - 1e-6));
    };
    return chosen_size(expand_ ? Size{extent(input.width, input.height), extent(input.height, input.width)} : Size{},
                       inputs);
  }

 private:
  [[nodiscard]] Mapping mapping(const kernel::Situation& situation) const override {
    Mapping mapping{.defines = {{"PROJECTS", 0}}, .straight = true};
    if (situation.on_device(degrees_)) {
      require_doubles(situation, name(), "an angle");
      mapping.setup = setup_from(degrees_, false, true, snaps());
    } else {
      mapping.arguments = [this](kernel::Arguments& arguments) {
        write_matrix(arguments, turn_about_centres(arguments.value(degrees_), sizes_of(arguments)), false, snaps());
      };
    }
    return mapping;
  }

  Number degrees_;
  bool expand_;
};

}  // namespace

Filter matrix_over(const Affine::Options& options, Over over) {
  const std::size_t rows = options.matrix.initial().size() / 3;
  return graph::stage_filter(std::make_shared<MatrixStage>(rows == 2 ? "affine" : "perspective", options, rows, over),
                             over.has_under ? 2 : 1);
}

}  // namespace warp

Affine::Affine(const Options& options)
    : Filter(graph::stage_filter(std::make_shared<warp::MatrixStage>("affine", options, 2))) {}

Perspective::Perspective(const Options& options)
    : Filter(graph::stage_filter(std::make_shared<warp::MatrixStage>("perspective", options, 3))) {}

Rotate::Rotate(const Options& options) : Filter(graph::stage_filter(std::make_shared<warp::RotateStage>(options))) {}

}  // namespace texflow
