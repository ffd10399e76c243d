#include <numbers>
#include <opencv2/imgproc.hpp>
#include <texflow/resize.hpp>

#include "runtime/execution/inspection.hpp"
#include "tests/conformance/inversions.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"

namespace texflow::test {
namespace {

using ResizeMethod = Resize::Method;

double normalized_sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

double pillow_kernel(ResizeMethod method, double x) {
  const double d = std::abs(x);
  switch (method) {
    case ResizeMethod::linear: return std::max(0.0, 1 - d);
    case ResizeMethod::cubic:
      return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : d < 2 ? -0.5 * (((d - 5) * d + 8) * d - 4) : 0;
    case ResizeMethod::lanczos: return d < 3 ? normalized_sinc(d) * normalized_sinc(d / 3) : 0;
    default: return x > -0.5 && x <= 0.5 ? 1 : 0;
  }
}

/// One of Pillow's passes, down the columns of doubles. Its box leaves out `inset` rows at each end.
cv::Mat pillow_pass(const cv::Mat& input, int rows, double inset, ResizeMethod method, bool rounds_to_bytes) {
  const double step = (input.rows - 2 * inset) / rows;
  const double stretch = std::max(step, 1.0);
  const double reach = std::array{0.0, 1.0, 2.0, 3.0, 0.5}[static_cast<std::size_t>(method)] * stretch;
  const int samples = input.cols * input.channels();
  cv::Mat result = cv::Mat::zeros(rows, input.cols, input.type());
  double nearest = inset + step / 2;
  for (int y = 0; y < rows; ++y, nearest += step) {
    auto* sums = result.ptr<double>(y);
    if (method == ResizeMethod::nearest) {
      std::copy_n(input.ptr<double>(static_cast<int>(nearest)), samples, sums);
      continue;
    }
    const double centre = inset + (y + 0.5) * step;
    const int first = std::max(0, static_cast<int>(centre - reach + 0.5));
    std::vector<double> weights(std::min(input.rows, static_cast<int>(centre + reach + 0.5)) - first);
    double total = 0;
    for (int tap = first; double& weight : weights) {
      total += weight = pillow_kernel(method, (tap++ - centre + 0.5) * (1 / stretch));
    }
    for (int tap = first; const double weight : weights) {
      const double used = rounds_to_bytes ? std::round(weight / total * 0x1p22) * 0x1p-22 : weight / total;
      const auto* row = input.ptr<double>(tap++);
      for (int i = 0; i < samples; ++i) sums[i] += used * row[i];
    }
    for (int i = 0; rounds_to_bytes && i < samples; ++i) sums[i] = std::clamp(std::floor(sums[i] + 0.5), 0.0, 255.0);
  }
  return result;
}

cv::Mat pillow_model(const cv::Mat& input, Size size, ResizeMethod method, cv::Point2d inset = {}) {
  const bool bytes = input.depth() == CV_8U;
  const auto down = [&](const cv::Mat& from) { return pillow_pass(from, size.height, inset.y, method, bytes); };
  const auto across = [&](const cv::Mat& from) -> cv::Mat {
    return pillow_pass(from.t(), size.width, inset.x, method, bytes).t();
  };
  const bool down_first = input.rows > 100 * input.cols && size.height < input.rows;
  return down_first ? across(down(to_double(input))) : down(across(to_double(input)));
}

cv::Mat opencv_resize(const cv::Mat& input, const Resize::Options& options) {
  constexpr std::array methods{cv::INTER_NEAREST, cv::INTER_LINEAR, cv::INTER_CUBIC, cv::INTER_LANCZOS4,
                               cv::INTER_AREA};
  cv::Mat result;
  cv::resize(input.depth() == CV_8U ? input : to_double(input), result, {options.size.width, options.size.height},
             options.scale, options.scale_y, methods[static_cast<std::size_t>(options.method)]);
  return result;
}

/// The options have a size, or for OpenCV both scales.
Case resize_case(const Resize::Options& options, const cv::Mat& input, Place place = Place::device) {
  const bool like_pillow = options.like == Resize::Like::pillow;
  const auto method = static_cast<std::size_t>(options.method);
  const auto reference = [=](const Mats& inputs) {
    return like_pillow ? pillow_model(inputs[0], options.size, options.method) : opencv_resize(inputs[0], options);
  };
  // The most that the magnitudes of the weights add up to, on both axes.
  const double gain = std::array{1.0, 1.0, like_pillow ? 1.56 : 1.89, like_pillow ? 2.4 : 2.9, 1.0}[method];
  return {
      .name = fmt::format("resize {} {} {}", like_pillow ? "pillow" : "opencv",
                          std::array{"nearest", "linear", "cubic", "lanczos", "area"}[method],
                          options.scale > 0 ? fmt::format("by {},{}", options.scale, options.scale_y)
                                            : "to " + to_string(options.size)),
      .filter = Resize(options),
      .inputs = {input},
      .reference = reference,
      .tolerance = options.method == ResizeMethod::nearest ? identical() : Tolerance{.outliers = 0.001, .gain = gain},
      .place = place};
}

ResizeMethod sampled_method(Sample& sample) {
  return sample.each_of(
      {ResizeMethod::lanczos, ResizeMethod::linear, ResizeMethod::cubic, ResizeMethod::area, ResizeMethod::nearest});
}

void sample_resizes(Sample& sample, Format format, Resize::Like like) {
  const ResizeMethod method = sampled_method(sample);
  const Place place = sample.place();
  const Size size = sample.one_of<Size>({{211, 53}, {107, 41}, {37, 13}, {619, 229}, {300, 173}});
  const auto add = [&](Size from, Size to) {
    sample.add(resize_case({.size = to, .method = method, .like = like}, picture(from, format), place));
  };
  add({422, 106}, size);
  if (!sample.flag()) return;
  add({1, 1}, {5, 3});
  add({7, 5}, {1, 1});
}

CONFORMANCE("An 8-bit Resize matches Pillow", "[resize]", 13) {
  sample_resizes(sample, sample.format({Depth::u8}), Resize::Like::pillow);
}

CONFORMANCE("A deeper Resize matches Pillow's formulas", "[resize]", 8) {
  sample_resizes(sample, sample.format(deep_depths), Resize::Like::pillow);
}

CONFORMANCE("An 8-bit Resize matches cv::resize", "[resize]", 10) {
  sample_resizes(sample, sample.format({Depth::u8}), Resize::Like::opencv);
}

CONFORMANCE("A deeper Resize matches cv::resize in double", "[resize]", 7) {
  sample_resizes(sample, sample.format(deep_depths), Resize::Like::opencv);
}

CONFORMANCE("An 8-bit shrink matches cv::resize on long rows that end inside a span", "[resize]", 10) {
  const Format format = sample.one_of({Format::u8x3, Format::u8x4, Format::u8x1, Format::u8x2});
  const auto method =
      sample.one_of({ResizeMethod::area, ResizeMethod::linear, ResizeMethod::lanczos, ResizeMethod::cubic});
  const Size size = sample.one_of<Size>({{263, 19}, {419, 31}, {601, 43}});
  sample.add(resize_case({.size = size, .method = method, .like = Resize::Like::opencv},
                         picture({631, 45}, format, Content::black_and_white), sample.place()));
}

CONFORMANCE("A steep shrink matches at every depth", "[resize]", 5) {
  const Format format = sample.one_of({Format::u8x3, Format::u16x3, Format::f32x1, Format::u8x4, Format::s16x2});
  const auto method = sample.one_of({ResizeMethod::linear, ResizeMethod::lanczos, ResizeMethod::area});
  const auto like = method == ResizeMethod::area ? Resize::Like::opencv : Resize::Like::pillow;
  const int width = sample.one_of({1000, 1013});
  for (const Size size : {Size{91, 27}, Size{19, 7}}) {
    sample.add(
        resize_case({.size = size, .method = method, .like = like}, picture({width, 301}, format, Content::blocks)));
  }
}

CONFORMANCE("A steep 8-bit shrink matches Pillow in any view, and between other stages", "[resize]", 4) {
  const Format format = sample.one_of({Format::u8x3, Format::u8x1, Format::u8x4, Format::u8x2});
  const Place place = sample.place();
  const bool between = sample.flag();
  for (const Size size : {Size{103, 37}, Size{47, 19}, Size{11, 5}}) {
    const Case steep = resize_case({.size = size}, picture({517, 203}, format, Content::blocks), place);
    sample.add(between ? between_inversions(steep) : steep);
  }
}

CONFORMANCE("Halving by areas rounds its many ties as Pillow does", "[resize]", 3) {
  sample.add(resize_case({.size = {211, 53}, .method = ResizeMethod::area},
                         picture({422, 106}, sample.one_of({Format::u8x3, Format::u8x1}))));
}

CONFORMANCE("A thin image shrinks by tens of thousands", "[resize]", 4) {
  const Format format = sample.one_of({Format::u8x3, Format::f32x1, Format::u16x2});
  for (const ResizeMethod method : {ResizeMethod::lanczos, ResizeMethod::linear, ResizeMethod::area}) {
    const auto like = method == ResizeMethod::area ? Resize::Like::opencv : Resize::Like::pillow;
    for (const auto& [from, to] : {std::pair{Size{100'003, 2}, Size{5, 2}}, {{2, 100'003}, {2, 5}}}) {
      sample.add(resize_case({.size = to, .method = method, .like = like}, picture(from, format, Content::blocks)));
    }
  }
}

TEST_CASE("Between a flat image and a tall one, the axis that shrinks goes first", "[resize]") {
  const auto check = [](Size from, Size to, Format format, const std::string& first_stage) {
    INFO(to_string(from) << " " << to_string(format));
    const Case crossed = resize_case({.size = to}, picture(from, format));
    const cv::Mat expected = crossed.reference(crossed.inputs);
    for (const Device& device : devices()) {
      const Pipeline pipeline = compile(crossed.filter, format, device);
      const KernelReport first = pipeline.explain({from}).kernels.front();
      CHECK(first.stages.front() == first_stage);
      CHECK(!first.variant.starts_with("tile"));
      CHECK(mismatch(filtered(crossed.filter, crossed.inputs, device), expected, crossed.tolerance) == "");
      if (format != Format::u8x3) continue;
      const Pipeline exact = compile(crossed.filter, format, device, {.reproducible = true});
      CHECK(mismatch(outputs_of(exact, crossed.inputs).front(), expected, identical()) == "");
    }
  };
  check({3000, 3}, {2, 3000}, Format::u8x3, "resize rows");
  check({3, 3000}, {3000, 2}, Format::u8x3, "resize columns");
  check({3, 3000}, {3000, 2}, Format::u16x1, "resize columns");
}

CONFORMANCE("A scale stays as given, as in cv::resize", "[resize]", 4) {
  const ResizeMethod method = sampled_method(sample);
  for (const auto& [x, y] : {std::pair{0.5, 0.5}, std::pair{0.37, 0.61}, std::pair{2.0, 2.0}, std::pair{1.7, 0.3}}) {
    sample.add(resize_case({.scale = x, .scale_y = y, .method = method, .like = Resize::Like::opencv},
                           picture({85, 47}, Format::u8x3)));
  }
}

CONFORMANCE("A float area leaves out slivers, as cv::resize does", "[resize]", 2) {
  const Resize::Options options{.size = {1249, 3}, .method = ResizeMethod::area, .like = Resize::Like::opencv};
  Case slivers = resize_case(options, picture({2999, 7}, Format::f32x1));
  slivers.reference = [](const Mats& inputs) {
    cv::Mat result;
    cv::resize(inputs[0], result, {1249, 3}, 0, 0, cv::INTER_AREA);
    return result;
  };
  sample.add(slivers);
}

CONFORMANCE("A flat image stays flat when it shrinks thousands of times", "[resize]", 3) {
  const auto like = sample.one_of({Resize::Like::opencv, Resize::Like::pillow});
  const int type = sample.one_of({CV_16UC1, CV_32FC3});
  for (const cv::Size size : {cv::Size(3000, 2), cv::Size(2, 60000)}) {
    Case flat = resize_case({.size = {1, 1}, .method = ResizeMethod::area, .like = like},
                            cv::Mat(size, type, cv::Scalar::all(type == CV_16UC1 ? 50001 : 0.763)));
    flat.reference = [](const Mats& inputs) { return to_double(inputs[0]({0, 0, 1, 1})); };
    sample.add(flat);
  }
}

CONFORMANCE("Resize covers a size from the centre", "[resize]", 3) {
  const ResizeMethod method = sampled_method(sample);
  constexpr Size size{48, 32};
  const cv::Mat input = picture({121, 51}, sample.each_of({Format::u8x3, Format::u16x1}));
  Case covering = resize_case({.size = size, .method = method}, input);
  covering.name += " cover";
  covering.filter = Resize({.cover = size, .method = method});
  covering.reference = [=](const Mats& inputs) { return pillow_model(inputs[0], size, method, {22.25, 0}); };
  sample.add(covering);

  const Resize::Options plain{.size = size, .method = method, .like = Resize::Like::opencv};
  covering = resize_case(plain, input);
  covering.name += " cover";
  covering.filter = Resize({.cover = size, .method = method, .like = plain.like});
  covering.reference = [=](const Mats& inputs) { return opencv_resize(inputs[0].colRange(22, 22 + 77), plain); };
  sample.add(covering);
}

CONFORMANCE("Resize takes a box, within the image or beyond it", "[resize]", 6) {
  const ResizeMethod method = sampled_method(sample);
  const cv::Mat input = picture({121, 51}, sample.one_of({Format::u8x3, Format::f32x1}));
  constexpr Size size{48, 32};
  for (const cv::Point2d inset : {cv::Point2d(22.25, 3.5), cv::Point2d(50, 20), cv::Point2d(-9.75, -30)}) {
    const Numbers box{inset.x, inset.y, input.cols - inset.x, input.rows - inset.y};
    const cv::Point black(std::max(cvCeil(-inset.x), 0), std::max(cvCeil(-inset.y), 0));
    cv::Mat canvas;
    cv::copyMakeBorder(input, canvas, black.y, black.y, black.x, black.x, cv::BORDER_CONSTANT);
    const cv::Point2d within = inset + cv::Point2d(black);

    Case boxed = resize_case({.size = size, .method = method}, input);
    boxed.name += fmt::format(" box from {},{}", inset.x, inset.y);
    boxed.filter = Resize({.size = size, .method = method, .box = box});
    boxed.reference = [=](const Mats&) { return pillow_model(canvas, size, method, within); };
    sample.add(boxed);

    // OpenCV knows only whole regions.
    const cv::Point corner(cvFloor(within.x), cvFloor(within.y));
    const cv::Rect region(corner, cv::Point(canvas.size()) - corner);
    const cv::Rect2d edges = region - black;
    const Resize::Options plain{.size = size, .method = method, .like = Resize::Like::opencv};
    boxed = resize_case(plain, input);
    boxed.name += fmt::format(" box from {},{}", edges.x, edges.y);
    boxed.filter = Resize(
        {.size = size, .method = method, .like = plain.like, .box = {edges.x, edges.y, edges.br().x, edges.br().y}});
    boxed.reference = [=](const Mats&) { return opencv_resize(canvas(region).clone(), plain); };
    sample.add(boxed);
  }
}

CONFORMANCE("Resize is right on a megapixel of black and white at odd ratios", "[resize][extreme]", 6) {
  const Format format = sample.each_of({Format::u8x1, Format::u8x3, Format::u8x4});
  const auto method = sample.one_of({ResizeMethod::lanczos, ResizeMethod::cubic, ResizeMethod::linear});
  const Size size = sample.one_of<Size>({{1093, 701}, {1511, 997}, {467, 331}});
  for (const auto like : {Resize::Like::pillow, Resize::Like::opencv}) {
    sample.add(resize_case({.size = size, .method = method, .like = like},
                           picture({1279, 853}, format, Content::black_and_white)));
  }
}

CONFORMANCE("Resize takes very wide and very tall images", "[resize][extreme]", 4) {
  const Format format = sample.each_of({Format::u8x3, Format::f32x1});
  const ResizeMethod method = sampled_method(sample);
  const auto like = sample.one_of({Resize::Like::pillow, Resize::Like::opencv});
  sample.add(resize_case({.size = {44000, 3}, .method = method, .like = like}, picture(extreme_sizes[0], format)));
  sample.add(resize_case({.size = {2, 540000}, .method = method, .like = like}, picture(extreme_sizes[1], format)));
}

CONFORMANCE("Tall images and windows of hundreds of rows are resized in Pillow's order", "[resize]", 2) {
  const Format format = sample.each_of({Format::u8x3, Format::u8x1});
  for (const auto& [from, to] : {std::pair<Size, Size>{{21, 2300}, {9, 700}}, {{300, 2300}, {290, 9}}}) {
    sample.add(
        resize_case({.size = to, .method = ResizeMethod::lanczos}, picture(from, format, Content::black_and_white)));
  }
}

TEST_CASE("A few pixels are not enlarged with short weights", "[resize]") {
  const Pipeline usual = compile(Resize({.size = {320, 200}}), Format::u8x3, described_device(cuda_card()));
  const Pipeline pipeline = execution::general_and_fitted(usual).back();
  const auto is_on_tensor_cores = [&](Size input) {
    return pipeline.explain({input}).kernels.front().variant.starts_with("tensor");
  };
  CHECK_FALSE(is_on_tensor_cores({2, 3}));
  CHECK(is_on_tensor_cores({160, 100}));
}

TEST_CASE("Resize works out its size", "[resize]") {
  const Device card = described_device(cuda_card());
  const auto size_for = [&](const Resize::Options& options, Size input) {
    return to_string(compile(Resize(options), Format::u8x3, card).output_size(input));
  };
  CHECK(size_for({.fit = {1600, 1600}}, {6000, 4000}) == "1600x1067");
  CHECK(size_for({.fit = {100, 100}}, {200, 5}) == "100x3");
  CHECK(size_for({.fit = {100, 100}}, {33000, 2}) == "100x1");
  CHECK(size_for({.fit = {100, 100}}, {40, 30}) == "40x30");
  CHECK(size_for({.fit = {100, 100}, .enlarge = true}, {40, 30}) == "100x75");
  CHECK(size_for({.cover = {64, 48}}, {1000, 10}) == "64x48");
  CHECK(size_for({.short_side = 256}, {500, 333}) == "384x256");
  CHECK(size_for({.short_side = 256}, {375, 502}) == "256x342");
  CHECK(size_for({.scale = 0.5}, {5, 7}) == "2x4");
  CHECK(size_for({.scale = 0.01, .scale_y = 2}, {5, 7}) == "1x14");
  CHECK_REFUSED(size_for({.scale = 1e9}, {500, 700}), "limit");
}

TEST_CASE("Resize refuses options that mean nothing", "[resize]") {
  CHECK_REFUSED(Resize({}), "one of");
  CHECK_REFUSED(Resize({.size = {4, 4}, .scale = 2}), "one of");
  CHECK_REFUSED(Resize({.size = {4, 0}}), "size");
  CHECK_REFUSED(Resize({.fit = {-4, 4}}), "fit");
  CHECK_REFUSED(Resize({.short_side = -1}), "short_side");
  CHECK_REFUSED(Resize({.scale = -1}), "scale");
  CHECK_REFUSED(Resize({.scale = NAN}), "scale");
  CHECK_REFUSED(Resize({.scale = 2, .like = Resize::Like{2}}), "like");
}

}  // namespace
}  // namespace texflow::test
