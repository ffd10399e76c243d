// Each function against OpenCV's own, wherever OpenCV has a result. `--rng-seed N` picks other trials.
#include <opencv2/calib3d.hpp>
#include <opencv2/photo.hpp>
#include <texflow/opencv.hpp>

#include "tests/opencv/arrays.hpp"
#include "tests/opencv/trial.hpp"
#include "tests/support/catch.hpp"

namespace texflow::test {
namespace {

int stencil_border(Trial& trial) {
  const int border =
      trial.one_of({cv::BORDER_REFLECT_101, cv::BORDER_REFLECT, cv::BORDER_REPLICATE, cv::BORDER_CONSTANT});
  return trial.between(0, 3) == 0 ? border | cv::BORDER_ISOLATED : border;
}

cv::Size window(Trial& trial) { return {trial.between(1, 9), trial.between(1, 9)}; }

cv::Point anchor_for(Trial& trial, cv::Size size) {
  if (trial.coin()) return {-1, -1};
  return {trial.between(0, size.width - 1), trial.between(0, size.height - 1)};
}

int wider_depth(Trial& trial, int depth) {
  return trial.one_of({-1, CV_32F, depth == CV_32F ? -1 : CV_64F, depth == CV_8U ? CV_16S : depth});
}

cv::Scalar fill_value(Trial& trial) {
  return cv::Scalar(0.2, 0.4, 0.6, 0.8) * (trial.coin() ? std::min(trial.range(), 255.0) : 0);
}

struct MorphologyArguments {
  explicit MorphologyArguments(Trial& trial) {
    trial.pick_source();
    const cv::Size size = window(trial);
    const int shape = trial.one_of<int>({-1, cv::MORPH_RECT, cv::MORPH_CROSS, cv::MORPH_ELLIPSE});
    if (shape >= 0) {
      kernel = cv::getStructuringElement(shape, size);
      // An ellipse's corner may leave a window with no pixel in it.
      if (shape == cv::MORPH_RECT) anchor = anchor_for(trial, size);
    }
    iterations = trial.one_of({0, 1, 1, 1, 2, 3});
    border = stencil_border(trial);
    if (trial.coin()) value = fill_value(trial);
  }

  cv::Mat kernel;
  cv::Point anchor{-1, -1};
  int iterations;
  int border;
  cv::Scalar value = cv::morphologyDefaultBorderValue();
};

struct WarpArguments {
  explicit WarpArguments(Trial& trial) {
    trial.pick_source();
    size = {trial.between(1, 60), trial.between(1, 40)};
    method = trial.one_of({cv::INTER_NEAREST, cv::INTER_LINEAR, cv::INTER_LANCZOS4, cv::INTER_CUBIC});
    border = trial.coin() ? cv::BORDER_CONSTANT : trial.between(cv::BORDER_REPLICATE, cv::BORDER_REFLECT_101);
    value = fill_value(trial);
    // OpenCV 5's positions are floats, as ours are. A thousandth of a pixel is worth this much on noise.
    const double drift = CV_VERSION_MAJOR >= 5 && method != cv::INTER_NEAREST ? 1e-3 : 0;
    tolerance = {.levels = 1 + drift * trial.range(), .relative = 1e-5 + drift, .gain = 2};
    if (method == cv::INTER_NEAREST) tolerance = identical();
  }

  cv::Size size;
  int method;
  int border;
  cv::Scalar value;
  Tolerance tolerance;
};

/// Turns, scales and shifts a little. Its numbers are short binary fractions, so that rounding decides no tie.
cv::Mat mild_transform(Trial& trial, int rows) {
  const auto near = [&](double centre, int steps, double step) { return centre + trial.between(-steps, steps) * step; };
  const cv::Matx33d matrix{near(1, 20, 1.0 / 64),  near(0, 20, 1.0 / 64),  near(0, 300, 1.0 / 64),
                           near(0, 20, 1.0 / 64),  near(1, 20, 1.0 / 64),  near(0, 300, 1.0 / 64),
                           near(0, 4, 1.0 / 4096), near(0, 4, 1.0 / 4096), 1};
  cv::Mat typed;
  cv::Mat(matrix).rowRange(0, rows).convertTo(typed, trial.one_of({CV_32F, CV_64F}));
  return typed;
}

}  // namespace

TEST_CASE("GaussianBlur", "[differential]") {
  Trial::each([](Trial& trial) {
    const int depth = trial.pick_source();
    cv::Size size;
    if (trial.coin()) size = {2 * trial.between(0, 5) + 1, 2 * trial.between(0, 5) + 1};
    const double sigma_x = size.empty() || trial.coin() ? trial.real(0.4, 3) : 0;
    const double sigma_y = trial.coin() ? trial.real(0.4, 3) : 0;
    const int border = stencil_border(trial);
    // Where it reads a parent, OpenCV leaves its exact 8-bit path, and differs from itself by 2.
    const bool exact = !trial.source().isSubmatrix() || (border & cv::BORDER_ISOLATED) != 0;
    const Tolerance tolerance{.levels = depth != CV_8U ? 1.0 : exact ? 0.0 : 2.0};
    COMPARE(trial, tolerance, GaussianBlur, size, sigma_x, sigma_y, border);
  });
}

TEST_CASE("blur", "[differential]") {
  Trial::each([](Trial& trial) {
    trial.pick_source();
    const cv::Size size = window(trial);
    const cv::Point anchor = anchor_for(trial, size);
    const int border = stencil_border(trial);
    COMPARE(trial, Tolerance{}, blur, size, anchor, border);
  });
}

TEST_CASE("boxFilter", "[differential]") {
  Trial::each([](Trial& trial) {
    const int ddepth = wider_depth(trial, trial.pick_source());
    const cv::Size size = window(trial);
    const cv::Point anchor = anchor_for(trial, size);
    const bool normalize = trial.coin();
    const int border = stencil_border(trial);
    const Tolerance tolerance{.gain = normalize ? 1.0 : size.area(), .range = trial.range()};
    COMPARE(trial, tolerance, boxFilter, ddepth, size, anchor, normalize, border);
  });
}

TEST_CASE("filter2D", "[differential]") {
  Trial::each([](Trial& trial) {
    const int ddepth = wider_depth(trial, trial.pick_source());
    const cv::Size size{trial.between(1, 7), trial.between(1, 7)};
    const cv::Mat kernel = trial.matrix(size, trial.one_of({CV_32F, CV_64F}), -1.0 / size.area(), 3.0 / size.area());
    const cv::Point anchor = anchor_for(trial, size);
    const double delta = trial.real(-0.1, 0.1) * trial.range();
    const int border = stencil_border(trial);
    const Tolerance tolerance{.gain = cv::norm(kernel, cv::NORM_L1), .range = trial.range()};
    COMPARE(trial, tolerance, filter2D, ddepth, kernel, anchor, delta, border);
  });
}

TEST_CASE("sepFilter2D", "[differential]") {
  Trial::each([](Trial& trial) {
    const int ddepth = wider_depth(trial, trial.pick_source());
    const cv::Size size = window(trial);
    const cv::Mat x = trial.matrix({size.width, 1}, CV_32F, -1.0 / size.width, 3.0 / size.width);
    const cv::Mat y = trial.matrix({1, size.height}, CV_32F, -1.0 / size.height, 3.0 / size.height);
    const cv::Point anchor = anchor_for(trial, size);
    const double delta = trial.real(-0.1, 0.1) * trial.range();
    const int border = stencil_border(trial);
    const Tolerance tolerance{.gain = cv::norm(x, cv::NORM_L1) * cv::norm(y, cv::NORM_L1), .range = trial.range()};
    COMPARE(trial, tolerance, sepFilter2D, ddepth, x, y, anchor, delta, border);
  });
}

TEST_CASE("Sobel", "[differential]") {
  Trial::each([](Trial& trial) {
    const int ddepth = wider_depth(trial, trial.pick_source());
    const int size = trial.one_of<int>({cv::FILTER_SCHARR, 1, 3, 5});
    const int dx = trial.between(0, size > 0 ? 2 : 1);
    const int dy = size > 0 ? trial.between(dx == 0 ? 1 : 0, 2) : 1 - dx;
    const double scale = trial.one_of({1.0, 0.3});
    const double delta = trial.one_of({0.0, 7.0});
    const int border = stencil_border(trial);
    const Tolerance tolerance{.gain = size == 5 ? 96.0 : 32.0, .range = trial.range()};
    COMPARE(trial, tolerance, Sobel, ddepth, dx, dy, size, scale, delta, border);
  });
}

TEST_CASE("Scharr and Laplacian", "[differential]") {
  Trial::each([](Trial& trial) {
    const int ddepth = wider_depth(trial, trial.pick_source());
    const int size = trial.one_of({1, 3, 5});
    const int dx = trial.between(0, 1);
    const int border = stencil_border(trial);
    const Tolerance tolerance{.gain = 112, .range = trial.range()};
    if (trial.coin()) return COMPARE(trial, tolerance, Scharr, ddepth, dx, 1 - dx, 0.5, 3.0, border);
    // OpenCV's larger kernels pass through 16 bits, and read no parent.
    COMPARE(trial, tolerance, Laplacian, size == 5 ? CV_32F : ddepth, size, 0.5, 3.0,
            size == 5 ? border | cv::BORDER_ISOLATED : border);
  });
}

TEST_CASE("bilateralFilter", "[differential]") {
  Trial::each([](Trial& trial) {
    const int depth = trial.pick_source({CV_8U, CV_8U, CV_32F}, {1, 3}, Content::blocks);
    const int diameter = trial.one_of({-1, 3, 4, 7});
    const double color = trial.real(0.05, 0.3) * trial.range();
    const double space = trial.one_of({0.0, 1.0, 2.2, 3.0});
    // OpenCV's table for floats covers only the ROI's own values, and it reads beyond the table for any other.
    const int border = depth == CV_32F ? cv::BORDER_REFLECT_101 | cv::BORDER_ISOLATED
                       : trial.coin()  ? stencil_border(trial)
                                       : cv::BORDER_WRAP;
    COMPARE(trial, Tolerance{.relative = 1e-4}, bilateralFilter, diameter, color, space, border);
  });
}

TEST_CASE("medianBlur", "[differential]") {
  Trial::each([](Trial& trial) {
    const int depth = trial.pick_source({CV_8U, CV_8U, CV_16U, CV_16S, CV_32F}, {1, 3, 4});
    const int size = depth == CV_8U ? trial.one_of({1, 3, 5, 7}) : trial.one_of({3, 5});
    COMPARE(trial, identical(), medianBlur, size);
  });
}

TEST_CASE("erode", "[differential]") {
  Trial::each([](Trial& trial) {
    const MorphologyArguments with(trial);
    COMPARE(trial, identical(), erode, with.kernel, with.anchor, with.iterations, with.border, with.value);
  });
}

TEST_CASE("dilate", "[differential]") {
  Trial::each([](Trial& trial) {
    const MorphologyArguments with(trial);
    COMPARE(trial, identical(), dilate, with.kernel, with.anchor, with.iterations, with.border, with.value);
  });
}

TEST_CASE("morphologyEx", "[differential]") {
  Trial::each([](Trial& trial) {
    const MorphologyArguments with(trial);
    const int operation = trial.between(cv::MORPH_OPEN, cv::MORPH_BLACKHAT);
    // OpenCV's second pass would read the parent of its output.
    const int border = operation == cv::MORPH_GRADIENT ? with.border : with.border | cv::BORDER_ISOLATED;
    COMPARE(trial, identical(), morphologyEx, operation, with.kernel, with.anchor, with.iterations, border, with.value);
  });
}

TEST_CASE("morphologyEx with MORPH_HITMISS", "[differential]") {
  Trial::each([](Trial& trial) {
    trial.pick_source({CV_8U}, {1}, Content::black_and_white);
    const cv::Mat kernel = trial.matrix({2, 2}, CV_32S, -1, 2);
    COMPARE(trial, identical(), morphologyEx, cv::MORPH_HITMISS, kernel);
  });
}

TEST_CASE("adaptiveThreshold", "[differential]") {
  Trial::each([](Trial& trial) {
    trial.pick_source({CV_8U}, {1}, Content::blocks);
    const int method = trial.between(0, 1);
    const int type = trial.between(0, 1);
    const int size =
        method == cv::ADAPTIVE_THRESH_MEAN_C ? trial.one_of({3, 5, 11, 15, 31}) : trial.one_of({3, 5, 7, 9});
    const double offset = trial.real(-3, 3);
    COMPARE(trial, identical(), adaptiveThreshold, 200.4, method, type, size, offset);
  });
}

TEST_CASE("fastNlMeansDenoising and its coloured form", "[differential]") {
  Trial::each([](Trial& trial) {
    const auto strength = static_cast<float>(trial.real(3, 40));
    if (trial.coin()) {
      trial.pick_source({CV_8U}, {1, 2, 3, 4}, Content::blocks);
      COMPARE(trial, identical(), fastNlMeansDenoising, strength, 3, 6);
    } else {
      trial.pick_source({CV_8U}, {3, 4}, Content::blocks);
      COMPARE(trial, identical(), fastNlMeansDenoisingColored, strength, 12.0F, 3, 7);
    }
  });
}

TEST_CASE("pyrDown and pyrUp", "[differential]") {
  Trial::each([](Trial& trial) {
    const Tolerance tolerance{.levels = 0};
    trial.pick_source();
    if (trial.coin()) return COMPARE(trial, tolerance, pyrUp, cv::Size());
    const int border = trial.one_of({cv::BORDER_REFLECT_101, cv::BORDER_REPLICATE, cv::BORDER_REFLECT});
    COMPARE(trial, tolerance, pyrDown, cv::Size(), border);
  });
}

TEST_CASE("copyMakeBorder", "[differential]") {
  Trial::each([](Trial& trial) {
    trial.pick_source({CV_8U, CV_16S, CV_32S, CV_32F});
    const cv::Mat_<int> sides = trial.matrix({4, 1}, CV_32S, 0, 9);
    const int border = trial.coin() ? stencil_border(trial) : cv::BORDER_WRAP;
    COMPARE(trial, identical(), copyMakeBorder, sides(0), sides(1), sides(2), sides(3), border, cv::Scalar(1, 2, 3, 4));
  });
}

TEST_CASE("flip, rotate and transpose", "[differential]") {
  Trial::each([](Trial& trial) {
    trial.pick_source({CV_8U, CV_16U, CV_32S, CV_32F});
    const int code = trial.between(0, 6);
    if (code < 3) return COMPARE(trial, identical(), rotate, code);
    if (code < 6) return COMPARE(trial, identical(), flip, code - 4);
    COMPARE_STATEMENT(trial, identical(), lib::transpose(src, dst));
  });
}

TEST_CASE("undistort", "[differential]") {
  Trial::each([](Trial& trial) {
    trial.pick_source({CV_8U}, {1, 3, 4}, Content::smooth);
    const cv::Matx33d camera(200, 0, trial.source().cols / 2.1, 0, 210, trial.source().rows / 1.9, 0, 0, 1);
    const cv::Mat distortion = trial.matrix({trial.one_of({4, 5, 8, 12}), 1}, CV_32F, -0.05, 0.05);
    const cv::Mat wider = trial.coin() ? cv::Mat() : cv::Mat(cv::Matx33d::diag({0.9, 0.9, 1}) * camera);
    COMPARE(trial, Tolerance{}, undistort, camera, distortion, wider);
  });
}

TEST_CASE("resize with INTER_LINEAR_EXACT", "[differential]") {
  Trial::each([](Trial& trial) {
    trial.pick_source({CV_8U});
    const cv::Size size = trial.coin() ? cv::Size() : cv::Size(trial.between(1, 300), trial.between(1, 80));
    const double fx = trial.real(0.3, 3);
    const double fy = trial.one_of({0.5, 2.0, fx});
    COMPARE(trial, identical(), resize, size, fx, fy, cv::INTER_LINEAR_EXACT);
  });
}

TEST_CASE("resize", "[differential]") {
  Trial::each([](Trial& trial) {
    trial.pick_source();
    const bool is_exact = CV_VERSION_MAJOR >= 5 && trial.between(0, 5) == 0;
    const int method = is_exact ? cv::INTER_NEAREST_EXACT : trial.between(cv::INTER_NEAREST, cv::INTER_LANCZOS4);
    cv::Size size;
    if (is_exact || trial.coin()) size = {trial.between(1, 120), trial.between(1, 80)};
    const double fx = trial.one_of({0.5, 2.0, trial.real(0.3, 3)});
    const double fy = trial.coin() ? fx : trial.real(0.3, 3);
    const Tolerance tolerance =
        is_exact || method == cv::INTER_NEAREST ? identical() : Tolerance{.outliers = 0.001, .gain = 3};
    COMPARE(trial, tolerance, resize, size, fx, fy, method);
  });
}

TEST_CASE("warpAffine", "[differential]") {
  Trial::each([](Trial& trial) {
    const WarpArguments with(trial);
    const cv::Mat matrix = mild_transform(trial, 2);
    const cv::Size size = trial.between(0, 3) == 0 ? cv::Size() : with.size;
    const int flags =
        with.method == cv::INTER_NEAREST || trial.coin() ? with.method | cv::WARP_INVERSE_MAP : with.method;
    COMPARE(trial, with.tolerance, warpAffine, matrix, size, flags, with.border, with.value);
  });
}

TEST_CASE("warpPerspective", "[differential]") {
  Trial::each([](Trial& trial) {
    const WarpArguments with(trial);
    const cv::Mat matrix = mild_transform(trial, 3);
    const int flags = trial.coin() ? with.method | cv::WARP_INVERSE_MAP : with.method;
    COMPARE(trial, with.tolerance, warpPerspective, matrix, with.size, flags, with.border, with.value);
  });
}

TEST_CASE("remap", "[differential]") {
  Trial::each([](Trial& trial) {
    const WarpArguments with(trial);
    const cv::Mat x = trial.matrix(with.size, CV_32F, -3, trial.source().cols + 3);
    const cv::Mat y = trial.matrix(with.size, CV_32F, -3, trial.source().rows + 3);
    cv::Mat map1 = x;
    cv::Mat map2 = y;
    if (const int type = trial.one_of({CV_32FC1, CV_32FC2, CV_16SC2}); type != CV_32FC1) {
      map1 = map2 = cv::Mat();
      cv::convertMaps(x, y, map1, map2, type, with.method == cv::INTER_NEAREST);
    }
    COMPARE(trial, with.tolerance, remap, map1, map2, with.method, with.border, with.value);
  });
}

TEST_CASE("BORDER_TRANSPARENT draws over what the output has, or over black", "[differential]") {
  const cv::Mat source = picture({37, 23}, Format::u8x3);
  const cv::Mat earlier = picture({50, 40}, Format::u8x3, Content::noise, 1);
  const cv::Matx33d backward(0.875, 0.25, -8.125, -0.25, 0.875, 1.0625, 0, 0, 1);
  cv::Mat_<cv::Vec2f> map(earlier.size());
  map.forEach(
      [](cv::Vec2f& place, const int* at) { place = cv::Vec2f(cv::Vec2i(at[1], at[0])) * 0.875F - cv::Vec2f(3, 2); });
  constexpr int over = cv::BORDER_TRANSPARENT;
  const auto check = [&](const cv::Mat& before, const auto& ours, const auto& theirs) {
    cv::Mat expected = before.empty() ? cv::Mat::zeros(earlier.size(), earlier.type()) : before.clone();
    theirs(expected);
    for (const ArrayKind kind : array_kinds()) {
      if (before.empty() && kind == ArrayKind::gpu_mat) continue;
      AnyArray src(kind, source);
      AnyArray dst(kind, before);
      ours(src.array(), dst.array());
      CHECK(mismatch(dst.pixels(), expected) == "");
    }
  };
#define CHECK_OVER(before, function, ...)                                                             \
  check(                                                                                              \
      before, [&](cv::InputArray src, cv::OutputArray dst) { ocv::function(src, dst, __VA_ARGS__); }, \
      [&](cv::OutputArray dst) { cv::function(source, dst, __VA_ARGS__); })
  CHECK_OVER(earlier, warpAffine, backward.get_minor<2, 3>(0, 0), earlier.size(),
             cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, over);
  CHECK_OVER(earlier, warpPerspective, backward, earlier.size(), cv::INTER_LANCZOS4 | cv::WARP_INVERSE_MAP, over);
  CHECK_OVER(earlier, remap, map, cv::noArray(), cv::INTER_NEAREST, over);
  CHECK_OVER(cv::Mat(), remap, map, cv::noArray(), cv::INTER_CUBIC, over);
#undef CHECK_OVER
}

}  // namespace texflow::test
