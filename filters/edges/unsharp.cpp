#include <texflow/edges.hpp>

#include "filters/common/options.hpp"
#include "filters/edges/embedded.hpp"
#include "filters/linear/stages.hpp"
#include "runtime/core/report.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace {

/// Takes the blurred image, then the original.
class UnsharpStage final : public kernel::Stage {
 public:
  explicit UnsharpStage(Unsharp::Options options) : Stage("unsharp", Kind::pointwise), options_(std::move(options)) {}

  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    return {.source = embedded::unsharp,
            .ports = {{.name = "blurred"}, {.name = "image"}},
            .arguments = [options = options_](kernel::Arguments& arguments) {
              arguments.set_float("amount", arguments.value(options.amount));
              arguments.set_float("threshold", arguments.value(options.threshold));
            }};
  }

 private:
  Unsharp::Options options_;
};

Filter make_unsharp(const Unsharp::Options& options) {
  common::check_number("unsharp", "amount", options.amount);
  common::check_number("unsharp", "threshold", options.threshold);
  require(options.sigma.initial() > 0, "unsharp: sigma must be above 0, not {}", options.sigma.initial());
  require(options.threshold.initial() >= 0, "unsharp: threshold must not be negative");
  const Filter blur = linear::gaussian(
      "unsharp", {.sigma = options.sigma, .border = options.border, .border_value = options.border_value});
  const Filter sharpen = graph::stage_filter(std::make_shared<UnsharpStage>(options), 2);
  return {"unsharp", 1, [=](const std::vector<Node>& inputs) { return sharpen(blur(inputs), inputs.front()); }};
}

}  // namespace

Unsharp::Unsharp(const Options& options) : Filter(make_unsharp(options)) {}

}  // namespace texflow
