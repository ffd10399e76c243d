#include <cmath>
#include <texflow/edges.hpp>
#include <texflow/linear.hpp>

#include "filters/edges/embedded.hpp"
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
  const double sigma = options.sigma.initial();
  require(sigma > 0 && std::isfinite(sigma), "unsharp: sigma must be above 0, not {}", sigma);
  require(std::isfinite(options.amount.initial()), "unsharp: amount must be finite, not {}", options.amount.initial());
  require(options.threshold.initial() >= 0, "unsharp: threshold must be at least 0, not {}", options.threshold.initial());
  const Filter blur = Gaussian({.sigma = options.sigma, .border = options.border, .border_value = options.border_value});
  const Filter sharpen = graph::stage_filter(std::make_shared<UnsharpStage>(options), 2);
  return {"unsharp", 1, [=](const std::vector<Node>& inputs) { return sharpen(blur(inputs), inputs.front()); }};
}

}  // namespace

Unsharp::Unsharp(const Options& options) : Filter(make_unsharp(options)) {}

}  // namespace texflow
