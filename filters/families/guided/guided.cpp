// He, Sun and Tang's guided filter, as pointwise stages that fuse into the boxes between them.
#include <texflow/box.hpp>
#include <texflow/guided.hpp>

#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/common/sliding_window.hpp"
#include "filters/families/guided/bytes.hpp"
#include "filters/families/guided/embedded.hpp"
#include "runtime/core/errors.hpp"

namespace texflow {
namespace guided {
namespace {

/// `inputs` is the image, then the guide unless the image is its own.
Node add_guided(const std::string& name, const Guided::Options& options, const std::vector<Node>& inputs) {
  if (suits_bytes(options, inputs)) return add_for_bytes(name, options, inputs.front());
  const auto add_step = [&](kernel::Code code, Format format, const std::vector<Node>& operands) {
    code.uses = {embedded::guided_centre};
    return common::add_pixel_stage(name, operands, format, std::move(code));
  };
  const Node& image = inputs.front();
  const Node& guide = inputs.back();
  const int colours = channels_of(guide.format()) >= 3 ? 3 : 1;
  const Format terms = make_format(Depth::f32, colours + 1);
  const Box mean({.size = {2 * options.radius + 1, 2 * options.radius + 1}, .border = options.border});
  const auto moments_of = [&](const Node& source, int channel) {
    return mean(
        add_step({.source = embedded::guided_products,
                  .ports = {{.name = "image"}, {.name = "guide"}},
                  .arguments = [channel](kernel::Arguments& arguments) { arguments.set_int("channel", channel); }},
                 terms, {source, guide}));
  };
  const kernel::Code fit{.source = embedded::guided_fit,
                         .arguments = [name, eps = options.eps](kernel::Arguments& arguments) {
                           arguments.set_float("eps", common::checked_divisor(name, "eps", arguments.value(eps)));
                         }};

  std::vector<Node> of_guide;
  for (int colour = 0; colour < colours; ++colour) of_guide.push_back(moments_of(guide, colour));
  std::vector<Node> guide_and_fits{guide};
  for (int channel = 0; channel < channels_of(image.format()); ++channel) {
    std::vector<Node> moments{inputs.size() == 1 && channel < colours ? of_guide[channel] : moments_of(image, channel)};
    moments.insert(moments.end(), of_guide.begin(), of_guide.end());
    guide_and_fits.push_back(mean(add_step(fit, terms, moments)));
  }
  return add_step({.source = embedded::guided_apply,
                   .defines = {{"IMAGE_DEPTH", static_cast<int>(depth_of(image.format()))}},
                   .ports = {{.name = "guide"}, {.name = "fit0"}}},
                  common::with_depth(image.format(), options.to), guide_and_fits);
}

Filter guided_filter(const std::string& name, const Guided::Options& options, int input_count) {
  constexpr int max_radius = common::max_window_side / 2;
  require(options.radius >= 0, "{}: radius must not be negative, but is {}", name, options.radius);
  if (options.radius > max_radius) {
    fail(ErrorKind::limit, "{}: radius {} is beyond the limit of {}", name, options.radius, max_radius);
  }
  common::check_number(name, "eps", options.eps);
  common::checked_divisor(name, "eps", options.eps.initial());
  require(options.border < Border::constant, "{}: border must be reflect101, reflect, replicate or wrap", name);
  return {name, input_count,
          [name, options](const std::vector<Node>& inputs) { return add_guided(name, options, inputs); }};
}

}  // namespace
}  // namespace guided

Guided::Guided(const Options& options) : Filter(guided::guided_filter("guided", options, 1)) {}
JointGuided::JointGuided(const Options& options) : Filter(guided::guided_filter("joint_guided", options, 2)) {}

}  // namespace texflow
