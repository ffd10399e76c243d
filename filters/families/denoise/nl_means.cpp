#include <bit>
#include <climits>
#include <texflow/color.hpp>
#include <texflow/denoise.hpp>

#include "filters/common/options.hpp"
#include "filters/common/run_variant.hpp"
#include "filters/families/denoise/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/graph/description.hpp"
#include "runtime/kernel/footprint.hpp"

namespace texflow {
namespace {

class NlMeansStage final : public kernel::Stage {
 public:
  NlMeansStage(Number strength, int patch, int search)
      : Stage("nl_means", Kind::neighbourhood),
        strength_(std::move(strength)),
        patch_(patch),
        search_(search),
        shift_(std::bit_width(static_cast<unsigned>(patch * patch - 1))) {}

  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& /*whole*/) const override {
    return kernel::Footprint{.reach = search_ / 2 + patch_ / 2};
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    return {.source = embedded::nl_means,
            .uses = {embedded::byte_distance},
            .defines = {{"PATCH", patch_}, {"SEARCH", search_}, {"SHIFT", shift_}},
            .ports = {{.border = Border::reflect101, .reads_margin = true}},
            .arguments = [this, channels = situation.output.channels()](kernel::Arguments& arguments) {
              const std::vector<int> table = weights(arguments.value(strength_), channels);
              arguments.set_int("last", static_cast<int>(table.size()) - 1);
              arguments.set_table("weights", table);
            }};
  }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    const int reach = search_ / 2 + patch_ / 2;
    // The widest that fits.
    for (const int across : {32, 8, 2}) {
      const common::RunGrid grid{
          .across = across, .down = across == 32 ? 4 : 8, .pixels = 5, .rows = across == 2 ? 1 : 4};
      kernel::Variant variant = common::run_variant("blocks", function(situation), situation, grid);
      variant.span = 0;
      variant.pattern = kernel::Pattern::gather;
      variant.shared_words = (across * grid.pixels + 2 * reach) * (grid.down * grid.rows + 2 * reach);
      if (kernel::fits(variant, situation.device)) return {std::move(variant)};
    }
    return {};
  }

  [[nodiscard]] bool is_exact(const kernel::Situation& /*situation*/) const override { return true; }
  [[nodiscard]] std::string workload(const kernel::Situation& /*situation*/) const override {
    return fmt::format("{} in {}", patch_, search_);
  }

 private:
  /// OpenCV's: as large as the sums allow, and 0 from a thousandth of that on.
  [[nodiscard]] std::vector<int> weights(double strength, int channels) const {
    const int one = INT_MAX / (search_ * search_ * 255);
    const auto level = static_cast<float>(strength);
    const double spread = level * level * static_cast<float>(channels);
    const double step = static_cast<double>(1 << shift_) / (patch_ * patch_);
    std::vector table{one};
    for (int i = 1; i * step <= 255 * 255 * channels; ++i) {
      const auto weight = static_cast<int>(std::nearbyint(one * std::exp(-i * step / spread)));
      if (weight < 0.001 * one) break;
      table.push_back(weight);
    }
    table.push_back(0);
    return table;
  }

  Number strength_;
  int patch_;
  int search_;
  int shift_;
};

Node add_nl_means(const NlMeans::Options& options, const Node& input) {
  const Format format = input.format();
  require(depth_of(format) == Depth::u8, "nl_means: it takes 8-bit images, not {}; convert to=u8 rescale=true first",
          to_string(format));
  const auto denoised = [&](const Node& image, const Number& strength) {
    return graph::add_stage(std::make_shared<NlMeansStage>(strength, options.patch, options.search), {image});
  };
  if (!options.color_strength) return denoised(input, options.strength);

  std::vector<Node> parts;
  if (channels_of(format) < 3) {
    parts = {denoised(input | Channels({.pick = {0}}), options.strength)};
  } else {
    // OpenCV takes the colours for linear light.
    const Node lab = input | ToSpace({.space = Space::lab, .from = options.order, .linear = true, .drop_alpha = true});
    parts = {denoised(lab | Channels({.pick = {0}}), options.strength),
             denoised(lab | Channels({.pick = {1, 2}}), *options.color_strength)};
  }
  if (channels_of(format) % 2 == 0) parts.push_back(input | Channels({.pick = {channels_of(format) - 1}}));
  const Node merged = Merge({.images = static_cast<int>(parts.size())})(parts);
  return channels_of(format) < 3 ? merged
                                 : merged | FromSpace({.space = Space::lab, .to = options.order, .linear = true});
}

Filter nl_means_filter(const NlMeans::Options& options) {
  for (const auto& [key, strength] :
       {std::pair{"strength", options.strength}, {"color_strength", options.color_strength.value_or(0)}}) {
    common::check_number("nl_means", key, strength);
    require(strength.initial() >= 0, "nl_means: {} must not be negative, but is {}", key, strength.initial());
  }
  for (const auto& [key, side, most] : {std::tuple{"patch", options.patch, 15}, {"search", options.search, 63}}) {
    require(side >= 1 && side % 2 == 1, "nl_means: {} must be odd and positive, not {}", key, side);
    if (side > most) fail(ErrorKind::limit, "nl_means: a {} of {} is beyond the limit of {}", key, side, most);
  }
  return {"nl_means", 1, [options](const std::vector<Node>& inputs) { return add_nl_means(options, inputs.front()); }};
}

}  // namespace

NlMeans::NlMeans(const Options& options) : Filter(nl_means_filter(options)) {}

}  // namespace texflow
