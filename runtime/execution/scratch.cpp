#include "runtime/execution/scratch.hpp"

#include <algorithm>

#include "runtime/core/numbers.hpp"

namespace texflow::execution {

void Scratch::reserve(const std::vector<planner::Slot>& slots) {
  for (used_ = 0; used_ < slots.size(); ++used_) {
    const planner::Slot& slot = slots[used_];
    const auto alike = [&](const Block& block) {
      return block.storage == slot.storage && (!block.texture || block.texture->format() == slot.format);
    };
    const auto holds = [&](const Block& block) {
      if (!alike(block) || !block.texture) return alike(block) && block.bytes >= slot.bytes;
      return block.texture->size().width >= slot.size.width && block.texture->size().height >= slot.size.height;
    };
    const auto unused = blocks_.begin() + static_cast<std::ptrdiff_t>(used_);
    auto best = blocks_.end();
    for (auto block = unused; block != blocks_.end(); ++block) {
      if (holds(*block) && (best == blocks_.end() || block->bytes < best->bytes)) best = block;
    }
    if (best != blocks_.end()) {
      std::iter_swap(unused, best);
      continue;
    }

    std::optional<Block> outgrown;
    if (const auto found = std::find_if(unused, blocks_.end(), alike); found != blocks_.end()) {
      before_release_();
      outgrown = std::move(*found);
      outgrown->memory.reset();
      blocks_.erase(found);
    }
    Block block = allocate(slot, outgrown ? &*outgrown : nullptr);
    blocks_.insert(blocks_.begin() + static_cast<std::ptrdiff_t>(used_), std::move(block));
  }
}

// Growing with room to spare keeps ever-changing sizes from allocating each time.
Scratch::Block Scratch::allocate(const planner::Slot& slot, const Block* outgrown) {
  const backend::Abilities& device = context_.abilities();
  if (slot.storage == Storage::buffer) {
    const std::size_t roomy = outgrown == nullptr ? 0 : outgrown->bytes + outgrown->bytes / 2;
    const std::size_t bytes = std::max(slot.bytes, roomy <= device.max_allocation / 4 ? roomy : 0);
    return {.memory = backend::allocate_bytes(context_, bytes), .bytes = bytes};
  }
  Size size = slot.size;
  if (outgrown != nullptr) {
    const auto grown = [](int have, int need) { return need <= have ? have : std::max(need, have + have / 4); };
    const Size before = outgrown->texture->size();
    const Size both{grown(before.width, size.width), grown(before.height, size.height)};
    // One texture for a very wide image and a very tall one would be far larger than either.
    const bool compact = pixel_count(both) <= 4 * std::max(pixel_count(before), pixel_count(size));
    if (compact && device.obstacle(slot.storage, slot.format, both).empty()) size = both;
  }
  auto [view, memory] = backend::allocate_image(context_, size, slot.format, slot.storage);
  return {slot.storage, std::move(memory), pixel_count(size) * pixel_bytes(slot.format), view};
}

kernel::LocatedImage Scratch::locate(const planner::PlanImage& image) const {
  const Block& block = blocks_[image.slot];
  const auto buffer = [&] {
    const Size size = image.scratch_size();
    const Api api = context_.abilities().info.api;
    if (image.traits.planar) {
      const std::size_t pitch = backend::aligned_pitch(size, make_format(depth_of(image.format), 1));
      return backend::linear_view(api, block.memory.get(), size, image.format, 0).planar(pitch);
    }
    // Packed rows cross the bus in one piece.
    const bool packed = (image.input >= 0 || image.output >= 0) && row_bytes(size, image.format) % 16 == 0;
    return backend::linear_view(api, block.memory.get(), size, image.format,
                                packed ? 0 : backend::aligned_pitch(size, image.format));
  };
  const View whole = block.texture ? *block.texture : buffer();
  const Point origin = image.scratch_origin();
  const View view = whole.roi({origin.x, origin.y, image.size.width, image.size.height});
  return {image.traits.margin == Margin{} ? view : view.with_margin(image.traits.margin), whole, origin};
}

void Scratch::share(std::vector<backend::Allocation>& owners) const {
  for (std::size_t index = 0; index < used_; ++index) owners.push_back(blocks_[index].memory);
}

}  // namespace texflow::execution
