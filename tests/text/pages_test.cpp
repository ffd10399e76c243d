// The code that the manual shows.
#include <texflow/texflow.hpp>

#include "tests/support/catch.hpp"

namespace tf = texflow;

TEST_CASE("the manual's script treats a photo and its labels each in its way") {
  const std::array<std::uint8_t, 4> samples{0, 245, 0, 245};
  const auto photo = tf::View::host(samples.data(), {2, 2}, tf::Format::u8x1);
  const auto& labels = photo;

  const tf::Script script("gain bias=10 | resize scale=0.5 method=area");
  const tf::Image small = tf::apply(photo, script.filter({.alpha = tf::Alpha::weighs, .linear = true}));
  const tf::Image aligned = tf::apply(labels, script.filter({.mask = true}));

  CHECK(*small.row<std::uint8_t>(0) == 188);
  CHECK(*aligned.row<std::uint8_t>(0) == 245);
}
