#include "runtime/planner/request.hpp"

#include "runtime/core/internals.hpp"

namespace texflow::planner {
namespace {

int alignment_class(std::uint64_t bits) { return bits % 16 == 0 ? 16 : bits % 4 == 0 ? 4 : 1; }

const char* pitch_texture_obstacle(const View& whole, const backend::Abilities& device) {
  if (address_of(whole) % device.texture_base_alignment != 0) return "its address is not aligned for a texture";
  if (whole.pitch() % device.texture_pitch_alignment != 0) return "its pitch is not aligned for a texture";
  return whole.pitch() > device.max_texture_pitch ? "its pitch is too long for a texture" : nullptr;
}

const char* texel_obstacle(const View& whole, const backend::Abilities& device) {
  const std::size_t texel = pixel_bytes(backend::texel_format(whole.format()));
  if (whole.offset() % texel != 0 || whole.pitch() % texel != 0) return "its offset or pitch is not whole texels";
  return (whole.offset() + extent_of(whole)) / texel > device.max_texels ? "it ends beyond the limit of a 1D image"
                                                                         : nullptr;
}

}  // namespace

Placement placement_of(const View& view, const backend::Inspection& inspection, const backend::Abilities& device) {
  Placement placement{
      .size = view.size(),
      .memory = view.memory(),
      .traits = {.planar = view.plane_pitch() != 0, .normalized = inspection.normalized, .margin = view.margin()}};
  const View whole = Internals::outer(view);
  if (is_tiled(view.memory())) {
    placement.traits.alignment =
        alignment_class(static_cast<std::uint64_t>(view.origin().x) * pixel_bytes(view.format()));
  } else if (view.memory() == Memory::cuda_pointer) {
    placement.traits.alignment = alignment_class(address_of(view) | view.pitch() | view.plane_pitch());
    placement.texture_obstacle = pitch_texture_obstacle(whole, device);
  } else if (view.memory() == Memory::opencl_buffer) {
    placement.traits.alignment =
        alignment_class(inspection.host_address | view.offset() | view.pitch() | view.plane_pitch());
    placement.texture_obstacle = texel_obstacle(whole, device);
    const std::size_t pitch_unit = device.texture_pitch_alignment * pixel_bytes(backend::texel_format(view.format()));
    placement.can_alias_image = device.images_alias_buffers && inspection.host_address == 0 && whole.offset() == 0 &&
                                whole.pitch() % pitch_unit == 0 &&
                                whole.pitch() * whole.size().height <= inspection.bytes;
  }
  return placement;
}

Request host_request(const std::vector<Size>& input_sizes) {
  Request request;
  for (const Size size : input_sizes) request.inputs.push_back({.size = size});
  return request;
}

}  // namespace texflow::planner
