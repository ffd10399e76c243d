#include "runtime/planner/request.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::planner {
namespace {

int alignment_class(std::uint64_t bits) { return bits % 16 == 0 ? 16 : bits % 4 == 0 ? 4 : 1; }

const char* pitch_texture_obstacle(const View& whole, const backend::Abilities& device) {
  // Alignments are powers of two, and a division would show in a batch's time.
  if ((address_of(whole) & (device.texture_base_alignment - 1)) != 0) return "its address is not aligned for a texture";
  if ((whole.pitch() & (device.texture_pitch_alignment - 1)) != 0) return "its pitch is not aligned for a texture";
  return whole.pitch() > device.max_texture_pitch ? "its pitch is too long for a texture" : nullptr;
}

const char* texel_obstacle(const View& whole, const backend::Abilities& device) {
  const std::size_t texel = pixel_bytes(backend::texel_format(whole.format()));
  if (whole.offset() % texel != 0 || whole.pitch() % texel != 0) return "its offset or pitch is not whole texels";
  return (whole.offset() + extent_of(whole)) / texel > device.max_texels ? "it ends beyond the limit of a 1D image"
                                                                         : nullptr;
}

}  // namespace

void Placement::describe(const View& view, const backend::Inspection& inspection, const backend::Abilities& device) {
  size = view.size();
  memory = view.memory();
  traits = {.planar = view.plane_pitch() != 0, .normalized = inspection.normalized, .margin = view.margin()};
  texture_obstacle = nullptr;
  can_alias_image = false;
  std::optional<View> with_margin;
  const View& whole = view.margin() == Margin{} ? view : with_margin.emplace(Internals::outer(view));
  if (is_tiled(view.memory())) {
    traits.alignment = alignment_class(static_cast<std::uint64_t>(view.origin().x) * pixel_bytes(view.format()));
  } else if (view.memory() == Memory::cuda_pointer) {
    traits.alignment = alignment_class(address_of(view) | view.pitch() | view.plane_pitch());
    texture_obstacle = pitch_texture_obstacle(whole, device);
  } else if (view.memory() == Memory::opencl_buffer) {
    traits.alignment = alignment_class(inspection.host_address | view.offset() | view.pitch() | view.plane_pitch());
    texture_obstacle = texel_obstacle(whole, device);
    const std::size_t pitch_unit = device.texture_pitch_alignment * pixel_bytes(backend::texel_format(view.format()));
    can_alias_image = device.images_alias_buffers && inspection.host_address == 0 && whole.offset() == 0 &&
                      whole.pitch() % pitch_unit == 0 && whole.pitch() * whole.size().height <= inspection.bytes;
  }
}

void Placement::weaken_for(const Placement& other) {
  traits.alignment = std::min(traits.alignment, other.traits.alignment);
  if (texture_obstacle == nullptr) texture_obstacle = other.texture_obstacle;
  can_alias_image = can_alias_image && other.can_alias_image;
}

int size_class(Size size) {
  const auto scaled = static_cast<std::uint64_t>(static_cast<double>(pixel_count(size)) * std::numbers::sqrt2);
  return static_cast<int>(std::bit_width(scaled)) - 1;
}

void Request::forgo_textures() {
  for (auto* side : {&inputs, &outputs}) {
    for (Placement& placement : *side) {
      if (placement.memory == Memory::host) continue;
      placement.texture_obstacle = "a prepared pipeline serves any address";
      placement.can_alias_image = false;
    }
  }
}

void Request::forgo_alignment() {
  for (auto* side : {&inputs, &outputs}) {
    for (Placement& placement : *side) placement.traits.alignment = placement.memory == Memory::host ? 16 : 1;
  }
}

bool Request::serves_views(const Request& other) const {
  if (fitted != other.fitted || batched != other.batched || on_device != other.on_device) return false;
  if (reach == Reach::exact ? sizes != other.sizes : reach != other.reach) return false;
  const auto is_same = [this](const Placement& own, Placement theirs) {
    if (reach == Reach::size_class && size_class(own.size) != size_class(theirs.size)) return false;
    theirs.size = own.size;
    return own == theirs;
  };
  return std::ranges::equal(inputs, other.inputs, is_same) && std::ranges::equal(outputs, other.outputs, is_same);
}

}  // namespace texflow::planner
