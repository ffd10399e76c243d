#include "apps/bench/measure/ring.hpp"

#include <algorithm>
#include <cstring>
#include <opencv2/core.hpp>

#include "apps/bench/measure/pictures.hpp"

namespace texflow::bench {
namespace {

/// Packed pixels in the memory of `whole`, starting `skip` bytes into it.
View packed_view(const View& whole, Size size, Format format, std::size_t skip) {
  const std::size_t offset = whole.offset() + skip;
  return whole.memory() == Memory::cuda_pointer
             ? View::cuda(static_cast<std::byte*>(whole.handle()) + offset, size, format)
             : View::opencl_buffer(static_cast<_cl_mem*>(whole.handle()), size, format, 0, offset);
}

}  // namespace

int sets_beyond_caches(const Device& device, std::size_t bytes) {
  const std::size_t total = std::size_t{device.info().kind == DeviceKind::cpu ? 128U : 512U} << 20;
  return static_cast<int>(std::clamp<std::size_t>((total + bytes - 1) / bytes, 2, 64));
}

Ring::Ring(Device device, const Cell& cell, const std::vector<cv::Mat>& inputs, const Layout& layout)
    : device_(std::move(device)), planar_(cell.planar_output), inputs_(layout.sets) {
  const int planes = planar_ ? channels_of(layout.output_format) : 1;
  const Size stored_size{layout.output_size.width, layout.output_size.height * planes};
  const Format stored_format = planar_ ? make_format(depth_of(layout.output_format), 1) : layout.output_format;
  staging_ = make_mat(stored_size, stored_format);

  for (int set = 0; set < layout.sets; ++set) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const View pixels = view_of(inputs[i]);
      inputs_[set].push_back(allocate(pixels.size(), pixels.format(), layout.input_storage, cell.unaligned));
      device_.copy(set == 0 ? pixels : inputs_[0][i], inputs_[set][i]);
    }
    View stored = allocate(stored_size, stored_format, Storage::buffer, cell.unaligned);
    if (planar_) stored = packed_view(stored, stored_size, stored_format, 0);
    if (set == 0) first_output_ = stored;
    outputs_.push_back(planar_ ? packed_view(stored, layout.output_size, layout.output_format, 0).planar() : stored);
  }
}

View Ring::allocate(Size size, Format format, Storage storage, bool unaligned) {
  if (!unaligned || storage != Storage::buffer) return memory_.emplace_back(device_.allocate(size, format, storage));
  const View whole = memory_.emplace_back(device_.allocate({size.width, size.height + 1}, format));
  return packed_view(whole, size, format, pixel_bytes(format));
}

void Ring::spoil_result() {
  std::memset(staging_.data, 0xff, staging_.total() * staging_.elemSize());  // White, or not a number.
  device_.copy(view_of(staging_), *first_output_);
}

cv::Mat Ring::result() {
  device_.copy(*first_output_, view_of(staging_));
  if (!planar_) return staging_;
  const int height = output(0).size().height;
  std::vector<cv::Mat> planes;
  for (int y = 0; y < staging_.rows; y += height) planes.push_back(staging_.rowRange(y, y + height));
  cv::Mat interleaved;
  cv::merge(planes, interleaved);
  return interleaved;
}

}  // namespace texflow::bench
