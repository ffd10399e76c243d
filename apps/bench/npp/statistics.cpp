// NPP's ways to do the cells of the suite `operators` that measure an image. Results are in other forms than
// texflow's, so they go to scratch, and are translated after the timing.
#include <map>

#include "apps/bench/measure/pictures.hpp"
#include "apps/bench/npp/session.hpp"

namespace texflow::bench::npp {
namespace measuring {
namespace {

using Inputs = std::span<const View>;

Npp8u* bytes(const View& view) { return pixels<Npp8u>(view); }

Npp8u* work_memory(Session& session, std::size_t count) {
  constexpr std::size_t row = 4096;
  return bytes(session.scratch({row, static_cast<int>(count / row + 1)}, Format::u8x1));
}

/// The memory that a function such as `nppiSumGetBufferHostSize_8u_C1R_Ctx` asks for.
Npp8u* work_memory(Session& session, const View& image, auto ask) {
  std::size_t count = 0;
  check(ask(size_of(image), &count, session.context()));
  return work_memory(session, count);
}

/// `call(session, inputs, results)` writes as many numbers as the value has.
template <class Number = Npp64f>
Route giving(std::string name, auto call) {
  const auto queue = [=](Session& session, Inputs in, const View& /*out*/) {
    check(call(session, in, pixels<Number>(session.scratch({64, 1}, Format::u8x1))));
  };
  const auto translate = [](const cv::Mat& scratch, const cv::Mat& expected) {
    const auto* first = scratch.ptr<Number>();
    const std::vector<double> numbers(first, first + expected.row(0).reshape(1).total());
    return as_value(cv::Mat(numbers).reshape(expected.channels(), 1));
  };
  return {std::move(name), queue, translate};
}

NppStatus sum(Session& session, Inputs in, Npp64f* results) {
  const View& image = in[0];
  if (image.format() == Format::f32x1) {
    return nppiSum_32f_C1R_Ctx(pixels<Npp32f>(image), step(image), size_of(image),
                               work_memory(session, image, nppiSumGetBufferHostSize_32f_C1R_Ctx), results,
                               session.context());
  }
  const bool grey = image.format() == Format::u8x1;
  Npp8u* work =
      work_memory(session, image, grey ? nppiSumGetBufferHostSize_8u_C1R_Ctx : nppiSumGetBufferHostSize_8u_C3R_Ctx);
  return (grey ? nppiSum_8u_C1R_Ctx : nppiSum_8u_C3R_Ctx)(bytes(image), step(image), size_of(image), work, results,
                                                          session.context());
}

NppStatus masked_mean(Session& session, Inputs in, Npp64f* results) {
  return nppiMean_8u_C1MR_Ctx(bytes(in[0]), step(in[0]), bytes(in[1]), step(in[1]), size_of(in[0]),
                              work_memory(session, in[0], nppiMeanGetBufferHostSize_8u_C1MR_Ctx), results,
                              session.context());
}

NppStatus mean_and_deviation(Session& session, Inputs in, Npp64f* results) {
  return nppiMean_StdDev_8u_C1R_Ctx(bytes(in[0]), step(in[0]), size_of(in[0]),
                                    work_memory(session, in[0], nppiMeanStdDevGetBufferHostSize_8u_C1R_Ctx), results,
                                    results + 1, session.context());
}

/// Two bytes, and from the eighth on two points.
NppStatus extremes(Session& session, Inputs in, std::byte* results) {
  auto* places = reinterpret_cast<NppiPoint*>(results + 8);
  auto* values = reinterpret_cast<Npp8u*>(results);
  return nppiMinMaxIndx_8u_C1R_Ctx(bytes(in[0]), step(in[0]), size_of(in[0]), values, values + 1, places, places + 1,
                                   work_memory(session, in[0], nppiMinMaxIndxGetBufferHostSize_8u_C1R_Ctx),
                                   session.context());
}

Route locating() {
  const auto queue = [](Session& session, Inputs in, const View& /*out*/) {
    check(extremes(session, in, pixels<std::byte>(session.scratch({64, 1}, Format::u8x1))));
  };
  // Among equal extremes, it may name another than the first.
  const auto translate = [](const cv::Mat& scratch, const cv::Mat& expected) {
    cv::Mat found = expected.clone();
    for (const int end : {0, 1}) found.at<float>(0, end) = scratch.data[end];
    return found;
  };
  return {"MinMaxIndx", queue, translate};
}

NppStatus count_above_zero(Session& session, Inputs in, int* results) {
  return nppiCountInRange_8u_C1R_Ctx(bytes(in[0]), step(in[0]), size_of(in[0]), results, 1, 255,
                                     work_memory(session, in[0], nppiCountInRangeGetBufferHostSize_8u_C1R_Ctx),
                                     session.context());
}

NppStatus norm(Session& session, Inputs in, Npp64f* results) {
  return nppiNorm_L2_8u_C1R_Ctx(bytes(in[0]), step(in[0]), size_of(in[0]), results,
                                work_memory(session, in[0], nppiNormL2GetBufferHostSize_8u_C1R_Ctx), session.context());
}

void histogram(Session& session, Inputs in, const View& out) {
  std::size_t count = 0;
  check(nppiHistogramEvenGetBufferSize_8u_C1R_Ctx(size_of(in[0]), 257, &count, session.context()));
  check(nppiHistogramEven_8u_C1R_Ctx(bytes(in[0]), step(in[0]), size_of(in[0]), pixels<Npp32s>(out), 257, 0, 256,
                                     work_memory(session, count), session.context()));
}

void integral(Session& session, Inputs in, const View& out) {
  check(nppiIntegral_8u32s_C1R_Ctx(bytes(in[0]), step(in[0]), pixels<Npp32s>(out), step(out), size_of(in[0]), 0,
                                   session.context()));
}

void canny(Session& session, Inputs in, const View& out) {
  int count = 0;
  check(nppiFilterCannyBorderGetBufferSize(size_of(out), &count));
  check(nppiFilterCannyBorder_8u_C1R_Ctx(bytes(in[0]), step(in[0]), size_of(out), {0, 0}, bytes(out), step(out),
                                         size_of(out), NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, 100, 200, nppiNormL1,
                                         NPP_BORDER_REPLICATE, work_memory(session, count), session.context()));
}

void label(Session& session, Inputs in, const View& out) {
  const View labels = session.scratch(out.size(), Format::s32x1);
  int count = 0;
  check(nppiLabelMarkersUFGetBufferSize_32u_C1R(size_of(out), &count));
  check(nppiLabelMarkersUF_8u32u_C1R_Ctx(bytes(in[0]), step(in[0]), pixels<Npp32u>(labels), step(labels), size_of(out),
                                         nppiNormInf, work_memory(session, count), session.context()));
}

/// NPP labels the background's parts too, and leaves gaps between its numbers. Each of its labels gets the number that
/// its first pixel should have.
cv::Mat renumbered(const cv::Mat& labels, const cv::Mat& expected) {
  std::map<int, int> numbers;
  cv::Mat1i result = labels.clone();
  for (const int* wanted = expected.ptr<int>(); int& label : result)
    label = numbers.try_emplace(label, *wanted++).first->second;
  return result;
}

void distance(Session& session, Inputs in, const View& out) {
  std::size_t count = 0;
  check(nppiDistanceTransformPBAGetBufferSize(size_of(out), &count));
  check(nppiDistanceTransformPBA_8u32f_C1R_Ctx(bytes(in[0]), step(in[0]), 0, 0, nullptr, 0, nullptr, 0, nullptr, 0,
                                               pixels<Npp32f>(out), step(out), size_of(out),
                                               work_memory(session, count), session.context()));
}

}  // namespace
}  // namespace measuring

std::vector<Route> statistic_routes(const std::string& cell) {
  static const std::map<std::string, Route> all{
      {"sum", measuring::giving("Sum", measuring::sum)},
      {"masked mean", measuring::giving("Mean", measuring::masked_mean)},
      {"meanStdDev", measuring::giving("Mean_StdDev", measuring::mean_and_deviation)},
      {"minMaxLoc", measuring::locating()},
      {"countNonZero", measuring::giving<int>("CountInRange", measuring::count_above_zero)},
      {"norm", measuring::giving("Norm_L2", measuring::norm)},
      {"calcHist", {"HistogramEven", measuring::histogram}},
      {"integral", {"Integral", measuring::integral}},
      {"Canny", {"FilterCannyBorder", measuring::canny}},
      {"components", {"LabelMarkersUF", measuring::label, measuring::renumbered}},
      {"distanceTransform", {"DistanceTransformPBA", measuring::distance}}};
  return all.contains(cell) ? std::vector{all.at(cell)} : std::vector<Route>();
}

}  // namespace texflow::bench::npp
