#include "filters/common/collective.hpp"

#include "filters/common/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::common {
namespace {

class CollectiveStage final : public kernel::Stage {
 public:
  CollectiveStage(kernel::Variant pass, Format format, SizeRule size, std::vector<kernel::StagePtr> earlier,
                  FootprintRule footprint = {})
      : Stage(pass.name, Kind::collective),
        pass_(std::move(pass)),
        format_(format),
        size_(std::move(size)),
        earlier_(std::move(earlier)),
        footprint_(std::move(footprint)) {}

  [[nodiscard]] Format output_format(std::span<const Format> /*inputs*/) const override { return format_; }
  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    return size_(inputs);
  }
  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& whole) const override {
    return footprint_ ? footprint_(whole) : std::nullopt;
  }
  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    fail(ErrorKind::unsupported, "{}: it has no form that gives one pixel", name());
  }
  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    kernel::Variant variant = pass_;
    variant.name = "collective";
    variant.threads = group_threads;
    variant.code.uses.insert(variant.code.uses.begin(), embedded::collective);
    auto& ports = variant.code.ports;
    while (ports.size() < situation.inputs.size()) ports.push_back({fmt::format("unread{}", ports.size())});
    return {variant};
  }
  [[nodiscard]] std::span<const kernel::StagePtr> earlier_passes() const override { return earlier_; }
  [[nodiscard]] bool takes_s32() const override { return true; }

 private:
  kernel::Variant pass_;
  Format format_;
  SizeRule size_;
  std::vector<kernel::StagePtr> earlier_;
  FootprintRule footprint_;
};

}  // namespace

SizeRule always(Size size) {
  return [size](std::span<const kernel::Operand> /*inputs*/) { return size; };
}

SizeRule like_input(std::size_t input) {
  return [input](std::span<const kernel::Operand> inputs) { return inputs[input].size; };
}

Node add_collective(const std::vector<Node>& inputs, Format result, const SizeRule& size,
                    std::vector<kernel::Variant> passes, FootprintRule footprint) {
  std::vector<kernel::StagePtr> earlier;
  for (kernel::Variant& pass : std::span(passes).first(passes.size() - 1)) {
    earlier.push_back(
        std::make_shared<CollectiveStage>(std::move(pass), result, size, std::vector<kernel::StagePtr>()));
  }
  return graph::add_stage(std::make_shared<CollectiveStage>(std::move(passes.back()), result, size, std::move(earlier),
                                                            std::move(footprint)),
                          inputs);
}

kernel::Variant clearing_pass() {
  return {.name = "clear", .code = {.source = embedded::clear_words}, .block = {4 * group_threads, 1}};
}

void one_group(kernel::Arguments& arguments) { arguments.set_groups({1, 1}); }

void check_countable(std::string_view stage, Size size) {
  if (pixel_count(size) > INT32_MAX) {
    fail(ErrorKind::limit, "{}: {} is beyond its limit of {} pixels", stage, size, INT32_MAX);
  }
}

}  // namespace texflow::common
