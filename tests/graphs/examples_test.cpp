// Runs the examples of docs/filters.md. TEXFLOW_WRITE_PICTURES=1 renews their pictures.
#include <fmt/core.h>
#include <unistd.h>

#include <opencv2/imgproc.hpp>
#include <texflow/io.hpp>
#include <texflow/text.hpp>

#include "filters/script/catalog.hpp"
#include "runtime/core/numbers.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"

namespace texflow::test {
namespace {

/// Small, opaque, and 8 bits deep.
cv::Mat page_picture(const Image& result) {
  cv::Mat picture;
  to_mat(result).convertTo(picture, CV_8U, 255 / full_scale(depth_of(result.format())));
  if (picture.channels() == 4) cv::cvtColor(picture, picture, cv::COLOR_RGBA2RGB);
  const double shrink = 200.0 / std::max(picture.cols, picture.rows);
  if (shrink < 1) cv::resize(picture, picture, {}, shrink, shrink, cv::INTER_AREA);
  return picture;
}

}  // namespace

TEST_CASE("Every stage's example runs, and gives the picture on the reference page", "[examples]") {
  const std::filesystem::path folder = "docs/filters";
  const auto scratch = std::filesystem::temp_directory_path() / fmt::format("texflow-example-{}.jpg", getpid());
  const Image source = load(folder / "source.png");
  for (const text::StageDeclaration& stage : text::catalog()) {
    INFO(stage.example << "\nTEXFLOW_WRITE_PICTURES=1 renews the pictures");
    const auto shown = folder / (stage.name + ".jpg");
    const auto made = environment("TEXFLOW_WRITE_PICTURES") == "1" ? shown : scratch;
    save(made, to_image(page_picture(apply(source, parse_pipeline(stage.example), devices().front()))),
         {.quality = 85});
    const cv::Mat expected = to_mat(load(shown));
    const cv::Mat got = to_mat(load(made));
    REQUIRE((got.size() == expected.size() && got.type() == expected.type()));
    // Devices differ by a level here and there, which JPEG spreads.
    CHECK(cv::norm(got, expected, cv::NORM_L1) < static_cast<double>(got.total()) * got.channels());
  }
  std::filesystem::remove(scratch);
}

}  // namespace texflow::test
