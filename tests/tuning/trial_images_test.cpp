#include "runtime/tuning/trial_images.hpp"

#include <cmath>

#include "runtime/core/numbers.hpp"
#include "tests/support/catch.hpp"

namespace texflow::test {
namespace {

/// After one sample of the last row is changed.
template <class Sample, class Change>
tuning::Difference difference_after(Format format, Change change, int rows = 9) {
  const Image expected = tuning::trial_picture({33, 9}, format);
  Image actual = expected.clone();
  Sample& last = actual.row<Sample>(8)[33 * channels_of(format) - 1];
  last = static_cast<Sample>(change(last));
  return tuning::difference(actual, expected, rows);
}

}  // namespace

TEST_CASE("one sample beyond the tolerance is found", "[pixels]") {
  const auto plus = [](auto step) { return [step](auto sample) { return sample + step; }; };
  CHECK(difference_after<std::uint8_t>(Format::u8x3, plus(2)).tolerable);
  CHECK(difference_after<std::uint8_t>(Format::u8x3, plus(2)).largest == 2);
  CHECK(!difference_after<std::uint8_t>(Format::u8x3, plus(-3)).tolerable);
  CHECK(difference_after<std::uint8_t>(Format::u8x3, plus(-3), 8).largest == 0);
  CHECK(!difference_after<std::uint16_t>(Format::u16x2, plus(3)).tolerable);
  CHECK(!difference_after<std::int16_t>(Format::s16x1, plus(3)).tolerable);
  CHECK(difference_after<std::uint16_t>(Format::f16x4, plus(1)).tolerable);
  CHECK(!difference_after<std::uint16_t>(Format::f16x4, plus(32)).tolerable);
  CHECK(difference_after<float>(Format::f32x1, plus(1e-5)).tolerable);
  CHECK(!difference_after<float>(Format::f32x1, plus(1e-3)).tolerable);
  CHECK(!difference_after<float>(Format::f32x1, plus(NAN)).tolerable);
}

}  // namespace texflow::test
