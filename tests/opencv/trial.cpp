#include "tests/opencv/trial.hpp"

#include <numeric>

#include "tests/opencv/arrays.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {

void Trial::each(const std::function<void(Trial&)>& body) {
  cv::ipp::setUseIPP(false);  // IPP's results differ from OpenCV's own.
  const int count = is_full_run() ? 18 : devices().front().info().kind == DeviceKind::cpu ? 2 : 6;
  const std::string name = Catch::getResultCapture().getCurrentTestName();
  const int first = std::accumulate(name.begin(), name.end(), static_cast<int>(Catch::rngSeed() % 1'000'000));
  for (int turn = first; turn < first + count; ++turn) {
    INFO("trial " << turn - first);
    Trial trial(0x9E3779B97F4A7C15 * turn, turn);
    body(trial);
  }
}

cv::Mat Trial::matrix(cv::Size size, int type, double low, double high) {
  cv::Mat numbers(size, type);
  random_.fill(numbers, cv::RNG::UNIFORM, low, high);
  return numbers;
}

int Trial::pick_source(std::initializer_list<int> depths, std::initializer_list<int> channels, Content content) {
  const int depth = one_of(depths);
  const int type = CV_MAKETYPE(depth, one_of(channels));
  roi_.width = between(2, one_of({6, 90, 300}));
  roi_.height = between(2, one_of({6, 60, 60}));
  Size whole{roi_.width, roi_.height};
  if (coin()) {
    // A parent may end within a window's reach, or far beyond.
    const auto margin = [this] { return one_of({0, 1, 2, 30}); };
    roi_.x = margin();
    roi_.y = margin();
    whole.width += roi_.x + margin();
    whole.height += roi_.y + margin();
  }
  parent_ = picture(whole, format_of(cv::Mat(1, 1, type)), content, turn_);
  // OpenCV's own weights and positions are too coarse to judge all 16 bits by. The conformance tests do that.
  if (parent_.elemSize1() == 2) parent_.convertTo(parent_, -1, 1.0 / 16);
  return depth;
}

cv::Mat Trial::other(int type) {
  if (type >= 0) return matrix(roi_.size(), type, 0, 3);
  return matrix(roi_.size(), parent_.type(), parent_.depth() == CV_16S ? -range() / 2 : 0, range());
}

double Trial::range() const { return parent_.depth() == CV_32F ? 1 : parent_.depth() == CV_8U ? 255 : 4096; }

void Trial::compare(const std::string& arguments, const Tolerance& tolerance, const Call& ours, const Call& theirs) {
  const ArrayKind kind = array_kinds()[turn_ % array_kinds().size()];
  INFO(name_of(kind) << ' ' << cv::typeToString(parent_.type()) << ' ' << roi_ << " of " << parent_.size() << ": "
                     << arguments);
  cv::Mat expected;
  theirs(source(), expected);

  // The output is the source, a ROI of another array, or empty.
  const int way = between(0, 2);
  const bool in_place = way == 0 && expected.size() == roi_.size() && expected.type() == parent_.type();
  const AnyArray source_parent(kind, parent_);
  AnyArray src = source_parent.roi(roi_);
  if (!in_place && way != 1 && kind != ArrayKind::gpu_mat) {
    INFO("into a new array");
    AnyArray dst = way == 0 ? src : AnyArray(kind, {});
    ours(way == 0 ? dst.array() : src.array(), dst.array());
    CHECK(dst.array().type() == expected.type());
    CHECK(mismatch(dst.pixels(), expected, tolerance) == "");
    CHECK_SAME(source_parent.pixels(), parent_);
    return;
  }

  INFO((in_place ? "in place" : "into a ROI"));
  const cv::Rect place = in_place ? roi_ : cv::Rect({3, 2}, expected.size());
  cv::Mat before = in_place ? parent_.clone() : matrix(place.size() + cv::Size(5, 4), expected.type(), 0, 200);
  const AnyArray target_parent = in_place ? source_parent : AnyArray(kind, before);
  ours(src.array(), target_parent.roi(place).array());
  const cv::Mat after = target_parent.pixels();
  CHECK(mismatch(after(place), expected, tolerance) == "");
  after(place).copyTo(before(place));
  CHECK_SAME(after, before);
}

}  // namespace texflow::test
