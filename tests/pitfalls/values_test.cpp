// Depths, NaNs, conventions and wild coordinates.
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "filters/faces/text/catalog.hpp"
#include "runtime/execution/inspection.hpp"
#include "tests/pitfalls/subjects.hpp"

namespace texflow::test {
namespace {

cv::Mat with_pixel(const cv::Mat& image, cv::Point at, double value) {
  cv::Mat changed = image.clone();
  changed({at.x, at.y, 1, 1}) = cv::Scalar::all(value);
  return changed;
}

/// Around the pixels that differ by more than a rounding error. A NaN differs from everything.
cv::Rect changed_area(const cv::Mat& first, const cv::Mat& second) {
  const double rounding = first.depth() == CV_32F ? 1e-4 : 1;
  const cv::Mat_<double> difference = cv::Mat(to_double(first) - to_double(second)).reshape(1);
  cv::Rect area;
  for (auto sample = difference.begin(); sample != difference.end(); ++sample) {
    if (!(std::abs(*sample) <= rounding)) area |= cv::Rect(sample.pos().x / first.channels(), sample.pos().y, 1, 1);
  }
  return area;
}

/// Each result that gives the pixel a weight is spoiled, and no other.
void check_spread(const Pipeline& resize, double wild) {
  const cv::Point at(37, 20);
  const cv::Mat clean = picture({75, 41}, Format::f32x1);
  // So tall that the product of two of Lanczos's faintest weights still shows.
  const cv::Mat_<float> weights = result_of(resize, with_pixel(cv::Mat::zeros(clean.size(), CV_32F), at, 1e38));
  const cv::Mat_<float> expected = result_of(resize, clean);
  const cv::Mat_<float> result = result_of(resize, with_pixel(clean, at, wild));
  int hidden = 0;
  int strayed = 0;
  for (int y = 0; y < result.rows; ++y) {
    for (int x = 0; x < result.cols; ++x) {
      if (weights(y, x) != 0) {
        hidden += std::isfinite(result(y, x)) ? 1 : 0;
      } else {
        strayed += result(y, x) == expected(y, x) ? 0 : 1;
      }
    }
  }
  CHECK(hidden == 0);
  CHECK(strayed == 0);
}

TEST_CASE("opencv#20853: every stage has a kernel for every depth") {
  for (const Device& device : devices()) {
    for (const text::StageDeclaration& stage : text::catalog()) {
      for (const Format format : {Format::u8x3, Format::u16x3, Format::s16x3, Format::f16x3, Format::f32x3}) {
        INFO(stage.example << ' ' << to_string(format) << " on " << device.info().id);
        CHECK(!pipeline_of_text(stage.example, format, device).explain({{301, 97}}).kernels.empty());
      }
    }
  }
}

TEST_CASE("contrib#2192: any stage keeps a NaN or an infinity within its window") {
  for_each_subject([](const Subject& subject) {
    if (subject.measures()) return;
    constexpr int widest_window = 25;  // The guided filter's.
    const cv::Mat input = subject.input(Depth::f32);
    const cv::Mat clean = subject.result(input);
    for (const float wild : {NAN, INFINITY, -INFINITY}) {
      INFO(wild);
      const cv::Rect area = changed_area(subject.result(with_pixel(input, {150, 48}, wild)), clean);
      CHECK(std::max(area.width, area.height) <= widest_window);
    }
  });
}

TEST_CASE("contrib#2192: a float bilateral filter leaves one NaN in 5x5 pixels where it is") {
  const cv::Mat input = with_pixel(cv::Mat(5, 5, CV_32F, 0.5), {2, 2}, NAN);
  for (const Device& device : devices()) {
    CHECK(mismatch(result_of("bilateral diameter=9 sigma_color=30 sigma_space=3", input, device), input) == "");
  }
}

TEST_CASE("contrib#2192: in a resize, a NaN or an infinity spoils the kernel's reach and no more") {
  for (const Device& device : devices()) {
    for (const std::string method : {"nearest", "linear", "cubic", "lanczos", "area"}) {
      if (!runs_everything(device) && method != "linear") continue;
      for (const std::string like : {"pillow", "opencv"}) {
        for (const std::string size : {"75x41", "150x82", "113x41", "53x29", "17x9"}) {
          const std::string text = fmt::format("resize size={} method={} like={}", size, method, like);
          const Pipeline resize = pipeline_of_text(text, Format::f32x1, device);
          std::vector<std::string> variants = execution::variant_names(resize, {{75, 41}});
          if (!runs_everything(device)) variants.resize(1);
          for (const std::string& variant : variants) {
            for (const float wild : {NAN, INFINITY, -INFINITY}) {
              INFO(text << ", " << variant << " on " << device.info().id << ", " << wild);
              check_spread(execution::with_variant(resize, variant), wild);
            }
          }
        }
      }
    }
  }
}

TEST_CASE("opencv#24165: an impulse enlarged twice shows the named cubic, about the pixel's centre") {
  const cv::Mat impulse = with_pixel(cv::Mat::zeros(17, 17, CV_32F), {8, 8}, 1);
  // The cubic at 1.75, 1.25, 0.75 and 0.25, in 256ths: for a = -0.75, and for a = -0.5.
  const cv::Matx<double, 8, 1> opencv{-9, -27, 67, 225, 225, 67, -27, -9};
  const cv::Matx<double, 8, 1> pillow{-6, -18, 58, 222, 222, 58, -18, -6};
  for (const Device& device : devices()) {
    for (const auto& [text, taps] : {std::pair{"resize scale=2 like=opencv", opencv},
                                     {"resize scale=2 like=pillow", pillow},
                                     {"letterbox size=34 like=opencv", opencv},
                                     {"letterbox size=34 like=pillow", pillow},
                                     {"affine matrix=2,0,0.5;0,2,0.5 size=34", opencv},
                                     {"perspective matrix=2,0,0.5;0,2,0.5;0,0,1 size=34", opencv}}) {
      if (!runs_everything(device) && !std::string_view(text).starts_with("resize")) continue;
      INFO(text << " on " << device.info().id);
      cv::Mat expected = cv::Mat::zeros(34, 34, CV_64F);
      cv::Mat(taps * taps.t() * (1.0 / 65536)).copyTo(expected({13, 13, 8, 8}));
      CHECK(mismatch(result_of(text + std::string(" method=cubic"), impulse, device), expected) == "");
    }
  }
}

TEST_CASE("CV-CUDA#249, contrib#2361: a warp with huge or undefined positions reads only the image and its border") {
  const cv::Mat grey(64, 96, CV_8U, 77);
  for (const Device& device : devices()) {
    for (const std::string warp : {"perspective inverse=true matrix=1,0,0;0,1,0;0,1/32,-1",
                                   "perspective inverse=true matrix=1e30,0,0;0,1e300,0;1/32,1/32,-1",
                                   "affine inverse=true matrix=1e38,-1e38,0;4294967296,0,-2147483648",
                                   "undistort camera=1,1,48,32 distortion=1e30,-1e30,0,0,1e38,-1"}) {
      for (const std::string reading : {"method=linear border=constant", "method=nearest border=wrap",
                                        "method=cubic border=reflect101", "method=linear border=replicate snap=true"}) {
        if (!runs_everything(device) && !(warp.starts_with("perspective") && reading.ends_with("constant"))) continue;
        const std::string text = fmt::format("{} {} border_value=77", warp, reading);
        INFO(text << " on " << device.info().id);
        CHECK_SAME(result_of(text, grey, device, {Place::unaligned}), grey);
      }
    }
  }
}

}  // namespace
}  // namespace texflow::test
