#include "apps/python/native/images.hpp"

#include <algorithm>
#include <climits>

namespace texflow::python {
namespace {

constexpr int most_channels = 4;

constexpr std::size_t rank_of(Layout layout) { return layout == Layout::hw ? 2 : 3; }

class Shape {
 public:
  explicit Shape(const Extent& extent) {
    if (extent.count) sides_[rank_++] = *extent.count;
    if (extent.layout == Layout::chw) sides_[rank_++] = extent.type.channels;
    sides_[rank_++] = extent.size.height;
    sides_[rank_++] = extent.size.width;
    if (extent.layout == Layout::hwc) sides_[rank_++] = extent.type.channels;
  }
  [[nodiscard]] std::span<const std::int64_t> sides() const { return {sides_.data(), rank_}; }

 private:
  std::array<std::int64_t, 4> sides_{};
  std::size_t rank_ = 0;
};

Layout evident_layout(std::span<const std::int64_t> shape) {
  const bool first = shape[shape.size() - 3] <= most_channels;
  const bool last = shape.back() <= most_channels;
  if (first != last) return first ? Layout::chw : Layout::hwc;
  const std::string_view n = shape.size() == 4 ? "N" : "";
  require(!first, R"(an array of shape {0} may have its channels first or last; give layout="{1}CHW" or "{1}HWC")",
          ShapeText{shape}, n);
  fail(ErrorKind::invalid_argument, "an array of shape {} has no axis of 1 to 4 channels{}", ShapeText{shape},
       n.empty() ? R"(; for a batch of grey images, give layout="NHW")" : "");
}

Extent extent_of(const Array& array, std::optional<Layout> given) {
  std::span<const std::int64_t> shape = array.shape();
  require(shape.size() >= 2, "an image has a height and a width, but the array's shape is {}", ShapeText{shape});
  if (std::ranges::max(shape) > INT_MAX / most_channels) {
    fail(ErrorKind::limit, "an array of shape {} is too large", ShapeText{shape});
  }
  const Layout layout = shape.size() == 2 ? Layout::hw : given ? *given : evident_layout(shape);
  require(shape.size() <= rank_of(layout) + 1, "an array of shape {} has channels, which its layout leaves out",
          ShapeText{shape});
  Extent extent{.type = {array.sample()}, .layout = layout};
  if (shape.size() > rank_of(layout)) extent.count = static_cast<int>(shape.front());
  shape = shape.last(rank_of(layout));
  const std::size_t rows = layout == Layout::chw ? 1 : 0;
  extent.size = {static_cast<int>(shape[rows + 1]), static_cast<int>(shape[rows])};
  if (layout != Layout::hw) extent.type.channels = static_cast<int>(shape[layout == Layout::chw ? 0 : 2]);
  require(extent.size.width > 0 && extent.size.height > 0, "an image of shape {} is empty", ShapeText{shape});
  require(extent.type.channels >= 1 && extent.type.channels <= most_channels,
          "an image has 1 to 4 channels, but one of shape {} has {}", ShapeText{shape}, extent.type.channels);
  return extent;
}

Images given_or_new(nb::handle out, const Array& like, const Extent& extent) {
  if (out.is_none()) return Images::new_like(like, extent);
  const Array array(out, Array::Access::write);
  std::optional<Images> images = Images::if_shaped(array, extent);
  if (!images) {
    fail(ErrorKind::invalid_argument, "out is {} of shape {}, but the result is {} of shape {}",
         name_of(array.sample()), ShapeText{array.shape()}, name_of(extent.type.sample),
         ShapeText{Shape(extent).sides()});
  }
  return std::move(*images);
}

}  // namespace

std::optional<Layout> layout_named(nb::handle name) {
  if (name.is_none()) return std::nullopt;
  constexpr std::array<std::string_view, 6> names{"HW", "HWC", "CHW", "NHW", "NHWC", "NCHW"};
  std::string_view text;
  const auto* found = nb::try_cast(name, text) ? std::ranges::find(names, text) : names.end();
  if (found == names.end()) {
    fail(ErrorKind::invalid_argument, "a layout is HW, HWC, CHW, NHW, NHWC or NCHW, not {}", nb::repr(name).c_str());
  }
  return static_cast<Layout>((found - names.begin()) % 3);
}

Format format_of(PixelType type) {
  if (type.sample == Sample::f64) fail(ErrorKind::unsupported, "float64 is not supported here; convert it to float32");
  return make_format(static_cast<Depth>(type.sample), type.channels);
}

Images::Images(Array array, const Extent& extent) : array_(std::move(array)), extent_(extent) {
  const std::size_t first = extent.count ? 1 : 0;
  const std::size_t rows = first + (extent.layout == Layout::chw ? 1 : 0);
  const int sample = bytes_of(extent.type.sample);
  const bool has_channels = extent.type.channels > 1;
  channel_stride_ = has_channels ? array_.stride(extent.layout == Layout::chw ? first : rows + 2) : sample;
  const std::int64_t packed_pixel = channel_stride_ == sample ? sample * extent.type.channels : sample;
  pixel_stride_ = extent.size.width > 1 ? array_.stride(rows + 1) : packed_pixel;
  row_stride_ = extent.size.height > 1 ? array_.stride(rows) : packed_pixel * extent.size.width;
  image_stride_ = extent.count > 1 ? array_.stride(0) : 0;
  // A column of planes in which the planes' steps look like those of a pixel's channels.
  if (extent.size.width == 1 && !is_interleaved()) pixel_stride_ = sample;
}

Images Images::to_read(nb::handle object, std::optional<Layout> layout) {
  Array array(object);
  const Extent extent = extent_of(array, layout);
  Images images(std::move(array), extent);
  if (extent.count == 0 || images.is_interleaved() || images.is_planar()) return images;
  return {images.array_.packed(), extent};
}

Images Images::new_like(const Array& like, const Extent& extent) {
  require(extent.layout != Layout::hw || extent.type.channels == 1,
          "a result with {} channels cannot have the layout HW", extent.type.channels);
  return {like.new_like(Shape(extent).sides(), extent.type.sample), extent};
}

std::optional<Images> Images::if_shaped(const Array& array, Extent extent) {
  if (array.sample() != extent.type.sample) return std::nullopt;
  for (const Layout layout : {extent.layout, Layout::hwc, Layout::chw, Layout::hw}) {
    extent.layout = layout;
    const bool holds_channels = layout != Layout::hw || extent.type.channels == 1;
    if (holds_channels && std::ranges::equal(Shape(extent).sides(), array.shape())) return Images(array, extent);
  }
  return std::nullopt;
}

bool Images::is_interleaved() const {
  const int sample = bytes_of(extent_.type.sample);
  return channel_stride_ == sample && pixel_stride_ == std::int64_t{sample} * extent_.type.channels &&
         row_stride_ >= pixel_stride_ * extent_.size.width;
}

bool Images::is_planar() const {
  const std::int64_t row = pixel_stride_ * extent_.size.width;
  return extent_.type.sample != Sample::f64 && pixel_stride_ == bytes_of(extent_.type.sample) && row_stride_ >= row &&
         channel_stride_ >= row_stride_ * (extent_.size.height - 1) + row;
}

bool Images::takes_writes() const {
  return extent_.count == 0 || ((is_interleaved() || is_planar()) && (extent_.count <= 1 || image_stride_ > 0));
}

Size Images::view_size() const {
  return {extent_.size.width * (extent_.type.sample == Sample::f64 ? extent_.type.channels : 1), extent_.size.height};
}

View Images::view(int index) const {
  void* pixels = array_.data() + image_stride_ * index;
  const Format format = extent_.type.sample == Sample::f64 ? Format::s32x2 : format_of(extent_.type);
  const bool interleaved = is_interleaved();
  const std::size_t pitch = interleaved ? row_stride_ : 0;
  const View view = array_.gpu() == Array::host ? View::host(pixels, view_size(), format, pitch)
                                                : View::cuda(pixels, view_size(), format, pitch);
  return interleaved ? view : view.planar(row_stride_, channel_stride_);
}

Tensor Images::tensor() const {
  return (is_interleaved() ? Tensor::nhwc : Tensor::nchw)(view(0), extent_.count.value_or(1), image_stride_);
}

Target::Target(nb::handle out, const Array& like, const Extent& extent) : written_(given_or_new(out, like, extent)) {
  if (!written_.takes_writes()) detour();
}

void Target::keep_apart_from(const Array& input) {
  if (input.gpu() != Array::host && written_.array().may_overlap(input)) detour();
}

void Target::detour() {
  out_ = written_.array();
  written_ = Images::new_like(*out_, written_.extent());
}

nb::object Target::finish() const {
  if (!out_) return written_.array().object();
  out_->assign(written_.array());
  return out_->object();
}

}  // namespace texflow::python
