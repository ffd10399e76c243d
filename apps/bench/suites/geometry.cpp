// Warps, geometry, lookups, video in and tensors out.
#include "apps/bench/npp/geometry.hpp"

#include <opencv2/imgproc.hpp>
#include <texflow/geometry.hpp>
#include <texflow/lookup.hpp>
#include <texflow/video.hpp>

#include "apps/bench/cells/warps.hpp"
#include "apps/bench/measure/contenders.hpp"
#include "apps/bench/measure/pictures.hpp"

namespace texflow::bench::moving {
namespace {

constexpr Size frame{3840, 2160};
constexpr std::array formats{Format::u8x1, Format::u8x3, Format::u8x4, Format::f32x1};

/// The routes, in a build that has NPP.
#if TEXFLOW_HAS_NPP
#define TEXFLOW_ROUTES(routes) routes
#else
#define TEXFLOW_ROUTES(routes) std::vector<npp::Route>()
#endif

void add_matrix_warps(std::vector<Cell>& cells) {
  const cv::Mat turned = cv::getRotationMatrix2D({frame.width / 2.0F, frame.height / 2.0F}, 30, 1);
  const cv::Mat keystone(cv::Matx33d(1.05, 0.18, -120, 0.02, 1.22, -90, 0.00001, 0.00008, 1), true);
  for (const auto& [name, matrix, method] : {std::tuple{"affine 30° nearest", turned, Interpolation::nearest},
                                             {"affine 30° linear", turned, Interpolation::linear},
                                             {"affine 30° cubic", turned, Interpolation::cubic},
                                             {"perspective linear", keystone, Interpolation::linear}}) {
    for (const Format format : formats) cells.push_back({name, matrix_warp(matrix, method, format), {{frame, format}}});
  }
}

void add_lens_warps(std::vector<Cell>& cells) {
  constexpr double focal = 2600, k1 = -0.2, k2 = 0.05, cx = frame.width / 2.0, cy = frame.height / 2.0;
  cv::Mat map_x = make_mat(frame, Format::f32x1);
  cv::Mat map_y = make_mat(frame, Format::f32x1);
  for (int y = 0; y < frame.height; ++y) {
    for (int x = 0; x < frame.width; ++x) {
      const double r2 = ((x - cx) * (x - cx) + (y - cy) * (y - cy)) / (focal * focal);
      const double gain = 1 + (k1 + k2 * r2) * r2;
      map_x.at<float>(y, x) = static_cast<float>(cx + (x - cx) * gain);
      map_y.at<float>(y, x) = static_cast<float>(cy + (y - cy) * gain);
    }
  }
  const auto reference = [=](cv::InputArray in, cv::OutputArray out) {
    cv::remap(in.isMatVector() ? in.getMat(0) : in.getMat(), out, map_x, map_y, cv::INTER_LINEAR);
  };
  for (const Format format : formats) {
    cells.push_back({"remap linear",
                     {Remap({.maps = Remap::Maps::x_and_y}), reference,
                      snapping_tolerance(format, Interpolation::linear), TEXFLOW_ROUTES(npp::remap())},
                     {{frame, format}, {frame, Format::f32x1, map_x}, {frame, Format::f32x1, map_y}}});
  }
  for (const Format format : formats) {
    cells.push_back({"undistort linear",
                     {Undistort({.camera = {focal, focal, cx, cy}, .distortion = {k1, k2}}), reference,
                      snapping_tolerance(format, Interpolation::linear), TEXFLOW_ROUTES(npp::remap(map_x, map_y)),
                      "NPP reads maps that were made beforehand; texflow works the positions out."},
                     {{frame, format}}});
  }
}

void add_placements(std::vector<Cell>& cells) {
  using In = cv::InputArray;
  using Out = cv::OutputArray;
  constexpr int inset = 101;
  static constexpr Size part{frame.width - 2 * inset, frame.height - 2 * inset};
  for (const Format format : formats) {
    const auto add = [&](const char* name, const Filter& filter, void (*reference)(In, Out),
                         const std::vector<npp::Route>& routes) {
      cells.push_back({name, {filter, reference, {.max = 0}, routes}, {{frame, format}}});
    };
    add(
        "crop", Crop({.size = part}),
        [](In in, Out out) {
          in.getMat()({inset, inset, part.width, part.height}).copyTo(out);
        },
        TEXFLOW_ROUTES(npp::crop({inset, inset})));
    add(
        "pad", Pad({.margin = {inset, inset, inset, inset}}),
        [](In in, Out out) { cv::copyMakeBorder(in, out, inset, inset, inset, inset, cv::BORDER_CONSTANT); },
        TEXFLOW_ROUTES(npp::pad({inset, inset})));
    add(
        "flip horizontal", Flip(), [](In in, Out out) { cv::flip(in, out, 1); }, TEXFLOW_ROUTES(npp::mirror(true)));
    add(
        "flip vertical", Flip({Flip::Direction::vertical}), [](In in, Out out) { cv::flip(in, out, 0); },
        TEXFLOW_ROUTES(npp::mirror(false)));
    add("flip diagonal", Flip({Flip::Direction::diagonal}), cv::transpose, TEXFLOW_ROUTES(npp::transpose()));
    add(
        "turn 90°", Turn(), [](In in, Out out) { cv::rotate(in, out, cv::ROTATE_90_COUNTERCLOCKWISE); },
        TEXFLOW_ROUTES(npp::quarter_turn(frame, format)));
  }
}

void add_curves(std::vector<Cell>& cells) {
  std::vector<double> gamma(256);
  for (int i = 0; i < 256; ++i) gamma[i] = std::round(255 * std::pow(i / 255.0, 0.6));
  cv::Mat table;
  cv::Mat(gamma).convertTo(table, CV_8U);
  const Operation operation{Lut({.table = {gamma}}),
                            [=](cv::InputArray in, cv::OutputArray out) { cv::LUT(in, table, out); },
                            {.max = 0},
                            TEXFLOW_ROUTES(npp::lut(table))};
  for (const Format format : std::span(formats).first(3)) cells.push_back({"lut", operation, {{frame, format}}});
}

void add_cubes(std::vector<Cell>& cells) {
  // Straight along each axis, so trilinear interpolation gives this very function.
  const auto grade = [](const cv::Vec3d& c) {
    return cv::Vec3d(0.7 * c[0] + 0.3 * c[1] * c[2], 0.1 + 0.8 * c[1] - 0.1 * c[0] * c[2], c[2] * (1 - 0.4 * c[0]));
  };
  constexpr int side = 33;
  std::vector<float> table;
  cv::Mat_<cv::Vec4b> nodes(1, side * side * side);
  for (int i = 0; i < nodes.cols; ++i) {
    const cv::Vec3d node = grade(cv::Vec3d(cv::Vec3i(i % side, i / side % side, i / (side * side))) / (side - 1));
    table.insert(table.end(), node.val, node.val + 3);
    nodes(i) = cv::Vec4d(node[0], node[1], node[2], 1) * 255;
  }
  const auto reference = [=](cv::InputArray in, cv::OutputArray out) {
    cv::Mat result = in.getMat().clone();
    for (uchar* pixel = result.data; pixel < result.dataend; pixel += result.channels()) {
      const cv::Vec3b graded = grade(cv::Vec3d(pixel[0], pixel[1], pixel[2]) / 255) * 255;
      std::copy_n(graded.val, 3, pixel);
    }
    out.assign(result);
  };
  cells.push_back({"lut3d 33",
                   {Lut3d({.table = table}), reference, {.max = 1}, TEXFLOW_ROUTES(npp::lut3d(nodes, side))},
                   {{frame, Format::u8x4}}});
  cells.push_back({"lut3d 33 tetrahedral",
                   {Lut3d({.table = table, .method = Lut3d::Method::tetrahedral}), reference, {.max = 1}},
                   {{frame, Format::u8x3}}});
}

/// From limited range. `red` and `blue` are their shares in luma.
void planes_to_rgb(cv::InputArray in, cv::OutputArray out, double red, double blue) {
  std::vector<cv::Mat> planes;
  in.getMatVector(planes);
  planes[0] = cv::Mat(cv::max(planes[0], 16));
  for (cv::Mat& plane : planes) cv::resize(plane, plane, planes[0].size(), 0, 0, cv::INTER_NEAREST);
  cv::Mat yuv;
  cv::merge(planes, yuv);
  yuv.convertTo(yuv, CV_32F);
  yuv -= cv::Scalar(16, 128, 128);
  const cv::Vec3d luma(red, 1 - red - blue, blue);
  const cv::Vec3d u = (cv::Vec3d(0, 0, 1) - luma) * (112 / (1 - blue));
  const cv::Vec3d v = (cv::Vec3d(1, 0, 0) - luma) * (112 / (1 - red));
  const cv::Matx33d encode(219 * luma[0], 219 * luma[1], 219 * luma[2], u[0], u[1], u[2], v[0], v[1], v[2]);
  cv::transform(yuv, yuv, encode.inv() * 255);
  yuv.convertTo(out, CV_8U);
}

std::vector<Input> nv12_planes(Size size) {
  return {{size, Format::u8x1}, {{size.width / 2, size.height / 2}, Format::u8x2}};
}

void add_video(std::vector<Cell>& cells) {
  const Operation nv12{FromNv12({.standard = FromNv12::Standard::bt709}),
                       [](cv::InputArray in, cv::OutputArray out) { planes_to_rgb(in, out, 0.2126, 0.0722); },
                       {.max = 1},
                       TEXFLOW_ROUTES(npp::from_nv12())};
  cells.push_back({"NV12 to RGB", nv12, nv12_planes(frame)});
  const Input chroma{{frame.width / 2, frame.height / 2}, Format::u8x1};
  cells.push_back({"I420 to RGB",
                   {FromI420(),
                    [](cv::InputArray in, cv::OutputArray out) { planes_to_rgb(in, out, 0.299, 0.114); },
                    {.max = 1},
                    TEXFLOW_ROUTES(npp::from_i420())},
                   {{frame, Format::u8x1}, chroma, chroma}});

  const cv::Scalar mean(123.675, 116.28, 103.53);
  const cv::Scalar gains(1 / 58.395, 1 / 57.12, 1 / 57.375);
  const auto tensor = [=]([[maybe_unused]] Size size) {
    return Operation{
        Normalize({.mean = {mean[0], mean[1], mean[2]}, .deviation = {1 / gains[0], 1 / gains[1], 1 / gains[2]}}),
        [=](cv::InputArray in, cv::OutputArray out) {
          cv::subtract(in, mean, out, cv::noArray(), CV_32F);
          cv::multiply(out, gains, out);
        },
        {.max = 1e-5 * 255 * gains[1]},
        TEXFLOW_ROUTES(npp::then(npp::to_float(), size, Format::f32x3,
                                 npp::then(npp::gain(cv::Vec3d(gains.val), -cv::Vec3d(gains.mul(mean).val)), size,
                                           Format::f32x3, npp::to_planes())))};
  };
  constexpr Size camera{1920, 1080};
  cells.push_back({.name = "to a planar tensor",
                   .operation = tensor(camera),
                   .inputs = {{camera, Format::u8x3}},
                   .planar_output = true});

  constexpr Size network{640, 640};
  const Letterbox letterbox({.size = network});
  const Letterbox::Placement placed = letterbox.placement(camera);
  const Operation last = tensor(network);
  const Operation whole{
      nv12.filter | letterbox | last.filter,
      [=](cv::InputArray in, cv::OutputArray out) {
        cv::Mat rgb;
        nv12.opencv(in, rgb);
        cv::Mat boxed = cv::Mat::zeros(network.height, network.width, CV_8UC3);
        const cv::Rect inner(placed.offset.x, placed.offset.y, placed.size.width, placed.size.height);
        cv::resize(rgb, boxed(inner), inner.size());
        last.opencv(boxed, out);
      },
      {.max = 2.01 * gains[1]},
      TEXFLOW_ROUTES(npp::then(npp::then(nv12.npp_routes, camera, Format::u8x3, npp::resize(Resize::Method::linear)),
                               placed.size, Format::u8x3,
                               npp::then(npp::pad(placed.offset), network, Format::u8x3, last.npp_routes))),
      "NPP's resizing differs from texflow's as in the main table."};
  cells.push_back({.name = "NV12 to a letterboxed 640x640 tensor",
                   .operation = whole,
                   .inputs = nv12_planes(camera),
                   .planar_output = true});
}

#undef TEXFLOW_ROUTES

void run(const Options& options, Results& results) {
  std::vector<Cell> cells;
  for (const auto add : {add_matrix_warps, add_lens_warps, add_placements, add_curves, add_cubes, add_video})
    add(cells);
  run_beside_npp(cells, options, results);
}

const Registration suite({"geometry", "Warps, geometry, lookups, video in and tensors out beside NPP", run});

}  // namespace
}  // namespace texflow::bench::moving
