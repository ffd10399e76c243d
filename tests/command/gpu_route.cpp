// The threads and slabs of the route for nvJPEG, on any device, with the CPU's decoder standing in.
#include <sys/resource.h>
#include <unistd.h>

#include <random>

#include "apps/texflow/run/run.hpp"
#include "tests/support/catch.hpp"

namespace texflow::test {
namespace {

namespace fs = std::filesystem;

struct DecoderTally {
  std::atomic<int> batches = 0;
  std::atomic<int> decoded = 0;
  std::atomic<int> refused = 0;
};

constexpr std::size_t orientation_offset = 31;  // In the files of `noisy_jpeg`.

Image as_stored(ByteSpan file) {
  Bytes unturned(file.begin(), file.end());
  unturned.at(orientation_offset) = 1;
  return io::decode(unturned).frames.front().image;
}

// It refuses some files, and gives up on every fifth, and on the whole of its second batch.
class StandInDecoder : public io::GpuJpegDecoder {
 public:
  StandInDecoder(Device device, DecoderTally& tally) : device_(std::move(device)), tally_(tally) {}
  [[nodiscard]] bool hardware() const override { return true; }
  [[nodiscard]] bool takes(ByteSpan file) override {
    const bool refuses = file.size() % 7 == 0;
    tally_.refused += refuses ? 1 : 0;
    return !refuses;
  }

  void decode(std::span<io::GpuDecodeJob> jobs, const Stream& /*stream*/) override {
    if (++tally_.batches == 2) throw Error(ErrorKind::device, "a planted failure");
    for (io::GpuDecodeJob& job : jobs) {
      if (++files_ % 5 == 0) {
        job.error = Error(ErrorKind::file, "a planted failure");
      } else {
        device_.copy(as_stored(job.file), job.pixels);
        ++tally_.decoded;
      }
    }
  }

 private:
  Device device_;
  DecoderTally& tally_;
  std::atomic<int> files_ = 0;
};

// It notes how many files have been offered to it and are not yet written, and refuses them or throws.
class RefusingDecoder : public io::GpuJpegDecoder {
 public:
  RefusingDecoder(fs::path outputs, std::ptrdiff_t& most_ahead)
      : outputs_(std::move(outputs)), most_ahead_(most_ahead) {}
  [[nodiscard]] bool hardware() const override { return true; }
  [[nodiscard]] bool takes(ByteSpan /*file*/) override {
    const std::lock_guard lock(mutex_);
    if (++offered_ % 50 != 0) return false;
    most_ahead_ = std::max(most_ahead_, offered_ - std::distance(fs::directory_iterator(outputs_), {}));
    throw std::bad_alloc();
  }
  void decode(std::span<io::GpuDecodeJob> /*jobs*/, const Stream& /*stream*/) override {}

 private:
  fs::path outputs_;
  std::mutex mutex_;
  std::ptrdiff_t offered_ = 0;
  std::ptrdiff_t& most_ahead_;
};

Bytes noisy_jpeg(Size size, Format format, std::uint8_t orientation) {
  Image image(size, format);
  std::generate_n(image.row<std::uint8_t>(0), image.byte_count(), std::minstd_rand(size.width));
  Bytes file = io::encode(io::contents_of(image), {.format = io::FileFormat::jpeg}).bytes;
  const Bytes exif{0xFF, 0xE1, 0, 34, 'E', 'x', 'i', 'f', 0, 0, 'M', 'M',         0, 42, 0, 0, 0, 8,
                   0,    1,    1, 18, 0,   3,   0,   0,   0, 1, 0,   orientation, 0, 0,  0, 0, 0, 0};
  file.insert(file.begin() + 2, exif.begin(), exif.end());
  return file;
}

}  // namespace

// DALI#3084: a JPEG that one GPU decodes fails on another.
TEST_CASE("files decoded on the device give what the CPU's do, whichever of them fall back") {
  const fs::path folder = fs::temp_directory_path() / ("texflow-route-" + std::to_string(getpid()));
  constexpr int count = 200;
  const auto name = [](int i) { return std::to_string(i) + ".jpg"; };
  for (int i = 0; i < count; ++i) {
    const auto orientation = static_cast<std::uint8_t>(1 + i % 8);
    write_file(folder / "in" / name(i), noisy_jpeg({40 + i, 30 + i % 7}, Format::u8x3, orientation));
  }
  const auto options_for = [&](const char* output, command::JpegCodec decoder, std::uint64_t memory) {
    command::RunOptions options{
        .inputs = {folder / "in"}, .quiet = true, .jobs = 3, .max_memory = memory, .decoder = decoder};
    options.outputs.push_back({Script("resize size=21x13"), folder / output});
    options.overwrite = true;
    return options;
  };
  REQUIRE(command::run_files(options_for("cpu", command::JpegCodec::cpu, 0)) == command::all_worked);

  // With little memory, batches are a few files each.
  for (const std::uint64_t memory : {1 << 30, 200'000}) {
    DecoderTally tally;
    const auto open = [&](const auto& /*options*/, const Device& device, const auto& /*inputs*/) {
      return std::async(std::launch::async,
                        [&] { return command::GpuCodecs{std::make_unique<StandInDecoder>(device, tally)}; })
          .share();
    };
    CHECK(command::run_files(options_for("gpu", command::JpegCodec::nvjpeg, memory), open) == command::all_worked);
    CHECK(tally.refused > 0);
    CHECK(tally.decoded + tally.refused > count / 2);
    CHECK(tally.batches < count / 2);
    for (int i = 0; i < count; ++i) {
      INFO(name(i));
      CHECK(read_bytes(folder / "gpu" / name(i)) == read_bytes(folder / "cpu" / name(i)));
    }
    fs::remove_all(folder / "gpu");
  }
  fs::remove_all(folder);
}

TEST_CASE("mapped files that wait for nvJPEG, or that it refuses, do not use up the open files") {
  const fs::path folder = fs::temp_directory_path() / ("texflow-refused-" + std::to_string(getpid()));
  Bytes file = noisy_jpeg({40, 30}, Format::u8x3, 1);
  Bytes comment{0xFF, 0xFE, 0xE0, 0};  // Over a quarter of the memory, so that the file is mapped.
  comment.resize(2 + 0xE000, 'a');
  file.insert(file.begin() + 2, comment.begin(), comment.end());
  write_file(folder / "in/0.jpg", file);
  for (int i = 1; i < 400; ++i) fs::copy_file(folder / "in/0.jpg", folder / "in" / (std::to_string(i) + ".jpg"));
  fs::create_directory(folder / "out");
  command::RunOptions options{.inputs = {folder / "in"},
                              .quiet = true,
                              .jobs = 2,
                              .max_memory = 200'000,
                              .decoder = command::JpegCodec::nvjpeg};
  options.outputs.push_back({Script("resize size=21x13"), folder / "out"});
  std::ptrdiff_t most_ahead = 0;
  const auto start_slowly = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    return command::GpuCodecs{std::make_unique<RefusingDecoder>(folder / "out", most_ahead)};
  };
  const auto open = [&](const auto&... /*run*/) { return std::async(std::launch::async, start_slowly).share(); };
  rlimit limit{};
  REQUIRE(getrlimit(RLIMIT_NOFILE, &limit) == 0);
  limit.rlim_cur = 128;
  REQUIRE(setrlimit(RLIMIT_NOFILE, &limit) == 0);
  CHECK(command::run_files(options, open) == command::all_worked);
  CHECK(most_ahead > 0);
  CHECK(most_ahead <= 4 * 64);
  fs::remove_all(folder);
}

TEST_CASE("while nvJPEG starts, photos wait for it and other files are done; if it fails, the cores take all") {
  const fs::path folder = fs::temp_directory_path() / ("texflow-start-" + std::to_string(getpid()));
  write_file(folder / "in/a.jpg", noisy_jpeg({1000, 600}, Format::u8x3, 1));
  write_file(folder / "in/b.jpg", noisy_jpeg({100, 60}, Format::u8x3, 1));
  command::RunOptions options{.inputs = {folder / "in"}, .quiet = true, .jobs = 2};
  options.outputs.push_back({Script("resize size=21x13"), folder / "out"});
  bool small_was_done = false;
  bool photo_waited = false;
  const auto start_slowly = [&] {
    for (int look = 0; look < 6000 && !small_was_done; ++look) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      small_was_done = fs::exists(folder / "out/b.jpg");
    }
    photo_waited = !fs::exists(folder / "out/a.jpg");
    return command::GpuCodecs{};
  };
  const auto open = [&](const auto&... /*run*/) { return std::async(std::launch::async, start_slowly).share(); };
  CHECK(command::run_files(options, open) == command::all_worked);
  CHECK(small_was_done);
  CHECK(photo_waited);
  CHECK(fs::exists(folder / "out/a.jpg"));
  fs::remove_all(folder);
}

}  // namespace texflow::test
