#include "runtime/execution/scratch.hpp"

#include <algorithm>

#include "runtime/core/internals.hpp"
#include "runtime/core/limits.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::execution {

namespace {

/// An item starts on a cache line.
std::size_t next_start(const planner::Slot& used) {
  return used.storage == Storage::buffer ? round_up<std::size_t>(used.bytes, 128) : used.size.height;
}

}  // namespace

void Scratch::begin(const planner::Plan& plan) {
  plan_ = &plan;
  starts_.clear();
  wave_.clear();
  for (const planner::Slot& slot : plan.slots) wave_.push_back({slot.storage, slot.format});
}

bool Scratch::add(std::span<const Size> sizes) {
  if (wave_.empty()) return true;
  const backend::Abilities& device = context_.abilities();
  plan_->measure(sizes, next_);
  std::uint64_t bytes = 0;
  for (std::size_t index = 0; index < wave_.size(); ++index) {
    planner::Slot& slot = next_[index];
    if (slot.storage == Storage::buffer) {
      slot.bytes += next_start(wave_[index]);
    } else {
      slot.size = {std::max(slot.size.width, wave_[index].size.width), wave_[index].size.height + slot.size.height};
      slot.bytes = backend::aligned_pitch(slot.size, slot.format) * slot.size.height;
      // Further down, a float is coarser than the texture unit's fraction.
      constexpr int precise_rows = 16384;
      const bool fits =
          slot.size.height <= precise_rows && device.obstacle(slot.storage, slot.format, slot.size).empty();
      if (!fits && !starts_.empty()) return false;
    }
    bytes += slot.bytes;
  }
  if (bytes > std::min(limits::wave_scratch_bytes, device.max_allocation / 2) && !starts_.empty()) return false;
  for (const planner::Slot& used : wave_) starts_.push_back(next_start(used));
  wave_.swap(next_);
  return true;
}

void Scratch::reserve() {
  for (used_ = 0; used_ < wave_.size(); ++used_) {
    const planner::Slot& slot = wave_[used_];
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

kernel::LocatedImage Scratch::locate(const planner::PlanImage& image, Size pixels, std::size_t place) const {
  const Block& block = blocks_[image.slot];
  const std::size_t start = starts_[place * wave_.size() + image.slot];
  const auto buffer = [&] {
    const Size size = image.scratch_size(pixels);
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
  const View whole = block.texture ? *block.texture : Internals::advanced(buffer(), start);
  const Point origin{image.scratch_origin().x,
                     image.scratch_origin().y + (block.texture ? static_cast<int>(start) : 0)};
  const View view = whole.roi({origin.x, origin.y, pixels.width, pixels.height});
  return {image.traits.margin == Margin{} ? view : view.with_margin(image.traits.margin), whole, origin};
}

void Scratch::release() {
  before_release_();
  blocks_.clear();
  used_ = 0;
}

void Scratch::share(std::vector<backend::Allocation>& owners) const {
  for (std::size_t index = 0; index < used_; ++index) owners.push_back(blocks_[index].memory);
}

}  // namespace texflow::execution
