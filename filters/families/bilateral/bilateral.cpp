// The bilateral filter, alone and with a guide.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <texflow/bilateral.hpp>

#include "filters/common/options.hpp"
#include "filters/common/run_tile.hpp"
#include "filters/common/strips.hpp"
#include "filters/families/bilateral/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/limits.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"
#include "runtime/kernel/footprint.hpp"

namespace texflow {
namespace bilateral {
namespace {

constexpr double least_sigma = 1e-6;
constexpr int max_radius = 511;

int radius_for(int diameter, double sigma_space) {
  const double radius = diameter > 0 ? std::floor(diameter / 2.0) : std::nearbyint(1.5 * sigma_space);
  return static_cast<int>(std::clamp<double>(radius, 1, max_radius + 1));
}

/// A weight is 2 to the power of `space * pixels^2 - (color * distance)^2`.
struct Exponents {
  Exponents(const Bilateral::Options& options, const kernel::Arguments& arguments) {
    const double sigma_color = arguments.value(options.sigma_color);
    const double sigma_space = arguments.value(options.sigma_space);
    const bool copies = std::min(sigma_color, sigma_space) <= least_sigma;
    const auto exponent = [](double sigma) {
      return static_cast<float>(
          std::min(-0.5 * std::numbers::log2e / std::pow(std::max(sigma, least_sigma), 2), -1e-30));
    };
    color = std::sqrt(-exponent(sigma_color));
    space = exponent(sigma_space);
    radius = copies ? 0 : radius_for(options.diameter, sigma_space);
  }

  /// By squared distance, for a kernel that is built for `room`.
  [[nodiscard]] std::vector<double> spaces(int room) const {
    std::vector<double> all(room * room + 1, -1000);
    for (int squared = 0; squared <= radius * radius; ++squared) all[squared] = space * static_cast<float>(squared);
    return all;
  }

  float color;
  float space;
  int radius;
};

class BilateralStage final : public kernel::Stage {
 public:
  BilateralStage(const std::string& name, const Bilateral::Options& options)
      : Stage(name, Kind::neighbourhood),
        options_(options),
        radius_(radius_for(options.diameter, common::largest(options.sigma_space))) {
    for (const auto& [key, value] : {std::pair{"sigma_color", options.sigma_color},
                                     {"sigma_space", options.sigma_space},
                                     {"diameter", options.diameter}}) {
      common::check_number(name, key, value);
      require(value.initial() >= 0, "{}: {} must not be negative, but is {}", name, key, value.initial());
    }
    common::check_border(name, options.border, options.border_value);
    require(options.diameter > 0 || std::isfinite(common::largest(options.sigma_space)),
            "{}: the parameter for sigma_space needs a range with a max, or give a diameter", name);
    if (radius_ > max_radius) {
      fail(ErrorKind::limit, "{}: its diameter or sigma_space is beyond the limit of a diameter of {}", name,
           2 * max_radius + 1);
    }
  }

  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& /*whole*/) const override {
    return kernel::window_footprint(2 * radius_ + 1, radius_, options_.border);
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    kernel::Code code = common_code(embedded::bilateral_pixel, situation);
    code.arguments = [options = options_](kernel::Arguments& arguments) {
      const Exponents exponents(options, arguments);
      arguments.set_float("color", exponents.color);
      arguments.set_float("space", exponents.space);
      arguments.set_int("radius", exponents.radius);
    };
    return code;
  }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    constexpr int max_tiled_radius = 15;
    constexpr int max_strip_radius = 64;
    std::vector<kernel::Variant> all;
    const bool cpu = situation.device.is_cpu();
    if (cpu && radius_ <= max_strip_radius) all.push_back(strips(situation));
    if (radius_ > max_tiled_radius) return all;
    const bool unpacks = situation.inputs.size() == 1 && situation.output.format == Format::u8x3;
    if (cpu) {
      all.push_back(unpacks ? tile(situation, {8, 16}, 8, false, true) : tile(situation, {16, 8}, 4, false));
      return all;
    }
    constexpr int max_unrolled_radius = 7;
    all.push_back(tile(situation, {16, 8}, 4, radius_ <= max_unrolled_radius));
    // Longer runs convert each pixel fewer times, if their code stays short.
    const bool converts_much = situation.output.format != Format::u8x1;
    const bool long_first =
        radius_ > max_unrolled_radius || situation.output.channels() > 1 || (converts_much && radius_ <= 4);
    all.insert(long_first ? all.begin() : all.end(), tile(situation, {16, 16}, 8, radius_ <= 4));
    if (unpacks) all.insert(radius_ >= 2 ? all.begin() : all.end(), tile(situation, {8, 16}, 8, radius_ <= 4, true));
    return all;
  }

  [[nodiscard]] std::string workload(const kernel::Situation& /*situation*/) const override {
    return std::to_string(radius_);
  }

 private:
  [[nodiscard]] kernel::Code common_code(const Source& source, const kernel::Situation& situation) const {
    const kernel::Operand& guide = situation.inputs.back();
    const bool joint = situation.inputs.size() > 1;
    const kernel::Port port{.border = options_.border, .border_value = options_.border_value, .reads_margin = true};
    kernel::Code code{.source = source,
                      .uses = {embedded::bilateral_weights},
                      .defines = {{"JOINT", joint},
                                  {"GUIDES", guide.channels()},
                                  {"FLOATS", is_float(guide.depth()) || is_float(situation.output.depth())}},
                      .ports = std::vector(situation.inputs.size(), port)};
    if (joint) code.ports[1].name = "guide";
    return code;
  }

  [[nodiscard]] kernel::Variant tile(const kernel::Situation& situation, Size threads, int pixels, bool unrolled,
                                     bool unpacked = false) const {
    kernel::Code code = common_code(embedded::bilateral_tile, situation);
    int shared_words = 0;
    for (std::size_t port = 0; port < code.ports.size(); ++port) {
      const kernel::Operand& input = situation.inputs[port];
      const bool spans_fit = threads.width * pixels * input.channels() % input.span() == 0;
      common::add_run_tile(code, port, input.format,
                           {.span = spans_fit ? input.span() : input.pixel_span(),
                            .run = pixels * input.channels(),
                            .runs = threads.width,
                            .left = radius_,
                            .right = radius_,
                            .rows = threads.height + 2 * radius_});
      shared_words += code.ports[port].tile.words();
    }
    const int line = round_up(threads.width * pixels + 2 * radius_, 4);
    const int unpacked_pitch = unpacked ? line + line / pixels : 0;
    shared_words += 4 * unpacked_pitch * code.ports[0].tile.rows;
    const kernel::Operand& guide = situation.inputs.back();
    code.defines.insert(code.defines.end(), {{"RADIUS", radius_},
                                             {"UNPACKED", unpacked_pitch},
                                             {"ACROSS", threads.width},
                                             {"PIXELS", pixels},
                                             {"UNROLLED", unrolled},
                                             {"BY_REACH", unpacked && radius_ >= 4 && radius_ <= 7},
                                             {"GUIDE_TILE", code.ports[0].tile.words()},
                                             {"PACKED", guide.depth() == Depth::u8 && guide.channels() > 1 &&
                                                            !is_float(situation.output.depth())}});
    code.arguments = [options = options_, room = radius_](kernel::Arguments& arguments) {
      const Exponents exponents(options, arguments);
      arguments.set_float("color", exponents.color);
      arguments.set_array("spaces", exponents.spaces(room));
    };
    return {.name = fmt::format("{}_{}_{}{}", unpacked ? "unpacked" : "tile", to_string(threads), pixels,
                                unrolled ? "u" : ""),
            .code = std::move(code),
            .threads = threads.width * threads.height,
            .block = situation.output.block({threads.width * pixels, threads.height}),
            .shared_words = shared_words,
            .span = pixels * situation.output.channels()};
  }

  [[nodiscard]] kernel::Variant strips(const kernel::Situation& situation) const {
    constexpr Size strip{128, 64};
    kernel::Code code = common_code(embedded::bilateral_strips, situation);
    code.defines.insert(code.defines.end(), {{"RADIUS", radius_}, {"WIDTH", strip.width}, {"HEIGHT", strip.height}});
    code.arguments = [options = options_, room = radius_](kernel::Arguments& arguments) {
      const Exponents exponents(options, arguments);
      const std::vector<double> spaces = exponents.spaces(room);
      std::vector<int> reaches;
      for (int dy = -room; dy <= room; ++dy) reaches.push_back(static_cast<int>(std::sqrt(room * room - dy * dy)));
      arguments.set_float("color", exponents.color);
      arguments.set_table("spaces", std::vector<float>(spaces.begin(), spaces.end()));
      arguments.set_table("reaches", reaches);
    };
    return common::strip_variant(std::move(code), situation, strip);
  }

  Bilateral::Options options_;
  int radius_;
};

}  // namespace
}  // namespace bilateral

Bilateral::Bilateral(const Options& options)
    : Filter(graph::stage_filter(std::make_shared<bilateral::BilateralStage>("bilateral", options))) {}

JointBilateral::JointBilateral(const Options& options)
    : Filter(graph::stage_filter(std::make_shared<bilateral::BilateralStage>("joint_bilateral", options), 2)) {}

}  // namespace texflow
