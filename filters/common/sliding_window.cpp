#include "filters/common/sliding_window.hpp"

#include <algorithm>
#include <numeric>

#include "filters/common/embedded.hpp"
#include "filters/common/options.hpp"
#include "filters/common/strips.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/kernel/footprint.hpp"

namespace texflow::common {

std::pair<SlidingWindow, SlidingWindow> SlidingWindow::factor(Size first) const {
  const Size rest{size.width - first.width, size.height - first.height};
  return {{first, anchor, border, border_value, {growth.width + rest.width, growth.height + rest.height}},
          {.size = {rest.width + 1, rest.height + 1}, .growth = {-rest.width, -rest.height}}};
}

SlidingWindow checked_window(std::string_view name, Size size, std::optional<Point> anchor, Border border,
                             const Numbers& border_value) {
  require(size.width >= 1 && size.height >= 1, "{}: size must be at least 1x1, not {}", name, to_string(size));
  if (size.width > max_window_side || size.height > max_window_side) {
    fail(ErrorKind::limit, "{}: size {} is beyond the limit of {} a side", name, to_string(size), max_window_side);
  }
  check_border(name, border, border_value);
  return {size, checked_anchor(name, anchor, size), border, border_value};
}

int common_span(const kernel::Situation& situation) {
  return std::lcm(situation.inputs.front().span(), situation.output.span());
}

Size SlidingStage::output_size(std::span<const kernel::Operand> inputs, const kernel::OptionReader& /*options*/) const {
  return {inputs.front().size.width + window_.growth.width, inputs.front().size.height + window_.growth.height};
}

std::optional<kernel::Footprint> SlidingStage::footprint(const kernel::Situation& /*whole*/) const {
  return kernel::window_footprint(window_.size.height, window_.anchor.y, window_.border);
}

std::string SlidingStage::workload(const kernel::Situation& /*situation*/) const { return to_string(window_.size); }

kernel::Code SlidingStage::window_code(Source source) const {
  return {.source = source,
          .defines = {{"WINDOW_WIDTH", window_.size.width},
                      {"WINDOW_HEIGHT", window_.size.height},
                      {"ANCHOR_X", window_.anchor.x},
                      {"ANCHOR_Y", window_.anchor.y}},
          .ports = {{.border = window_.border, .border_value = window_.border_value, .reads_margin = true}}};
}

kernel::Variant SlidingStage::strip_variant(kernel::Code code, const kernel::Situation& situation, Size strip) {
  code.defines.insert(code.defines.end(), {{"STRIP_WIDTH", strip.width}, {"STRIP_ROWS", strip.height}});
  return common::strip_variant(std::move(code), situation, strip);
}

int SlidingStage::skew(const kernel::Operand& input) const {
  const int left = window_.anchor.x * input.channels();
  return round_up(left, input.span()) - left;
}

kernel::Variant SlidingStage::block_variant(std::string name, Source source, const kernel::Situation& situation,
                                            kernel::Block block, int staged_pitch, int tile_rows) const {
  const kernel::Operand& input = situation.inputs.front();
  const kernel::Operand& output = situation.output;
  kernel::Code code = window_code(source);
  kernel::Port& port = code.ports.front();
  port.span = input.span();
  port.reach = std::max(window_.anchor.x, window_.size.width - 1 - window_.anchor.x + window_.growth.width);
  port.tile.samples = round_up(skew(input) + block.samples + (window_.size.width - 1) * input.channels(), port.span);
  port.tile.rows = tile_rows > 0 ? tile_rows : block.rows + window_.size.height - 1;
  port.tile.pitch = round_up(port.tile.samples * sample_bytes(input.depth()) / 4, 4);
  if (staged_pitch == 0) staged_pitch = block.samples * sample_bytes(output.depth()) / 4;

  const int tile_words = port.tile.words();
  code.uses.push_back(embedded::staged_block);
  code.defines.insert(code.defines.end(), {{"BLOCK_SAMPLES", block.samples},
                                           {"BLOCK_ROWS", block.rows},
                                           {"SKEW", skew(input)},
                                           {"TILE_WORDS", tile_words},
                                           {"STAGED_PITCH", staged_pitch}});
  return {.name = std::move(name),
          .code = std::move(code),
          .block = block,
          .shared_words = tile_words + block.rows * staged_pitch,
          .span = output.span()};
}

}  // namespace texflow::common
