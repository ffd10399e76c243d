#include "runtime/execution/oversized.hpp"

#include <algorithm>
#include <functional>

#include "runtime/core/host_rows.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/core/view_layout.hpp"
#include "runtime/execution/strips.hpp"

namespace texflow::execution {
namespace {

std::uint64_t pixel_bytes_of(const View& view) { return pixel_count(view.size()) * pixel_bytes(view.format()); }

bool suits_strips(const Items& items) {
  const auto is_plain = [](const View& view) { return view.memory() == Memory::host && view.margin() == Margin{}; };
  return std::ranges::all_of(items.all_inputs, is_plain) && std::ranges::all_of(items.all_outputs, is_plain) &&
         std::ranges::none_of(items.columns, [](const Column& column) { return column.rows.has_value(); });
}

/// The largest view's, and the sum.
std::pair<std::uint64_t, std::uint64_t> item_bytes(const Items& items, int item) {
  std::pair<std::uint64_t, std::uint64_t> bytes;
  for (const std::span<const View> side : {items.inputs(item), items.outputs(item)}) {
    for (const View& view : side)
      bytes = {std::max(bytes.first, pixel_bytes_of(view)), bytes.second + pixel_bytes_of(view)};
  }
  return bytes;
}

}  // namespace

bool outgrows_device(const Items& items, const backend::Abilities& device) {
  if (!suits_strips(items)) return false;
  for (int item = 0; item < items.count; ++item) {
    const auto [largest, all] = item_bytes(items, item);
    if (largest > device.max_allocation || all > device.info.memory_bytes) return true;
  }
  return false;
}

// A batch may have written some of its outputs.
bool may_retry_in_strips(const Items& items) {
  constexpr std::uint64_t several_strips = 64 << 20;
  return items.count == 1 && suits_strips(items) && item_bytes(items, 0).second > several_strips;
}

void run_items_in_strips(PipelineState& pipeline, const Items& items, ItemParameters& parameters) {
  std::vector<StripRun> runs;
  runs.reserve(items.count);
  for (int item = 0; item < items.count; ++item) {
    std::vector<Size> sizes;
    for (const View& input : items.inputs(item)) sizes.push_back(input.size());
    items.about(item, [&] { runs.emplace_back(pipeline, sizes, parameters.of(item), StripOptions{}); });
  }
  for (int item = 0; item < items.count; ++item) {
    StripInputs inputs;
    for (std::size_t i = 0; const View& input : items.inputs(item))
      inputs.in_memory.emplace(pipeline.graph()->inputs[i++], input);
    // A strip must not overwrite rows that a later one reads.
    std::vector<std::pair<Image, View>> set_aside;
    std::vector<RowSink> sinks;
    for (const View& output : items.outputs(item)) {
      const bool in_place = std::ranges::any_of(items.inputs(item), std::bind_front(extents_meet, output));
      sinks.push_back(sink_into(
          in_place ? set_aside.emplace_back(Image(output.size(), output.format()), output).first.view() : output));
    }
    runs[item].run(std::move(inputs), sinks);
    for (const auto& [image, output] : set_aside) copy_host_pixels(image, output);
  }
}

}  // namespace texflow::execution
