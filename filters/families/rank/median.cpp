#include <algorithm>
#include <bit>
#include <texflow/rank.hpp>

#include "filters/families/rank/embedded.hpp"
#include "filters/families/rank/rank_stage.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace rank {
namespace {

/// A window's count must fit 16 bits.
constexpr int largest_median = 255;
constexpr int largest_network = 7;

/// Beyond it, counting a whole window for each bit costs a CPU more than the other variants.
int longest_side_in_strips(Depth depth) { return depth == Depth::u8 ? 127 : sample_bytes(depth) == 2 ? 63 : 31; }

class MedianStage final : public RankStage {
 public:
  explicit MedianStage(common::SlidingWindow window) : RankStage("median", std::move(window)) {}

  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    return window_code(embedded::median_bisection);
  }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    std::vector<kernel::Variant> variants;
    if (situation.device.is_cpu() && side() <= longest_side_in_strips(situation.output.depth())) {
      variants.push_back(strips_variant(situation));
    }
    if (side() <= largest_network) {
      for (const int rows : column_heights(situation, side() == 7 ? std::vector{4, 2} : std::vector{8, 4, 16})) {
        variants.push_back(key_variant("network", embedded::median_network, situation, rows));
        variants.back().code.parts = {embedded::median_sorting};
      }
      return variants;
    }
    variants.push_back(planes_variant(situation));
    if (situation.output.depth() != Depth::u8) return variants;
    const bool planes_first = side() <= 15 && !situation.device.is_cpu();
    variants.insert(planes_first ? variants.end() : variants.end() - 1, histogram_variant(situation));
    return variants;
  }

 private:
  [[nodiscard]] int side() const { return window().size.width; }

  [[nodiscard]] kernel::Variant strips_variant(const kernel::Situation& situation) const {
    kernel::Code code = window_code(embedded::median_strips);
    code.parts = {embedded::rank_lanes};
    if (side() <= largest_network) code.parts.push_back(embedded::median_sorting);
    // A ring of such lines stays in the first-level cache.
    const int line_bytes = side() == 3 ? 2048 : 768;
    return strip_variant(std::move(code), situation,
                         {round_up(line_bytes / pixel_bytes(situation.output.format), 32), 64});
  }

  [[nodiscard]] kernel::Variant planes_variant(const kernel::Situation& situation) const {
    constexpr Size block{32, 8};
    const int stride = side() > 15 ? 0 : static_cast<int>(std::bit_floor(17U - side()));
    const int rows = block.height + side() - 1;
    const int plane = stride > 0 ? block.width / stride * rows / 2 : (divide_up(side(), 32) + 1) * rows;
    kernel::Code code = window_code(embedded::median_planes);
    code.defines.emplace_back("STRIDE", stride);
    return {.name = "planes",
            .code = std::move(code),
            .threads = block.width * block.height,
            .block = situation.output.block(block),
            .shared_words = plane * 8 * sample_bytes(situation.output.depth()),
            .pattern = kernel::Pattern::gather};
  }

  [[nodiscard]] kernel::Variant histogram_variant(const kernel::Situation& situation) const {
    constexpr int banks = 32;
    constexpr int block_rows = 8;
    const int counts_in_a_row = banks * (side() * side() < 256 ? 4 : 2);
    const int threads = common::common_span(situation) % 3 == 0 ? counts_in_a_row * 3 / 4 : counts_in_a_row;
    kernel::Variant variant =
        block_variant("histogram", embedded::median_histogram, situation, {threads, block_rows}, 0, block_rows);
    // A column begins by counting a whole window, so a longer one wastes less, but leaves fewer groups.
    const int rows = std::max(32, round_up(2 * side(), block_rows));
    variant.threads = threads;
    variant.block.rows = rows;
    variant.shared_words += variant.code.ports.front().tile.words() + 256 * banks;
    variant.code.arguments = [rows](kernel::Arguments& arguments) { arguments.set_int("rows", rows); };
    return variant;
  }
};

Filter median_filter(const Median::Options& options) {
  require(options.size >= 1 && options.size % 2 == 1, "median: size must be odd and positive, not {}", options.size);
  if (options.size > largest_median) {
    fail(ErrorKind::limit, "median: size {} is beyond the limit of {}", options.size, largest_median);
  }
  auto window =
      common::checked_window("median", {options.size, options.size}, {}, options.border, options.border_value);
  return options.size == 1 ? Filter() : graph::stage_filter(std::make_shared<MedianStage>(std::move(window)));
}

}  // namespace
}  // namespace rank

Median::Median(const Options& options) : Filter(rank::median_filter(options)) {}

}  // namespace texflow
