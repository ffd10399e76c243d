// nvJPEG beside libjpeg-turbo.
#include <texflow/io/gpu_jpeg.hpp>

#include "tests/io/fixtures.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

std::optional<Device> cuda_device() {
  const auto found =
      std::ranges::find_if(devices(), [](const Device& device) { return device.info().api == Api::cuda; });
  return found != devices().end() ? std::optional(*found) : std::nullopt;
}

Image downloaded(const Device& device, const DeviceImage& pixels) {
  Image image(pixels.size(), pixels.format());
  device.copy(pixels, image);
  return image;
}

TEST_CASE("nvJPEG's encoder takes no frame that would harm the context or its meaning") {
  CHECK(io::GpuJpegEncoder::supports({.size = {16384, 16384}}));
  CHECK_FALSE(io::GpuJpegEncoder::supports({.size = {16385, 16384}}));
  CHECK_FALSE(io::GpuJpegEncoder::supports({.size = {8, 8}, .format = Format::u8x4}));
  CHECK_FALSE(io::GpuJpegEncoder::supports({.size = {8, 8}, .colour = {.code_points = {{9, 16}}}}));
}

TEST_CASE("nvJPEG decodes a batch of mixed files, and names the bad ones") {
  const std::optional<Device> device = cuda_device();
  if (!device) SKIP_TEST("it needs a CUDA device");
  constexpr std::size_t count = 40;
  std::vector<Bytes> files;
  std::vector<DeviceImage> outputs;
  std::vector<io::GpuDecodeJob> jobs;
  for (int i = 0; i < static_cast<int>(count); ++i) {
    const Size size{200 + 7 * i, 150 + i};
    files.push_back(encoded(waves(size, i % 3 == 0 ? Format::u8x1 : Format::u8x3), io::FileFormat::jpeg));
    outputs.push_back(device->allocate(size, i % 6 == 0 ? Format::u8x1 : Format::u8x3));
  }
  files[4].resize(files[4].size() / 2);
  files[5] = files[7];
  for (std::size_t i = 0; i < count; ++i) jobs.push_back({files[i], outputs[i]});

  io::GpuJpegDecoder::open(*device)->decode(jobs, device->create_stream());
  for (std::size_t i = 0; i < count; ++i) {
    INFO(i << ": " << (jobs[i].error ? jobs[i].error->what() : ""));
    REQUIRE(jobs[i].error.has_value() == (i == 4 || i == 5));
    if (jobs[i].error) continue;
    CHECK(psnr_between(downloaded(*device, outputs[i]), io::adapt(first_image(files[i]), outputs[i].format())) > 40);
  }
}

// pytorch/vision#9606: the engines wrote while earlier work on the stream still read.
TEST_CASE("nvJPEG decodes after the work that is already on the stream") {
  const std::optional<Device> device = cuda_device();
  if (!device) SKIP_TEST("it needs a CUDA device");
  const auto decoder = io::GpuJpegDecoder::open(*device);
  const Stream stream = device->create_stream();
  const Image before = waves({640, 480}, Format::u8x3);
  const Bytes file = io::encode(io::contents_of(before), {.format = io::FileFormat::jpeg, .quality = 5}).bytes;
  const DeviceImage pixels = device->allocate(before.size(), before.format());
  const DeviceImage saved = device->allocate(before.size(), before.format());
  const Image ballast = device->allocate_pinned({8192, 8192}, Format::u8x4);
  const DeviceImage sink = device->allocate(ballast.size(), ballast.format());
  for (int round = 0; round < 3; ++round) {
    device->copy(before, pixels);
    for (int i = 0; i < 8; ++i) device->copy(ballast, sink, stream);
    device->copy(pixels, saved, stream);
    std::array jobs{io::GpuDecodeJob{file, pixels}};
    decoder->decode(jobs, stream);
    CHECK(identical(downloaded(*device, saved), before));
    CHECK(psnr_between(downloaded(*device, pixels), first_image(file)) > 35);
  }
}

TEST_CASE("nvJPEG encodes with the frame's colour and metadata") {
  const std::optional<Device> device = cuda_device();
  if (!device) SKIP_TEST("it needs a CUDA device");
  const auto encoder = io::GpuJpegEncoder::open(*device);
  for (const Format format : {Format::u8x1, Format::u8x3}) {
    const Image image = waves({333, 211}, format);
    const DeviceImage pixels = device->allocate(image.size(), format);
    device->copy(image, pixels);
    io::Contents contents = io::contents_of(image);
    contents.frames[0].metadata = {.resolution = {{300, 300}}, .texts = {{"Comment", "note"}}};
    contents.frames[0].colour.code_points = {12, 4};
    const io::Frame back = io::decode(encoder->encode(pixels, contents, {}, device->create_stream()).bytes).frames[0];
    CHECK(psnr_between(back.image, image) > 38);
    CHECK(back.metadata == contents.frames[0].metadata);
    CHECK_FALSE(io::is_srgb(back.colour));
    CHECK(psnr_between(first_image(encoder->encode(pixels, {}, {}, static_cast<CUstream_st*>(nullptr)).bytes), image) >
          38);
  }
}

}  // namespace
}  // namespace texflow::test
