// Antialiased warps and reprojection.
#include <fmt/core.h>

#include <numbers>
#include <opencv2/imgproc.hpp>

#include "apps/bench/measure/contenders.hpp"
#include "apps/bench/measure/pictures.hpp"
#include "apps/bench/npp/geometry.hpp"
#include "runtime/execution/inspection.hpp"

namespace texflow::bench::antialiased {
namespace {

using std::numbers::pi;

constexpr Size frame{3840, 2160};

cv::Matx33d shifted(double x, double y) { return {1, 0, x, 0, 1, y, 0, 0, 1}; }

/// The mean of 8x8 bilinear samples in each pixel.
void supersample(cv::InputArray in, cv::OutputArray out, const cv::Matx33d& backward, Size size) {
  constexpr int side = 8;
  cv::Mat sum = cv::Mat::zeros(size.height, size.width, CV_32FC(in.channels()));
  cv::Mat one;
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i) {
      cv::warpPerspective(in, one, backward * shifted((i + 0.5) / side - 0.5, (j + 0.5) / side - 0.5), sum.size(),
                          cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
      cv::accumulate(one, sum);
    }
  }
  sum.convertTo(out, in.type(), 1.0 / (side * side));
}

/// `backward` works on pixels' corners. NPP warps to sides that are `factor` times as long, and shrinks that by area.
Cell warp_cell(const std::string& name, const cv::Matx33d& backward, Size size, Format format, int factor) {
  const cv::Matx33d centred = shifted(-0.5, -0.5) * backward * shifted(0.5, 0.5);
  const int rows = backward(2, 0) == 0 && backward(2, 1) == 0 ? 2 : 3;
  const Affine::Options options{.matrix = std::vector(centred.val, centred.val + std::ptrdiff_t{3} * rows),
                                .size = size,
                                .inverse = true,
                                .antialias = true};
  Operation operation{
      .filter = rows == 2 ? Filter(Affine(options)) : Perspective(options),
      .opencv = [=](cv::InputArray in, cv::OutputArray out) { supersample(in, out, centred, size); },
      .tolerance = {.mean = 0.6 * level(format)},
      .npp_difference = "NPP takes a fixed number of samples in each pixel, and leaves the source's edge hard."};
  if constexpr (npp::available) {
    const cv::Matx33d enlarged = cv::Matx33d::diag(cv::Vec3d(factor, factor, 1));
    const cv::Mat forward(shifted(-0.5, -0.5) * enlarged * backward.inv() * shifted(0.5, 0.5));
    operation.npp_routes =
        npp::then(npp::warp(forward.rowRange(0, rows), Interpolation::linear),
                  {size.width * factor, size.height * factor}, format, npp::resize(Resize::Method::area));
  }
  return {fmt::format("{0}, NPP at {1}x{1}", name, factor), operation, {{frame, format}}};
}

void add_warps(std::vector<Cell>& cells) {
  const cv::Matx33d ground(1, -1.11, 960, 0, 0.76, 0, 0, -0.00058, 1);
  for (const Format format : {Format::u8x1, Format::u8x3, Format::u8x4, Format::f32x1}) {
    cells.push_back(warp_cell("perspective to 1080p", ground, {1920, 1080}, format, 4));
  }
  for (const Format format : {Format::u8x3, Format::u8x4}) {
    cells.push_back(warp_cell("perspective to 1080p", ground, {1920, 1080}, format, 2));
    cells.push_back(
        warp_cell("turned and shrunk 2x", {1.73, -1, 1000, 1, 1.73, -500, 0, 0, 1}, {1920, 1080}, format, 2));
    cells.push_back(warp_cell("turned and shrunk 8x", {6.9, -4, 800, 4, 6.9, -600, 0, 0, 1}, {480, 270}, format, 8));
  }
}

/// A scene that is known in every direction, and changes by a level in under a pixel of the panorama.
cv::Mat painted(Size size, Format format, const std::function<cv::Vec3d(int x, int y)>& direction_at) {
  cv::Mat picture = make_mat(size, format);
  cv::parallel_for_({0, size.height}, [&](const cv::Range& rows) {
    for (int y = rows.start; y < rows.end; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const cv::Vec3d direction = cv::normalize(direction_at(x, y));
        for (int c = 0; c < picture.channels(); ++c) {
          picture.ptr(y, x)[c] = cv::saturate_cast<uchar>(128 + 120 * std::sin(16 * direction[c % 3]));
        }
      }
    }
  });
  return picture;
}

constexpr Size panorama{8192, 4096};
constexpr int face_side = 2048;

cv::Vec3d panorama_direction(int x, int y) {
  const double east = ((x + 0.5) / panorama.width - 0.5) * 2 * pi, south = ((y + 0.5) / panorama.height - 0.5) * pi;
  return {std::cos(south) * std::sin(east), std::sin(south), std::cos(south) * std::cos(east)};
}

/// In a column of six faces.
cv::Vec3d cube_direction(int x, int y) {
  const double u = (x + 0.5) * 2 / face_side - 1, v = (y % face_side + 0.5) * 2 / face_side - 1;
  const std::array<cv::Vec3d, 6> faces{cv::Vec3d(1, v, -u), {-1, v, u}, {u, -1, v}, {u, 1, -v}, {u, v, 1}, {-u, v, -1}};
  return faces.at(y / face_side);
}

constexpr const char* six_views = "panorama to a batch of six views of 2048";

/// Both rows give the same picture.
void add_panoramas(std::vector<Cell>& cells, const Options& options) {
  static constexpr Size cube{face_side, 6 * face_side};
  for (const char* name : {"panorama to a cubemap of 2048", six_views}) {
    for (const Format format : {Format::u8x3, Format::u8x4}) {
      const auto reference = [=](cv::InputArray, cv::OutputArray out) {
        out.assign(painted(cube, format, cube_direction));
      };
      const Operation operation{
          Reproject({.to = Projection::cubemap, .size = cube}), reference, {.max = 2, .mean = 0.3}};
      Cell& cell = cells.emplace_back(Cell{name, operation, {{panorama, format}}});
      if (options.list || !options.selects(cell.label())) continue;
      cell.inputs[0].pixels = painted(panorama, format, panorama_direction);
    }
  }
}

Measurement measure_views(const Rig& rig, const Options& options, Trial& trial) {
  constexpr Size side{face_side, face_side};
  Graph graph;
  const Parameter yaw = graph.parameter("yaw", 0), pitch = graph.parameter("pitch", 0);
  graph.output(graph.input(trial.cell().inputs[0].format) | Reproject({.size = side, .yaw = yaw, .pitch = pitch}));
  const Pipeline pipeline = execution::with_variant(
      graph.compile(rig.device, {.storage = options.storage, .use_records = false}), options.variant);
  Runner runner = pipeline.runner(rig.stream);
  Ring& ring = trial.ring(rig);
  Batch batch;
  Measurement measurement = trial.measure(rig, ring, trial.cell().operation.tolerance, [&](int set) {
    batch.clear();
    for (const auto& [right, up] : {std::pair{90, 0}, {-90, 0}, {0, 90}, {0, -90}, {0, 0}, {180, 0}}) {
      const View view = ring.output(set).roi({0, batch.size() * face_side, face_side, face_side});
      batch.add(ring.inputs(set).front(), view).set(yaw, right).set(pitch, up);
    }
    runner.run(batch);
  });
  measurement.route = route_of(pipeline.explain(batch));
  return measurement;
}

void run(const Options& options, Results& results) {
  std::vector<Cell> cells;
  add_warps(cells);
  add_panoramas(cells, options);
  const Rig rig(options.device);
  describe(rig, results);
  results.ratios = {{"NPP", "texflow"}, {"texflow", "copy"}};
  Contender ours = texflow_contender("texflow", rig, options);
  ours.entries = [&, singly = ours.entries](Trial& trial) {
    if (trial.cell().name != six_views) return singly(trial);
    return std::vector<Entry>{{.column = "texflow", .measure = [&] { return measure_views(rig, options, trial); }}};
  };
  run_cells(cells, {ours, npp_contender(rig), floor_contender(rig)}, options, results);
}

const Registration suite({"antialias", "Antialiased warps and reprojection beside NPP", run});

}  // namespace
}  // namespace texflow::bench::antialiased
