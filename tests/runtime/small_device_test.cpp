// Host images that the device cannot hold.
#include <opencv2/imgproc.hpp>
#include <texflow/texflow.hpp>

#include "tests/runtime/failing_device.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

cv::Mat dilated(const cv::Mat& image) {
  cv::Mat result;
  cv::dilate(image, result, cv::Mat::ones(3, 3, CV_8U));
  return result;
}

TEST_CASE("a host image larger than the device runs in strips unasked", "[strips]") {
  for (const Device& real : devices()) {
    const auto fault = std::make_shared<PlannedFault>();
    fault->memory_bytes = 1 << 20;
    const Device device = failing_device(real, fault);
    const Pipeline pipeline = compile(Dilate({.size = {3, 3}}), Format::u8x2, device);
    const cv::Mat image = picture({500, 2000}, Format::u8x2);
    const cv::Mat wanted = dilated(image);
    CHECK_SAME(outputs_of(pipeline, {image}).front(), wanted);

    const cv::Mat planes(2 * image.rows, image.cols, CV_8U);
    const cv::Mat in_place = image.clone();
    Batch batch;
    batch.add(view_of(image), View::host(planes.data, size_of(image), Format::u8x2).planar());
    pipeline.run(batch);
    pipeline.run(view_of(in_place), view_of(in_place));
    cv::Mat merged;
    cv::merge(std::vector{planes.rowRange(0, image.rows), planes.rowRange(image.rows, planes.rows)}, merged);
    CHECK_SAME(merged, wanted);
    CHECK_SAME(in_place, wanted);

    Batch crossed;
    crossed.add(view_of(image), view_of(in_place));
    crossed.add(view_of(in_place), view_of(merged));
    CHECK_THROWS_WITH(pipeline.run(crossed), Catch::StartsWith("item 0: output 0 overlaps an input of item 1"));
    CHECK_SAME(merged, wanted);

    CHECK_THROWS_WITH(texflow::apply(view_of(image), Turn({.degrees = 90}), device),
                      Catch::StartsWith("turn needs its whole image of 500x2000"));
  }
}

TEST_CASE("a host image for which the device has no room just now runs in strips", "[strips]") {
  for (const Device& real : devices()) {
    const auto fault = std::make_shared<PlannedFault>();
    const Pipeline pipeline = compile(Dilate({.size = {3, 3}}), Format::u8x2, failing_device(real, fault));
    const cv::Mat image = cv::repeat(picture({500, 2000}, Format::u8x2), 2, 9);
    fault->call = "allocate_linear";
    fault->calls_before = 1;
    CHECK(cv::norm(outputs_of(pipeline, {image}).front(), dilated(image), cv::NORM_INF) == 0);
    CHECK(fault->struck == "allocate_linear");
  }
}

}  // namespace
}  // namespace texflow::test
