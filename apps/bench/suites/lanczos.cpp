// A photo shrunk for the web, with antialiasing.
#include <opencv2/core.hpp>

#include "apps/bench/cells/operations.hpp"
#include "apps/bench/cells/pillow.hpp"
#include "apps/bench/measure/contenders.hpp"

namespace texflow::bench {
namespace {

void run_lanczos(const Options& options, Results& results) {
  constexpr Size target{1600, 1067};
  Operation operation = resize(Resize::Method::lanczos, target, Format::u8x3);
  operation.filter = Resize({.size = target});
  operation.opencv = [=](cv::InputArray in, cv::OutputArray out) {
    pillow_shrunk(in.getMat(), target, Resize::Method::lanczos).copyTo(out);
  };
  operation.npp_difference =
      "texflow widens the kernel as Pillow does, to 23 taps an axis, and is checked against a model of Pillow. "
      "NPP uses its own kernel. The copy is of the source.";
  run_beside_npp({{.name = "to 1600",
                   .operation = operation,
                   .inputs = {{{6000, 4000}, Format::u8x3}},
                   .floor_copies_source = true}},
                 options, results);
}

const Registration lanczos_suite({"lanczos", "Antialiased Lanczos beside a plain copy of the source", run_lanczos});

}  // namespace
}  // namespace texflow::bench
