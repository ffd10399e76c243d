// Plain values, views, images, errors and messages.
#include <array>
#include <string>
#include <texflow/error.hpp>
#include <texflow/image.hpp>
#include <texflow/log.hpp>
#include <texflow/types.hpp>
#include <texflow/version.hpp>
#include <texflow/view.hpp>
#include <type_traits>

#include "check.hpp"

CASE(version) {
  static_assert(TEXFLOW_VERSION_MAJOR == 1);
  EXPECT(tf::version() == "1." + std::to_string(TEXFLOW_VERSION_MINOR) + '.' + std::to_string(TEXFLOW_VERSION_PATCH));
}

CASE(formats) {
  using tf::Depth, tf::Format;
  const std::array depths{Depth::u8, Depth::u16, Depth::s16, Depth::f16, Depth::f32};
  const std::array names{"u8", "u16", "s16", "f16", "f32"};
  const std::array bytes{1, 2, 2, 2, 4};
  const std::array all{Format::u8x1,  Format::u8x2,  Format::u8x3,  Format::u8x4,  Format::u16x1,
                       Format::u16x2, Format::u16x3, Format::u16x4, Format::s16x1, Format::s16x2,
                       Format::s16x3, Format::s16x4, Format::f16x1, Format::f16x2, Format::f16x3,
                       Format::f16x4, Format::f32x1, Format::f32x2, Format::f32x3, Format::f32x4};
  for (int i = 0; i < 20; ++i) {
    const Depth depth = depths.at(i / 4);
    const int channels = i % 4 + 1;
    EXPECT(tf::make_format(depth, channels) == all.at(i));
    EXPECT(tf::depth_of(all.at(i)) == depth && tf::channels_of(all.at(i)) == channels);
    EXPECT(tf::sample_bytes(depth) == bytes.at(i / 4) && tf::pixel_bytes(all.at(i)) == bytes.at(i / 4) * channels);
    EXPECT(tf::to_string(depth) == names.at(i / 4));
    EXPECT(tf::to_string(all.at(i)) == names.at(i / 4) + ('x' + std::to_string(channels)));
  }
  static_assert(tf::pixel_bytes(Format::f32x3) == 12);
  EXPECT_ERROR(invalid_argument, tf::make_format(Depth::u8, 5));
  EXPECT_ERROR(invalid_argument, tf::make_format(static_cast<Depth>(64), 1));
}

CASE(borders_and_storages) {
  using tf::Border, tf::Storage;
  EXPECT(to_string(Border::reflect101) == "reflect101" && to_string(Border::reflect) == "reflect");
  EXPECT(to_string(Border::replicate) == "replicate" && to_string(Border::wrap) == "wrap");
  EXPECT(to_string(Border::constant) == "constant");
  EXPECT(to_string(Storage::array) == "array" && to_string(Storage::pitch) == "pitch");
  EXPECT(to_string(Storage::image) == "image" && to_string(Storage::texel) == "texel");
  EXPECT(to_string(Storage::buffer) == "buffer");
  EXPECT_ERROR(invalid_argument, to_string(static_cast<Storage>(200)));
}

CASE(coordinates) {
  EXPECT(tf::Size{.width = 1, .height = 2} == tf::Size{1, 2} && tf::Size{} == tf::Size{0, 0});
  EXPECT(tf::Point{.x = 1, .y = 2} == tf::Point{1, 2} && tf::Point{} == tf::Point{0, 0});
  EXPECT(tf::Rect{.x = 1, .y = 2, .width = 3, .height = 4} == tf::Rect{1, 2, 3, 4});
  EXPECT(tf::Margin{.left = 1, .top = 2, .right = 3, .bottom = 4} == tf::Margin{1, 2, 3, 4});
  EXPECT(tf::Rect{} == tf::Rect{0, 0, 0, 0} && tf::Margin{} == tf::Margin{0, 0, 0, 0});
  EXPECT(tf::to_string(tf::Size{640, 480}) == "640x480");
}

CASE(views) {
  using tf::Memory, tf::View;
  constexpr tf::Format format = tf::Format::u8x3;
  std::array<std::uint8_t, 128> bytes{};
  const void* fixed = bytes.data();

  const View whole = View::host(bytes.data(), {8, 4}, format, 32);
  EXPECT(whole.memory() == Memory::host && whole.handle() == bytes.data() && whole.writable());
  EXPECT(whole.size() == tf::Size{8, 4} && whole.format() == format && whole.pitch() == 32);
  EXPECT(whole.offset() == 0 && whole.plane_pitch() == 0 && whole.margin() == tf::Margin{});
  EXPECT(View::host(fixed, {8, 4}, format).pitch() == 24 && !View::host(fixed, {8, 4}, format).writable());

  const View part = whole.roi({2, 1, 4, 2}).with_margin({2, 1, 2, 1});
  EXPECT(part.size() == tf::Size{4, 2} && part.offset() == 38 && part.margin() == tf::Margin{2, 1, 2, 1});
  EXPECT(whole.planar().pitch() == 8 && whole.planar().plane_pitch() == 32);
  EXPECT(whole.planar(10, 40).pitch() == 10 && whole.planar(10, 40).plane_pitch() == 40);
  EXPECT_ERROR(invalid_argument, whole.roi({6, 0, 4, 1}));
  // The negative stride of a bottom-up bitmap.
  EXPECT_ERROR(invalid_argument, View::host(fixed, {8, 4}, format, static_cast<std::size_t>(-24)));
  EXPECT_ERROR(invalid_argument, whole.planar(static_cast<std::size_t>(-8)));
  EXPECT_ERROR(invalid_argument, whole.planar(8, static_cast<std::size_t>(-32)));

  // Making a view does not touch its memory, so any address will do for these.
  void* handle = bytes.data();
  EXPECT(View::cuda(handle, {8, 4}, format).memory() == Memory::cuda_pointer);
  EXPECT(View::cuda(handle, {8, 4}, format, 32).writable() && !View::cuda(fixed, {8, 4}, format, 32).writable());
  EXPECT(View::cuda_array(static_cast<CUarray_st*>(handle), {8, 4}, format).memory() == Memory::cuda_array);
  EXPECT(View::cuda_array(static_cast<cudaArray*>(handle), {8, 4}, format).roi({2, 1, 1, 1}).origin().x == 2);
  EXPECT(View::opencl_buffer(static_cast<_cl_mem*>(handle), {8, 4}, format).memory() == Memory::opencl_buffer);
  EXPECT(View::opencl_buffer(static_cast<_cl_mem*>(handle), {8, 4}, format, 32, 6).offset() == 6);
  EXPECT(View::opencl_image(static_cast<_cl_mem*>(handle), {8, 4}, format).memory() == Memory::opencl_image);
}

CASE(images) {
  EXPECT(tf::Image().empty() && tf::Image().clone().empty());
  EXPECT_ERROR(invalid_argument, tf::Image().view());
  EXPECT_ERROR(invalid_argument, tf::Image({0, 1}, tf::Format::u8x1));

  tf::Image image({3, 2}, tf::Format::u16x3);
  EXPECT(image.size() == tf::Size{3, 2} && image.format() == tf::Format::u16x3);
  EXPECT(image.pitch() == 18 && image.byte_count() == 36);
  image.row<std::uint16_t>(1)[0] = 7;
  const tf::Image shared = image;
  const tf::Image own = image.clone();
  EXPECT(shared.data() == image.data() && own.data() != image.data() && own.row<std::uint16_t>(1)[0] == 7);

  const tf::View writable = image;
  const tf::View read_only = shared;
  EXPECT(writable.writable() && image.view().writable() && !read_only.writable() && !shared.view().writable());

  const auto pixel = std::make_shared<std::byte>();
  EXPECT(tf::Image({1, 1}, tf::Format::u8x1, pixel).data() == pixel.get());
}

CASE(errors) {
  using tf::ErrorKind;
  static_assert(std::is_base_of_v<std::runtime_error, tf::Error>);
  for (const ErrorKind kind : {ErrorKind::invalid_argument, ErrorKind::unsupported, ErrorKind::limit,
                               ErrorKind::out_of_memory, ErrorKind::compilation, ErrorKind::device, ErrorKind::file}) {
    const tf::Error error(kind, "why");
    EXPECT(error.kind() == kind && error.what() == std::string("why"));
  }
  EXPECT_ERROR(limit, tf::Image({1 << 30, 1}, tf::Format::u8x1));
}

CASE(messages) {
  static_assert(tf::LogLevel::debug < tf::LogLevel::info && tf::LogLevel::info < tf::LogLevel::warning);
  std::string heard;
  const tf::LogHandler none = tf::set_log_handler([&](tf::LogLevel, std::string_view message) { heard = message; });
  EXPECT(!none);
  tf::set_log_handler(nullptr)(tf::LogLevel::info, "ours");
  EXPECT(heard == "ours");
}
