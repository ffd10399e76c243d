// Threads, pitches, ROIs and what is written. The reference is the same stage on a plain image.
#include <future>
#include <opencv2/imgproc.hpp>

#include "tests/pitfalls/subjects.hpp"

namespace texflow::test {
namespace {

/// Each thread has a stream of its own, and must get the bytes that it got alone.
void check_side_by_side(const std::array<Pipeline, 2>& pipelines, const std::array<cv::Mat, 2>& inputs) {
  const std::array alone{result_of(pipelines[0], inputs[0]), result_of(pipelines[1], inputs[1])};
  const auto faults_of = [&](std::size_t thread) {
    Runner runner = pipelines[thread].runner();
    cv::Mat result = alone[thread].clone();
    std::string faults;
    for (int turn = 0; turn < 20 && faults.empty(); ++turn) {
      runner.run(view_of(inputs[thread]), view_of(result));
      faults = mismatch(result, alone[thread], identical());
    }
    return faults;
  };
  auto other = std::async(std::launch::async, faults_of, 1);
  CHECK(faults_of(0) == "");
  CHECK(other.get() == "");
}

/// The ROIs start at 1,1 of parents that have an odd width and, in linear memory, packed rows.
void check_on_rois(const Subject& subject, Storage storage) {
  INFO(to_string(storage));
  const cv::Mat input = subject.input(Depth::u8);
  CHECK(mismatch(subject.result(input, {Place::unaligned, storage}), subject.result(input), subject.tolerance()) == "");
}

TEST_CASE("opencv#13681, contrib#3985: two threads share any stage's pipeline on two streams") {
  for_each_subject([](const Subject& subject) {
    const Pipeline shared = pipeline_of_text(subject.stage.example, subject.format(Depth::u8), subject.device);
    check_side_by_side({shared, shared}, {subject.input(Depth::u8), subject.input(Depth::u8, 1)});
  });
}

TEST_CASE("opencv#6742: two threads run one kernel with different weights") {
  for (const Device& device : devices()) {
    const std::array blurs{pipeline_of_text("gaussian sigma=2", Format::u8x1, device),
                           pipeline_of_text("gaussian sigma=0.6 size=13", Format::u8x1, device)};
    const cv::Mat input = picture({301, 97}, Format::u8x1);
    check_side_by_side(blurs, {input, input});
  }
}

TEST_CASE("opencv#28407: an image of 10x10 bytes with a pitch of 10 is enlarged, though a texture is asked for") {
  const cv::Mat input = picture({10, 10}, Format::u8x1);
  cv::Mat expected;
  cv::resize(input, expected, {23, 23});
  for (const Device& device : devices()) {
    const bool is_cuda = device.info().api == Api::cuda;
    const DeviceImage memory = device.allocate({100, 1}, Format::u8x1);
    void* handle = memory.view().handle();
    const View packed = is_cuda ? View::cuda(handle, {10, 10}, Format::u8x1, 10)
                                : View::opencl_buffer(static_cast<_cl_mem*>(handle), {10, 10}, Format::u8x1, 10);
    device.copy(view_of(input), packed);
    cv::Mat result(expected.size(), expected.type());
    pipeline_of_text("resize size=23x23 method=linear like=opencv", Format::u8x1, device,
                     is_cuda ? Storage::pitch : Storage::texel)
        .run(packed, view_of(result));
    CHECK(mismatch(result, expected, {.outliers = is_cuda ? sampling_outliers : 0}) == "");
  }
}

TEST_CASE("contrib#4211, contrib#4209, opencv#28407: any stage takes an odd address and an odd pitch") {
  for_each_subject([](const Subject& subject) {
    check_on_rois(subject, Storage::buffer);
    if (!runs_everything(subject.device)) return;
    check_on_rois(subject, subject.device.info().api == Api::cuda ? Storage::pitch : Storage::texel);
  });
}

TEST_CASE("contrib#3378: any stage reads and writes a ROI of a texture") {
  for_each_subject([](const Subject& subject) { check_on_rois(subject, tiled_storage(subject.device)); });
}

TEST_CASE("opencv#5263, opencv#10683: a stencil reads beyond a ROI only into its margin, and nothing else ever does") {
  for_each_subject([](const Subject& subject) {
    constexpr int side = 16;
    const cv::Mat parent = subject.input(Depth::u8);
    const cv::Rect roi(side, side, parent.cols - 2 * side, parent.rows - 2 * side);
    const cv::Mat result = subject.result(parent, {.margin = {side, side, side, side}});
    const std::string& name = subject.stage.name;
    cv::Mat expected;
    if (name == "open" || name == "close") {
      // As in OpenCV, only the first step has the view to read.
      const std::string keys = subject.stage.example.substr(name.size());
      const cv::Mat first = result_of((name == "open" ? "erode" : "dilate") + keys, parent, subject.device)(roi);
      expected = result_of((name == "open" ? "dilate" : "erode") + keys, first, subject.device);
    } else if (subject.stage.role == text::Role::spatial && name != "guided") {
      expected = subject.result(parent)(roi);
    } else {
      // The guided filter's windows take products of pixels, and not the view.
      expected = subject.result(parent(roi));
    }
    CHECK(mismatch(result, expected, subject.tolerance()) == "");
  });
}

TEST_CASE("NPP forum thread 43974: any stage writes every pixel of its output") {
  for_each_subject([](const Subject& subject) {
    const Device& device = subject.device;
    const Pipeline pipeline = pipeline_of_text(subject.stage.example, subject.format(Depth::u8), device);
    for (const Size size : {Size{301, 97}, Size{257, 129}, Size{97, 193}}) {
      const cv::Mat input = picture(size, subject.format(Depth::u8));
      const DeviceImage output = device.allocate(pipeline.output_size(size), pipeline.output_formats().front());
      const auto over_noise = [&](int seed) {
        cv::Mat pixels = picture(output.size(), output.format(), Content::noise, seed);
        device.copy(view_of(pixels), output);
        pipeline.run(view_of(input), output);
        device.copy(output, view_of(pixels));
        return pixels;
      };
      CHECK_SAME(over_noise(1), over_noise(2));
    }
  });
}

}  // namespace
}  // namespace texflow::test
