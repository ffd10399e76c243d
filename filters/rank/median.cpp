#include <algorithm>
#include <texflow/rank.hpp>

#include "filters/rank/embedded.hpp"
#include "filters/rank/rank_stage.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/core/report.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace rank {
namespace {

/// A window's count must fit 16 bits.
constexpr int largest_median = 255;

class MedianStage final : public RankStage {
 public:
  explicit MedianStage(common::SlidingWindow window) : RankStage("median", std::move(window)) {}

  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override { return bisection(0); }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    std::vector<kernel::Variant> variants;
    if (side() <= 7) {
      for (const int rows : column_heights(situation, side() == 7 ? std::vector{4, 2} : std::vector{8, 4, 16})) {
        variants.push_back(key_variant("network", embedded::median_network, situation, rows));
      }
      return variants;
    }
    if (situation.output.depth() == Depth::u8) {
      variants.push_back(histogram_variant(situation));
      if (kernel::fits(variants.back(), situation.device)) return variants;
    }
    constexpr Size block{32, 8};
    return {{.name = "bisection",
             .code = bisection(block.width),
             .threads = block.width * block.height,
             .block = situation.output.block(block),
             .shared_words = (block.width + side() - 1) * (block.height + side() - 1),
             .pattern = kernel::Pattern::gather}};
  }

 private:
  [[nodiscard]] int side() const { return window().size.width; }

  /// `across` is the width of a group's block, or 0 for no shared memory.
  [[nodiscard]] kernel::Code bisection(int across) const {
    kernel::Code code = window_code(embedded::median_bisection);
    code.defines.emplace_back("TILED", across);
    return code;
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
