// JPEGs from bytes to a normalized tensor, beside nvJPEG's decoding alone.
#include <fmt/format.h>

#include <opencv2/imgproc.hpp>
#include <texflow/devices.hpp>
#include <texflow/io/tensors.hpp>
#include <texflow/texflow.hpp>

#include "apps/bench/measure/pictures.hpp"
#include "apps/bench/measure/rig.hpp"
#include "apps/bench/measure/supervisor.hpp"
#include "apps/bench/nvjpeg/bare.hpp"
#include "apps/bench/suite.hpp"
#include "runtime/system/parallel.hpp"

namespace texflow::bench {
namespace {

constexpr int tensor_side = 224;
constexpr int most_in_flight = 3;
constexpr double sample_mean = 114;
constexpr double sample_deviation = 58;

/// The files of one call, and what they hold by libjpeg-turbo and OpenCV.
struct Photos {
  static constexpr int longest_side = 512;

  explicit Photos(int count) : bytes(count), decoded(count), tensor(count * 3 * tensor_side, tensor_side, CV_32FC1) {
    cv::Mat scene;  // Enlarged, so that its grain compresses as a photo's does.
    cv::resize(test_picture({512, 512}, Format::u8x3), scene, {}, 2, 2, cv::INTER_CUBIC);
    parallel_for(count, [&](std::size_t place) {
      const int i = static_cast<int>(place);
      Size size{longest_side - i * 7 % 25, 350 + i * 11 % 51};
      if (i % 4 == 0) std::swap(size.width, size.height);
      Image image(size, Format::u8x3);
      scene({i * 37 % 512, i * 101 % 512, size.width, size.height})
          .copyTo(cv::Mat(size.height, size.width, CV_8UC3, image.data()));
      bytes[i] = io::encode(io::contents_of(image), {.format = io::FileFormat::jpeg}).bytes;
      image = io::decode(bytes[i]).frames.front().image;
      decoded[i] = cv::Mat(size.height, size.width, CV_8UC3, image.data()).clone();
      cv::Mat small;
      cv::resize(decoded[i], small, {tensor_side, tensor_side}, 0, 0, cv::INTER_AREA);
      for (int channel = 0; channel < 3; ++channel) {
        cv::Mat plane;
        cv::extractChannel(small, plane, channel);
        plane.convertTo(tensor({0, (i * 3 + channel) * tensor_side, tensor_side, tensor_side}), CV_32F,
                        1 / sample_deviation, -sample_mean / sample_deviation);
      }
    });
    files.assign(bytes.begin(), bytes.end());
  }

  [[nodiscard]] int count() const { return static_cast<int>(files.size()); }

  std::vector<Bytes> bytes;
  std::vector<ByteSpan> files;
  std::vector<cv::Mat> decoded;
  cv::Mat tensor;  ///< Its planes, below one another.
};

/// The time for a file when each of some threads makes one call after another.
Timing time_for_a_file(const Photos& photos, int threads, const std::function<void(int thread)>& call) {
  const auto round = [&](int calls) {
    return wall_time([&] {
             std::vector<std::future<void>> callers(threads);
             for (int thread = 0; thread < threads; ++thread) {
               callers[thread] = std::async(std::launch::async, [&, thread] {
                 for (int i = 0; i < calls; ++i) call(thread);
               });
             }
             for (auto& caller : callers) caller.get();
           }) /
           (threads * calls * photos.count());
  };
  round(2);
  constexpr double round_time = 150'000;
  const int calls = std::max(1, static_cast<int>(round_time / (round(1) * threads * photos.count())));
  std::vector<double> samples(5);
  std::ranges::generate(samples, [&] { return round(calls); });
  return Timing::of(samples);
}

/// In levels of 8 bits. nvJPEG's transform and chroma are not libjpeg-turbo's.
constexpr Tolerance nvjpeg_levels{.max = 24, .mean = 1.5};

void time_loader(const Device& device, const io::TensorLoader& loader, const Photos& photos, int threads,
                 Measurement& ours) {
  const Size image{tensor_side, tensor_side};
  std::vector<DeviceImage> memories;
  std::vector<Tensor> tensors;
  while (std::ssize(tensors) < threads) {
    // A row of the allocation holds an image, so that its planes are packed.
    memories.push_back(device.allocate({3 * tensor_side * tensor_side, photos.count()}, Format::f32x1));
    const View all = memories.back();
    const View first = all.memory() == Memory::cuda_pointer
                           ? View::cuda(all.handle(), image, Format::f32x3)
                           : View::opencl_buffer(static_cast<_cl_mem*>(all.handle()), image, Format::f32x3);
    tensors.push_back(Tensor::nchw(first, photos.count(), all.pitch()));
  }
  std::vector<io::Loaded> loaded(threads);
  const auto call = [&](int thread) { loaded[thread] = loader.load(photos.files, tensors[thread]); };
  ours.time = time_for_a_file(photos, threads, call);
  const Counters before = device.counters();
  call(0);
  ours.route =
      fmt::format("{:.0f} files a second; {} of {} by nvJPEG; {} cores; {} launches a call", 1e6 / ours.time.median,
                  loaded[0].by_nvjpeg, photos.count(), usable_cores(), device.counters().launches - before.launches);
  const Tolerance levels = loader.uses_nvjpeg() ? nvjpeg_levels : Tolerance{.max = 1.01, .mean = 0.5};
  cv::Mat result(photos.count(), 3 * tensor_side * tensor_side, CV_32FC1);
  for (const DeviceImage& memory : memories) {
    device.copy(memory, View::host(result.data, memory.size(), memory.format()));
    check_pixels(result.reshape(1, photos.tensor.rows), photos.tensor,
                 {.max = levels.max / sample_deviation, .mean = levels.mean / sample_deviation}, ours);
  }
}

void time_bare_nvjpeg(const Device& device, std::span<const nvjpeg::Decode> decoders, const Photos& photos,
                      Measurement& peer) {
  const int threads = static_cast<int>(decoders.size());
  std::vector<DeviceImage> memories;
  std::vector<std::vector<View>> views(threads);
  for (std::vector<View>& own : views) {
    memories.push_back(device.allocate({Photos::longest_side, Photos::longest_side * photos.count()}, Format::u8x3));
    for (int i = 0; const cv::Mat& photo : photos.decoded) {
      own.push_back(memories.back().view().roi({0, Photos::longest_side * i++, photo.cols, photo.rows}));
    }
  }
  peer.time = time_for_a_file(photos, threads, [&](int thread) { decoders[thread](photos.files, views[thread]); });
  peer.route = fmt::format("{:.0f} files a second; nvjpegDecodeBatched", 1e6 / peer.time.median);
  for (int i = 0; i < photos.count(); ++i) {
    cv::Mat result(photos.decoded[i].size(), CV_8UC3);
    const View& view = views[i % threads][i];
    device.copy(view, View::host(result.data, view.size(), view.format()));
    check_pixels(result, photos.decoded[i], peer_tolerance(photos.decoded[i], true), peer);
  }
}

void run_tensors(const Options& options, Results& results) {
  if (options.tuned || options.variants || options.once || !options.variant.empty()) {
    throw std::runtime_error("this suite takes none of --tuned, --variants, --variant and --once");
  }
  std::vector<std::pair<int, std::string>> rows{{1, "one call at a time"}, {most_in_flight, "three calls in flight"}};
  std::erase_if(rows, [&](const auto& row) { return !options.selects(row.second); });
  if (options.list) {
    for (const auto& row : rows) fmt::print("{}\n", row.second);
    return;
  }

  const Rig rig(options.device);
  const Device& device = rig.device;
  const Photos photos(device.info().kind == DeviceKind::cpu ? 8 : 256);
  Graph graph;
  graph.output(
      graph.input(Format::u8x3) |
      Resize({.size = {tensor_side, tensor_side}, .method = Resize::Method::area, .like = Resize::Like::opencv}) |
      Normalize({.mean = sample_mean, .deviation = sample_deviation}));
  const Pipeline pipeline = graph.compile(device, {.storage = options.storage, .use_records = false});
  const io::TensorLoader loader(pipeline);
  const io::TensorLoader on_cores(pipeline, {.nvjpeg = false});
  std::vector<nvjpeg::Decode> bare;

  std::size_t bytes = 0;
  for (const ByteSpan file : photos.files) bytes += file.size();
  results.device = rig.description();
  results.method = fmt::format(
      "Wall time for a file; the median round ± half the range. A call takes {} JPEGs of about 500x375 and {} kB, "
      "4:2:0, to a normalized NCHW tensor of 224x224 floats, by area. nvJPEG only decodes them.",
      photos.count(), bytes / photos.count() / 1000);
  results.columns = {"texflow", "cores only", "nvJPEG"};
  results.ratios = {{"nvJPEG", "texflow"}};
  for (const auto& selected : rows) {
    const int threads = selected.first;
    Row row{.label = selected.second};
    const auto measure = [&](const std::string& column, const std::function<void(Measurement&)>& time) {
      Measurement& measurement = row.measurements.emplace_back(Measurement{.column = column});
      if (const std::string error = failure_of([&] { time(measurement); }); !error.empty()) measurement.error = error;
    };
    measure("texflow", [&](Measurement& ours) { time_loader(device, loader, photos, threads, ours); });
    if (loader.uses_nvjpeg()) {
      measure("cores only", [&](Measurement& ours) { time_loader(device, on_cores, photos, threads, ours); });
    }
    if (device.info().api == Api::cuda) {
      measure("nvJPEG", [&](Measurement& peer) {
        if constexpr (nvjpeg::available) {
          if (bare.empty()) bare = nvjpeg::bare_decoders(device, most_in_flight, photos.count());
        }
        if (bare.empty()) throw std::runtime_error("this build lacks nvJPEG");
        time_bare_nvjpeg(device, std::span(bare).first(threads), photos, peer);
      });
    }
    results.add(std::move(row));
  }
}

const Registration tensors_suite({"tensors", "JPEGs from bytes to a tensor", run_tensors});

}  // namespace
}  // namespace texflow::bench
