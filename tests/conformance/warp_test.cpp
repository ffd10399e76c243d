#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#include <texflow/text.hpp>
#include <texflow/warp.hpp>

#include "filters/families/warp/over.hpp"
#include "tests/conformance/warp_model.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"

namespace texflow::test::warps {
namespace {

/// The image and the map hold doubles.
cv::Mat interpolated(const cv::Mat& image, const cv::Mat& map, const Reading& reading, cv::Vec2d nudge = {}) {
  return drawn(size_of(map), image.channels(), [&](cv::Vec2d at) {
    return sampled(image, map.at<cv::Vec2d>(cvRound(at[1]), cvRound(at[0])) + nudge, reading);
  });
}

/// The tolerance of a filter that may interpolate in hardware.
Tolerance interpolation_tolerance(const Reading& reading) {
  if (reading.method == nearest) return identical();
  return {.outliers = reading.method == linear ? sampling_outliers : 0.0, .gain = reading.gain()};
}

Case model_case(const std::string& name, const Filter& filter, const cv::Mat& image, const cv::Mat& map,
                const Reading& reading) {
  return nudged_case(
      {name + ' ' + reading.name(), filter, {image}, {}, interpolation_tolerance(reading)}, size_of(map),
      [=](const cv::Mat& doubles, cv::Vec2d nudge) { return interpolated(doubles, map, reading, nudge); });
}

/// `backward` is 2x3 or 3x3.
cv::Mat matrix_map(const cv::Mat& backward, Size size) {
  cv::Mat_<cv::Vec2d> map(size.height, size.width);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) map(y, x) = {static_cast<double>(x), static_cast<double>(y)};
  }
  (backward.rows == 2 ? cv::transform : cv::perspectiveTransform)(map, map, backward);
  return map;
}

cv::Mat backward_of(const cv::Mat& forward) {
  if (forward.rows == 3) return forward.inv();
  cv::Mat backward;
  cv::invertAffineTransform(forward, backward);
  return backward;
}

Filter matrix_filter(const cv::Mat& matrix, Affine::Options options) {
  options.matrix = std::vector<double>(matrix.reshape(1, 1));
  return matrix.rows == 2 ? Filter(Affine(options)) : Perspective(options);
}

/// A turn, a steep turn that enlarges, and one that shrinks too much for a tile.
std::vector<cv::Mat> test_matrices(bool perspective) {
  std::vector<cv::Mat> all{cv::getRotationMatrix2D({60.3F, 41.1F}, 31.7, 1.013),
                           cv::getRotationMatrix2D({20.9F, 30.2F}, -97.3, 2.71),
                           cv::getRotationMatrix2D({70.4F, 35.6F}, 8.1, 0.37)};
  for (cv::Mat& matrix : all) {
    if (perspective) matrix.push_back(cv::Mat(cv::Matx13d(0.00071, -0.00113, 1.03)));
  }
  return all;
}

struct Lens {
  cv::Matx33d camera{121.5, 0, 66.2, 0, 118.3, 44.7, 0, 0, 1};
  cv::Matx33d view{97.1, 1.3, 71.9, 0, 93.8, 40.1, 0, 0, 1};
  std::vector<double> terms{-0.27, 0.11, 0.004, -0.007, -0.02, 0.03, -0.01, 0.004, 0.002, -0.001, 0.003, 0.0015};
  Size size{139, 83};

  explicit Lens(std::size_t count) { terms.resize(count); }
  [[nodiscard]] Undistort::Options options() const {
    return {.camera = {camera(0, 0), camera(1, 1), camera(0, 2), camera(1, 2)},
            .distortion = terms,
            .new_camera = std::vector(view.val, view.val + 9),
            .size = size};
  }
  [[nodiscard]] Mats maps(int type) const {
    Mats both(2);
    cv::initUndistortRectifyMap(camera, terms, cv::noArray(), view, {size.width, size.height}, type, both[0], both[1]);
    return both;
  }
};

/// Smooth over most of the result, and scattered far beyond the input in its last rows. Many positions are ties.
cv::Mat test_map(Size size) {
  cv::Mat map;
  matrix_map(backward_of(test_matrices(true).front()), size).convertTo(map, CV_32F);
  cv::RNG(5).fill(map.rowRange(size.height * 7 / 8, size.height), cv::RNG::UNIFORM, -300, 400);
  cv::Mat halves;
  map.colRange(0, size.width / 4 + 1).convertTo(halves, CV_32S, 2);
  halves.convertTo(map.colRange(0, halves.cols), CV_32F, 0.5);
  return map;
}

CONFORMANCE("Warps match a model of OpenCV 5", "[warp]", 15) {
  const std::string kind = sample.one_of({"affine", "perspective", "undistort", "remap"});
  const Format format = sample.format();
  const Reading reading = reading_for(sample, format);
  const Place place = sample.place();
  const bool other_form = sample.flag();
  const auto add = [&](Case added) {
    added.place = place;
    sample.add(std::move(added));
  };
  const cv::Mat image = picture({133, 91}, format);
  if (kind == "undistort") {
    const Lens lens(other_form ? 12 : 5);
    add(model_case(kind, Undistort(reading.with(lens.options())), image, to_double(lens.maps(CV_32FC2)[0]), reading));
  } else if (kind == "remap") {
    const cv::Mat map = test_map({101, 75});
    Mats maps{map};
    if (other_form) cv::split(map, maps);
    const Remap remap(reading.with<Remap::Options>({.maps = other_form ? Remap::Maps::x_and_y : Remap::Maps::xy}));
    Case added = model_case(kind, remap, image, to_double(map), reading);
    added.inputs.insert(added.inputs.end(), maps.begin(), maps.end());
    added.tolerance.extra.release();  // The map's positions are exact, ties included.
    add(added);
  } else {
    const std::array<std::pair<cv::Mat, Size>, 3> shapes{
        {{image, {119, 73}}, {image, {66, 37}}, {other_form ? picture({1, 2}, format) : image, {97, 50}}}};
    for (std::size_t i = 0; const cv::Mat& matrix : test_matrices(kind == "perspective")) {
      const auto& [input, size] = shapes[i++];
      const cv::Mat backward = backward_of(matrix);
      const Filter filter = matrix_filter(other_form ? backward : matrix,
                                          reading.with<Affine::Options>({.size = size, .inverse = other_form}));
      add(model_case(kind, filter, input, matrix_map(backward, size), reading));
    }
  }
}

/// Variants share their positions, so for tests of those, one variant is enough where kernels are slow to build.
void add_position_case(Sample& sample, Case added) {
  added.options.reproducible = devices().front().info().kind == DeviceKind::cpu && !is_full_run();
  sample.add(std::move(added));
}

CONFORMANCE("Warps keep a thousandth of a pixel across 4K", "[warp]", 2) {
  const bool perspective = sample.flag();
  const Format format = sample.each_of({Format::u16x1, Format::u8x1});
  const Size size{3840, devices().front().info().kind == DeviceKind::cpu ? 24 : 280};
  cv::Mat matrix(cv::Matx33d(1.0371, 0.0213, -61.7, 0.0017, 0.9173, -1.9, 0.0000131, 0.000077, 0.9871), true);
  if (!perspective) matrix.pop_back();
  add_position_case(sample, model_case("4K", matrix_filter(matrix, {}), picture(size, format, Content::black_and_white),
                                       matrix_map(backward_of(matrix), size), {}));
}

#if CV_VERSION_MAJOR == 4
CONFORMANCE("Snapped warps match OpenCV 4", "[warp]", 6) {
  const std::string kind = sample.one_of({"affine", "perspective", "undistort", "remap", "fixed-point remap"});
  const Format format = sample.format();
  const Reading reading = reading_for(sample, format);
  const int border = cv_border(reading.border);
  const cv::Mat image = picture({133, 91}, format, Content::black_and_white);
  // OpenCV's own 8-bit weights are part of what is matched; it has no half floats.
  const cv::Mat source = depth_of(format) == Depth::u8 ? image : to_double(image);
  const auto add = [&](const Filter& filter, Mats inputs, const auto& reference) {
    inputs.insert(inputs.begin(), image);
    add_position_case(sample, {fmt::format("snapped {} {}", kind, reading.name()), filter, inputs, reference,
                               interpolation_tolerance(reading)});
  };
  const auto remap = [&](const Mats& maps) {
    return [=](const Mats&) {
      cv::Mat result;
      cv::remap(source, result, maps[0], maps[1], reading.flag(), border, reading.scalar());
      return result;
    };
  };
  const cv::Mat map = test_map({101, 75});
  if (kind == "undistort") {
    const Lens lens(12);
    Undistort::Options options = reading.with(lens.options());
    options.snap = true;
    add(Undistort(options), {}, remap(lens.maps(reading.method == nearest ? CV_32FC2 : CV_16SC2)));
  } else if (kind == "remap") {
    add(Remap(reading.with<Remap::Options>({.snap = true})), {map}, remap({map, {}}));
  } else if (kind == "fixed-point remap") {
    Mats maps(2);
    cv::convertMaps(map, cv::noArray(), maps[0], maps[1], CV_16SC2);
    if (reading.method == nearest) maps[1] = 0;
    add(Remap(reading.with<Remap::Options>({.maps = Remap::Maps::fixed_point})), maps,
        remap(reading.method == nearest ? Mats{maps[0], {}} : maps));
  } else {
    for (const cv::Mat& matrix : test_matrices(kind == "perspective")) {
      constexpr Size size{331, 207};
      add(matrix_filter(matrix, reading.with<Affine::Options>({.size = size, .snap = true})), {}, [=](const Mats&) {
        cv::Mat result;
        (matrix.rows == 2 ? cv::warpAffine : cv::warpPerspective)(source, result, matrix, {size.width, size.height},
                                                                  reading.flag(), border, reading.scalar());
        return result;
      });
    }
  }
}

// This lens puts pixel 57,71 at row 82.5000009.
CONFORMANCE("A snapped lens takes the nearest pixel from a position that is a float", "[warp]", 1) {
  const Lens lens(12);
  Undistort::Options options = lens.options();
  options.method = nearest;
  options.snap = true;
  const auto reference = [=](const Mats& inputs) {
    cv::Mat result;
    cv::remap(inputs[0], result, lens.maps(CV_32FC2)[0], {}, cv::INTER_NEAREST);
    return result;
  };
  add_position_case(sample,
                    {"snapped tie", Undistort(options), {picture({133, 91}, Format::u16x1)}, reference, identical()});
}
#else
TEST_CASE("Snapped warps match OpenCV 4", "[warp]") { SKIP_TEST("this OpenCV does not snap"); }
#endif

CONFORMANCE("A warp blends its edge into what it is drawn over, as in OpenCV 5", "[warp]", 1) {
  const Reading reading{sample.one_of({cubic, linear})};
  const cv::Mat map = test_map({101, 75});
  const auto reference = [=](const Mats& inputs) {
    const cv::Mat image = to_double(inputs[0]), under = to_double(inputs[2]);
    return drawn(size_of(map), image.channels(), [&](cv::Vec2i at) {
      const cv::Scalar fill = pixel_at(under, at[0], at[1]);
      return sampled(image, map.at<cv::Vec2f>(at[1], at[0]),
                     {reading.method, Border::constant, {fill.val, fill.val + 4}});
    });
  };
  sample.add({"over " + reading.name(),
              warp::remap_over({.method = reading.method}, {warp::Edge::blended, true}),
              {picture({61, 47}, Format::u16x3), map, picture(size_of(map), Format::u16x3)},
              reference});
}

TEST_CASE("Wild positions give the border, and a NaN pixel reaches only its taps", "[warp]") {
  const auto method = GENERATE(nearest, linear, cubic);
  const Reading reading{method, Border::constant, {0.25, 0, 0, 0}};
  cv::Mat image = picture({70, 40}, Format::f32x1);
  image.at<float>(20, 30) = NAN;
  cv::Mat_<cv::Vec2f> map = matrix_map(cv::Mat(cv::Matx23d(1, 0, 0.25, 0, 1, 0.375)), size_of(image));
  cv::Mat expected = interpolated(to_double(image), to_double(map), reading);
  CHECK(cv::countNonZero(expected == expected) == 70 * 40 - (1 << 2 * reading.flag()));
  int column = 0;
  for (const float wild : {NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 4294967296.0F, 2147483648.0F, -2147483648.0F}) {
    map(0, column) = {wild, 5};
    map(31, column) = {5, wild};
    map(32, column) = {wild, wild};
    for (const int row : {0, 31, 32}) expected.at<double>(row, column) = 0.25;
    column += 9;
  }
  for (const Device& device : devices()) {
    CHECK(mismatch(filtered(Remap(reading.with<Remap::Options>({})), {image, map}, device), expected) == "");
  }
}

TEST_CASE("A horizon across the result reads nothing outside the image", "[warp]") {
  const cv::Mat grey(64, 96, CV_8UC4, cv::Scalar::all(77));
  for (const Device& device : devices()) {
    for (const double scale : {1.0, 1e30, 1e300}) {
      const Perspective warp(
          {.matrix = {scale, 0, 0, 0, scale, 0, 0, 1 / 32.0, -1}, .inverse = true, .border = Border::wrap});
      CHECK_SAME(filtered(warp, {grey}, device), grey);
    }
  }
}

TEST_CASE("A matrix changes between runs without compiling", "[warp]") {
  const cv::Mat image = picture({70, 40}, Format::u8x1);
  for (const Device& device : devices()) {
    Graph graph;
    const Parameter matrix = graph.parameter("matrix", {1, 0, 0, 0, 1, 0});
    graph.output(graph.input(Format::u8x1) | Affine({.matrix = matrix, .method = nearest, .border_value = 9}));
    Runner runner = graph.compile(device).runner();
    cv::Mat result(image.size(), image.type());
    const auto run_with = [&](const std::vector<double>& values) {
      runner.set(matrix, values);
      runner.run(view_of(image), view_of(result));
      return result;
    };
    CHECK_SAME(run_with(matrix.initial()), image);
    const auto compilations = device.counters().compilations;
    // Half a pixel is a tie everywhere, and each goes to the even pixel.
    const cv::Mat ties = matrix_map(cv::Mat(cv::Matx23d(1, 0, -0.5, 0, 1, 3.5)), size_of(image));
    CHECK_SAME(run_with({1, 0, 0.5, 0, 1, -3.5}),
               interpolated(to_double(image), ties, {nearest, Border::constant, {9, 9, 9, 9}}));
    CHECK(cv::countNonZero(run_with({1, 2, 0, 2, 4, 0}) != 9) == 0);
    CHECK(device.counters().compilations == compilations);
  }
}

TEST_CASE("Rotate turns counter-clockwise about the centre", "[warp]") {
  const cv::Mat image = picture({71, 40}, Format::u8x1);
  for (const Device& device : devices()) {
    const auto rotated = [&](const char* text) { return to_mat(apply(view_of(image), parse_pipeline(text), device)); };
    cv::Mat expected;
    cv::rotate(image, expected, cv::ROTATE_90_COUNTERCLOCKWISE);
    CHECK_SAME(rotated("rotate degrees=450 expand=true"), expected);
    const cv::Mat map = matrix_map(backward_of(cv::getRotationMatrix2D({35, 19.5}, 20, 1)), size_of(image));
    const Tolerance tolerance{.levels = device.info().api == Api::cuda ? 2.0 : 1.0};
    CHECK(mismatch(rotated("rotate degrees=20"), interpolated(to_double(image), map, {}), tolerance) == "");
    CHECK(size_of(rotated("rotate degrees=-30 expand=true")) == Size{82, 71});
  }
}

TEST_CASE("A warp takes sides beyond 32,767", "[warp]") {
  const cv::Mat image = picture({140001, 2}, Format::u8x1);
  cv::Mat expected;
  cv::flip(image, expected, 1);
  for (const Device& device : devices()) {
    const Affine mirror({.matrix = {-1, 0, 140000, 0, 1, 0}});
    CHECK_SAME(filtered(mirror, {image}, device), expected);
  }
}

TEST_CASE("Warps refuse what has no meaning", "[warp]") {
  CHECK_REFUSED(Affine({}), "affine: matrix takes 2 rows of 3 numbers, not 0");
  CHECK_REFUSED(Perspective({.matrix = {1, 0, 0, 0, 1, 0}}), "3 rows of 3 numbers, not 6");
  CHECK_REFUSED(Affine({.matrix = {1, 2, 0, 2, 4, 0}}), "no inverse");
  CHECK_REFUSED(Affine({.matrix = {1, 0, NAN, 0, 1, 0}}), "matrix must be finite");
  CHECK_REFUSED(Affine({.matrix = {1, 0, 0, 0, 1, 0}, .size = {0, 4}}), "at least 1x1");
  CHECK_REFUSED(Undistort({.camera = {1, 2, 3}}), "camera takes fx,fy,cx,cy");
  CHECK_REFUSED(Undistort({.camera = {0, 2, 3, 4}}), "focal lengths");
  CHECK_REFUSED(Undistort({.camera = {9, 0, 0, 0, 9, 0, 3, 4, 1}}), "must be fx,skew,cx;0,fy,cy;0,0,1");
  CHECK_REFUSED(Undistort({.camera = {1, 2, 3, 4}, .distortion = std::vector(14, 0.1)}), "at most 12");

  Graph graph;
  const Node grey = graph.input(Format::u8x1);
  CHECK_REFUSED(Rotate({.degrees = graph.parameter("angle", 1), .expand = true}), "cannot be a parameter");
  CHECK_REFUSED(Remap()(grey, grey), "two channels, not u8x1");
  CHECK_REFUSED(Remap({.maps = Remap::Maps::fixed_point})({grey, grey, grey}), "s16x2");
  graph.output(Remap({.maps = Remap::Maps::x_and_y, .snap = true})(
      {grey, graph.input(Format::f32x1), graph.input(Format::f32x1)}));
  const Pipeline pipeline = graph.compile(described_device(cuda_card()));
  CHECK_REFUSED(pipeline.output_sizes({{9, 9}, {4, 4}, {4, 5}}), "one size, not 4x4 and 4x5");
  CHECK_REFUSED(pipeline.output_sizes({{600000, 1}, {4, 4}, {4, 4}}), "with snap");
}

}  // namespace
}  // namespace texflow::test::warps
