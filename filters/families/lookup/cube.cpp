#include <algorithm>
#include <texflow/lookup.hpp>

#include "filters/families/lookup/curves.hpp"
#include "filters/families/lookup/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace lookup {
namespace {

/// Over this range, a packed node is within a quarter of an 8-bit level.
constexpr double widest_packed_range = 2;

void write_float_nodes(kernel::Arguments& arguments, const std::vector<float>& triples, double white) {
  std::vector<float> nodes(triples.size() / 3 * 4);
  for (std::size_t i = 0; i < triples.size(); ++i) nodes[i / 3 * 4 + i % 3] = triples[i];
  arguments.set_table("nodes", nodes);
  arguments.set_array("gain", std::array{white, white, white, 0.0});
  arguments.set_array("bias", std::array<double, 4>{});
}

void write_packed_nodes(kernel::Arguments& arguments, const std::vector<float>& triples, double white) {
  constexpr std::array<double, 3> codes{2048, 2048, 1024};
  const auto [low, high] = std::ranges::minmax(triples);
  const double range = high > low ? static_cast<double>(high) - low : 1;
  std::vector<std::uint32_t> nodes(round_up<std::size_t>(triples.size() / 3, 4));  // They are copied in fours.
  for (std::size_t i = 0; i < triples.size(); ++i) {
    const auto code = std::lround((static_cast<double>(triples[i]) - low) / range * (codes[i % 3] - 1));
    nodes[i / 3] |= static_cast<std::uint32_t>(code) << i % 3 * 11;
  }
  std::array<double, 4> gain{};
  std::array<double, 4> bias{};
  for (std::size_t c = 0; c < 3; ++c) {
    gain[c] = white * range * codes[c] / (codes[c] - 1);
    bias[c] = white * low - gain[c];
  }
  arguments.set_table("nodes", nodes);
  arguments.set_array("gain", gain);
  arguments.set_array("bias", bias);
}

/// Whether the texture unit's 8-bit fractions cost less than a third of an 8-bit level. Grading cubes are that smooth.
bool is_smooth(const CubeTable& cube) {
  const auto side = static_cast<std::size_t>(cube.side);
  double steps = 0;
  for (const std::size_t stride : {std::size_t{3}, 3 * side, 3 * side * side}) {
    float largest = 0;
    for (std::size_t i = 0; i < cube.triples.size(); ++i) {
      if (i / stride % side > 0) largest = std::max(largest, std::abs(cube.triples[i] - cube.triples[i - stride]));
    }
    steps += largest;
  }
  return steps <= 0.6;
}

std::shared_ptr<const Volume> volume_of(const CubeTable& cube, double low, double range) {
  Volume volume{cube.side, std::vector<std::uint16_t>(cube.triples.size() / 3 * 4)};
  for (std::size_t i = 0; i < cube.triples.size(); ++i) {
    volume.nodes[i / 3 * 4 + i % 3] = static_cast<std::uint16_t>(std::lround((cube.triples[i] - low) / range * 65535));
  }
  return std::make_shared<const Volume>(std::move(volume));
}

class CubeStage final : public kernel::Stage {
 public:
  CubeStage(std::shared_ptr<const CubeFile> file, Lut3d::Method method, Format result)
      : Stage("lut3d", Kind::pointwise), file_(std::move(file)), method_(method), result_(result) {
    const auto [low, high] = std::ranges::minmax(file_->cube.triples);
    packed_ = depth_of(result) == Depth::u8 && high - low <= widest_packed_range;
    low_ = low;
    range_ = high > low ? high - low_ : 1;
    if (packed_ && method == Lut3d::Method::linear && is_smooth(file_->cube))
      volume_ = volume_of(file_->cube, low_, range_);
  }

  [[nodiscard]] Format output_format(std::span<const Format> /*inputs*/) const override { return result_; }

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    if (uses_texture(situation)) return texture_code(situation.inputs.front().depth());
    const auto write = [this, from = situation.inputs.front().depth()](kernel::Arguments& arguments) {
      arguments.set_int("side", file_->cube.side);
      write_placing(arguments, from);
      (packed_ ? write_packed_nodes : write_float_nodes)(arguments, file_->cube.triples, full_scale(depth_of(result_)));
    };
    return {.source = embedded::cube,
            .defines = {{"PACKED", packed_}, {"TETRAHEDRAL", method_ == Lut3d::Method::tetrahedral}},
            .arguments = write};
  }

  [[nodiscard]] bool gains_from_sizes() const override { return packed_; }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    if (uses_texture(situation) || !situation.fitted) return {};
    const backend::Abilities& device = situation.device;
    const int words = round_up(static_cast<int>(file_->cube.triples.size() / 3), 4);
    const int groups = device.compute_units * (std::size_t{8} * words < device.max_shared_bytes ? 2 : 1);
    // The copies of the cube must be small beside the image, whose runs are counted in 32 bits.
    const std::uint64_t pixels = pixel_count(situation.output.size);
    if (!packed_ || pixels < std::uint64_t{1} * words * groups / 4 || pixels > std::uint64_t{1} << 31) return {};
    const int span = 4 * channels_of(result_);
    kernel::Code code = function(situation);
    code.ports.front().span = span;
    code.arguments = [write = code.arguments, groups](kernel::Arguments& arguments) {
      write(arguments);
      arguments.set_int("groups", groups);
      arguments.set_groups({groups, 1});
    };
    return {{.name = "shared_cube",
             .code = std::move(code),
             .threads = device.is_cpu() ? 4 : std::min(device.max_group_threads, 1024),
             .shared_words = words,
             .span = span}};
  }

  [[nodiscard]] std::string workload(const kernel::Situation& situation) const override {
    return fmt::format("{}{}{}", file_->cube.side,
                       uses_texture(situation) ? " texture"
                       : packed_               ? " packed"
                                               : "",
                       method_ == Lut3d::Method::tetrahedral ? " tetrahedral" : "");
  }

 private:
  [[nodiscard]] bool uses_texture(const kernel::Situation& situation) const {
    return volume_ && situation.device.has_volumes() && !situation.reproducible;
  }

  void write_placing(kernel::Arguments& arguments, Depth from) const {
    const Placing placing = placing_of(file_->cube.domain, file_->cube.side, from);
    arguments.set_array("scale", placing.scale);
    arguments.set_array("offset", placing.offset);
  }

  [[nodiscard]] kernel::Code texture_code(Depth from) const {
    return {.source = embedded::cube_texture, .arguments = [this, from](kernel::Arguments& arguments) {
              write_placing(arguments, from);
              arguments.set_volume("nodes", volume_);
              arguments.set_float("last", file_->cube.side - 1);
              arguments.set_float("gain", full_scale(Depth::u8) * range_);
              arguments.set_float("bias", full_scale(Depth::u8) * low_);
            }};
  }

  std::shared_ptr<const CubeFile> file_;
  Lut3d::Method method_;
  Format result_;
  bool packed_;
  double low_ = 0;
  double range_ = 1;
  std::shared_ptr<const Volume> volume_;
};

Node add_cube(const std::shared_ptr<const CubeFile>& file, Lut3d::Method method, Node node) {
  const Format format = node.format();
  require(channels_of(format) >= 3, "lut3d: it needs red, green and blue, but the image is {}; put color to=rgb first",
          to_string(format));
  if (file->curves.side > 0) {
    node = add_curves("lut3d_shaper", std::make_shared<const Curves>(curves_of(file->curves)), node, Depth::f32);
  }
  return graph::add_stage(std::make_shared<CubeStage>(file, method, format), {node});
}

CubeFile given_cube(const Lut3d::Options& options) {
  require(options.table.empty() != options.file.empty(), "lut3d: give file or table");
  if (!options.file.empty()) {
    CubeFile file = read_cube(options.file);
    require(file.cube.side > 0, "lut3d: {} holds only a 1D table, which lut applies", options.file.string());
    return file;
  }
  const auto count = std::ssize(options.table);
  const auto side = std::lround(std::cbrt(static_cast<double>(count) / 3));
  require(side >= 2 && side <= longest_cube_side && 3 * side * side * side == count,
          "lut3d: table takes 3 N^3 numbers, with N from 2 to {}, not {} numbers", longest_cube_side, count);
  for (const float value : options.table) require(std::isfinite(value), "lut3d: table must be finite, not {}", value);
  return {.cube = {.side = static_cast<int>(side), .triples = options.table}};
}

Filter lut3d_filter(const Lut3d::Options& options) {
  require(options.method <= Lut3d::Method::tetrahedral, "lut3d: method must be linear or tetrahedral");
  return {"lut3d", 1,
          [file = std::make_shared<const CubeFile>(given_cube(options)), method = options.method](const auto& inputs) {
            return add_cube(file, method, inputs.front());
          }};
}

}  // namespace
}  // namespace lookup

Lut3d::Lut3d(const Options& options) : Filter(lookup::lut3d_filter(options)) {}

}  // namespace texflow
