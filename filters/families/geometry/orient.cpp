// Flip and Turn: the seven ways to lay an image down differently.
#include <array>
#include <texflow/geometry.hpp>

#include "filters/common/options.hpp"
#include "filters/families/geometry/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"
#include "runtime/kernel/footprint.hpp"

namespace texflow {
namespace {

/// The mirrors come first.
struct Reorientation {
  bool mirror_x = false;
  bool mirror_y = false;
  bool swap = false;
};

class OrientStage final : public kernel::Stage {
 public:
  OrientStage(std::string name, Reorientation change, Number when = 1)
      : Stage(std::move(name), Kind::map), change_(change), when_(std::move(when)) {}

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    const Size size = inputs.front().size;
    return change_.swap ? Size{size.height, size.width} : size;
  }
  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& /*whole*/) const override {
    return change_.swap || change_.mirror_y ? std::nullopt : std::optional(kernel::Footprint{});
  }
  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    kernel::Code plain =
        code(embedded::orient, {{"SWAP", change_.swap}, {"SOMETIMES", when_.parameter().has_value()}}, {});
    if (when_.parameter()) plain.arguments = [this](kernel::Arguments& arguments) { arguments.pass("when", when_); };
    return plain;
  }
  [[nodiscard]] bool gains_from_sizes() const override {
    return change_.mirror_x && !change_.swap && !when_.parameter();
  }
  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    const kernel::Operand& result = situation.output;
    if (change_.swap) {
      if (situation.device.is_cpu()) return {tiles(situation, 4, 16)};
      std::vector all{tiles(situation, 4, 16), tiles(situation, 8, 16), tiles(situation, 8, 4)};
      if (result.format == Format::u8x3) {
        std::swap(all[0], all[1]);  // Eight runs of 12 bytes fill whole sectors.
        all.push_back(tiles(situation, 4, 48));
      }
      if (pixel_bytes(result.format) <= 4) all.push_back(tiles(situation, 16, 4));
      return all;
    }
    // Wider pixels fill their loads and stores one by one.
    if (!gains_from_sizes() || !situation.fitted || pixel_bytes(result.format) >= 8) return {};
    // Three 16-byte accesses hold whole three-channel pixels.
    for (const int span : {result.pixel_span(result.channels() == 3 ? 48 : 16), 4 * result.channels()}) {
      if (result.row_samples() % span == 0) return {reversed(result, span)};
    }
    return {};
  }
  [[nodiscard]] MapHelpers map_helpers() const override {
    return {.place = true, .shift = !change_.mirror_x && !change_.swap, .transposes = change_.swap};
  }
  [[nodiscard]] std::string workload(const kernel::Situation& /*situation*/) const override {
    return change_.swap ? "swap" : change_.mirror_x ? "mirror" : "rows";
  }

 private:
  [[nodiscard]] kernel::Code code(Source source, kernel::Defines defines, kernel::Port port) const {
    defines.insert(defines.end(), {{"MIRROR_X", change_.mirror_x}, {"MIRROR_Y", change_.mirror_y}});
    return {.source = source, .defines = std::move(defines), .ports = {std::move(port)}};
  }

  [[nodiscard]] kernel::Variant reversed(const kernel::Operand& result, int span) const {
    constexpr int threads = 128;
    constexpr int across = 32;
    const int rows = span * sample_bytes(result.depth()) > 16 ? 1 : 2;
    return {.name = "reversed",
            .code = code(embedded::orient_reversed, {{"ACROSS", across}, {"ROWS", rows}}, {.span = span}),
            .threads = threads,
            .block = {across * span, threads / across * rows},
            .span = span};
  }

  [[nodiscard]] kernel::Variant tiles(const kernel::Situation& situation, int across, int run) const {
    const kernel::Operand& source = situation.inputs.front();
    const kernel::Operand& result = situation.output;
    const int bytes = pixel_bytes(source.format);
    const int side = bytes == 1 ? 128 : bytes <= 4 ? 64 : 32;
    // An odd number of 16-byte steps puts rows that are four apart in different banks.
    const kernel::Tile tile{.samples = side * source.channels(), .rows = side, .pitch = side * bytes / 4 | 4};
    const bool holds_two_tiles = std::size_t{8} * tile.words() <= situation.device.max_shared_bytes;
    const bool staged = result.alignment < 16 && !situation.device.is_cpu() && holds_two_tiles;
    return {.name = fmt::format("tile_{}x{}", across, run),
            .code = code(embedded::orient_tiles, {{"SIDE", side}, {"ACROSS", across}, {"STAGED", staged}},
                         {.span = source.span(), .tile = tile, .reach = 0}),
            .block = result.block({side, side}),
            .shared_words = (staged ? 2 : 1) * tile.words(),
            .span = result.pixel_span(run)};
  }

  Reorientation change_;
  Number when_;
};

Filter flip_filter(const Flip::Options& options) {
  const auto& [direction, when] = options;
  common::check_number("flip", "when", when);
  require(!when.parameter() || direction != Flip::Direction::diagonal,
          "flip: with diagonal, when cannot be a parameter");
  if (!when.parameter() && when.initial() == 0) return {};
  require(direction <= Flip::Direction::diagonal, "flip: direction must be horizontal, vertical, both or diagonal");
  constexpr std::array<Reorientation, 4> changes{
      {{.mirror_x = true}, {.mirror_y = true}, {.mirror_x = true, .mirror_y = true}, {.swap = true}}};
  return graph::stage_filter(std::make_shared<OrientStage>("flip", changes[static_cast<std::size_t>(direction)], when));
}

Filter turn_filter(int degrees) {
  require(degrees % 90 == 0, "turn: degrees must be a multiple of 90, not {}; rotate takes any angle", degrees);
  const int quarters = degrees / 90 & 3;
  if (quarters == 0) return {};
  return graph::stage_filter(std::make_shared<OrientStage>(
      "turn", Reorientation{.mirror_x = quarters <= 2, .mirror_y = quarters >= 2, .swap = quarters != 2}));
}

}  // namespace

Flip::Flip(const Options& options) : Filter(flip_filter(options)) {}

Turn::Turn(const Options& options) : Filter(turn_filter(options.degrees)) {}

}  // namespace texflow
