#include "filters/families/warp/warp_stage.hpp"

#include <algorithm>

#include "filters/common/options.hpp"
#include "filters/common/strips.hpp"
#include "filters/families/warp/clusters.hpp"
#include "filters/families/warp/embedded.hpp"
#include "filters/families/warp/matrix_rule.hpp"
#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::warp {
namespace {

/// A float holds a position in 32nds of a pixel up to here.
constexpr int longest_snapped_side = 1 << 19;
/// The variants keep whole coordinates in a float's mantissa.
constexpr int longest_batched_side = 1 << 22;

int longer_side(Size size) { return std::max(size.width, size.height); }

/// Room for the block's source at any angle, with its taps and the overhang of its spans.
int window_words(Size block, const kernel::Operand& source, int span, int taps) {
  const int side = (block.width + block.height) * 3 / 4 + taps + 2;
  const int row_words = (divide_up(side * source.channels(), span) + 1) * span * sample_bytes(source.depth()) / 4;
  return side * (round_up(row_words, 4) | 4);
}

}  // namespace

void check_method(std::string_view stage, Interpolation method) {
  require(method <= Interpolation::lanczos, "{}: method must be nearest, linear, cubic or lanczos", stage);
}

WarpStage::WarpStage(std::string name, Source position, Sampling sampling)
    : Stage(std::move(name), Kind::neighbourhood), sampling_(std::move(sampling)), position_(position) {
  if (sampling_.over) {
    sampling_.border = sampling_.over->edge == Edge::blended ? Border::constant
                       : taps() > 2                          ? Border::reflect101
                                                             : Border::replicate;
    sampling_.border_value = {};
  }
  check_method(this->name(), sampling_.method);
  common::check_border(this->name(), sampling_.border, sampling_.border_value);
}

Size WarpStage::chosen_size(Size wanted, std::span<const kernel::Operand> inputs) const {
  const Size input = inputs.front().size;
  const Size size = wanted == Size{} ? input : wanted;
  require(!sampling_.over || !sampling_.over->has_under || inputs.back().size == size,
          "{}: the image that it draws over must be {}, not {}", name(), size, inputs.back().size);
  if (snaps() && std::max(longer_side(size), longer_side(input)) > longest_snapped_side) {
    fail(ErrorKind::limit, "{}: with snap, {} to {} is beyond the limit of {} pixels a side", name(), to_string(input),
         to_string(size), longest_snapped_side);
  }
  return size;
}

kernel::Code WarpStage::function(const kernel::Situation& situation) const {
  Mapping positions = mapping(situation);
  kernel::Code code{.source = embedded::warp_pixel,
                    .uses = {embedded::warp_math},
                    .defines = std::move(positions.defines),
                    .ports = {{.border = sampling_.border,
                               .border_value = sampling_.border_value,
                               .samples = taps() == 2,
                               .averages = sampling_.antialias},
                              {.name = "map"},
                              {.name = "second_map"}},
                    .arguments = std::move(positions.arguments),
                    .parts = {position_, embedded::warp_interpolate},
                    .setup = std::move(positions.setup)};
  code.ports.resize(situation.inputs.size());
  code.defines.insert(
      code.defines.end(),
      {{"TAPS", taps()}, {"SNAP", snaps()}, {"SLACK", positions.straight ? 0 : 1}, {"ANTIALIAS", sampling_.antialias}});
  if (sampling_.over) {
    code.source = embedded::warp_over;
    if (sampling_.over->has_under) code.ports.back().name = "under";
    code.defines.insert(code.defines.end(), {{"BLENDS", sampling_.over->edge == Edge::blended},
                                             {"INSET", sampling_.over->edge == Edge::cut_short}});
  }
  return code;
}

kernel::Variant WarpStage::batches(const kernel::Situation& situation, Size block, int count, bool tiled) const {
  const kernel::Operand& source = situation.inputs.front();
  const kernel::Operand& result = situation.output;
  const int span = tiled ? source.span() : 0;
  const int words = tiled ? window_words(block, source, span, taps()) : 0;
  const bool hardware = !tiled && taps() == 2 && source.can_interpolate;
  // It keeps 8 bits of fraction, so its bytes are not quite those of `function`.
  const bool biased = tiled && taps() > 1 && source.depth() == Depth::u8 && !situation.reproducible;

  kernel::Code code = function(situation);
  code.parts.insert(code.parts.end(), {code.source, tiled ? embedded::warp_tile : embedded::warp_in_place});
  code.source = embedded::warp_batches;
  code.ports.front().span = span;
  code.defines.insert(code.defines.end(), {{"BLOCK_WIDTH", block.width},
                                           {"BLOCK_HEIGHT", block.height},
                                           {"BATCHES", count},
                                           {"TILE_WORDS", words},
                                           {"BIAS", biased ? 1 << 15 : 0}});
  return {.name = fmt::format("{}_{}_{}", tiled ? "tile" : "batches", to_string(block), count),
          .code = std::move(code),
          .threads = block.width * block.height / (4 * count),
          .block = result.block(block),
          .shared_words = tiled ? words + 4 : 0,  // A run of taps may be loaded with a word to spare.
          .span = pixel_bytes(result.format) % 4 == 0 ? 0 : 4 * result.channels(),
          .pattern = tiled      ? kernel::Pattern::stream
                     : hardware ? kernel::Pattern::sample
                                : kernel::Pattern::gather};
}

kernel::Variant WarpStage::strips(const kernel::Situation& situation) const {
  constexpr Size block{128, 64};  // Its source stays in the cache at any angle.
  kernel::Code code = function(situation);
  code.source = embedded::warp_strips;
  code.defines.insert(code.defines.end(), {{"BLOCK_WIDTH", block.width}, {"BLOCK_HEIGHT", block.height}});
  kernel::Variant variant = common::strip_variant(std::move(code), situation, block);
  variant.pattern = kernel::Pattern::gather;
  return variant;
}

std::vector<kernel::Variant> WarpStage::variants(const kernel::Situation& situation) const {
  const kernel::Operand& source = situation.inputs.front();
  if (sampling_.over) return {};
  // A map gives each pixel its own footprint.
  if (sampling_.antialias)
    return cluster_variants(situation, function(situation), taps() == 2 && situation.inputs.size() == 1);
  if (longer_side(source.size) > longest_batched_side) return {};
  if (situation.device.is_cpu()) {
    std::vector all{strips(situation), batches(situation, {32, 32}, 1, true)};
    if (taps() < 8) all.push_back(batches(situation, {32, 32}, 1, false));
    return all;
  }
  if (taps() == 8) return {batches(situation, {32, 32}, 1, true)};
  // Sixteen cubic pixels are more code than runs fast.
  std::vector all{batches(situation, {64, 32}, taps() == 4 ? 2 : 4, true), batches(situation, {32, 32}, 2, true),
                  batches(situation, {64, 64}, 4, true)};
  // A tile pays when it saves loads: for several taps that no texture unit takes, or for pixels of three parts.
  const bool in_place_first = taps() == 1 ? source.channels() != 3 : taps() == 2 && source.can_interpolate;
  all.insert(in_place_first ? all.begin() : all.end(),
             {batches(situation, {64, 32}, 2, false), batches(situation, {64, 32}, 4, false),
              batches(situation, {32, 32}, 2, false)});
  return all;
}

bool WarpStage::is_light(const kernel::Situation& /*situation*/) const { return !sampling_.antialias && taps() < 8; }

std::string WarpStage::workload(const kernel::Situation& /*situation*/) const {
  return fmt::format("{0}x{0}{1}{2}", taps(), snaps() ? " snapped" : "", sampling_.antialias ? " antialiased" : "");
}

void set_pairs(kernel::Arguments& arguments, std::string_view name, std::span<const double> values) {
  std::array<double, 18> halves{};
  std::size_t count = 0;
  for (const double value : values) {
    halves.at(count++) = high_part(value);
    halves.at(count++) = value - high_part(value);
  }
  arguments.set_array(name, std::span(halves).first(count));
}

}  // namespace texflow::warp
