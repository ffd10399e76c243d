// The measure that every other test of pixels relies on.
#include "tests/support/tolerance.hpp"

#include "tests/support/catch.hpp"

namespace texflow::test {
namespace {

TEST_CASE("A tolerance refuses a biased result, and more outliers than its share", "[tolerance]") {
  cv::Mat exact(100, 100, CV_64FC1);
  cv::RNG(1).fill(exact, cv::RNG::UNIFORM, 10, 240);
  const auto rounded = [&](double offset) {
    cv::Mat bytes;
    exact.convertTo(bytes, CV_8U, 1, offset);
    return bytes;
  };
  CHECK(mismatch(rounded(0.1), exact) == "");
  CHECK(mismatch(rounded(-0.5), exact).ends_with("on average"));
  CHECK(mismatch(rounded(0.5), rounded(0)).ends_with("on average"));

  cv::Mat spotted = rounded(0);
  spotted.row(0) += 2;
  CHECK(mismatch(spotted, exact, {.outliers = 0.01}) == "");
  CHECK(mismatch(spotted, exact, {.outliers = 0.009}) != "");
}

}  // namespace
}  // namespace texflow::test
