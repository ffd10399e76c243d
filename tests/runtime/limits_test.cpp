#include <texflow/linear.hpp>
#include <texflow/resize.hpp>

#include "runtime/core/limits.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/described_device.hpp"

namespace texflow::test {
namespace {

TEST_CASE("A side or a number of pixels beyond the limit is refused before anything is allocated", "[limits]") {
  const Device card = described_device(cuda_card());
  const Pipeline enlarge = compile(Resize({.scale = 10}), Format::u8x1, card, {.max_pixels = 10'000});
  CHECK(enlarge.output_size({10, 10}) == Size{100, 100});
  CHECK_REFUSED(enlarge.output_size({101, 100}), "the input: 101x100 is beyond the limit of 10000 pixels");
  CHECK_REFUSED(enlarge.run(Image({11, 10}, Format::u8x1), Image({110, 100}, Format::u8x1)), "resize: 110x100");

  const Pipeline copy = compile(Filter(), Format::u8x1, card);
  CHECK(copy.output_size({limits::side, 1}) == Size{limits::side, 1});
  CHECK_REFUSED(copy.output_size({limits::side + 1, 1}), std::to_string(limits::side));
  CHECK_REFUSED(copy.output_size({65537, 65536}), "4294967296 pixels");
  CHECK_REFUSED(copy.output_size({0, 5}), "at least 1x1");
  CHECK_REFUSED(Image({-1, 5}, Format::u8x1), "at least 1x1");
  CHECK_REFUSED(card.allocate({limits::side + 1, 1}, Format::u8x1), "limit");
  CHECK(card.counters().allocations == 0);
}

TEST_CASE("An image too large for the device fails alone", "[limits]") {
  backend::Abilities small = minimal_opencl_gpu();
  small.max_allocation = 1 << 20;
  const Device device = described_device(small);
  {
    Runner runner = compile(Gaussian({.sigma = 1}), Format::u8x4, device).runner();
    const auto run = [&](Size size) { runner.run(Image(size, Format::u8x4), Image(size, Format::u8x4)); };
    run({100, 100});
    CHECK_REFUSED(run({1000, 1000}), "1048576");
    run({100, 100});
    CHECK(device.counters().launches == 2);
  }
  CHECK(device.counters().bytes_held == 0);
}

TEST_CASE("Filters within filters stop at their limit, well before the stack does", "[limits]") {
  Filter chain;
  for (int depth = 1; depth < 1000; ++depth) chain = chain | Filter();
  CHECK((Graph().input(Format::u8x3) | chain).format() == Format::u8x3);
  CHECK_REFUSED(Filter() | chain, "limit of 1000 filters within filters");
  CHECK_REFUSED(chain.times(2), "limit of 1000");
  CHECK_REFUSED(chain.reading(Storage::buffer), "limit of 1000");
}

TEST_CASE("A pipeline refuses views that do not match", "[limits]") {
  const Device card = described_device(cuda_card());
  const Pipeline blur = compile(Gaussian({.sigma = 1}), Format::u8x3, card);
  const Image input({8, 6}, Format::u8x3);
  CHECK_REFUSED(blur.run(input, Image({8, 7}, Format::u8x3)), "output 0: the view is 8x7, but the pipeline gives 8x6");
  CHECK_REFUSED(blur.run(Image({8, 6}, Format::u8x4), input), "input 0: the view is u8x4");
  CHECK_REFUSED(blur.run({input, input}, input), "was given 2");
  CHECK_REFUSED(blur.run(input, View::host(input.data(), {8, 6}, Format::u8x3)), "read-only");
  const DeviceImage both = card.allocate({8, 6}, Format::u8x3);
  CHECK_REFUSED(blur.run(both, both), "overlaps");
  CHECK(card.counters().launches == 0);
}

}  // namespace
}  // namespace texflow::test
