// What texflow costs the host: in a warm run, in a stream of frames, and in a new process.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <opencv2/core/utility.hpp>

#include "apps/bench/cells/operations.hpp"
#include "apps/bench/cuda/cuda.hpp"
#include "apps/bench/measure/child.hpp"
#include "apps/bench/measure/contenders.hpp"
#include "apps/bench/measure/opencl.hpp"
#include "apps/bench/measure/pictures.hpp"

namespace texflow::bench {
namespace {

constexpr int host_rounds = 5;

Timing repeat_rounds(const std::function<double()>& round) {
  round();
  std::vector<double> samples(host_rounds);
  std::ranges::generate(samples, round);
  return Timing::of(samples);
}

Trial blur_trial(Size size, Format format, int blurs = 1) {
  Operation operation = gaussian(5, format);
  operation.filter = operation.filter.times(blurs);
  operation.opencv = [blurs, blur = operation.opencv](cv::InputArray in, cv::OutputArray out) {
    in.copyTo(out);
    for (int i = 0; i < blurs; ++i) blur(out.getMat().clone(), out);
  };
  return Trial({.operation = operation, .inputs = {{size, format}}});
}

Row host_row(const std::string& note, Measurement ours, Timing baseline) {
  ours.column = "texflow";
  return {.note = note, .measurements = {ours, {.column = "baseline", .time = baseline}}};
}

Row warm_run(const Rig& rig, const CompileOptions& options, int blurs) {
  Trial trial = blur_trial({256, 256}, Format::u8x4, blurs);
  trial.compute_reference();
  Ring& ring = trial.ring(rig);
  const auto host_time = [&](const std::function<void(int set)>& queue) {
    constexpr int calls = 100;
    constexpr int frames_in_ring = 4;
    return repeat_rounds([&] {
      rig.clock.wait();
      return wall_time([&] {
               for (int i = 0; i < calls; ++i) queue(i % frames_in_ring);
             }) /
             calls;
    });
  };
  const CopyKernel copy = copy_kernel(rig);
  const Timing launch = host_time([&](int set) { copy(ring.inputs(set).front(), ring.output(set)); });

  Runner runner = compile_cell(trial.cell(), rig.device, options).runner(rig.stream);
  const auto run = [&](int set) { runner.run(ring.inputs(set), ring.output(set)); };
  const std::uint64_t before = rig.device.counters().launches;
  run(0);
  const auto kernels = static_cast<double>(rig.device.counters().launches - before);
  const Timing whole = host_time(run);
  runner.wait();
  Measurement ours{.time = {whole.median / kernels, whole.min / kernels, whole.max / kernels},
                   .route = fmt::format("{} launches a run", kernels)};
  check_pixels(ring.result(), trial.expected(), trial.cell().operation.tolerance, ours);
  return host_row("Host time for each kernel queued. The baseline is a bare launch through the driver.", ours, launch);
}

Row frame_stream(const Rig& rig, const CompileOptions& options, Size size, Format format) {
  constexpr int lane_count = 4;
  constexpr int frames = 24;
  struct Lane {
    Image input;
    Image output;
    Runner runner;
  };
  Trial trial = blur_trial(size, format);
  trial.compute_reference();
  const Device& device = rig.device;
  const Pipeline pipeline = compile_cell(trial.cell(), device, options);
  std::vector<Lane> lanes;
  for (int i = 0; i < lane_count; ++i) {
    lanes.push_back({device.allocate_pinned(size, format), device.allocate_pinned(size, format), pipeline.runner()});
    std::memcpy(lanes.back().input.data(), trial.inputs().front().data, lanes.back().input.byte_count());
  }
  const auto frame_time = [&](const std::function<void(Lane&)>& queue) {
    return repeat_rounds([&] {
      return wall_time([&] {
               for (int i = 0; i < frames; ++i) queue(lanes[i % lane_count]);
               for (Lane& lane : lanes) lane.runner.wait();
             }) /
             frames;
    });
  };
  const DeviceImage uploaded = device.allocate(size, format);
  const DeviceImage downloaded = device.allocate(size, format);
  const Timing transfers = frame_time([&](Lane& lane) {
    device.copy(lane.input, uploaded, lanes[0].runner.stream());
    device.copy(downloaded, lane.output, lanes[1].runner.stream());
  });

  Measurement ours{.time = frame_time([](Lane& lane) { lane.runner.enqueue(lane.input, lane.output); })};
  ours.route = fmt::format("{} runners, {:.1f} GB/s each way", lane_count,
                           static_cast<double>(lanes[0].input.byte_count()) / ours.time.median / 1e3);
  for (Lane& lane : lanes) {
    const cv::Mat result(trial.expected().size(), trial.expected().type(), lane.output.data());
    check_pixels(result, trial.expected(), trial.cell().operation.tolerance, ours);
  }
  return host_row("Time for each pinned frame. The baseline only uploads and downloads it, both at once.", ours,
                  transfers);
}

Row ordinary_frames(const Rig& rig, const CompileOptions& options, const Operation& operation, Size size) {
  constexpr int frames = 4;
  Trial trial({.operation = operation, .inputs = {{size, Format::u8x3}}});
  trial.compute_reference();
  std::array<cv::Mat, frames> inputs;
  std::array<cv::Mat, frames> outputs;
  for (int i = 0; i < frames; ++i) {
    inputs.at(i) = trial.inputs().front().clone();
    outputs.at(i) = cv::Mat::zeros(trial.expected().size(), trial.expected().type());
  }
  const auto frame_time = [&](const auto& filter) {
    return repeat_rounds([&] {
      return wall_time([&] {
               for (int i = 0; i < frames; ++i) filter(inputs.at(i), outputs.at(i));
             }) /
             frames;
    });
  };
  Runner runner = compile_cell(trial.cell(), rig.device, options).runner();
  Measurement ours{.time = frame_time([&](const cv::Mat& in, cv::Mat& out) { runner.run(view_of(in), view_of(out)); })};
  for (const cv::Mat& output : outputs) check_pixels(output, trial.expected(), operation.tolerance, ours);
  return host_row(fmt::format("Time for a frame in a cv::Mat, there and back. The baseline is OpenCV {} on {} threads.",
                              cv::getVersionString(), cv::getNumThreads()),
                  ours, frame_time(operation.opencv));
}

/// What a child process found.
struct Start {
  double driver = 0;
  double texflow = 0;
  std::array<char, 32> device_id{};
  std::array<char, 512> error{};
};

void start_driver(const std::string& device_id) {
  if constexpr (cuda::available) {
    if (device_id.starts_with("cuda")) return cuda::start_driver(device_id);
  }
  opencl::start_driver();
}

/// `known_id` is empty the first time, which finds the device and fills the kernel cache.
void measure_start(const std::string& asked_id, const std::string& known_id, Start& start) {
  Trial trial = blur_trial({640, 480}, Format::u8x3);
  trial.compute_reference();
  const View source = view_of(trial.inputs().front());
  if (!known_id.empty()) start.driver = wall_time([&] { start_driver(known_id); });
  std::optional<Device> device;
  Image result;
  start.texflow = wall_time([&] {
    device = asked_id.empty() ? Device::best() : Device::open(asked_id);
    result = apply(source, trial.cell().operation.filter, *device);
  });
  store_text(device->info().id, start.device_id);
  Measurement checked;
  check_pixels({trial.expected().size(), CV_8UC3, result.data()}, trial.expected(), {.max = 0}, checked);
  if (!checked.error.empty()) throw std::runtime_error(checked.error);
}

Start start_in_child(const std::string& asked_id, const std::string& known_id) {
  const auto start = share_with_children<Start>();
  const std::string ending =
      run_in_child([&] { store_text(failure_of([&] { measure_start(asked_id, known_id, *start); }), start->error); });
  if (!ending.empty() || start->error.front() != '\0') throw std::runtime_error(ending + start->error.data());
  return *start;
}

Row first_result(const std::string& device_id) {
  const std::string known_id = start_in_child(device_id, "").device_id.data();
  std::vector<double> driver;
  std::vector<double> ours;
  for (int i = 0; i < host_rounds; ++i) {
    const Start start = start_in_child(device_id, known_id);
    driver.push_back(start.driver);
    ours.push_back(start.texflow);
  }
  return host_row(
      "From opening the device to a blurred 640x480 image, with kernels cached, after the driver's own start, which is "
      "the baseline. On OpenCL, making the context counts as texflow's.",
      {.time = Timing::of(ours)}, Timing::of(driver));
}

void run_host_costs(const Options& options, Results& results) {
  if (options.tuned || options.variants || options.once || !options.variant.empty()) {
    throw std::runtime_error("this suite takes none of --tuned, --variants, --variant and --once");
  }
  std::vector<Row> rows;
  const auto add = [&](const std::string& label, const std::function<Row()>& measure) {
    if (!options.selects(label)) return;
    if (options.list) return fmt::print("{}\n", label);
    Row& row = rows.emplace_back();
    const std::string error = failure_of([&] { row = measure(); });
    if (!error.empty()) row.measurements = {{.column = "texflow", .error = error}};
    row.label = label;
  };
  // First, since a process that has started a driver cannot fork.
  add("first result", [&] { return first_result(options.device); });

  const Rig rig(options.device);
  const CompileOptions untuned{.storage = options.storage, .use_records = false};
  add("warm run, 1 blur", [&] { return warm_run(rig, untuned, 1); });
  add("warm run, 4 blurs", [&] { return warm_run(rig, untuned, 4); });
  add("stream u8x3 1920x1080", [&] { return frame_stream(rig, untuned, {1920, 1080}, Format::u8x3); });
  add("stream u8x4 3840x2160", [&] { return frame_stream(rig, untuned, {3840, 2160}, Format::u8x4); });
  for (const Size size : {Size{1920, 1080}, Size{3840, 2160}}) {
    const auto add_ordinary = [&](const std::string& name, const Operation& operation) {
      add(fmt::format("cv::Mat {} u8x3 {}", name, to_string(size)),
          [&] { return ordinary_frames(rig, untuned, operation, size); });
    };
    add_ordinary("gaussian 5", gaussian(5, Format::u8x3));
    add_ordinary("linear 0.6", resize(Resize::Method::linear, {size.width * 3 / 5, size.height * 3 / 5}, Format::u8x3));
    add_ordinary("bilateral 5", bilateral(5, Format::u8x3));
  }

  results.device = rig.description();
  results.method = "Wall time; the median round ± half the range.";
  results.columns = {"texflow", "baseline"};
  results.ratios = {{"baseline", "texflow"}};
  for (Row& row : rows) results.add(std::move(row));
}

const Registration host_suite({"host", "The host's costs: warm runs, streams of frames, a first result",
                               run_host_costs});

}  // namespace
}  // namespace texflow::bench
