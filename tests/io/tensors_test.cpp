// Files to a tensor. The pipeline only crops, so its pixels are the decoder's.
#include <cstring>
#include <map>
#include <opencv2/imgproc.hpp>
#include <texflow/geometry.hpp>
#include <texflow/io/tensors.hpp>

#include "tests/io/fixtures.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/forks.hpp"

namespace texflow::test {
namespace {

constexpr Size patch{24, 16};

struct Cropping {
  Cropping(const Device& on, Format pixels, const io::TensorLoaderOptions& options = {.nvjpeg = false})
      : device(on), format(pixels), loader(compiled(), options) {}

  Pipeline compiled() {
    graph.output(graph.input(format) | Crop({.size = patch, .corner = corner}));
    return graph.compile(device);
  }
  /// The bottom right of each file.
  [[nodiscard]] io::TensorLoader::Draw last_corner() const {
    return [this](int, Size size) {
      return std::vector<io::Setting>{{corner, {1.0 * size.width - patch.width, 1.0 * size.height - patch.height}}};
    };
  }

  Device device;
  Format format;
  Graph graph;
  Parameter corner = graph.parameter("corner", {0, 0});
  io::TensorLoader loader;
};

Image last_patch(const Image& image) {
  return io::cut_out(image,
                     {image.size().width - patch.width, image.size().height - patch.height, patch.width, patch.height});
}

Image filled_with(Size size, Format format, int byte) {
  Image image(size, format);
  std::memset(image.data(), byte, image.byte_count());
  return image;
}

/// Patches below one another on the device, none of them zeros at first.
struct PatchTensor {
  PatchTensor(const Cropping& cropping, int count)
      : device(cropping.device),
        memory(device.allocate({patch.width, patch.height * count}, cropping.format)),
        tensor(Tensor::nhwc(memory.view().roi({0, 0, patch.width, patch.height}), count)) {
    device.copy(filled_with(memory.size(), memory.format(), 77), memory);
  }
  Image operator[](int index) const {
    Image image(patch, memory.format());
    device.copy(tensor[index], image);
    return image;
  }

  Device device;
  DeviceImage memory;
  Tensor tensor;
};

std::vector<ByteSpan> spans_of(const std::vector<Bytes>& files) { return {files.begin(), files.end()}; }

std::string error_text(const std::optional<Error>& error) { return error ? error->what() : ""; }

std::vector<Bytes> jpegs_of_many_sizes(int count, int first = 0) {
  std::vector<Bytes> files;
  for (int i = first; i < first + count; ++i) {
    files.push_back(encoded(waves({64 + i * 7 % 50, 48 + i * 5 % 31}, Format::u8x3), io::FileFormat::jpeg));
  }
  return files;
}

TEST_CASE("Files of every kind reach a tensor as load gives them, in the pipeline's format", "[tensors]") {
  SKIP_WITHOUT_PILLOW();
  const Image photo = waves({61, 43}, Format::u8x3);
  std::vector<Bytes> files{encoded(photo, io::FileFormat::jpeg, {}, {.icc = icc_profile(TestProfile::display_p3)}),
                           encoded(waves({40, 50}, Format::u8x1), io::FileFormat::jpeg), fixture("progressive.jpg"),
                           fixture("orientation3.jpg"), fixture("orientation6.jpg")};
  for (const Format format : {Format::u8x2, Format::u8x4, Format::u16x1, Format::u16x3, Format::u16x4}) {
    files.push_back(encoded(waves({33, 47}, format), io::FileFormat::png));
  }
  const int count = static_cast<int>(files.size());
  const std::filesystem::path path = new_folder() / "file";
  for (const Device& device : devices()) {
    for (const Format format : {Format::u8x3, Format::u16x4}) {
      const Cropping cropping(device, format, {.background = {10, 200, 90}, .nvjpeg = false});
      const PatchTensor patches(cropping, count);
      const io::Loaded loaded = cropping.loader.load(spans_of(files), patches.tensor, cropping.last_corner());
      for (int i = 0; i < count; ++i) {
        INFO(i << " as " << to_string(format));
        write_file(path, files[i]);
        CHECK(error_text(loaded.errors[i]) == "");
        CHECK(identical(patches[i], last_patch(io::adapt(load(path), format, {10, 200, 90}))));
      }
    }
  }
}

TEST_CASE("Colour files reach a grey pipeline as OpenCV's grey", "[tensors]") {
  Image colours = waves(patch, Format::u8x3);
  const std::vector files{encoded(colours, io::FileFormat::png),
                          encoded(filled_with(patch, Format::u8x4, 0), io::FileFormat::png)};
  cv::Mat wanted;
  cv::cvtColor(cv::Mat(patch.height, patch.width, CV_8UC3, colours.data()), wanted, cv::COLOR_RGB2GRAY);
  const Cropping cropping(devices().front(), Format::u8x1, {.background = {0, 255, 0}});
  const PatchTensor patches(cropping, 2);
  CHECK(error_text(cropping.loader.load(spans_of(files), patches.tensor).errors[0]) == "");
  Image grey = patches[0];
  CHECK(cv::norm(cv::Mat(patch.height, patch.width, CV_8UC1, grey.data()), wanted, cv::NORM_INF) <= 1);
  CHECK(identical(patches[1], filled_with(patch, Format::u8x1, 150)));
}

TEST_CASE("A forked child is refused by its parent's loader, and can destroy it", "[tensors][fork]") {
  const std::vector<Bytes> files = jpegs_of_many_sizes(2);
  auto cropping = std::make_unique<Cropping>(devices().front(), Format::u8x3);
  const PatchTensor patches(*cropping, 2);
  const auto load_them = [&] { (void)cropping->loader.start(spans_of(files), patches.tensor).get(); };
  REQUIRE(error_of(load_them) == "no error");
  CHECK_HAS(in_forked_child([&] {
              const std::string error = error_of(load_them);
              cropping.reset();
              return error;
            }),
            "forked");
}

TEST_CASE("A bad file gets its error and zeros in the tensor, and the others are done", "[tensors]") {
  std::vector<Bytes> files = jpegs_of_many_sizes(9);
  files[0].clear();
  files[2].resize(files[2].size() - 200);
  files[3] = encoded(waves({8, 8}, Format::u8x3), io::FileFormat::png);
  files[5] = encoded(waves({200, 200}, Format::u8x1), io::FileFormat::png);
  const std::map<int, ErrorKind> bad{{0, ErrorKind::file},
                                     {2, ErrorKind::file},
                                     {3, ErrorKind::invalid_argument},
                                     {5, ErrorKind::limit},
                                     {8, ErrorKind::invalid_argument}};
  for (const Device& device : devices()) {
    const Cropping cropping(device, Format::u8x3, {.max_pixels = 20'000, .nvjpeg = false});
    std::vector<int> drawn;
    const auto draw = [&](int index, Size size) {
      drawn.push_back(index);
      return index == 8 ? std::vector<io::Setting>{{cropping.corner, {1}}} : cropping.last_corner()(index, size);
    };
    const PatchTensor patches(cropping, 9);
    const io::Loaded loaded = cropping.loader.load(spans_of(files), patches.tensor, draw);
    CHECK(drawn == std::vector{1, 3, 4, 6, 7, 8});
    for (int i = 0; i < 9; ++i) {
      const std::optional<Error>& error = loaded.errors[i];
      INFO(i << ": " << error_text(error));
      REQUIRE(error.has_value() == bad.contains(i));
      CHECK(identical(patches[i], error ? filled_with(patch, Format::u8x3, 0) : last_patch(first_image(files[i]))));
      CHECK((!error || error->kind() == bad.at(i)));
      CHECK_FALSE(error_text(error).starts_with("item"));
    }
  }
}

TEST_CASE("Only a bad file's own planes become zeros, on the host and on the device", "[tensors]") {
  const Cropping cropping(devices().front(), Format::u8x3);
  const Size planes{patch.width, patch.height * 3};
  Image wanted = filled_with({planes.width, planes.height * 3}, Format::u8x1, 77);
  Image host = wanted.clone();
  io::paste(filled_with(planes, Format::u8x1, 0), wanted, {0, planes.height});
  const std::vector<ByteSpan> nothing(1);
  const View middle = View::host(host.row<std::uint8_t>(planes.height), patch, Format::u8x3);
  CHECK(cropping.loader.load(nothing, Tensor::nchw(middle, 1)).errors[0].has_value());
  CHECK(identical(host, wanted));

  const PatchTensor patches(cropping, 3);
  const View planar = patches.tensor[1].planar(patches.tensor[1].pitch(), patch.width);
  CHECK(cropping.loader.load(nothing, Tensor::nchw(planar, 1)).errors[0].has_value());
  for (int i = 0; i < 3; ++i) CHECK(identical(patches[i], filled_with(patch, Format::u8x3, i == 1 ? 0 : 77)));
}

TEST_CASE("A loader throws for its caller's mistakes, and works on", "[tensors]") {
  const Cropping cropping(devices().front(), Format::u8x3);
  const std::vector<Bytes> files = jpegs_of_many_sizes(2);
  const PatchTensor patches(cropping, 2);
  const auto error_with = [&](const Tensor& tensor, const io::TensorLoader::Draw& draw = {}) {
    return error_of([&] { (void)cropping.loader.start(spans_of(files), tensor, draw).get(); });
  };
  Image grey(patch, Format::u8x1);
  CHECK(io::mentions(error_with(Tensor::nhwc(patches.tensor[0], 1)), "there are 2 files"));
  CHECK(io::mentions(error_with(Tensor::nhwc(grey, 2)), "the pipeline gives u8x3"));
  CHECK(io::mentions(error_with(Tensor::nhwc(patches.tensor[0], 2, patches.tensor[0].pitch())), "overlaps"));
  const Parameter stranger = Graph().parameter("stranger", 1);
  const auto strange = [&](int, Size) { return std::vector<io::Setting>{{stranger, {1}}}; };
  CHECK(io::mentions(error_with(patches.tensor, strange), "does not belong"));
  const auto throwing = [](int, Size) -> std::vector<io::Setting> { throw Error(ErrorKind::file, "mine"); };
  for (int call = 0; call < 5; ++call) CHECK(error_with(patches.tensor, throwing) == "mine");
  CHECK(error_with(patches.tensor, cropping.last_corner()) == "no error");
  CHECK(identical(patches[1], last_patch(first_image(files[1]))));
  CHECK(cropping.loader.load({}, Tensor::nhwc(grey, 0)).errors.empty());
}

TEST_CASE("Files of new sizes take one launch, and no new memory or kernel", "[tensors]") {
  for (const Device& device : devices()) {
    const Cropping cropping(device, Format::u8x3);
    const PatchTensor patches(cropping, 12);
    for (int call = 0; call < 8; ++call) {
      const std::vector<Bytes> files = jpegs_of_many_sizes(12, 12 * call);
      const Counters before = device.counters();
      CHECK(error_text(cropping.loader.load(spans_of(files), patches.tensor).errors[11]) == "");
      const Counters after = device.counters();
      CHECK(after.launches == before.launches + 1);
      if (call < 4) continue;
      CHECK(after.allocations == before.allocations);
      CHECK(after.compilations == before.compilations);
    }
  }
}

TEST_CASE("Calls in flight, waves and files beyond the arena give the same pixels", "[tensors]") {
  for (const Device& device : devices()) {
    const Cropping cropping(device, Format::u8x3, {.nvjpeg = false, .threads = 3, .arena_bytes = 60'000});
    std::vector<std::vector<Bytes>> files;
    std::vector<PatchTensor> patches;
    for (int call = 0; call < 6; ++call) {
      files.push_back(jpegs_of_many_sizes(7, 7 * call));
      files[call][call] = encoded(waves({200, 150}, Format::u8x3), io::FileFormat::png);
      patches.emplace_back(cropping, 7);
    }
    std::vector<std::future<io::Loaded>> calls(6);
    for (int call = 0; call < 6; ++call) {
      calls[call] = cropping.loader.start(spans_of(files[call]), patches[call].tensor, cropping.last_corner());
    }
    for (int call = 0; call < 6; ++call) {
      const io::Loaded loaded = calls[call].get();
      for (int i = 0; i < 7; ++i) {
        INFO(call << ", " << i << ": " << error_text(loaded.errors[i]));
        CHECK(identical(patches[call][i], last_patch(first_image(files[call][i]))));
      }
    }
  }
}

TEST_CASE("nvJPEG takes the files of a call that it can, and the cores the rest", "[tensors]") {
  SKIP_WITHOUT_PILLOW();
  const auto cuda = std::ranges::find(devices(), Api::cuda, [](const Device& device) { return device.info().api; });
  if (cuda == devices().end()) SKIP_TEST("it needs a CUDA device");
  const Cropping cropping(*cuda, Format::u8x3, {});
  if (!cropping.loader.uses_nvjpeg()) SKIP_TEST("it needs nvJPEG, and a GPU with JPEG engines");
  constexpr int count = 150;
  std::vector<Bytes> files = jpegs_of_many_sizes(count);
  files[0].resize(files[0].size() - 200);
  files[1] = fixture("progressive.jpg");
  files[2] = fixture("orientation6.jpg");
  files[3] = encoded(waves({99, 77}, Format::u8x4), io::FileFormat::png);
  files[4] =
      encoded(waves({99, 77}, Format::u8x3), io::FileFormat::jpeg, {}, {.icc = icc_profile(TestProfile::display_p3)});
  files[5] = encoded(waves({99, 77}, Format::u8x1), io::FileFormat::jpeg);
  const std::array patches{PatchTensor(cropping, count), PatchTensor(cropping, count), PatchTensor(cropping, count)};
  std::array<std::future<io::Loaded>, 3> calls;
  for (int call = 0; call < 3; ++call) {
    calls[call] = cropping.loader.start(spans_of(files), patches[call].tensor, cropping.last_corner());
  }
  for (int call = 0; call < 3; ++call) {
    const io::Loaded loaded = calls[call].get();
    CHECK(loaded.by_nvjpeg == count - 5);
    CHECK(loaded.errors[0].has_value());
    CHECK(identical(patches[call][0], filled_with(patch, Format::u8x3, 0)));
    for (int i = 1; i < count; ++i) {
      INFO(call << ", " << i << ": " << error_text(loaded.errors[i]));
      const Image wanted = last_patch(io::adapt(first_image(files[i], {.srgb = true}), Format::u8x3, {255, 255, 255}));
      if (i < 5) CHECK(identical(patches[call][i], wanted));
      if (i >= 5) CHECK(psnr_between(patches[call][i], wanted) > 35);
    }
  }
}

}  // namespace
}  // namespace texflow::test
