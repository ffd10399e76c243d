#include <algorithm>
#include <texflow/box.hpp>

#include "filters/common/pixel_stage.hpp"
#include "filters/common/sliding_window.hpp"
#include "filters/families/box/embedded.hpp"
#include "filters/families/linear/stages.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"
#include "runtime/kernel/footprint.hpp"

namespace texflow {
namespace box {
namespace {

using kernel::Situation;
using kernel::Variant;

/// Up to here, weighted taps cost no more than shared sums.
constexpr int longest_separable = 5;
constexpr int longest_without_totals = 64;
/// A long sum of floats drifts, so it is made of partial sums.
constexpr int partial_terms = 64;
/// As in box_sums.cl.
constexpr int run_length = 16;

/// The least pitch, in words, at which each row begins `step` banks of shared memory after the one above.
int staggered_pitch(int words, int step) { return round_up(std::max(words - step, 0), 32) + step; }

class BoxStage final : public common::SlidingStage {
 public:
  BoxStage(common::SlidingWindow window, double scale, std::optional<Depth> to)
      : SlidingStage("box", std::move(window)), scale_(scale), to_(to) {}

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    return common::with_depth(inputs.front(), to_);
  }

  // The windows of a block share sums, so where those are rounded, a strip must start where a block does.
  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& whole) const override {
    auto footprint = SlidingStage::footprint(whole);
    const bool is_whole_sum = whole.inputs.front().depth() == Depth::u8 && pixel_count(window().size) <= 1 << 16;
    if (!footprint || !whole.reproducible || is_whole_sum) return footprint;
    const std::vector<kernel::StagePtr> parts = split(whole);
    Situation last = whole;
    if (!parts.empty()) last.inputs.front().format = make_format(Depth::f32, whole.output.channels());
    for (const Variant& variant : parts.empty() ? variants(last) : parts.back()->variants(last)) {
      if (!kernel::fits(variant, whole.device)) continue;
      footprint->period = variant.block.rows;
      break;
    }
    return footprint;
  }

  [[nodiscard]] kernel::Code function(const Situation& /*situation*/) const override {
    return float_code(embedded::box_direct);
  }

  [[nodiscard]] std::vector<kernel::StagePtr> split(const Situation& situation) const override {
    const Size size = window().size;
    if (size.width == 1 || size.height == 1 || !square_blocks(situation).empty()) return {};
    auto [rows, columns] = window().factor({size.width, 1});
    return {std::make_shared<BoxStage>(std::move(rows), 1, Depth::f32),
            std::make_shared<BoxStage>(std::move(columns), scale_, situation.output.depth())};
  }

  [[nodiscard]] std::vector<Variant> variants(const Situation& situation) const override {
    std::vector<Variant> variants = sums_variants(situation);
    if (!situation.device.is_cpu()) return variants;
    variants.resize(std::min<std::size_t>(variants.size(), 1));
    const Size strip{std::max(256, window().size.width), std::min(32, window().size.height)};
    variants.insert(variants.begin(), strip_variant(float_code(embedded::box_strips), situation, strip));
    return variants;
  }

 private:
  [[nodiscard]] kernel::Code float_code(Source source) const {
    kernel::Code code = window_code(source);
    code.defines.emplace_back("PARTIAL_TERMS", partial_terms);
    code.arguments = scale_argument();
    return code;
  }

  [[nodiscard]] std::vector<Variant> sums_variants(const Situation& situation) const {
    const kernel::Operand& input = situation.inputs.front();
    if (window().size.width == 1) return column_variants(situation);
    if (window().size.height == 1) {
      return {
          sums_variant("rows", situation, {256 * input.channels(), input.channels() > 2 ? 4 : 16 / input.channels()})};
    }
    std::vector<Variant> variants;
    for (const Size block : square_blocks(situation)) {
      variants.push_back(
          sums_variant("sums_" + to_string(block), situation, {block.width * input.channels(), block.height}));
    }
    return variants;
  }

  /// The two widest blocks that leave room for a second group, since memory is slow in short pieces of rows.
  [[nodiscard]] std::vector<Variant> column_variants(const Situation& situation) const {
    constexpr int two_groups_resident = (100 << 10) / 4;
    std::vector<Variant> variants;
    for (const Size bytes : {Size{256, 128}, Size{128, 128}, Size{64, 256}, Size{64, 64}}) {
      const int samples =
          round_up(bytes.width / sample_bytes(situation.inputs.front().depth()), common::common_span(situation));
      Variant variant = sums_variant("columns_" + to_string(bytes), situation, {samples, bytes.height});
      const bool roomy = variant.shared_words <= two_groups_resident || bytes.width == 64;
      if (roomy && kernel::fits(variant, situation.device) && variants.size() < 2)
        variants.push_back(std::move(variant));
    }
    return variants;
  }

  [[nodiscard]] std::function<void(kernel::Arguments&)> scale_argument() const {
    return [scale = scale_](kernel::Arguments& arguments) { arguments.set_float("scale", scale); };
  }

  /// The blocks, in pixels, with which one kernel does both passes. The best comes first.
  [[nodiscard]] std::vector<Size> square_blocks(const Situation& situation) const {
    const Size size = window().size;
    if (std::max(size.width, size.height) > longest_without_totals) return {};
    const kernel::Operand& input = situation.inputs.front();
    const auto bytes = [&](Size block) {
      const int width = block.width + size.width - 1;
      const int tile = width * (block.height + size.height - 1) * pixel_bytes(input.format);
      const int staged = block.width * block.height * pixel_bytes(situation.output.format);
      return static_cast<std::size_t>(std::max(tile, staged)) +
             std::size_t{4} * width * block.height * input.channels();
    };
    // Rounding to spans and banks adds up to a third.
    const std::size_t most = std::min(std::size_t{72} << 10, situation.device.max_shared_bytes * 3 / 4);
    constexpr std::size_t four_groups_resident = std::size_t{48} << 10;
    std::vector<Size> blocks{{128, 32}, {64, 32}, {64, 16}, {32, 32}, {32, 16}};
    std::erase_if(blocks, [&](Size block) { return bytes(block) > most || block.width * input.channels() < 96; });
    std::stable_partition(blocks.begin(), blocks.end(),
                          [&](Size block) { return bytes(block) <= four_groups_resident; });
    return blocks;
  }

  [[nodiscard]] Variant sums_variant(std::string name, const Situation& situation, kernel::Block block) const {
    const Size size = window().size;
    const int channels = situation.output.channels();
    const int columns = block.samples + (size.width - 1) * channels;
    const int block_words = block.samples * sample_bytes(situation.output.depth()) / 4;
    const int staged_pitch = size.width == 1
                                 ? block_words
                                 : staggered_pitch(block_words, divide_up(pixel_bytes(situation.output.format), 4));
    Variant variant = block_variant(std::move(name), embedded::box_sums, situation, block, staged_pitch);

    // After two passes the block is staged over the tile; after one, in place of the sums.
    const int sums_pitch = size.width == 1 ? staged_pitch : staggered_pitch(columns, channels);
    const int sums_at = round_up(std::max(variant.code.ports.front().tile.words(), block.rows * staged_pitch), 4);
    const int totals_at = sums_at + block.rows * sums_pitch;
    const bool has_totals = std::max(size.width, size.height) > longest_without_totals;
    variant.shared_words = totals_at + (has_totals ? columns * (block.rows + size.height - 1) / run_length : 0);
    variant.code.defines.insert(variant.code.defines.end(), {{"SUMS_PITCH", sums_pitch},
                                                             {"SUMS_AT", sums_at},
                                                             {"TOTALS_AT", totals_at},
                                                             {"LONGEST_WITHOUT_TOTALS", longest_without_totals}});
    variant.code.arguments = scale_argument();
    return variant;
  }

  double scale_;
  std::optional<Depth> to_;
};

Filter box_filter(const Box::Options& options) {
  const Size size = options.size;
  auto window = common::checked_window("box", size, options.anchor, options.border, options.border_value);
  const double scale = options.normalize ? 1.0 / static_cast<double>(pixel_count(size)) : 1;
  if (std::max(size.width, size.height) > longest_separable) {
    return graph::stage_filter(std::make_shared<BoxStage>(std::move(window), scale, options.to));
  }
  return linear::separable("box", {.x = std::vector<double>(size.width, 1),
                                   .y = std::vector<double>(size.height, 1),
                                   .scale = scale,
                                   .anchor = options.anchor,
                                   .border = options.border,
                                   .border_value = options.border_value,
                                   .to = options.to});
}

}  // namespace
}  // namespace box

Box::Box(const Options& options) : Filter(box::box_filter(options)) {}

}  // namespace texflow
