// Runs the examples of docs/filters.md and docs/warps.md. TEXFLOW_WRITE_PICTURES=1 renews their pictures.
#include <fmt/core.h>
#include <unistd.h>

#include <opencv2/imgproc.hpp>
#include <texflow/image_reader.hpp>
#include <texflow/io.hpp>
#include <texflow/text.hpp>

#include "filters/faces/text/catalog.hpp"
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

void check_shown(const std::filesystem::path& shown, const cv::Mat& picture) {
  INFO("TEXFLOW_WRITE_PICTURES=1 renews the pictures");
  const auto scratch =
      std::filesystem::temp_directory_path() / fmt::format("texflow-{}-{}", getpid(), shown.filename().string());
  const auto made = environment("TEXFLOW_WRITE_PICTURES") == "1" ? shown : scratch;
  save(made, to_image(picture), {.quality = 85});
  const cv::Mat got = to_mat(load(made));
  std::filesystem::remove(scratch);
  const cv::Mat expected = to_mat(load(shown));
  REQUIRE((got.size() == expected.size() && got.type() == expected.type()));
  // Devices differ by a level here and there, which JPEG spreads.
  CHECK(cv::norm(got, expected, cv::NORM_L1) < static_cast<double>(got.total()) * got.channels());
}

}  // namespace

TEST_CASE("Every stage's example runs, and gives the picture on the reference page", "[examples]") {
  const std::filesystem::path folder = "docs/filters";
  set_image_reader([](const std::filesystem::path& file) { return load(file); });
  const Image source = load(folder / "source.png");
  for (const text::StageDeclaration& stage : text::catalog()) {
    INFO(stage.example);
    check_shown(folder / (stage.name + ".jpg"),
                page_picture(apply(source, parse_pipeline(stage.example), devices().front())));
  }
}

TEST_CASE("A tiled floor, warped without and with antialiasing, gives the picture of docs/warps.md", "[examples]") {
  cv::Mat tiles;
  cv::resize(cv::Matx<uchar, 2, 2>(30, 235, 235, 30), tiles, {48, 48}, 0, 0, cv::INTER_NEAREST);
  const auto floor = [&](bool antialias) {
    const std::string text = fmt::format(
        "perspective matrix=260,0,-60000;-70,0,95000;0,1,4 inverse=true size=400x220 border=wrap antialias={}",
        antialias);
    return to_mat(apply(view_of(tiles), parse_pipeline(text), devices().front()));
  };
  cv::Mat both;
  cv::hconcat(std::vector{floor(false), cv::Mat(220, 8, CV_8U, cv::Scalar(255)), floor(true)}, both);
  check_shown("docs/images/antialias.png", both);
}

}  // namespace texflow::test
