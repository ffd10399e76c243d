#include "tests/support/conformance/staging.hpp"

#include <cstring>
#include <stdexcept>

#include "runtime/backend/abilities.hpp"

namespace texflow::test {
namespace {

/// With an odd width in all.
Margin unaligned_guards(int width) { return {1, 1, 2 + width % 2, 1}; }

cv::Mat guarded(Size size, Format format, Margin guards) {
  cv::Mat parent(guards.top + size.height + guards.bottom, guards.left + size.width + guards.right, cv_type(format));
  std::memset(parent.data, guard_byte, parent.total() * parent.elemSize());
  return parent;
}

}  // namespace

Size inner_size(const cv::Mat& pixels, Margin margin) {
  return {pixels.cols - margin.left - margin.right, pixels.rows - margin.top - margin.bottom};
}

StagedImage::StagedImage(Size size, Format format, Margin guards, const cv::Mat& pixels, const Case& tested,
                         Device device)
    : device_(std::move(device)),
      format_(format),
      inside_(guards.left, guards.top, size.width, size.height),
      host_parent_(guarded(size, format, guards)),
      parent_(place_parent(tested)),
      view_(parent_.roi({guards.left, guards.top, size.width, size.height})) {
  if (!pixels.empty()) pixels.copyTo(host_parent_(inside_));
  if (memory_) device_.copy(host_view(host_parent_), parent_);
}

View StagedImage::host_view(const cv::Mat& mat) const { return View::host(mat.data, size_of(mat), format_, mat.step); }

View StagedImage::place_parent(const Case& tested) {
  if (tested.place == Place::host) return host_view(host_parent_);
  const Size size = size_of(host_parent_);
  const Format format = format_;
  const Storage asked = tested.options.storage.value();
  const Storage storage = device_.supports(asked, format, size) ? asked : Storage::buffer;
  const View allocated = memory_.emplace(device_.allocate(size, format, storage)).view();
  if (tested.place == Place::device || backend::is_tiled(storage)) return allocated;
  return allocated.memory() == Memory::cuda_pointer
             ? View::cuda(allocated.handle(), size, format)
             : View::opencl_buffer(static_cast<_cl_mem*>(allocated.handle()), size, format);
}

StagedImage StagedImage::input(const cv::Mat& pixels, const Case& tested, const Device& device) {
  const Margin guards = tested.place == Place::device ? Margin{} : unaligned_guards(pixels.cols);
  const Format format = tested.input_format(pixels);
  StagedImage staged(size_of(pixels), format, guards, depth_of(format) == Depth::bf16 ? bfloat_bits(pixels) : pixels,
                     tested, device);
  const Size size = inner_size(pixels, tested.margin);
  staged.view_ =
      staged.view_.roi({tested.margin.left, tested.margin.top, size.width, size.height}).with_margin(tested.margin);
  return staged;
}

StagedImage StagedImage::output(Size size, Format format, const Case& tested, const Device& device) {
  const Margin guards = tested.place == Place::device ? Margin{.right = 16, .bottom = 1} : unaligned_guards(size.width);
  return {size, format, guards, cv::Mat(), tested, device};
}

cv::Mat StagedImage::read_back() const {
  cv::Mat parent = host_parent_.clone();
  if (memory_) device_.copy(parent_, host_view(parent));
  cv::Mat pixels = parent(inside_).clone();

  guarded(size_of(pixels), format_of(pixels), {}).copyTo(parent(inside_));
  const cv::Mat bytes(parent.rows, static_cast<int>(parent.step), CV_8U, parent.data);
  std::vector<cv::Point> changed;
  cv::findNonZero(bytes != guard_byte, changed);
  if (changed.empty()) return depth_of(format_) == Depth::bf16 ? from_bfloat_bits(pixels) : pixels;
  throw std::runtime_error(fmt::format("wrote {} bytes outside the output, first at {},{}", changed.size(),
                                       changed[0].x / static_cast<int>(parent.elemSize()) - inside_.x,
                                       changed[0].y - inside_.y));
}

}  // namespace texflow::test
