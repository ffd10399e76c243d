#include <texflow/edges.hpp>

#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/families/edges/embedded.hpp"
#include "filters/families/linear/stages.hpp"
#include "runtime/core/errors.hpp"

namespace texflow {
namespace {

Filter unsharp_filter(const Unsharp::Options& options) {
  common::check_number("unsharp", "amount", options.amount);
  common::check_number("unsharp", "threshold", options.threshold);
  require(options.sigma.initial() > 0, "unsharp: sigma must be above 0, not {}", options.sigma.initial());
  require(options.threshold.initial() >= 0, "unsharp: threshold must not be negative, but is {}",
          options.threshold.initial());
  const Filter blur = linear::gaussian(
      "unsharp", {.sigma = options.sigma, .border = options.border, .border_value = options.border_value});
  const kernel::Code sharpen{.source = embedded::unsharp, .arguments = [options](kernel::Arguments& arguments) {
                               arguments.pass("amount", options.amount);
                               arguments.pass("threshold", options.threshold);
                             }};
  return {"unsharp", 1, [blur, sharpen](const std::vector<Node>& inputs) {
            const Node& image = inputs.front();
            return common::add_pixel_stage("unsharp", {blur(image), image}, image.format(), sharpen);
          }};
}

}  // namespace

Unsharp::Unsharp(const Options& options) : Filter(unsharp_filter(options)) {}

}  // namespace texflow
