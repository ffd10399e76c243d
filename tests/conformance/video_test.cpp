#include <opencv2/imgproc.hpp>
#include <texflow/geometry.hpp>
#include <texflow/text.hpp>
#include <texflow/video.hpp>

#include "tests/support/conformance.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test::frames {
namespace {

using Standard = FromNv12::Standard;

/// Luma, U and V; or luma and both.
Mats frame_planes(Size size, Depth depth, bool three_planes) {
  const Size half{(size.width + 1) / 2, (size.height + 1) / 2};
  Mats planes{picture(size, make_format(depth, 1)),
              picture(half, make_format(depth, three_planes ? 1 : 2), Content::noise, 1)};
  if (three_planes) planes.push_back(picture(half, make_format(depth, 1), Content::noise, 2));
  return planes;
}

/// Inverts the encoder of the standards, in doubles.
cv::Mat decoded(const Mats& planes, const FromNv12::Options& options) {
  const cv::Vec3d shares = std::array<cv::Vec3d, 3>{
      {{0.299, 0.587, 0.114}, {0.2126, 0.7152, 0.0722}, {0.2627, 0.6780, 0.0593}}}[static_cast<int>(options.standard)];
  const double white = planes[0].depth() == CV_8U ? 255 : 65535;
  const double step = (white + 1) / 256;
  const bool limited = options.range == FromNv12::Range::limited;
  const double black = limited ? 16 * step : 0;
  const double chroma_range = limited ? 224 * step : white;
  const cv::Vec3d y = shares * (limited ? 219 * step : white);
  const cv::Vec3d u = (cv::Vec3d(0, 0, 1) - shares) * (chroma_range / 2 / (1 - shares[2]));
  const cv::Vec3d v = (cv::Vec3d(1, 0, 0) - shares) * (chroma_range / 2 / (1 - shares[0]));

  Mats full{cv::max(to_double(planes[0]), black)};
  for (std::size_t i = 1; i < planes.size(); ++i) {
    cv::resize(to_double(planes[i]), full.emplace_back(), {}, 2, 2, cv::INTER_NEAREST);
    full.back() = full.back()({{}, planes[0].size()});
  }
  cv::Mat result;
  cv::merge(full, result);
  cv::transform(result - cv::Scalar(black, 128 * step, 128 * step), result,
                cv::Matx33d(y[0], y[1], y[2], u[0], u[1], u[2], v[0], v[1], v[2]).inv() * white);
  cv::split(result, full);
  if (options.to >= Color::Order::bgr) std::swap(full[0], full[2]);
  if (options.to == Color::Order::rgba || options.to == Color::Order::bgra) {
    full.emplace_back(result.size(), CV_64F, cv::Scalar(white));
  }
  cv::merge(full, result);
  return result;
}

cv::Mat decoded_by_opencv(const Mats& planes) {
  cv::Mat stacked;
  for (const cv::Mat& plane : planes)
    stacked.push_back(plane.reshape(1, static_cast<int>(plane.total()) * plane.channels()));
  cv::Mat result;
  cv::cvtColor(stacked.reshape(1, planes[0].rows * 3 / 2), result,
               planes.size() == 3 ? cv::COLOR_YUV2RGB_I420 : cv::COLOR_YUV2RGB_NV12);
  return result;
}

CONFORMANCE("Video planes match cv::cvtColor and the standards", "[video]", 8) {
  const bool three_planes = sample.each_of({false, true});
  const Depth depth = sample.each_of({Depth::u8, Depth::u16});
  const auto order = sample.each_of({Color::Order::rgb, Color::Order::bgra, Color::Order::bgr, Color::Order::rgba});
  const Place place = sample.place();
  const auto filter = [&](const FromNv12::Options& options) {
    return three_planes ? Filter(FromI420(options)) : FromNv12(options);
  };
  for (const Standard standard : {Standard::bt601, Standard::bt709, Standard::bt2020}) {
    for (const auto range : {FromNv12::Range::limited, FromNv12::Range::full}) {
      const FromNv12::Options options{standard, range, order};
      const Size size = std::array<Size, 3>{{{290, 38}, {131, 35}, {1, 1}}}[static_cast<int>(standard)];
      sample.add({.name = fmt::format("video standard {} range {} order {}", static_cast<int>(standard),
                                      static_cast<int>(range), static_cast<int>(order)),
                  .filter = filter(options),
                  .inputs = frame_planes(size, depth, three_planes),
                  .reference = [=](const Mats& planes) { return decoded(planes, options); },
                  .place = place});
    }
  }
  if (depth == Depth::u8 && order == Color::Order::rgb) {
    sample.add(
        {"video as OpenCV", filter({}), frame_planes({290, 38}, depth, three_planes), decoded_by_opencv, {}, place});
  }
}

cv::Mat standardized(const cv::Mat& image, const cv::Scalar& mean, const cv::Scalar& deviation) {
  cv::Mat result;
  cv::divide(to_double(image) - mean, deviation, result);
  return result;
}

CONFORMANCE("Normalize matches a model", "[video]", 3) {
  const Format format = sample.format();
  const Depth to = sample.one_of({Depth::f32, Depth::f16, Depth::bf16});
  const double white = std::array{255, 65535, 32767, 1, 1, 1}[static_cast<int>(depth_of(format))];
  const cv::Scalar mean = cv::Scalar(0.485, 0.456, 0.406, 0.5) * white;
  const cv::Scalar deviation = cv::Scalar(0.229, 0.224, 0.225, 0.25) * white;
  const auto listed = [&](const cv::Scalar& all) { return std::vector(all.val, all.val + channels_of(format)); };
  cv::Mat image = picture({67, 9}, format);
  if (depth_of(format) == Depth::f32) image.ptr<float>(4)[7] = NAN;
  sample.add({.name = "normalize",
              .filter = Normalize({listed(mean), listed(deviation), to}),
              .inputs = {image},
              .reference = [=](const Mats& inputs) { return standardized(inputs[0], mean, deviation); },
              .tolerance = {.range = 4}});
  sample.add({.name = "normalize by default",
              .filter = Normalize({.to = to}),
              .inputs = {image},
              .reference = [=](const Mats& inputs) { return standardized(inputs[0], {}, cv::Scalar::all(white)); }});
}

TEST_CASE("One kernel takes NV12 to its place in a letterboxed, normalised, planar batch", "[video]") {
  const Depth to = GENERATE(Depth::f32, Depth::f16);
  const Format format = make_format(to, 3);
  constexpr int side = 64;
  const Mats planes = frame_planes({214, 120}, Depth::u8, false);
  cv::Mat boxed(side, side, CV_8UC3, cv::Scalar::all(114));
  cv::resize(decoded_by_opencv(planes), boxed.rowRange(14, 50), {side, 36});
  Mats expected;
  cv::split(standardized(boxed, {124, 116, 104}, cv::Scalar::all(58)), expected);

  Graph graph;
  const Node luma = graph.input(Format::u8x1);
  graph.output(FromNv12()(luma, graph.input(Format::u8x2)) | Letterbox({.size = {side, side}, .border_value = 114}) |
               Normalize({.mean = {124, 116, 104}, .deviation = 58, .to = to}));
  CHECK(graph.compile(described_device(cuda_card())).explain({{1920, 1080}, {960, 540}}).kernels.size() == 1);

  for (const Device& device : devices()) {
    // Three tensors of three planes, of which the run must write the second alone.
    const cv::Mat untouched = picture({side, 9 * side}, make_format(to, 1));
    const DeviceImage batch = device.allocate(size_of(untouched), format_of(untouched));
    device.copy(view_of(untouched), batch);
    const View second = batch.view().roi({0, 3 * side, side, side});
    const View tensor =
        second.memory() == Memory::cuda_pointer
            ? View::cuda(static_cast<std::byte*>(second.handle()) + second.offset(), {side, side}, format)
            : View::opencl_buffer(static_cast<_cl_mem*>(second.handle()), {side, side}, format, 0, second.offset());
    const auto launches = device.counters().launches;
    graph.compile(device).run({view_of(planes[0]), view_of(planes[1])}, tensor.planar(second.pitch()));
    CHECK(device.counters().launches == launches + 1);

    const cv::Mat result(untouched.size(), untouched.type());
    device.copy(batch, view_of(result));
    for (int plane = 0; plane < 9; ++plane) {
      const cv::Range rows(plane * side, (plane + 1) * side);
      // The conversion and the resizing may each be one level off.
      const std::string wrong =
          plane / 3 == 1 ? mismatch(result.rowRange(rows), expected[plane % 3], {.relative = 2.01, .range = 1 / 58.0})
                         : mismatch(result.rowRange(rows), untouched.rowRange(rows), identical());
      INFO(wrong);
      CHECK(wrong.empty());
    }
  }
}

TEST_CASE("Video and tensor stages refuse what has no meaning", "[video]") {
  Graph graph;
  const Node luma = graph.input(Format::u8x1);
  const Node chroma = graph.input(Format::u8x2);
  CHECK_REFUSED(FromNv12()(chroma, chroma), "the luma plane must be u8x1 or u16x1, not u8x2");
  CHECK_REFUSED(FromNv12()(luma, luma), "a chroma plane must be u8x2, not u8x1");
  CHECK_REFUSED(FromI420()({luma, luma, chroma}), "a chroma plane must be u8x1, not u8x2");
  CHECK_REFUSED(FromNv12({.to = Color::Order::grey}), "to must be rgb, rgba, bgr or bgra");
  CHECK_REFUSED(chroma | Normalize({.mean = {1, 2, 3}}), "mean has 3 numbers, but the image is u8x2");
  CHECK_REFUSED(parse_pipeline("normalize deviation=0"), "deviation must be above 0");
  CHECK_REFUSED(parse_pipeline("normalize to=u8"), "f32, f16 or bf16");
  graph.output(FromNv12()(luma, chroma));
  CHECK_REFUSED(graph.compile(described_device(cuda_card())).output_sizes({{9, 8}, {4, 4}}),
                "of a 9x8 frame must be 5x4, not 4x4");
}

}  // namespace
}  // namespace texflow::test::frames
