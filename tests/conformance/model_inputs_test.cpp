// What networks take and give: patches, bfloat16 and 32-bit integers.
#include <texflow/texflow.hpp>

#include "tests/support/conformance.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"

namespace texflow::test::tensors {
namespace {

cv::Mat patch_rows(const cv::Mat& image, Size patch) {
  cv::Mat rows;
  for (int y = 0; y < image.rows; y += patch.height) {
    for (int x = 0; x < image.cols; x += patch.width) {
      rows.push_back(image({x, y, patch.width, patch.height}).clone().reshape(0, 1));
    }
  }
  return rows;
}

CONFORMANCE("Patches are the image's blocks in reading order", "[tensor]", 4) {
  const Format format = sample.one_of({Format::u8x3, Format::bf16x3, Format::s32x1, Format::f32x4});
  const Size patch = sample.one_of({Size{16, 16}, Size{14, 3}});
  const Place place = sample.place();
  for (const Size count : {Size{5, 3}, Size{1, 1}}) {
    sample.add({.name = "patches " + to_string(patch),
                .filter = Patches({.size = patch}),
                .inputs = {picture({patch.width * count.width, patch.height * count.height}, format)},
                .reference = [=](const Mats& inputs) { return patch_rows(inputs[0], patch); },
                .tolerance = identical(),
                .place = place});
  }
}

TEST_CASE("One kernel writes a tensor of patches with a plane for each channel", "[tensor]") {
  const Size patch{14, 14};
  const cv::Mat image = picture({70, 42}, Format::u8x3);
  const Size size{14 * 14, 15};
  const std::size_t plane = size.width * sizeof(float);
  const Filter blur = Gaussian({.sigma = 1}) | Convert({.to = Depth::f32});
  for (const Device& device : devices()) {
    Mats planes;
    cv::split(patch_rows(filtered(blur, {image}, device), patch), planes);
    cv::Mat expected;
    cv::hconcat(planes, expected);

    const Pipeline pipeline = compile(blur | Patches({.size = patch}), Format::u8x3, device);
    CHECK(launches_in(pipeline.explain({size_of(image)})) == 1);
    Runner runner = pipeline.runner();
    const cv::Mat on_host = cv::Mat::zeros(expected.size(), CV_32F);
    const View host = View::host(on_host.data, size, Format::f32x3).planar(3 * plane, plane);
    runner.run(view_of(image), host);
    CHECK_SAME(on_host, expected);

    const DeviceImage memory = device.allocate(size, Format::f32x3, Storage::buffer);
    const View tensor = memory.view().planar(3 * plane, plane);
    cv::Mat(on_host).setTo(0);
    runner.run(view_of(image), tensor);
    runner.wait();
    device.copy(tensor, host);
    CHECK_SAME(on_host, expected);
    CHECK_REFUSED(host.planar(3 * plane - 4, plane), "would overlap");
    CHECK_REFUSED(host.planar(3 * plane, plane - 4), "would overlap");
    CHECK_REFUSED(pipeline.output_size({70, 43}), "whole patches of 14x14 do not fill 70x43");
  }
}

TEST_CASE("bfloat16 rounds to nearest even, and lies in buffers only", "[tensor]") {
  // Ties to both sides, just past a tie, overflow, a subnormal, and a NaN whose upper half alone is infinity.
  const std::vector<std::uint32_t> floats{0x3f808000, 0x3f818000, 0x3f808001, 0xbf807fff,
                                          0x7f7fffff, 0x00018000, 0x7f800001, 0x80000000};
  const std::vector<std::uint16_t> expected{0x3f80, 0x3f82, 0x3f81, 0xbf80, 0x7f80, 0x0002, 0x7fc0, 0x8000};
  for (const Device& device : devices()) {
    const Image result = apply(View::host(floats.data(), {8, 1}, Format::f32x1), Convert({.to = Depth::bf16}), device);
    CHECK(std::vector(result.row<std::uint16_t>(0), result.row<std::uint16_t>(0) + 8) == expected);
    for (const Storage storage : device.info().storages) {
      CHECK(device.supports(storage, Format::bf16x4) == (storage == Storage::buffer));
    }
  }
}

TEST_CASE("s32 is moved exactly, converted as by OpenCV, and refused where it would be rounded", "[tensor]") {
  const cv::Mat integers = (cv::Mat_<int>(1, 6) << INT_MIN, -4194305, -1, 1, 0x7f800001, INT_MAX);
  const cv::Mat floats = (cv::Mat_<float>(1, 6) << -1e20F, -2.5F, NAN, 3.5F, 2147483520.0F, INFINITY);
  const cv::Mat rounded = (cv::Mat_<int>(1, 6) << INT_MIN, -2, 0, 4, 2147483520, INT_MAX);
  for (const Device& device : devices()) {
    CHECK_SAME(filtered(Turn({.degrees = -90}), {integers}, device), integers.t());
    cv::Mat padded;
    cv::copyMakeBorder(integers, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT, -1);
    CHECK_SAME(filtered(Pad({.margin = {1, 1, 1, 1}, .border_value = -1}), {integers}, device), padded);
    CHECK_SAME(filtered(Convert({.to = Depth::f32}), {integers}, device), integers);
    CHECK_SAME(filtered(Convert({.to = Depth::s32}), {floats}, device), rounded);
  }
  CHECK_REFUSED(Graph().input(Format::s32x1) | Gaussian({.sigma = 1}), "cannot hold every s32x1 sample");
  CHECK_REFUSED(Graph().input(Format::u8x1) | Sobel({.dx = 1, .to = Depth::s32}), "cannot hold every s32x1 sample");
}

}  // namespace
}  // namespace texflow::test::tensors
