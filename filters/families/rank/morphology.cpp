#include <algorithm>
#include <array>
#include <cmath>
#include <texflow/rank.hpp>

#include "filters/families/rank/embedded.hpp"
#include "filters/families/rank/morphology_steps.hpp"
#include "filters/families/rank/rank_stage.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/limits.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"
#include "runtime/kernel/footprint.hpp"

namespace texflow {
namespace rank {
namespace {

enum class Keep : std::uint8_t { least, greatest };

class MorphologyStage final : public RankStage {
 public:
  MorphologyStage(std::string name, Keep keep, common::SlidingWindow window, Element element)
      : RankStage(std::move(name), std::move(window)), keep_(keep), element_(std::move(element)) {}

  [[nodiscard]] std::string workload(const kernel::Situation& situation) const override {
    return RankStage::workload(situation) +
           (is_rectangle(element_, window().size) ? "" : fmt::format("/{}", element_.size()));
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    return runs_code(embedded::morphology_direct);
  }

  /// A rectangle too large for a tile is its row, then its column. Such a line is a piece of it, then a comb.
  [[nodiscard]] std::vector<kernel::StagePtr> split(const kernel::Situation& situation) const override {
    const Size size = window().size;
    if (!is_rectangle(element_, size) || suits_tile(size, situation)) return {};
    const auto part = [this](common::SlidingWindow part_window, Element element = {}) {
      if (element.empty()) element = shaped_element(Shape::rect, part_window.size, {});
      return std::make_shared<MorphologyStage>(name(), keep_, std::move(part_window), std::move(element));
    };
    if (size.width > 1 && size.height > 1) {
      const auto [row, column] = window().factor({size.width, 1});
      return {part(row), part(column)};
    }

    const int length = std::max(size.width, size.height);
    const auto line = [&](int pixels) { return size.width > 1 ? Size{pixels, 1} : Size{1, pixels}; };
    int piece = length;
    while (piece > 1 && !suits_tile(line(piece), situation)) piece = divide_up(piece, 2);
    if (piece == 1) return {};
    Element comb;
    for (int start = 0; start < length; start += piece) {
      const Size place = line(std::min(start, length - piece) + 1);
      comb.push_back({place.width - 1, place.height - 1, 1});
    }
    const auto [first, rest] = window().factor(line(piece));
    return {part(first), part(rest, comb)};
  }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    const Size size = window().size;
    // A tile for a few pixels far apart would be nearly all waste.
    const bool sparse = std::ranges::all_of(element_, [](const Run& run) { return run.length == 1; }) &&
                        element_.size() * 16 <= pixel_count(size) && !suits_tile(size, situation);
    if (sparse) return {};
    std::vector<kernel::Variant> variants;
    if (situation.device.is_cpu()) {
      kernel::Code code = runs_code(embedded::morphology_strips);
      code.parts = {embedded::rank_lanes};
      const int width = 1024 / sample_bytes(situation.output.depth());
      variants.push_back(strip_variant(std::move(code), situation, {width, 64}));
    }
    for (const int rows : column_heights(situation, {8, 4, 16})) {
      variants.push_back(std::max(size.width, size.height) <= 7 ? small_variant(situation, rows)
                                                                : doubling_variant(situation, rows));
      variants.back().code.defines.emplace_back("DILATE", keep_ == Keep::greatest);
    }
    return variants;
  }

 private:
  [[nodiscard]] kernel::Code runs_code(Source source) const {
    std::vector<int> runs;
    for (const Run& run : element_) runs.insert(runs.end(), {run.x, run.y, run.length});
    kernel::Code code = window_code(source);
    code.defines.emplace_back("DILATE", keep_ == Keep::greatest);
    code.arguments = [runs](kernel::Arguments& arguments) {
      arguments.set_int("run_count", static_cast<int>(runs.size() / 3));
      arguments.set_table("runs", runs);
    };
    return code;
  }

  /// Whether the default block's tile, rounded to spans, leaves room for several groups.
  static bool suits_tile(Size size, const kernel::Situation& situation) {
    constexpr std::size_t block_bytes = std::size_t{key_words} * 4;
    constexpr std::size_t block_rows = std::size_t{key_bands} * 8;
    const std::size_t pixel = pixel_bytes(situation.output.format);
    const std::size_t tile = (block_bytes + (size.width + 5) * pixel + 32) * (block_rows + size.height - 1);
    return tile + block_bytes * block_rows <= std::min(std::size_t{56} << 10, situation.device.max_shared_bytes);
  }

  [[nodiscard]] kernel::Variant small_variant(const kernel::Situation& situation, int rows) const {
    std::array<int, 2> bits{};
    for (const Run& run : element_) bits.at(run.y / 4) |= ((1 << run.length) - 1) << (run.y % 4 * 7 + run.x);
    kernel::Variant variant = key_variant("small", embedded::morphology_small, situation, rows);
    variant.code.defines.insert(variant.code.defines.end(), {{"UPPER_ROWS", bits[0]}, {"LOWER_ROWS", bits[1]}});
    return variant;
  }

  [[nodiscard]] kernel::Variant doubling_variant(const kernel::Situation& situation, int rows) const {
    const kernel::Operand& input = situation.inputs.front();
    kernel::Variant variant = key_variant("doubling", embedded::morphology_doubling, situation, rows);
    if (!kernel::fits(variant, situation.device)) return variant;
    variant.code.arguments = [program = doubling_steps(element_, window().size, variant.code.ports.front().tile,
                                                       skew(input) * sample_bytes(input.depth()),
                                                       pixel_bytes(input.format))](kernel::Arguments& arguments) {
      arguments.set_int("step_count", static_cast<int>(program.steps.size() / 4));
      arguments.set_table("steps", program.steps);
      arguments.set_table("taps", program.taps);
    };
    return variant;
  }

  Keep keep_;
  Element element_;
};

/// Very many turns of an element that holds its anchor. Once every pixel has reached all that it can, more change
/// nothing.
class TurnsStage final : public kernel::Stage {
 public:
  /// With `spreads`, the element also holds the anchor's four neighbours.
  TurnsStage(kernel::StagePtr once, int turns, bool spreads)
      : Stage(once->name(), Kind::neighbourhood), once_(std::move(once)), turns_(turns), spreads_(spreads) {}

  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    fail(ErrorKind::unsupported, "{}: it has no form that gives one pixel", name());
  }
  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& whole) const override {
    std::optional<kernel::Footprint> all = once_->footprint(whole);
    if (all) all->reach = static_cast<int>(std::min(1.0 * all->reach * turns_, 1.0 * whole.output.size.height));
    return all;
  }
  [[nodiscard]] bool splits_by_sizes() const override { return true; }
  [[nodiscard]] std::vector<kernel::StagePtr> split(const kernel::Situation& situation) const override {
    const Size size = situation.fitted ? situation.output.size : Size{limits::usual_side, limits::usual_side};
    const std::uint64_t enough = spreads_ ? size.width + size.height : pixel_count(size) + 1;
    return {std::min<std::uint64_t>(turns_, enough), once_};
  }

 private:
  kernel::StagePtr once_;
  int turns_;
  bool spreads_;
};

Size drawn_size(const std::string& name, const std::vector<std::vector<double>>& rows) {
  for (const auto& row : rows) {
    require(row.size() == rows.front().size(), "{}: the rows of element must be equally long, not {} and {}", name,
            rows.front().size(), row.size());
  }
  return {static_cast<int>(rows.front().size()), static_cast<int>(rows.size())};
}

Filter morphology_filter(const std::string& name, Keep keep, const MorphologyOptions& options) {
  require(options.iterations >= 0, "{}: iterations must not be negative, but is {}", name, options.iterations);
  require(options.shape <= Shape::cross, "{}: shape must be rect, ellipse or cross", name);
  const bool drawn = !options.element.empty();
  // Without a border, the outside holds the value that never wins.
  const Numbers outside = options.border ? options.border_value : keep == Keep::least ? HUGE_VAL : -HUGE_VAL;
  common::SlidingWindow window =
      common::checked_window(name, drawn ? drawn_size(name, options.element) : options.size, options.anchor,
                             options.border.value_or(Border::constant), outside);
  Element element = drawn ? drawn_element(options.element) : shaped_element(options.shape, window.size, window.anchor);
  require(!element.empty(), "{}: element must hold a value that is not 0", name);
  std::int64_t taps = 0;
  for (const Run& run : element) taps += run.length;
  if (taps > limits::taps_2d && !is_rectangle(element, window.size)) {
    fail(ErrorKind::limit, "{}: an element of {} pixels is beyond the limit of {}; only a rectangle may have more",
         name, taps, limits::taps_2d);
  }

  // As in OpenCV, a repeated rectangle is one larger rectangle.
  int turns = options.iterations;
  const std::int64_t reach = std::max(window.size.width, window.size.height) - 1;
  if (turns > 1 && is_rectangle(element, window.size) && reach * turns < common::max_window_side) {
    window.size = {(window.size.width - 1) * turns + 1, (window.size.height - 1) * turns + 1};
    window.anchor = {window.anchor.x * turns, window.anchor.y * turns};
    element = shaped_element(Shape::rect, window.size, window.anchor);
    turns = 1;
  }
  const auto once = std::make_shared<MorphologyStage>(name, keep, window, element);
  const auto holds = [&](int right, int down) {
    const Point at{window.anchor.x + right, window.anchor.y + down};
    return std::ranges::any_of(
        element, [&](const Run& run) { return run.y == at.y && at.x >= run.x && at.x < run.x + run.length; });
  };
  constexpr int many_turns = 4096;
  if (turns > many_turns && turns <= limits::stages && holds(0, 0)) {
    const bool spreads = holds(-1, 0) && holds(1, 0) && holds(0, -1) && holds(0, 1);
    return graph::stage_filter(std::make_shared<TurnsStage>(once, turns, spreads));
  }
  return turns == 1 ? graph::stage_filter(once) : graph::stage_filter(once).times(turns);
}

}  // namespace
}  // namespace rank

Erode::Erode(const Options& options) : Filter(rank::morphology_filter("erode", rank::Keep::least, options)) {}

Dilate::Dilate(const Options& options) : Filter(rank::morphology_filter("dilate", rank::Keep::greatest, options)) {}

Open::Open(const Options& options)
    : Filter(rank::morphology_filter("open", rank::Keep::least, options) |
             rank::morphology_filter("open", rank::Keep::greatest, options)) {}

Close::Close(const Options& options)
    : Filter(rank::morphology_filter("close", rank::Keep::greatest, options) |
             rank::morphology_filter("close", rank::Keep::least, options)) {}

}  // namespace texflow
