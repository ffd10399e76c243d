#include "runtime/execution/overlaps.hpp"

#include <algorithm>

#include "runtime/backend/transfer.hpp"
#include "runtime/core/internals.hpp"

namespace texflow::execution {

OverlapCheck::Range OverlapCheck::range_of(const View& view, const backend::Inspection& inspection) {
  const auto root = reinterpret_cast<std::uintptr_t>(inspection.root);
  if (!is_tiled(view.memory())) {
    const std::uint64_t start = inspection.root_offset + view.offset();
    return {root, start, start + extent_of(view)};
  }
  if (inspection.bytes > 0) return {root, inspection.root_offset, inspection.root_offset + inspection.bytes};
  const auto top = static_cast<std::uint64_t>(view.origin().y);
  return {root, top, top + view.size().height};
}

template <class Visit>
void OverlapCheck::each_meeting(const Range& range, std::size_t count, const Visit& visit) const {
  for (; count > 0 && outputs_[count - 1].root == range.root && outputs_[count - 1].reach > range.start; --count) {
    if (outputs_[count - 1].end > range.start) visit(outputs_[count - 1]);
  }
}

void OverlapCheck::check(const Items& items, std::span<const backend::Inspection> inspections,
                         const IsHarmless& is_harmless) {
  const auto inspection_of = [&](int item, std::size_t view) -> const backend::Inspection& {
    return inspections[item * (items.inputs_each + items.outputs_each) + view];
  };
  const auto meets = [&](const Range& output, const View& view, const backend::Inspection& inspection) {
    return backend::overlap(items.outputs(output.item)[output.index],
                            inspection_of(output.item, items.inputs_each + output.index), view, inspection);
  };
  const auto start_of = [](const Range& range) { return std::pair(range.root, range.start); };

  outputs_.clear();
  for (int item = 0; item < items.count; ++item) {
    for (std::size_t index = 0; const View& view : items.outputs(item)) {
      Range& range = outputs_.emplace_back(range_of(view, inspection_of(item, items.inputs_each + index)));
      range.item = item;
      range.index = index++;
    }
  }
  if (!std::ranges::is_sorted(outputs_, {}, start_of)) std::ranges::sort(outputs_, {}, start_of);
  for (std::size_t place = 0; place < outputs_.size(); ++place) {
    Range& own = outputs_[place];
    const bool continues = place > 0 && outputs_[place - 1].root == own.root;
    own.reach = std::max(own.end, continues ? outputs_[place - 1].reach : 0);
    each_meeting(own, place, [&](const Range& other) {
      if (!meets(other, items.outputs(own.item)[own.index], inspection_of(own.item, items.inputs_each + own.index)))
        return;
      items.about(std::max(own.item, other.item), [&] {
        require(own.item == other.item, "its output overlaps that of item {}", std::min(own.item, other.item));
        fail(ErrorKind::invalid_argument, "outputs {} and {} overlap", std::min(own.index, other.index),
             std::max(own.index, other.index));
      });
    });
  }

  for (int item = 0; item < items.count; ++item) {
    for (std::size_t input = 0; input < items.inputs_each; ++input) {
      const View& view = items.inputs(item)[input];
      std::optional<View> with_margin;
      const View& whole = view.margin() == Margin{} ? view : with_margin.emplace(Internals::outer(view));
      const Range range = range_of(whole, inspection_of(item, input));
      if (std::pair(range.root, range.start) >= std::pair(outputs_.back().root, outputs_.back().reach)) continue;
      if (std::pair(range.root, range.end) <= start_of(outputs_.front())) continue;
      const auto after = std::ranges::lower_bound(outputs_, std::pair(range.root, range.end), {}, start_of);
      each_meeting(range, after - outputs_.begin(), [&](const Range& output) {
        if (!meets(output, whole, inspection_of(item, input))) return;
        items.about(output.item, [&] {
          require(output.item == item, "output {} overlaps an input of item {}; give it other memory", output.index,
                  item);
          // Host inputs are uploaded before anything is written.
          require(whole.memory() == Memory::host || is_harmless(item, input, output.index),
                  "output {} overlaps input {}, which would still be read while it is written; give it other memory",
                  output.index, input);
        });
      });
    }
  }
}

}  // namespace texflow::execution
