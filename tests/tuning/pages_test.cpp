// The tuning that docs/storage.md shows, and a file of records as release 1.0 wrote it.
#include <cmath>

#include "runtime/system/files.hpp"
#include "runtime/tuning/records.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/tolerance.hpp"
#include "tests/tuning/fixtures.hpp"

namespace texflow::test {

TEST_CASE("the page's tuned pipeline gives the right pixels", "[tuner]") {
  namespace tf = texflow;
  const OwnRecords own;
  const Device& device = devices().front();
  Graph graph;
  graph.output(graph.input(Format::u8x4).store_in(Storage::buffer) | shift_left("shift", {{"rows"}}));
  const cv::Mat pixels = picture({101, 67}, Format::u8x4);
  const cv::Mat shifted = cv::Mat::zeros(pixels.size(), pixels.type());
  const View source = view_of(pixels);
  const View result = view_of(shifted);

  tf::Pipeline pipeline = graph.compile(device, {.tune = tf::TuneOptions{.budget = std::chrono::seconds(5)}});
  pipeline.run(source, result);  // The first run with these sizes measures.

  CHECK_SAME(shifted.colRange(0, 100), pixels.colRange(1, 101));
  CHECK_SAME(shifted.col(100), pixels.col(100));
}

TEST_CASE("records of version 1 open", "[records]") {
  auto card = cuda_card();
  card.info.name = "NVIDIA H200";
  card.info.driver = "CUDA 13.0";
  const std::string text = read_file(STORED_FILES "/tuning_records_1.json", 1 << 20);
  const planner::Records expected{{"u8x3@21 gaussian(5x5) u8x3@21",
                                   {{{"direct", Storage::array, Storage::buffer}, 70},
                                    {{"direct", Storage::pitch, Storage::array}, HUGE_VAL},
                                    {{"direct", Storage::pitch, Storage::buffer}, 61.5}}},
                                  {"u8x4@12 copy u8x4@12", {{{"direct", Storage::texel, Storage::image}, 2.25}}}};
  CHECK(tuning::parse_records(text, card) == expected);
  CHECK(tuning::records_text(expected, card) == text);
}

}  // namespace texflow::test
