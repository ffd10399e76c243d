// Values within graphs: in batches, in users' stages, in text and on cards that are not here.
#include <fmt/core.h>

#include "runtime/backend/cuda/compiler.hpp"
#include "tests/batches/items.hpp"
#include "tests/support/described_device.hpp"
#include "tests/values/everything.hpp"

namespace texflow::test::values {
namespace {

TEST_CASE("Each item of a batch has its own values, with the bits that it has alone", "[values]") {
  for (const Device& device : devices()) {
    const Pipeline pipeline = everything(is_full_run() || device.info().kind != DeviceKind::cpu).compile(device);
    check_batch_against_items(pipeline, sizes);
  }
}

TEST_CASE("In text, each colour is treated as OpenCV treats grey, and alpha stays unless it is data", "[values]") {
  const cv::Mat image = scene(sizes[0], Format::u8x4);
  const auto check = [&](const char* text, double levels, void (*change)(cv::Mat&)) {
    CAPTURE(text);
    std::vector<cv::Mat> planes;
    cv::split(image, planes);
    std::for_each_n(planes.begin(), 3, change);
    cv::Mat expected;
    cv::merge(planes, expected);
    CHECK(mismatch(filtered(parse_pipeline(text), {image}, devices().front()), expected, {levels}) == "");
  };
  check("equalize", 0, [](cv::Mat& plane) { cv::equalizeHist(plane, plane); });
  check("autocontrast", 1, [](cv::Mat& plane) { cv::normalize(plane, plane, 0, 255, cv::NORM_MINMAX); });
  check("threshold method=otsu", 0, [](cv::Mat& plane) { cv::threshold(plane, plane, 0, 255, cv::THRESH_OTSU); });

  cv::Mat band;
  cv::Mat expected_band;
  cv::extractChannel(filtered(Script("equalize").filter({.alpha = Alpha::data}), {image}, devices().front()), band, 3);
  cv::extractChannel(image, expected_band, 3);
  cv::equalizeHist(expected_band, expected_band);
  CHECK_SAME(band, expected_band);

  const cv::Mat grey = scene(sizes[0], Format::u8x1);
  cv::Mat deep;
  cv::Mat edges;
  grey.convertTo(deep, CV_16U, 257);
  cv::Canny(grey, edges, 20, 70);
  CHECK_SAME(filtered(parse_pipeline("canny low=20 high=70"), {deep}, devices().front()), edges);
}

TEST_CASE("An image wider than 32,767 or taller than a grid is measured and connected whole", "[values]") {
  for (const Size size : first_or_all<Size>(1, {{33000, 2}, {3, 1'100'000}})) {
    CAPTURE(to_string(size));
    const cv::Mat image = picture(size, Format::u8x1);
    const auto check = [](const auto& ours, const auto& theirs) {
      cv::Mat first;
      cv::Mat second;
      ours(first);
      theirs(second);
      CHECK(cv::norm(first, second, cv::NORM_INF) == 0);
    };
    const cv::Mat mask = image > 100;
    check([&](cv::Mat& to) { ocv::Canny(image, to, 200, 600); }, [&](cv::Mat& to) { cv::Canny(image, to, 200, 600); });
    check([&](cv::Mat& to) { ocv::equalizeHist(image, to); }, [&](cv::Mat& to) { cv::equalizeHist(image, to); });
    check([&](cv::Mat& to) { ocv::integral(image, to); }, [&](cv::Mat& to) { cv::integral(image, to); });
    check([&](cv::Mat& to) { ocv::connectedComponents(mask, to); },
          [&](cv::Mat& to) { cv::connectedComponents(mask, to, 8, CV_32S, cv::CCL_WU); });
  }
}

TEST_CASE("What cannot be measured is refused with its cause", "[values]") {
  const cv::Mat grey = picture({20, 10}, Format::u8x1);
  cv::Mat result;
  CHECK_REFUSED(ocv::mean(grey, grey.t()), "the mask must be 20x10");
  CHECK_REFUSED(ocv::mean(grey, picture({20, 10}, Format::f32x1)), "the mask must be u8x1");
  CHECK_REFUSED(ocv::norm(grey, cv::NORM_HAMMING), "is not supported");
  CHECK_REFUSED(ocv::equalizeHist(picture({4, 4}, Format::f32x1), result), "u8 or u16");
  CHECK_REFUSED(ocv::Canny(grey, result, 1, 2, 4), "3, 5 or 7");
  CHECK_REFUSED(ocv::Canny(cv::Mat1s(4, 5), cv::Mat1s(5, 4), result, 1, 2), "of one size");
  CHECK_REFUSED(ocv::Canny(cv::Mat1s(4, 5), cv::Mat1f(4, 5), result, 1, 2), "of one format");
  CHECK_REFUSED(parse_pipeline("threshold method=otsu level=3"), "leave level out");
  CHECK_REFUSED(compile(Script("autocontrast").filter({.no_data = 0}), Format::u8x1), "no-data");
  CHECK_REFUSED(Clahe({.tiles = {0, 8}}), "tiles must be");
  CHECK_REFUSED(Histogram({{{8, 3, 3}}}), "low must lie below high");
  CHECK_REFUSED(Reduce({.source = "Pixel stage(Pixel a) { return a; }"}), "two Pixels");
  CHECK_REFUSED(read_value(view_of(cv::Mat1f(3, 2)), 2), "no column 2");
}

TEST_CASE("NVRTC compiles the kernels of values", "[nvrtc]") {
#if TEXFLOW_HAS_CUDA
  if (const auto problem = backend::cuda::compiler_problem(90); !problem.empty()) SKIP_TEST(problem);
  backend::Abilities card = cuda_card(90);
  card.info.driver = fmt::format("NVRTC {} values {}", backend::cuda::compiler_version(90), is_full_run());
  const Device device = described_device(card, [](const std::string& name, const std::string& source) {
    return backend::cuda::compile_cubin(name, source, 90, is_full_run());
  });
  CHECK_NOTHROW(outputs_of(everything(true).compile(device), {picture({64, 64}, Format::u8x1)}));
#else
  SKIP_TEST("built without the CUDA Toolkit");
#endif
}

}  // namespace
}  // namespace texflow::test::values
