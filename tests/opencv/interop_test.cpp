// Where the work happens, what is kept, and what is refused.
#include <CL/cl.h>

#include <future>
#include <opencv2/core/ocl.hpp>
#include <texflow/opencv.hpp>
#include <texflow/texflow.hpp>

#include "tests/opencv/arrays.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

cv::Mat frame(int seed = 0) { return picture({64, 40}, Format::u8x4, Content::noise, seed); }

cv::Mat blurred(const cv::Mat& source, double sigma = 1) {
  cv::Mat result;
  cv::GaussianBlur(source, result, {5, 5}, sigma);
  return result;
}

Filter same_blur() { return Gaussian({.sigma = 1, .size = {5, 5}}); }

bool has_kind(ArrayKind kind) { return std::ranges::count(array_kinds(), kind) > 0; }

void check_stays_on_its_device(ArrayKind kind) {
  AnyArray src(kind, frame());
  AnyArray dst(kind, frame(1));
  const Device device = ocv::device_for(src.array());
  ocv::GaussianBlur(src.array(), dst.array(), {5, 5}, 1);
  const Counters before = device.counters();
  ocv::GaussianBlur(dst.array(), src.array(), {5, 5}, 1);
  const Counters after = device.counters();
  CHECK(after.launches > before.launches);
  CHECK(after.uploads + after.downloads + after.copies == before.uploads + before.downloads + before.copies);
  CHECK(after.allocations + after.compilations == before.allocations + before.compilations);
  CHECK(after.waits - before.waits == (kind == ArrayKind::umat ? 0 : 1));
  CHECK_SAME(src.pixels(), blurred(blurred(frame())));
}

}  // namespace

TEST_CASE("A UMat stays on OpenCV's device, and the call does not wait") {
  if (!has_kind(ArrayKind::umat)) SKIP_TEST("OpenCV found no OpenCL device");
  check_stays_on_its_device(ArrayKind::umat);
}

TEST_CASE("A GpuMat is read and written in place") {
  if (!has_kind(ArrayKind::gpu_mat)) SKIP_TEST("there is no CUDA device");
  check_stays_on_its_device(ArrayKind::gpu_mat);
}

TEST_CASE("Work on UMats keeps its place in OpenCV's queue, and keeps its arrays") {
  if (!has_kind(ArrayKind::umat)) SKIP_TEST("OpenCV found no OpenCL device");
  cv::UMat src;
  cv::UMat later;
  cv::UMat dst;
  frame().copyTo(src);
  frame(1).copyTo(later);
  ocv::GaussianBlur(src, dst, {5, 5}, 1);

  cl_event gate = clCreateUserEvent(static_cast<cl_context>(cv::ocl::Context::getDefault().ptr()), nullptr);
  clEnqueueBarrierWithWaitList(static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr()), 1, &gate, nullptr);
  later.copyTo(src);
  ocv::GaussianBlur(src, dst, {5, 5}, 1);
  CHECK(src.u->urefcount > 1);
  clSetUserEventStatus(gate, CL_COMPLETE);
  clReleaseEvent(gate);

  CHECK_SAME(dst.getMat(cv::ACCESS_READ), blurred(frame(1)));
  ocv::clear_cache();
  CHECK(src.u->urefcount == 1);
}

TEST_CASE("UMats that lie in Mats, or that have no device, are filtered too") {
  if (!has_kind(ArrayKind::umat)) SKIP_TEST("OpenCV found no OpenCL device");
  const cv::Mat source = frame();
  cv::Mat result = frame(1);
  ocv::GaussianBlur(source.getUMat(cv::ACCESS_READ), result.getUMat(cv::ACCESS_WRITE), {5, 5}, 1);
  CHECK_SAME(result, blurred(source));

  AnyArray mapped(ArrayKind::umat, source);
  const cv::Mat mapping = mapped.array().getMat();
  CHECK_REFUSED(ocv::GaussianBlur(mapped.array(), result, {5, 5}, 1), "still mapped");

  AnyArray stranded(ArrayKind::umat, source);
  cv::ocl::setUseOpenCL(false);
  CHECK_REFUSED(ocv::view(stranded.array()), "OpenCL is off");
  AnyArray on_host(ArrayKind::umat, source);
  ocv::GaussianBlur(on_host.array(), on_host.array(), {5, 5}, 1);
  CHECK_SAME(on_host.pixels(), blurred(source));
  cv::ocl::setUseOpenCL(true);
}

TEST_CASE("Every kind of array goes through any filter, pipeline or runner") {
  for (const ArrayKind kind : array_kinds()) {
    INFO(name_of(kind));
    AnyArray src(kind, frame());
    AnyArray once(kind, frame(1));
    ocv::apply(src.array(), once.array(), same_blur());
    CHECK_SAME(once.pixels(), blurred(frame()));

    Graph graph;
    const Node first = graph.input(ocv::format_of(CV_8UC4));
    graph.output(graph.input(Format::u8x4) | same_blur());
    graph.output(first | same_blur());
    const Pipeline pipeline = graph.compile(ocv::device_for(src.array()));
    cv::Mat twice;
    ocv::run(pipeline, {src.array(), once.array()}, {twice, src.array()});
    CHECK_SAME(twice, blurred(blurred(frame())));
    CHECK_SAME(src.pixels(), blurred(frame()));
    CHECK_REFUSED(ocv::run(pipeline, src.array(), twice), "has 2 outputs");

    Runner runner = compile(same_blur(), Format::u8x4, pipeline.device()).runner(ocv::stream_for(src.array()));
    runner.run(ocv::view(src.array()), ocv::view(once.array()));
    if (kind == ArrayKind::gpu_mat) runner.wait();
    CHECK_SAME(once.pixels(), twice);
  }
}

TEST_CASE("The cache is bounded, and serves many threads") {
  const Device device = Device::best();
  ocv::clear_cache();
  const std::uint64_t idle = device.counters().bytes_held;
  const cv::Mat source = frame();
  const auto filter_with_deltas = [&](int first, int count) {
    std::string problems;
    cv::Mat result;
    for (int step = first; step < first + count; ++step) {
      ocv::filter2D(source, result, -1, cv::Matx13f(0, 1, 0), {-1, -1}, step);
      problems += mismatch(result, source + cv::Scalar::all(step), identical());
    }
    return problems;
  };
  CHECK(filter_with_deltas(0, 32) == "");
  const Counters full = device.counters();
  CHECK(filter_with_deltas(0, 32) == "");
  CHECK(device.counters().allocations == full.allocations);

  std::vector<std::future<std::string>> threads;
  for (int thread = 0; thread < 8; ++thread) {
    threads.push_back(std::async(std::launch::async, filter_with_deltas, 32 + thread, 8));
  }
  for (auto& thread : threads) CHECK(thread.get() == "");
  CHECK(device.counters().bytes_held == full.bytes_held);
  ocv::clear_cache();
  CHECK(device.counters().bytes_held == idle);
}

TEST_CASE("A new matrix needs no new pipeline, and a singular one does what OpenCV's does") {
  const cv::Mat source = frame();
  cv::Mat ours;
  cv::Mat theirs;
  ocv::warpAffine(source, ours, cv::Matx23d(1, 0, 2, 0, 1, 3), {});
  const Counters before = Device::best().counters();
  for (const cv::Matx23d& matrix : {cv::Matx23d(0.5, 0.25, 2, 0, 1, 3), cv::Matx23d(1, 2, 3, 2, 4, 5)}) {
    ocv::warpAffine(source, ours, matrix, {});
    cv::warpAffine(source, theirs, matrix, {});
    CHECK(mismatch(ours, theirs) == "");
  }
  CHECK(Device::best().counters().allocations == before.allocations);
}

TEST_CASE("A refusal reaches the handlers of OpenCV's, texflow's and the standard's exceptions") {
  const auto refuse = [] { ocv::medianBlur(frame(), cv::noArray(), 4); };
  const auto message_as = [&]<class Caught>(const Caught* /*tag*/) -> std::string {
    try {
      try {
        refuse();
      } catch (...) {
        std::rethrow_exception(std::current_exception());
      }
    } catch (const std::logic_error&) {
      return "the wrong handler";
    } catch (const Caught& error) {
      return error.what();
    }
    return "no error";
  };
  const std::string message = error_of(refuse);
  CHECK_HAS(message, "medianBlur: median: size");
  CHECK(message_as(static_cast<cv::Exception*>(nullptr)) == message);
  CHECK(message_as(static_cast<std::runtime_error*>(nullptr)) == message);
  CHECK(message_as(static_cast<std::exception*>(nullptr)) == message);
  try {
    refuse();
  } catch (const cv::Exception& error) {
    CHECK((error.code == cv::Error::StsBadArg && error.func == "medianBlur"));
  }
}

TEST_CASE("What cannot be done is refused by name") {
  const cv::Mat src = frame();
  const cv::Matx23d shift(1, 0, 1, 0, 1, 1);
  const cv::Mat whole(4, 4, CV_16SC2, cv::Scalar());
  const cv::Mat fractions(4, 4, CV_16UC1, cv::Scalar());
  cv::Mat dst;
  CHECK_REFUSED(ocv::blur(cv::Mat(), dst, {3, 3}), "blur: an array is empty");
  CHECK_REFUSED(ocv::blur(cv::Mat(4, 4, CV_8SC1), dst, {3, 3}), "blur: CV_8SC1 is not supported");
  CHECK_REFUSED(ocv::blur(cv::Mat(4, 4, CV_8UC(5)), dst, {3, 3}), "CV_8UC5 is not supported");
  CHECK_REFUSED(ocv::blur(cv::Mat(std::vector{4, 4, 4}, CV_8UC1), dst, {3, 3}), "3 dimensions");
  CHECK_REFUSED(ocv::blur(src, cv::noArray(), {3, 3}), "noArray");
  CHECK_REFUSED(ocv::blur(src, dst, {3, 3}, {-1, -1}, 9), "9 is no border type");
  CHECK_REFUSED(ocv::blur(src, dst, {3, 3}, {3, 0}), "anchor");
  CHECK_REFUSED(ocv::GaussianBlur(src, dst, {4, 3}, 1), "odd");
  CHECK_REFUSED(ocv::filter2D(src, dst, -1, cv::Mat()), "filter2D: the kernel must be");
  CHECK_REFUSED(ocv::sepFilter2D(src, dst, -1, shift, shift), "one row or one column");
  CHECK_REFUSED(ocv::erode(src, dst, cv::Mat(), {-1, -1}, -1), "erode: iterations");
  CHECK_REFUSED(ocv::erode(src, dst, cv::Mat(), {-1, -1}, INT_MAX), "iterations make a window");
  CHECK_REFUSED(ocv::resize(src, dst, {}), "resize: without dsize");
  CHECK_REFUSED(ocv::flip(cv::Mat(4, 4, CV_64FC1), dst, 0), "flip: CV_64FC1 is not supported here");
  CHECK_REFUSED(ocv::blur(cv::Mat(9, 9, CV_64FC1)({2, 2, 4, 4}), dst, {3, 3}), "add BORDER_ISOLATED");
  CHECK_REFUSED(ocv::add(src, whole, dst), "add: its images must have one format");
  CHECK_REFUSED(ocv::cvtColor(src, dst, cv::COLOR_BGR2Luv), "cvtColor: the code 50 is not supported");
  CHECK_REFUSED(ocv::cvtColor(fractions, dst, cv::COLOR_BGR2HSV), "3 or 4 channels, not 1");
  CHECK_REFUSED(ocv::cvtColor(fractions, dst, cv::COLOR_YUV2BGR_NV12), "a multiple of 3 rows");
  CHECK_REFUSED(ocv::pyrUp(whole, dst, {10, 8}), "10x8 is not within a pixel of twice 4x4");
  CHECK_REFUSED(ocv::fastNlMeansDenoising(fractions, dst), "8-bit");
  CHECK_REFUSED(ocv::merge(std::vector<cv::Mat>(), dst), "merge: there is no array");
  CHECK_REFUSED(ocv::warpAffine(src, dst, shift, {}, cv::INTER_NEAREST_EXACT), "warpAffine: INTER_NEAREST_EXACT");
  CHECK_REFUSED(ocv::blur(src, dst, {3, 3}, {-1, -1}, cv::BORDER_TRANSPARENT), "BORDER_TRANSPARENT");
  CHECK_REFUSED(ocv::warpPerspective(src, dst, shift, {}), "M must have 3 rows");
  CHECK_REFUSED(ocv::remap(src, dst, whole, fractions, cv::INTER_NEAREST), "remap: INTER_NEAREST");
  CHECK_REFUSED(ocv::remap(src, dst, fractions, whole, cv::INTER_LINEAR), "the maps must be");
  CHECK(dst.empty());
}

}  // namespace texflow::test
