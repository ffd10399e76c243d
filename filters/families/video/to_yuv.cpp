#include <algorithm>

#include "filters/common/run_variant.hpp"
#include "filters/families/pointwise/orders.hpp"
#include "filters/families/video/embedded.hpp"
#include "filters/families/video/frames.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace {

/// Red's, green's and blue's share in luma, U and V, in 2^20ths.
std::array<double, 9> yuv_weights(const ToNv12::Options& options) {
  if (options.like == ToNv12::Like::opencv) {
    return {269484, 528482, 102760, -155188, -305135, 460324, 460324, -385875, -74448};
  }
  const auto [red, blue] = video::luma_shares[static_cast<std::size_t>(options.standard)];
  const std::array luma{red, 1 - red - blue, blue};
  const bool limited = options.range == ToNv12::Range::limited;
  std::array<double, 9> weights{};
  for (std::size_t c = 0; c < 3; ++c) {
    const double chroma_gain = limited ? 112 / 255.0 : 0.5;
    weights[c] = luma[c] * (limited ? 219 / 255.0 : 1);
    weights[3 + c] = ((c == 2 ? 1 : 0) - luma[c]) / (1 - blue) * chroma_gain;
    weights[6 + c] = ((c == 0 ? 1 : 0) - luma[c]) / (1 - red) * chroma_gain;
  }
  for (double& weight : weights) weight = std::nearbyint(weight * 0x1p20);
  return weights;
}

class ToYuvStage final : public kernel::Stage {
 public:
  ToYuvStage(bool interleaved, const ToNv12::Options& options)
      : Stage(interleaved ? "to_nv12" : "to_i420", Kind::neighbourhood), interleaved_(interleaved), options_(options) {
    video::check_matrix(name(), options.standard, options.range, options.like);
    require(pointwise::has_colours(order()), "{}: from must be rgb, rgba, bgr or bgra", name());
  }

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    require(inputs[0] == Format::u8x3 || inputs[0] == Format::u8x4, "{}: it takes u8x3 or u8x4, not {}", name(),
            to_string(inputs[0]));
    require(!options_.from || pointwise::channels_in(order()) == channels_of(inputs[0]),
            "{}: from names {} channels, but the image is {}", name(), pointwise::channels_in(order()),
            to_string(inputs[0]));
    return Format::u8x1;
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    const Size size = inputs[0].size;
    if (size.width % 2 != 0 || size.height % 2 != 0) {
      fail(ErrorKind::invalid_argument, "{}: the image's sides must be even, not {}", name(), to_string(size));
    }
    return {size.width, size.height / 2 * 3};
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    std::array<double, 9> weights = yuv_weights(options_);
    if (options_.v_first) std::rotate(weights.begin() + 3, weights.begin() + 6, weights.end());
    for (std::size_t row = 0; row < 9 && pointwise::starts_with_blue(order()); row += 3)
      std::swap(weights[row], weights[row + 2]);
    return {.source = embedded::to_yuv,
            .defines = {{"INTERLEAVED", interleaved_}, {"CORNER", options_.like == ToNv12::Like::opencv}},
            .arguments = [this, weights](kernel::Arguments& arguments) {
              arguments.set_int("black", options_.range == ToNv12::Range::limited ? 16 : 0);
              arguments.set_array("weights", weights);
            }};
  }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    const common::RunGrid grid{.pixels = situation.inputs[0].channels() == 3 ? 16 : 8};
    kernel::Code code = function(situation);
    code.ports[0].span = grid.pixels * situation.inputs[0].channels();
    return {common::run_variant("spans", std::move(code), situation, grid)};
  }

  [[nodiscard]] bool is_exact(const kernel::Situation& /*situation*/) const override { return true; }

 private:
  [[nodiscard]] Color::Order order() const { return options_.from.value_or(Color::Order::rgb); }

  bool interleaved_;
  ToNv12::Options options_;
};

}  // namespace

ToNv12::ToNv12(const Options& options) : Filter(graph::stage_filter(std::make_shared<ToYuvStage>(true, options))) {}
ToI420::ToI420(const Options& options) : Filter(graph::stage_filter(std::make_shared<ToYuvStage>(false, options))) {}

}  // namespace texflow
