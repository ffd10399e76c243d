// OpenCV's pointwise functions against its own.
#include <bit>
#include <cfloat>
#include <texflow/opencv.hpp>

#include "tests/opencv/arrays.hpp"
#include "tests/opencv/trial.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

/// An image, a number or a Scalar.
struct AnyOperand {
  explicit AnyOperand(Trial& trial)
      : kind(trial.between(0, 2)),
        image(trial.other()),
        number(trial.real(0, trial.range())),
        scalar(cv::Scalar(0.13, 0.41, 0.57, 0.99) * trial.range()) {}

  operator cv::_InputArray() const {
    return kind == 0 ? cv::_InputArray(image) : kind == 1 ? cv::_InputArray(number) : scalar;
  }

  int kind;
  cv::Mat image;
  double number;
  cv::Scalar scalar;
};

}  // namespace

TEST_CASE("add, subtract and absdiff", "[differential]") {
  Trial::each([](Trial& trial) {
    const int depth = trial.pick_source();
    const AnyOperand other(trial);
    const int dtype = trial.one_of({-1, -1, CV_32F, CV_64F, depth == CV_32F ? -1 : CV_32S});
    const Tolerance exact{.levels = 0, .range = trial.range()};
    CAPTURE(other.kind, dtype);
    switch (trial.between(0, 3)) {
      case 0: return COMPARE_STATEMENT(trial, exact, lib::add(src, other, dst, cv::noArray(), dtype));
      case 1: return COMPARE_STATEMENT(trial, exact, lib::subtract(src, other, dst, cv::noArray(), dtype));
      case 2: return COMPARE_STATEMENT(trial, exact, lib::subtract(other, src, dst, cv::noArray(), dtype));
      default: return COMPARE_STATEMENT(trial, exact, lib::absdiff(src, other, dst));
    }
  });
}

TEST_CASE("multiply, divide and addWeighted", "[differential]") {
  Trial::each([](Trial& trial) {
    trial.pick_source({CV_8U, CV_8U, CV_16U, CV_32F});
    AnyOperand other(trial);
    if (other.image.depth() == CV_32F) other.image += cv::Scalar::all(0.5);
    const double range = trial.range();
    const Tolerance near{.gain = 1 + range / other.number + 8};
    CAPTURE(other.kind);
    switch (trial.between(0, 3)) {
      case 0: return COMPARE_STATEMENT(trial, near, lib::multiply(src, other, dst, 1.5 / range));
      case 1: return COMPARE_STATEMENT(trial, near, lib::divide(src, other, dst, range / 3));
      case 2: return COMPARE_STATEMENT(trial, near, lib::divide(range, other.image, dst), (void)src);
      default: return COMPARE_STATEMENT(trial, near, lib::addWeighted(src, 0.7, other.image, -0.4, range / 5, dst));
    }
  });
}

TEST_CASE("min, max and the bitwise functions", "[differential]") {
  Trial::each([](Trial& trial) {
    trial.pick_source({CV_8U, CV_16U, CV_16S, CV_32S});
    const AnyOperand other(trial);
    CAPTURE(other.kind);
    switch (trial.between(0, 5)) {
      case 0: return COMPARE_STATEMENT(trial, identical(), lib::min(src, other, dst));
      case 1: return COMPARE_STATEMENT(trial, identical(), lib::max(src, other, dst));
      case 2: return COMPARE_STATEMENT(trial, identical(), lib::bitwise_and(src, other, dst));
      case 3: return COMPARE_STATEMENT(trial, identical(), lib::bitwise_or(other, src, dst));
      case 4: return COMPARE_STATEMENT(trial, identical(), lib::bitwise_xor(src, other, dst));
      default: return COMPARE_STATEMENT(trial, identical(), lib::bitwise_not(src, dst));
    }
  });
}

TEST_CASE("threshold", "[differential]") {
  Trial::each([](Trial& trial) {
    trial.pick_source();
    const double level = trial.real(-0.1, 1.1) * trial.range();
    const double value = trial.real(0, 1.2) * trial.range();
    const int type = trial.between(cv::THRESH_BINARY, cv::THRESH_TOZERO_INV);
    std::vector<double> used;
    CAPTURE(level, value, type);
    COMPARE_STATEMENT(trial, identical(), used.push_back(lib::threshold(src, dst, level, value, type)));
    CHECK(used.front() == used.back());
  });
}

TEST_CASE("compare and inRange", "[differential]") {
  Trial::each([](Trial& trial) {
    trial.pick_source();
    const AnyOperand other(trial);
    const int relation = trial.between(cv::CMP_EQ, cv::CMP_NE);
    const cv::Scalar low = other.scalar * 0.2;
    const cv::Scalar high = cv::Scalar::all(trial.range() * 0.9);
    const cv::Mat upper = other.image + cv::Scalar::all(trial.range() / 2);
    CAPTURE(other.kind, relation);
    switch (trial.between(0, 3)) {
      case 0: return COMPARE_STATEMENT(trial, identical(), lib::compare(src, other, dst, relation));
      case 1: return COMPARE_STATEMENT(trial, identical(), lib::compare(other, src, dst, relation));
      case 2: return COMPARE_STATEMENT(trial, identical(), lib::inRange(src, low, high, dst));
      default: return COMPARE_STATEMENT(trial, identical(), lib::inRange(src, other.image, upper, dst));
    }
  });
}

TEST_CASE("transform and LUT", "[differential]") {
  Trial::each([](Trial& trial) {
    if (trial.coin()) {
      trial.pick_source({CV_8U, CV_16U, CV_32F});
      const cv::Mat matrix =
          trial.matrix({trial.source().channels() + trial.between(0, 1), trial.between(1, 4)}, CV_32F, -0.3, 0.9);
      return COMPARE(trial, Tolerance{.gain = 4}, transform, matrix);
    }
    trial.pick_source({CV_8U});
    const int depth = trial.one_of({CV_8U, CV_16S, CV_32S, CV_32F});
    const cv::Mat table =
        trial.matrix({256, 1}, CV_MAKETYPE(depth, trial.coin() ? 1 : trial.source().channels()), -300, 300);
    COMPARE_STATEMENT(trial, identical(), lib::LUT(src, table, dst));
  });
}

TEST_CASE("A mask keeps what the output had, or zeros if it is new") {
  const cv::Mat source = picture({37, 9}, Format::u8x3);
  const cv::Mat mask = picture({37, 9}, Format::u8x1, Content::black_and_white);
  for (const ArrayKind kind : array_kinds()) {
    for (const cv::Mat& before : {picture({37, 9}, Format::u8x3, Content::noise, 1), cv::Mat()}) {
      if (before.empty() && kind == ArrayKind::gpu_mat) continue;
      INFO(name_of(kind) << (before.empty() ? " new" : " kept"));
      AnyArray src(kind, source);
      AnyArray result(kind, before);
      cv::Mat expected = before.clone();
      ocv::copyTo(src.array(), result.array(), mask);
      source.copyTo(expected, mask);
      CHECK_SAME(result.pixels(), expected);
      ocv::subtract(cv::Scalar(200, 9), result.array(), result.array(), mask.t().t());
      cv::subtract(cv::Scalar(200, 9), expected, expected, mask);
      CHECK_SAME(result.pixels(), expected);
    }
  }
}

TEST_CASE("split and merge take every kind of list") {
  const cv::Mat source = picture({37, 9}, Format::u8x3);
  std::vector<cv::Mat> expected;
  cv::split(source, expected);

  std::vector<cv::Mat> mats{source};
  ocv::split(mats[0], mats);
  std::array<cv::Mat, 3> three;
  ocv::split(source, three.data());
  array_kinds();
  std::vector<cv::UMat> umats;
  ocv::split(source, umats);
  REQUIRE((mats.size() == 3 && umats.size() == 3));
  for (std::size_t c = 0; c < 3; ++c) {
    CHECK_SAME(mats[c], expected[c]);
    CHECK_SAME(three[c], expected[c]);
    CHECK_SAME(umats[c].getMat(cv::ACCESS_READ), expected[c]);
  }
  std::array<cv::Mat, 4> merged;
  ocv::merge(mats, merged[0]);
  ocv::merge(three.data(), 3, merged[1]);
  ocv::merge(umats, merged[2]);
  ocv::extractChannel(source, merged[3], 2);
  for (std::size_t i = 0; i < 3; ++i) CHECK_SAME(merged[i], source);
  CHECK_SAME(merged[3], expected[2]);
}

TEST_CASE("The tutorials' gradients pass through CV_64F, and sums end in CV_32S") {
  const cv::Mat source = picture({37, 9}, Format::u8x3);
  std::array<std::array<cv::Mat, 5>, 2> both;
#define GRADIENTS(lib, results)                             \
  lib::Sobel(source, (results)[0], CV_64F, 1, 0);           \
  lib::Sobel(source, (results)[1], CV_64F, 0, 1);           \
  lib::magnitude((results)[0], (results)[1], (results)[2]); \
  lib::convertScaleAbs((results)[0], (results)[3]);         \
  lib::boxFilter(source, (results)[4], CV_32S, {3, 3}, {-1, -1}, false)
  GRADIENTS(ocv, both[0]);
  GRADIENTS(cv, both[1]);
#undef GRADIENTS
  for (std::size_t i = 0; i < 5; ++i) {
    REQUIRE(both[0][i].type() == both[1][i].type());
    CHECK(cv::norm(both[0][i], both[1][i], cv::NORM_INF) <= (i == 2 ? 2e-4 : 0));
  }
}

TEST_CASE("Doubles become the nearest floats, and floats the same doubles") {
  std::vector<double> doubles{0.0,
                              -0.0,
                              HUGE_VAL,
                              -HUGE_VAL,
                              DBL_MAX,
                              DBL_MIN / 4,
                              FLT_MAX,
                              0x1.ffffffp127,
                              0x1p-149,
                              0x1p-150,
                              0x1.000001p-150,
                              0x1.fffffffp-127,
                              1 + 0x1p-24,
                              1 + 0x3p-24,
                              1 + 0x1p-24 + 0x1p-52,
                              NAN};
  cv::RNG random(1);
  while (doubles.size() < 4000) doubles.push_back(std::ldexp(random.uniform(-1.0, 1.0), random.uniform(-160, 135)));
  cv::Mat_<float> floats;
  cv::Mat_<double> again;
  ocv::convertTo(cv::Mat(doubles), floats, CV_32F);
  ocv::convertTo(floats, again, CV_64F);
  int wrong = 0;
  for (int i = 0; i < floats.rows; ++i) {
    const auto nearest = static_cast<float>(doubles[i]);
    wrong += std::bit_cast<int>(floats(i)) != std::bit_cast<int>(nearest) ||
             std::bit_cast<std::int64_t>(again(i)) != std::bit_cast<std::int64_t>(double{nearest});
  }
  CHECK((floats.rows == 4000 && wrong == 0));
}

TEST_CASE("A slider's new values need no new pipeline") {
  const cv::Mat source = picture({37, 9}, Format::u8x3);
  cv::Mat ours;
  cv::Mat theirs;
  ocv::clear_cache();
  ocv::inRange(source, cv::Scalar(), cv::Scalar::all(255), ours);
  const std::uint64_t held = Device::best().counters().bytes_held;
  for (const double low : {20.0, 60.5, -HUGE_VAL}) {
    ocv::inRange(source, cv::Scalar(low, 9, 0), cv::Scalar::all(200), ours);
    cv::inRange(source, cv::Scalar(std::max(low, 0.0), 9, 0), cv::Scalar::all(200), theirs);
    CHECK_SAME(ours, theirs);
  }
  CHECK(Device::best().counters().bytes_held == held);
}

}  // namespace texflow::test
