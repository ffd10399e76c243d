#include <numbers>
#include <texflow/custom.hpp>
#include <texflow/text.hpp>

#include "tests/conformance/warp_model.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"

namespace texflow::test::warps::antialiased {
namespace {

/// From the result to the input.
using Mapping = std::function<cv::Vec2d(cv::Vec2d)>;

Mapping mapping_of(const cv::Matx33d& m) {
  return [m](cv::Vec2d at) {
    const double depth = m(2, 0) * at[0] + m(2, 1) * at[1] + m(2, 2);
    return cv::Vec2d(m(0, 0) * at[0] + m(0, 1) * at[1] + m(0, 2), m(1, 0) * at[0] + m(1, 1) * at[1] + m(1, 2)) / depth;
  };
}

/// Shrinks by these factors along the result's axes, and takes its pixel `from` to `to`.
cv::Matx33d shrinking(double across, double down, double degrees, cv::Vec2d from, cv::Vec2d to) {
  const double c = std::cos(degrees * std::numbers::pi / 180), s = std::sin(degrees * std::numbers::pi / 180);
  return cv::Matx33d(across * c, -down * s, to[0], across * s, down * c, to[1], 0, 0, 1) *
         cv::Matx33d(1, 0, -from[0], 0, 1, -from[1], 0, 0, 1);
}

Affine::Options options_for(const cv::Matx33d& backward, Size size, int rows = 3) {
  return {.matrix = std::vector(backward.val, backward.val + std::ptrdiff_t{3} * rows),
          .size = size,
          .inverse = true,
          .antialias = true};
}

cv::Mat map_of(const Mapping& mapping, Size size) {
  cv::Mat map;
  drawn(size, 2, [&](cv::Vec2d at) { return cv::Scalar(mapping(at)[0], mapping(at)[1]); }).convertTo(map, CV_32F);
  return map;
}

/// The taps that texflow means to take, for footprints that need at most 1,024.
cv::Mat tapped(const cv::Mat& image, const Mapping& mapping, Size size, const Reading& reading, cv::Vec2d nudge) {
  return drawn(size, image.channels(), [&](cv::Vec2d at) {
    // Far from a horizon, 2x2 pixels share the derivatives at their centre.
    const cv::Vec2d middle(cvFloor(at[0] / 2) * 2 + 0.5, cvFloor(at[1] / 2) * 2 + 0.5);
    const auto side = [&](cv::Vec2d step) {
      return (mapping(middle + step * 1e-4) - mapping(middle - step * 1e-4)) * ((1 + nudge[0] / 100) / 2e-4);
    };
    const cv::Vec2d across = side({1, 0}), down = side({0, 1}), centre = mapping(at) + nudge;
    const double spread = std::clamp((std::max(cv::norm(across), cv::norm(down)) - 33.0 / 32) * 16, 0.0, 1.0);
    const int columns = std::max(2, cvCeil(cv::norm(across) + 0.25)), rows = std::max(2, cvCeil(cv::norm(down) + 0.25));
    const auto offset = [&](int i, int n) { return spread * (i - (n - 1) / 2.0) / std::sqrt(n * n - 0.35); };
    const double tilt = 0.4 / std::sqrt(std::pow(std::max(columns, rows), 2) - 0.35);
    cv::Scalar sum;
    for (int j = 0; j < rows; ++j) {
      for (int i = 0; i < columns; ++i) {
        sum += sampled(image,
                       centre + (across - tilt * down) * offset(i, columns) + (down + tilt * across) * offset(j, rows),
                       reading);
      }
    }
    return sum / static_cast<double>(columns * rows);
  });
}

Filter users_affine(const cv::Matx33d& backward, Size size, const Reading& reading) {
  return Custom({.source = R"(
                    Pixel stage(int x, int y, Image src, float m[6]) {
                      return sample_area(src, m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5], m[0], m[3], m[1], m[4]);
                    })",
                 .parameters = {{"m", std::vector(backward.val, backward.val + 6)}},
                 .border = reading.border,
                 .border_value = reading.fill,
                 .size = size});
}

void add_tapped_cases(Sample& sample, const std::string& kind, Format format, const Reading& reading, Place place) {
  const cv::Mat image = picture({133, 91}, format);
  // Past every edge, with more taps than a word can sum, while averaging fades in, and long and thin.
  for (const auto& [across, down, degrees, size] : {std::tuple{3.3, 2.6, 31.0, Size{47, 41}},
                                                    {19.3, 17.1, 3.0, Size{8, 5}},
                                                    {1.06, 0.7, -100.0, Size{35, 19}},
                                                    {0.4, 70.1, 80.0, Size{9, 3}}}) {
    cv::Matx33d backward =
        shrinking(across, down, degrees, {size.width / 2.0 - 0.5, size.height / 2.0 - 0.5}, {66.1, 45.2});
    if (kind == "perspective") backward(2, 0) = 0.0031, backward(2, 1) = -0.0043;
    const Mapping mapping = mapping_of(backward);
    Mats inputs{image};
    if (kind == "remap") inputs.push_back(map_of(mapping, size));
    const Filter filter = kind == "remap"    ? Remap(reading.with<Remap::Options>({.antialias = true}))
                          : kind == "custom" ? users_affine(backward, size, reading)
                          : kind == "affine" ? Affine(reading.with(options_for(backward, size, 2)))
                                             : Filter(Perspective(reading.with(options_for(backward, size))));
    const Tolerance tolerance{.outliers = sampling_outliers, .gain = reading.gain()};
    sample.add(nudged_case(
        {fmt::format("antialiased {} {} by {}", kind, reading.name(), across), filter, inputs, {}, tolerance, place},
        size, [=, size = size](const cv::Mat& doubles, cv::Vec2d nudge) {
          return tapped(doubles, mapping, size, reading, nudge);
        }));
  }
}

CONFORMANCE("Antialiased warps take the taps of the model", "[warp][antialias]", 5) {
  const std::string kind = sample.one_of({"affine", "perspective", "remap", "custom"});
  const Format format = sample.format();
  Reading reading = reading_for(sample, format);
  if (kind == "custom") reading.method = linear;
  add_tapped_cases(sample, kind, format, reading, sample.place());
}

CONFORMANCE("Antialiased warps weigh bytes at any alignment", "[warp][antialias]", 4) {
  const Format format = sample.format({Depth::u8});
  const Place place = sample.each_of({Place::unaligned, Place::device});
  add_tapped_cases(sample, "affine", format, {linear, Border::constant, {60, 255, 7, 0}}, place);
  for (Case& added : sample.cases()) added.options.storage = Storage::buffer;
}

/// The mean of 16x16 bilinear samples in each pixel.
cv::Mat supersampled(const cv::Mat& image, const Mapping& mapping, Size size) {
  const cv::Mat doubles = to_double(image);
  const Reading reading;
  return drawn(
      size, image.channels(), [&](cv::Vec2d at) { return sampled(doubles, mapping(at), reading); }, 16);
}

void check_faithful(const Filter& filter, const Mats& inputs, const cv::Mat& model) {
  for (const Device& device : devices()) CHECK(decibels(filtered(filter, inputs, device), model) >= 48);
}

TEST_CASE("Antialiased warps of a detailed picture are within 48 dB of 16x16 samples", "[warp][antialias]") {
  const cv::Mat image = detailed_picture({420, 420});
  constexpr Size size{24, 24};
  for (const auto& [across, down] :
       {std::pair{4 / 3.0, 4 / 3.0}, {1.75, 1.75}, {2, 2}, {3, 3}, {4, 1}, {1, 16}, {16, 16}}) {
    // Taps are at their worst when they keep in step with the pixels.
    for (const auto& [degrees, phase] : {std::pair{0.0, 0.0}, {0.0, 0.5}, {30.0, 0.0}}) {
      INFO(across << " by " << down << ", turned " << degrees << ", phase " << phase);
      const cv::Matx33d backward = shrinking(across, down, degrees, {12, 12}, {210 + phase, 210 + phase});
      check_faithful(Perspective(options_for(backward, size)), {image},
                     supersampled(image, mapping_of(backward), size));
    }
  }

  const cv::Matx33d ground(3, -4.4, 170, 0, 2, -4, 0, -0.022, 1);
  constexpr Size wide{40, 32};
  const cv::Mat model = supersampled(image, mapping_of(ground), wide);
  Affine::Options options = options_for(ground, wide);
  check_faithful(Perspective(options), {image}, model);
  options.antialias = false;
  CHECK(decibels(filtered(Perspective(options), {image}, devices().front()), model) < 25);
}

TEST_CASE("Undistort and Remap antialias from a lens's derivatives", "[warp][antialias]") {
  const cv::Mat image = detailed_picture({300, 200});
  constexpr Size size{64, 48};
  const Mapping lens = [](cv::Vec2d at) {
    const cv::Vec2d ray = (at - cv::Vec2d(31, 24)) / 50;
    return ray * (1 - 0.2 * ray.dot(ray)) * 230 + cv::Vec2d(150, 100);
  };
  const cv::Mat model = supersampled(image, lens, size);
  check_faithful(Undistort({.camera = {230, 230, 150, 100},
                            .distortion = -0.2,
                            .new_camera = {50, 50, 31, 24},
                            .size = size,
                            .antialias = true}),
                 {image}, model);
  check_faithful(Remap({.antialias = true}), {image, map_of(lens, size)}, model);
}

TEST_CASE("A jump in a map is no footprint", "[warp][antialias]") {
  const cv::Mat image = detailed_picture({300, 200});
  constexpr Size half{12, 16};
  const Mapping left = mapping_of(shrinking(3, 3, 20, {}, {40, 20})),
                right = mapping_of(shrinking(2, 4, 0, {}, {240, 99}));
  cv::Mat map;
  cv::Mat model;
  cv::hconcat(map_of(left, half), map_of(right, half), map);
  cv::hconcat(supersampled(image, left, half), supersampled(image, right, half), model);
  for (const auto& [row, nowhere] : {std::pair{3, -100.0F}, {7, NAN}, {11, INFINITY}}) {
    map.row(row) = cv::Scalar::all(nowhere);
    model.row(row) = cv::Scalar::all(0);
  }
  check_faithful(Remap({.antialias = true}), {image, map}, model);
}

TEST_CASE("Stripes of one pixel turn flat grey, also past the bound on taps", "[warp][antialias]") {
  cv::Mat stripes(1400, 1400, CV_8UC3, cv::Scalar::all(0));
  for (int x = 0; x < stripes.cols; x += 2) stripes.col(x) = cv::Scalar::all(255);
  for (const Device& device : devices()) {
    for (const double factor : {8.0, 64.0}) {
      for (const double degrees : {0, 1, 5, 17, 30, 45, 88}) {
        INFO("shrunk " << factor << ", turned " << degrees);
        const Perspective warp(options_for(shrinking(factor, factor, degrees, {7, 7}, {700.2, 700}), {15, 15}));
        cv::Scalar mean;
        cv::Scalar deviation;
        cv::meanStdDev(filtered(warp, {stripes}, device), mean, deviation);
        CHECK(std::abs(mean[0] - 127.5) <= 2);
        CHECK(deviation[0] <= 8);
      }
    }
  }
}

TEST_CASE("Where nothing shrinks, antialiasing changes nothing", "[warp][antialias]") {
  const cv::Mat image = picture({70, 50}, Format::u8x3);
  for (const Device& device : devices()) {
    const auto result = [&](const Filter& filter) {
      return outputs_of(compile_for_inputs(filter, {image}, device, {.reproducible = true}), {image}).front();
    };
    for (const cv::Matx33d& backward :
         {shrinking(1, 1, 33, {35, 25}, {35, 25}), shrinking(0.3, 0.9, -70, {}, {9, 30})}) {
      Affine::Options plain = options_for(backward, {});
      plain.antialias = false;
      CHECK_SAME(result(Perspective(options_for(backward, {}))), result(Perspective(plain)));
    }
    CHECK_SAME(result(Rotate({.degrees = 33, .antialias = true})), result(Rotate({.degrees = 33})));
  }
}

TEST_CASE("A horizon costs a bounded number of taps, and shows no ghost of the image", "[warp][antialias]") {
  const cv::Mat white(64, 96, CV_8UC3, cv::Scalar::all(255));
  for (const Device& device : devices()) {
    for (const double horizon : {20.0, 20.001, 20.3, 20.5}) {
      Affine::Options options =
          options_for({40, 48, -48 * horizon - 600, 0, 32, 200 - 32 * horizon, 0, 1, -horizon}, {30, 40});
      CHECK(cv::norm(filtered(Perspective(options), {white}, device).rowRange(18, 24)) == 0);
      options.border_value = 255;
      CHECK_SAME(filtered(Perspective(options), {white}, device), white({0, 0, 30, 40}));
    }
    // Unbounded, each of these pixels would take 10^12 taps.
    Affine::Options options = options_for(shrinking(1e6, 1e6, 10, {}, {}), {8, 8});
    options.border = Border::wrap;
    CHECK_SAME(filtered(Perspective(options), {white}, device), white({0, 0, 8, 8}));
  }
}

TEST_CASE("In text, antialiasing lets no colour out from under transparent pixels", "[warp][antialias]") {
  cv::Mat image(64, 64, CV_8UC4, cv::Scalar(0, 255, 0, 0));
  for (int x = 0; x < image.cols; x += 2) image.col(x) = cv::Scalar(200, 0, 0, 255);
  for (const Device& device : devices()) {
    const Filter warp = parse_pipeline("affine matrix=1/8,0,-1;0,1/8,-1 size=6x6 antialias=true", {.alpha = true});
    const cv::Mat expected(6, 6, CV_64FC4, cv::Scalar(200, 0, 0, 127.5));
    CHECK(mismatch(filtered(warp, {image}, device), expected, {.levels = 2}) == "");
  }
}

}  // namespace
}  // namespace texflow::test::warps::antialiased
