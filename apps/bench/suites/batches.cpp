// Many small images at once, beside the peers' batch calls. Times are by the wall clock, with the host's work.
#include <fmt/format.h>

#include <opencv2/imgproc.hpp>
#include <random>
#include <texflow/texflow.hpp>

#include "apps/bench/cells/pillow.hpp"
#include "apps/bench/cvcuda/batches.hpp"
#include "apps/bench/measure/pictures.hpp"
#include "apps/bench/measure/supervisor.hpp"
#include "apps/bench/npp/batches.hpp"
#include "runtime/backend/transfer.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/execution/inspection.hpp"

namespace texflow::bench::batches {
namespace {

constexpr Size network{224, 224};
constexpr Size camera{1920, 1080};

/// A row's work. Its items are regions of one picture: where they lie in it, or each packed in memory of its own.
struct Job {
  Size picture;
  std::vector<std::vector<Rect>> draws;  ///< Calls take these in turn, so that no size or box is the last call's.
  Size target;
  std::function<Filter(const Numbers& box)> filter;
  std::function<cv::Mat(const cv::Mat&)> reference;
  double tolerance = 1;
  enum class Source : std::uint8_t { packed, regions, host_boxes, device_boxes } source = Source::packed;
  bool planar_floats = false;
  std::string peer;  ///< The kind of work, in cvcuda_batches.py.
  std::string note{};

  [[nodiscard]] int count() const { return static_cast<int>(draws.front().size()); }
};

/// Linear device memory in which images lie one after another, with packed rows.
class Pool {
 public:
  Pool(const Device& device, std::size_t bytes)
      : api_(device.info().api), memory_(device.allocate({1 << 20, static_cast<int>(bytes >> 20) + 1}, Format::u8x1)) {}

  View take(Size size, Format format, std::size_t count = 1) {
    const View first = backend::linear_view(api_, memory_.view().handle(), size, format, 0);
    const std::size_t offset =
        std::exchange(used_, round_up<std::size_t>(used_ + count * first.pitch() * size.height, 512));
    return Internals::advanced(first, offset);
  }

 private:
  Api api_;
  DeviceImage memory_;
  std::size_t used_ = 0;
};

cv::Rect cv_rect(Rect part) { return {part.x, part.y, part.width, part.height}; }

/// A job's images on the device, once for each draw.
class Stock {
 public:
  Stock(const Device& device, const Job& job)
      : job_(job), device_(device), picture_(test_picture(job.picture, Format::u8x3)), pool_(device, bytes_for(job)) {
    for (const std::vector<Rect>& draw : job.draws) {
      const bool is_packed = job.source == Job::Source::packed;
      frames.push_back(is_packed ? pool_.take({1, 1}, Format::u8x3) : upload(picture_));
      inputs.emplace_back();
      cv::Mat_<float> edges(0, 4);
      for (const Rect part : draw) {
        inputs.back().push_back(is_packed ? upload(picture_(cv_rect(part))) : frames.back().roi(part));
        edges.push_back(
            cv::Mat(cv::Matx14f(cv::Matx<int, 1, 4>(part.x, part.y, part.x + part.width, part.y + part.height))));
      }
      boxes.push_back(upload(edges));
      const View first = pool_.take(job.target, job.planar_floats ? Format::f32x3 : Format::u8x3, job.count());
      outputs.push_back(job.planar_floats ? Tensor::nchw(first, job.count()) : Tensor::nhwc(first, job.count()));
    }
  }

  /// Of the first draw.
  void check(Measurement& measurement, Tolerance tolerance) const {
    for (int item = 0; item < job_.count() && measurement.error.empty(); ++item) {
      const View output = outputs.front()[item];
      std::vector<cv::Mat> planes(job_.planar_floats ? 3 : 1);
      for (int channel = 0; cv::Mat & plane : planes) {
        const View part = job_.planar_floats ? Internals::plane(output, channel++) : output;
        device_.copy(part, view_of(plane = make_mat(part.size(), part.format())));
      }
      cv::Mat result;
      cv::merge(planes, result);
      check_pixels(result, job_.reference(picture_(cv_rect(job_.draws.front()[item])).clone()), tolerance, measurement);
    }
  }

  std::vector<View> frames;
  std::vector<std::vector<View>> inputs;
  std::vector<View> boxes;
  std::vector<Tensor> outputs;

 private:
  static std::size_t bytes_for(const Job& job) {
    const std::size_t pictures = job.source == Job::Source::packed ? job.count() : 1;
    const std::size_t results = pixel_count(job.target) * (job.planar_floats ? 12 : 3) * job.count();
    return job.draws.size() * (pictures * (pixel_count(job.picture) * 3 + 512) + results + (1 << 16));
  }

  View upload(const cv::Mat& pixels) {
    const View view = pool_.take(view_of(pixels).size(), view_of(pixels).format());
    device_.copy(view_of(pixels), view);
    return view;
  }

  const Job& job_;
  Device device_;
  cv::Mat picture_;
  Pool pool_;
};

/// Builds each call's batch anew, as an application would.
class Caller {
 public:
  Caller(const Rig& rig, const Options& options, const Job& job, const Stock& stock) : job_(job), stock_(stock) {
    const bool boxed = job.source >= Job::Source::host_boxes;
    graph_.output(graph_.input(Format::u8x3) | job.filter(boxed ? Numbers(box_) : Numbers()));
    pipeline.emplace(graph_.compile(rig.device, {.storage = options.storage, .use_records = false}));
  }

  const Batch& batch_for(int draw) {
    batch_.clear();
    const Tensor& tensor = stock_.outputs[draw];
    if (job_.source == Job::Source::device_boxes) {
      batch_.add(stock_.frames[draw], tensor);
      batch_.set(box_, stock_.boxes[draw]);
      return batch_;
    }
    for (int item = 0; const Rect part : job_.draws[draw]) {
      if (job_.source == Job::Source::host_boxes) {
        batch_.add(stock_.frames[draw], tensor[item])
            .set(box_, {1.0 * part.x, 1.0 * part.y, 1.0 * part.x + part.width, 1.0 * part.y + part.height});
      } else {
        batch_.add(job_.source == Job::Source::regions ? stock_.frames[draw].roi(part) : stock_.inputs[draw][item],
                   tensor[item]);
      }
      ++item;
    }
    return batch_;
  }

  std::optional<Pipeline> pipeline;

 private:
  const Job& job_;
  const Stock& stock_;
  Graph graph_;
  Parameter box_ = graph_.parameter("box", {0, 0, 1, 1});
  Batch batch_;
};

Measurement time_texflow(const Rig& rig, const Job& job, const Stock& stock, Caller& caller, const Pipeline& pipeline,
                         bool once) {
  Runner runner = pipeline.runner(rig.stream);
  const auto run = [&](int draw) { runner.run(caller.batch_for(draw)); };
  run(0);
  runner.wait();
  if (once) return {};
  Measurement ours{.column = "texflow",
                   .time = time_calls(wall_clock(rig.clock.wait), static_cast<int>(job.draws.size()), run)};
  const std::uint64_t before = rig.device.counters().launches;
  std::vector<double> host_times;
  for (int call = 0; call < 9; ++call) {
    runner.wait();
    host_times.push_back(wall_time([&] { run(call % static_cast<int>(job.draws.size())); }));
  }
  runner.wait();
  ours.route =
      fmt::format("{} launches, {:.2f} µs of host time an item:", (rig.device.counters().launches - before) / 9,
                  Timing::of(host_times).median / job.count());
  for (const KernelReport& kernel : pipeline.explain(caller.batch_for(0)).kernels) ours.route += ' ' + kernel.variant;
  stock.check(ours, {.max = job.tolerance});
  return ours;
}

Row batch_row(const Rig& rig, const Options& options, const Job& job) {
  const Stock stock(rig.device, job);
  Caller caller(rig, options, job, stock);
  const Pipeline& usual = caller.pipeline.value();
  Row row{.note = job.note};
  row.measurements.push_back(
      time_texflow(rig, job, stock, caller, execution::with_variant(usual, options.variant), options.once));
  if (options.once) return row;
  for (const std::string& variant :
       options.variants ? execution::variant_names(usual, caller.batch_for(0)) : std::vector<std::string>()) {
    row.measurements.push_back(time_texflow(rig, job, stock, caller, execution::with_variant(usual, variant), false));
    row.measurements.back().column = variant;
  }
  if (rig.stream.api() != Api::cuda || job.peer.empty()) return row;

  if (auto peer = cvcuda::measure(job.peer, job.picture, job.draws, job.target, job.planar_floats))
    row.measurements.push_back(*peer);
  if constexpr (npp::available) {
    if (job.peer == "gaussian" || job.planar_floats) return row;
    Measurement theirs = npp::time_resize_batches(rig, stock.inputs, stock.outputs, job.peer);
    stock.check(theirs, peer_tolerance(make_mat(job.target, Format::u8x3), false));
    row.measurements.push_back(theirs);
  }
  return row;
}

/// Each draw has `count` regions of a picture, with sides from `smallest` to `largest`.
std::vector<std::vector<Rect>> drawn(int draws, int count, Size picture, Size smallest, Size largest) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto between = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
  std::vector all(draws, std::vector<Rect>(count));
  for (std::vector<Rect>& draw : all) {
    for (Rect& part : draw) {
      const Size size{between(smallest.width, largest.width), between(smallest.height, largest.height)};
      part = {between(0, picture.width - size.width), between(0, picture.height - size.height), size.width,
              size.height};
    }
  }
  return all;
}

Job blurs() {
  return {.picture = {256, 256},
          .draws = drawn(4, 256, {256, 256}, network, network),
          .target = network,
          .filter =
              [](const Numbers& /*box*/) {
                return Gaussian({.size = {5, 5}});
              },
          .reference =
              [](const cv::Mat& input) {
                cv::Mat result;
                cv::GaussianBlur(input, result, {5, 5}, 0);
                return result;
              },
          .tolerance = 0,
          .peer = "gaussian"};
}

Job linear_resizes(Job job) {
  job.filter = [target = job.target, floats = job.planar_floats](const Numbers& box) {
    const Filter resize =
        Resize({.size = target, .method = Resize::Method::linear, .like = Resize::Like::opencv, .box = box});
    return floats ? resize | Normalize({.mean = 110, .deviation = 60}) : resize;
  };
  job.reference = [target = job.target, floats = job.planar_floats](const cv::Mat& input) {
    cv::Mat result;
    cv::resize(input, result, {target.width, target.height});
    if (floats) result.convertTo(result, CV_32F, 1 / 60.0, -110 / 60.0);
    return result;
  };
  job.tolerance = job.planar_floats ? 1.001 / 60 : 1;
  return job;
}

Job boxes(Job::Source source, bool floats) {
  return linear_resizes({.picture = camera,
                         .draws = drawn(8, 100, camera, {32, 32}, {600, 600}),
                         .target = network,
                         .source = source,
                         .planar_floats = floats,
                         .peer = "boxes"});
}

Job photos(Resize::Method method) {
  const bool is_linear = method == Resize::Method::linear;
  return {.picture = {700, 560},
          .draws = drawn(3, 256, {700, 560}, {300, 250}, {700, 500}),
          .target = network,
          .filter = [method](const Numbers& /*box*/) { return Resize({.size = network, .method = method}); },
          .reference = [method](const cv::Mat& input) { return pillow_shrunk(input, network, method); },
          .peer = is_linear ? "antialias" : "lanczos",
          .note = is_linear ? "NPP has no antialiased linear resize, so it averages areas."
                            : "NPP's batches have no Lanczos, so it takes a cubic that does not antialias."};
}

/// The host's time for a run of one small image, each of a new size.
Row single_runs(const Rig& rig, const Filter& filter) {
  const std::vector<Rect> parts = drawn(1, 200, network, {150, 150}, network).front();
  const DeviceImage source = rig.device.allocate(network, Format::u8x3);
  const DeviceImage result = rig.device.allocate(network, Format::u8x3);
  const cv::Mat flat(network.height, network.width, CV_8UC3, cv::Scalar(9, 99, 199));
  rig.device.copy(view_of(flat), source);
  const Pipeline pipeline = compile(filter, Format::u8x3, rig.device, {.use_records = false});
  std::vector<std::pair<View, View>> runs;
  for (const Rect part : parts) {
    const Size size = pipeline.output_size({part.width, part.height});
    runs.emplace_back(source.view().roi({0, 0, part.width, part.height}),
                      result.view().roi({0, 0, size.width, size.height}));
  }
  Runner runner = pipeline.runner(rig.stream);
  std::vector<double> times(8);
  for (double& time : times) {
    time = wall_time([&] {
             for (const auto& [input, output] : runs) runner.run(input, output);
           }) /
           static_cast<double>(runs.size());
    runner.wait();
  }
  Measurement ours{.column = "texflow", .time = Timing::of({times.begin() + 1, times.end()})};
  const cv::Mat written = make_mat(runs.back().second.size(), Format::u8x3);
  rig.device.copy(runs.back().second, view_of(written));
  check_pixels(written, flat({0, 0, written.cols, written.rows}), {.max = 0}, ours);
  return {.note = "The host's time for one run.", .measurements = {ours}};
}

void run_batches(const Options& options, Results& results) {
  const Rig rig(options.device);
  results.device = rig.description();
  results.method =
      "Wall time of many queued calls between two waits. texflow's includes filling the batch; the peers get theirs "
      "ready made.";
  results.columns = {"texflow", "CV-CUDA", "NPP"};
  results.ratios = {{"CV-CUDA", "texflow"}, {"NPP", "texflow"}};
  const auto add = [&](const std::string& label, const std::function<Row()>& measure) {
    if (!options.selects(label)) return;
    if (options.list) return fmt::print("{}\n", label);
    Row row;
    const std::string error = failure_of([&] { row = measure(); });
    if (!error.empty()) row.measurements = {{.column = "texflow", .error = error}};
    row.label = label;
    if (!options.once) results.add(std::move(row));
  };
  const auto add_job = [&](const std::string& label, const Job& job) {
    add(label, [&] { return batch_row(rig, options, job); });
  };
  using enum Job::Source;
  add_job("256 x 224x224, gaussian 5", blurs());
  add_job("32 x 1080p to a 640x360 float tensor", linear_resizes({.picture = camera,
                                                                  .draws = drawn(2, 32, camera, camera, camera),
                                                                  .target = {640, 360},
                                                                  .planar_floats = true,
                                                                  .peer = "cameras"}));
  add_job("100 boxes as regions", boxes(regions, false));
  add_job("100 boxes as parameters", boxes(host_boxes, false));
  add_job("100 boxes in device memory", boxes(device_boxes, false));
  add_job("100 boxes as regions, to a float tensor", boxes(regions, true));
  add_job("100 boxes in device memory, to a float tensor", boxes(device_boxes, true));
  add_job("256 photos, antialiased linear", photos(Resize::Method::linear));
  add_job("256 photos, antialiased lanczos", photos(Resize::Method::lanczos));
  add("one run of a new size, gaussian 5", [&] { return single_runs(rig, Gaussian({.size = {5, 5}})); });
  add("one run of a new size, linear", [&] {
    return single_runs(rig, linear_resizes({.target = {112, 112}}).filter({}));
  });
  add("one run of a new size, antialiased", [&] { return single_runs(rig, Resize({.size = {112, 112}})); });
}

const Registration batches_suite({"batches", "Batches of small images beside CV-CUDA and NPP", run_batches});

}  // namespace
}  // namespace texflow::bench::batches
