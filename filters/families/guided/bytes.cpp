#include "filters/families/guided/bytes.hpp"

#include <algorithm>

#include "filters/common/options.hpp"
#include "filters/common/sliding_window.hpp"
#include "filters/common/strips.hpp"
#include "filters/families/guided/embedded.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"

namespace texflow::guided {
namespace {

/// A group's columns must hold a window, and some more.
constexpr int largest_running_radius = 56;

common::SlidingWindow window_for(const Guided::Options& options) {
  const int radius = options.radius;
  return {{2 * radius + 1, 2 * radius + 1}, {radius, radius}, options.border};
}

/// With `fits` it makes them of the image. Otherwise it takes them and the image, and gives the result.
class SumsStage final : public common::SlidingStage {
 public:
  SumsStage(std::string name, const Guided::Options& options, bool fits)
      : SlidingStage(std::move(name), window_for(options)), options_(options), fits_(fits) {}

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    return fits_ ? make_format(Depth::s32, 4) : inputs.back();
  }
  [[nodiscard]] bool takes_s32() const override { return true; }

  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    const auto write = [this](kernel::Arguments& arguments) {
      arguments.set_int("radius", options_.radius);
      arguments.set_float("share", 1.0 / static_cast<double>(pixel_count(window().size)));
      if (!fits_) return;
      // Its reciprocal must not vanish. No variance of bytes comes near.
      constexpr double ample = 1e30;
      arguments.set_float("eps",
                          std::min(common::checked_divisor(name(), "eps", arguments.value(options_.eps)), ample));
    };
    return {.source = embedded::guided_bytes,
            .defines = {{"FITS", fits_}, {"EDGE", static_cast<int>(options_.border)}},
            .ports = fits_ ? std::vector<kernel::Port>{{.bits = true}}
                           : std::vector<kernel::Port>{{.name = "src"}, {.name = "guide"}},
            .arguments = write};
  }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    if (situation.device.is_cpu()) return {strips(situation), running(situation, 256, 3)};
    // The last is for devices with little shared memory.
    std::vector all{running(situation, 128, 7), running(situation, 256, 7), running(situation, 256, 3)};
    if (options_.radius > 16) std::swap(all[0], all[1]);
    return all;
  }

 private:
  [[nodiscard]] kernel::Variant strips(const kernel::Situation& situation) const {
    constexpr Size strip{384, 192};
    kernel::Code code = function(situation);
    code.parts = {code.source};
    code.source = embedded::guided_strips;
    code.ports.front().border = options_.border;
    code.defines.insert(code.defines.end(), {{"WIDTH", strip.width},
                                             {"HEIGHT", strip.height},
                                             {"LENGTH", round_up(strip.width + 2 * largest_running_radius, 8)}});
    return common::strip_variant(std::move(code), situation, strip);
  }

  [[nodiscard]] kernel::Variant running(const kernel::Situation& situation, int threads, int rows) const {
    kernel::Code code = function(situation);
    code.parts = {code.source};
    code.source = embedded::guided_running;
    code.defines.emplace_back("ROWS", rows);
    code.arguments = [others = std::move(code.arguments), radius = options_.radius, threads, rows,
                      wanted = 3072 / threads * situation.device.compute_units](kernel::Arguments& arguments) {
      others(arguments);
      const Size size = arguments.output_size();
      const int across = divide_up(size.width, threads - 2 * radius);
      // A column begins by summing a whole window, so a longer one wastes less, but leaves fewer groups.
      const int down = std::max(wanted / across / arguments.items(), 1);
      const int height = round_up(std::max(divide_up(size.height, down), 2 * radius + 1), rows);
      arguments.set_int("rows", height);
      arguments.set_groups({across, divide_up(size.height, height)});
    };
    return {.name = fmt::format("running_{}x{}", threads, rows),
            .code = std::move(code),
            .threads = threads,
            .shared_words = 9 * rows * (threads + 4),
            .pattern = kernel::Pattern::gather};
  }

  Guided::Options options_;
  bool fits_;
};

}  // namespace

bool suits_bytes(const Guided::Options& options, const std::vector<Node>& inputs) {
  return inputs.size() == 1 && inputs.front().format() == Format::u8x3 && options.to.value_or(Depth::u8) == Depth::u8 &&
         options.radius <= largest_running_radius;
}

Node add_for_bytes(const std::string& name, const Guided::Options& options, const Node& image) {
  const Node fits = graph::add_stage(std::make_shared<SumsStage>(name, options, true), {image});
  return graph::add_stage(std::make_shared<SumsStage>(name, options, false), {fits, image});
}

}  // namespace texflow::guided
