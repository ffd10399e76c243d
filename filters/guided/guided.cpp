// He, Sun and Tang's guided filter, as pointwise stages that fuse into the boxes between them.
#include <limits>
#include <texflow/box.hpp>
#include <texflow/guided.hpp>

#include "filters/common/options.hpp"
#include "filters/common/sliding_window.hpp"
#include "filters/guided/embedded.hpp"
#include "filters/text/declaration.hpp"
#include "runtime/core/report.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace guided {
namespace {

class GuidedStep final : public kernel::Stage {
 public:
  GuidedStep(kernel::Code code, Format format)
      : Stage("guided", Kind::pointwise), code_(std::move(code)), format_(format) {
    code_.uses = {embedded::guided_centre};
  }

  [[nodiscard]] Format output_format(std::span<const Format> /*inputs*/) const override { return format_; }
  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override { return code_; }

 private:
  kernel::Code code_;
  Format format_;
};

double checked_eps(double eps) {
  require(eps >= std::numeric_limits<float>::min() && eps <= std::numeric_limits<float>::max(),
          "guided: eps must be above 0 and fit a float, not {}", eps);
  return eps;
}

Node add_step(kernel::Code code, Format format, const std::vector<Node>& inputs) {
  return graph::add_stage(std::make_shared<GuidedStep>(std::move(code), format), inputs);
}

/// `inputs` is the image, then the guide unless the image is its own.
Node add_guided(const Guided::Options& options, const std::vector<Node>& inputs) {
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
                         .arguments = [eps = options.eps](kernel::Arguments& arguments) {
                           arguments.set_float("eps", checked_eps(arguments.value(eps)));
                         }};

  std::vector<Node> of_guide;
  for (int colour = 0; colour < colours; ++colour) of_guide.push_back(moments_of(guide, colour));
  std::vector<Node> guide_and_fits{guide};
  for (int channel = 0; channel < channels_of(image.format()); ++channel) {
    std::vector<Node> moments{inputs.size() == 1 && channel < colours ? of_guide[channel] : moments_of(image, channel)};
    moments.insert(moments.end(), of_guide.begin(), of_guide.end());
    guide_and_fits.push_back(mean(add_step(fit, terms, moments)));
  }
  const Depth depth = depth_of(image.format());
  return add_step({.source = embedded::guided_apply,
                   .defines = {{"IMAGE_DEPTH", static_cast<int>(depth)}},
                   .ports = {{.name = "guide"}, {.name = "fit0"}}},
                  make_format(options.to.value_or(depth), channels_of(image.format())), guide_and_fits);
}

Filter make_guided(const Guided::Options& options, int input_count) {
  require(options.radius >= 0, "guided: radius must not be negative, but is {}", options.radius);
  if (options.radius > sliding::max_side / 2) {
    fail(ErrorKind::limit, "guided: radius {} is beyond the limit of {}", options.radius, sliding::max_side / 2);
  }
  common::check_number("guided", "eps", options.eps);
  checked_eps(options.eps.initial());
  require(options.border < Border::constant, "guided: border must be reflect, reflect101, replicate or wrap");
  return {"guided", input_count, [options](const std::vector<Node>& inputs) { return add_guided(options, inputs); }};
}

}  // namespace
}  // namespace guided

Guided::Guided(const Options& options) : Filter(guided::make_guided(options, 1)) {}
JointGuided::JointGuided(const Options& options) : Filter(guided::make_guided(options, 2)) {}

namespace text {

void declare_guided(std::vector<StageDeclaration>& stages) {
  using Options = Guided::Options;
  Declare<Guided>(stages, "guided", Role::spatial,
                  "Smooths and keeps edges, at a cost that hardly grows with the radius.")
      .example("guided radius=6 eps=900")
      .reference("cv::ximgproc::guidedFilter, within 1 level. A NaN spoils the pixels within twice the radius.")
      .key("radius", &Options::radius, "Of the square window, in pixels.")
      .key("eps", &Options::eps, "The square of the contrast below which detail is smoothed.", Units::pixel_squared)
      .key("border", &Options::border, "What lies beyond the edge. It cannot be constant.")
      .key("to", &Options::to, "The result's depth. Default: the input's.");
}

}  // namespace text
}  // namespace texflow
