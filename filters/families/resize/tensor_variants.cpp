// Resizing on tensor cores: the banded matrices, and when they apply.
#include <algorithm>
#include <bit>
#include <numeric>

#include "filters/common/embedded.hpp"
#include "filters/common/mma.hpp"
#include "filters/families/resize/embedded.hpp"
#include "filters/families/resize/variants.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::resize {
namespace {

/// An axis cut into blocks of outputs, each of which reads `steps` runs of source samples.
struct BandedAxis {
  /// Runs start at multiples of `alignment`.
  BandedAxis(const Axis& of, int channel_count, int block_samples, int run_samples, int alignment)
      : axis(of), channels(channel_count), side(block_samples), run(run_samples) {
    const int samples = axis.target * channels;
    for (int first = 0; first < samples; first += side) {
      const Window last = axis.window((std::min(first + side, samples) - 1) / channels);
      starts.push_back(axis.window(first / channels).first * channels / alignment * alignment);
      ends.push_back((last.first + last.count) * channels);
      steps = std::max(steps, divide_up(ends.back() - starts.back(), run));
    }
    // Runs that would overhang the end start earlier, where they can be loaded whole.
    const int latest = std::max(round_up(axis.source * channels, alignment) - steps * run, 0);
    for (int& start : starts) start = std::min(start, latest);
  }

  /// The most source samples that a group of blocks reads, from a corner at a multiple of `corner`. With a
  /// `padded_side`, the last block's whole runs count.
  [[nodiscard]] int longest_reach(int group, int corner, int padded_side = 0) const {
    int longest = 0;
    for (std::size_t first = 0; first < starts.size(); first += group) {
      const std::size_t last = std::min(first + group, starts.size()) - 1;
      longest =
          std::max(longest, std::max(ends[last], starts[last] + steps * padded_side) - starts[first] / corner * corner);
    }
    return longest;
  }

  /// `place(block, output, input)` gives where the weight between two samples, counted within the block, belongs.
  template <class Place>
  [[nodiscard]] std::vector<std::uint32_t> matrices(int per_step, double scale, Place place) const {
    std::vector<std::uint32_t> table(starts.size() * steps * per_step * 128);
    std::vector<double> weights;
    for (int index = 0; index < axis.target; ++index) {
      axis.weights(index, weights);
      double carried = 0;  // Rounding errors cancel, so that a flat image stays flat.
      for (int pixel = axis.window(index).first; const double weight : weights) {
        const std::uint32_t half = to_half(static_cast<float>(weight * scale + carried));
        carried += weight * scale - from_half(half);
        for (int sample = index * channels; sample < (index + 1) * channels; ++sample) {
          const int block = sample / side;
          const int input = pixel * channels + sample % channels - starts[block];
          const std::size_t at =
              (std::size_t{1} * block * steps + input / run) * per_step * 256 + place(sample % side, input % run);
          table[at / 2] |= half << at % 2 * 16;
        }
        ++pixel;
      }
    }
    return table;
  }

  Axis axis;
  int channels;
  int side;
  int run;
  std::vector<int> starts;
  std::vector<int> ends;
  int steps = 1;
};

// Source bytes count 2^-24 each, and these scales make up for that.
void set_matrices(const BandedAxis& x, const BandedAxis& y, kernel::Arguments& arguments) {
  arguments.set_int("steps", x.steps);
  arguments.set_int("depth", y.steps);
  arguments.set_table("lefts", x.starts);
  arguments.set_table("rights", x.ends);
  arguments.set_table("tops", y.starts);
  arguments.set_table("bottoms", y.ends);
  arguments.set_table("across", x.matrices(x.run / 8, 0x1p14, [span = x.run / 4](int output, int input) {
    const int row = output / 2 % 2 * 8 + output / 8 * 2 + output % 2;  // The inverse of common::sample_of_row.
    return (input % span / 4 * 2 + output / 4 % 2) * 256 +
           common::half_index({row, input / span, input / 2 % 2, input % 2});
  }));
  arguments.set_table("down", y.matrices(1, 0x1p10, [](int output, int input) {
    return common::half_index({output, input / 2 % 4, input / 8, input % 2});
  }));
}

using Banded = std::shared_ptr<const BandedAxis>;

kernel::Code product_code(const Source& source, const Banded& x, const Banded& y, int span, kernel::Defines defines,
                          kernel::Defines numbers) {
  defines.emplace_back("ROUNDS", x->axis.opencv == 0);
  return {.source = source,
          .uses = {embedded::mma, embedded::resize_products},
          .defines = std::move(defines),
          .ports = {{.span = span}},
          .arguments = [x, y, numbers = std::move(numbers)](kernel::Arguments& arguments) {
            for (const auto& [name, value] : numbers) arguments.set_int(name, value);
            set_matrices(*x, *y, arguments);
          }};
}

/// Pillow's kernels widen with the ratio, and a folder of photos must not compile one for each.
bool has_few_steps(const BandedAxis& x, const BandedAxis& y) {
  return std::max(x.steps, y.steps) <= (x.axis.opencv == 0 ? 2 : 4);
}

std::optional<kernel::Variant> tensor_warps(const Banded& x, const Banded& y, const kernel::Situation& situation) {
  if (situation.inputs[0].span(8) != 8 || situation.output.span(8) != 8) return {};
  constexpr int warps = 4;
  const bool baked = has_few_steps(*x, *y);
  const Size blocks{static_cast<int>(x->starts.size()), static_cast<int>(y->starts.size())};
  // Several tiles repay loading a warp's matrices. All warps should fit on the device at once, or else be so many that
  // the last wave does not matter.
  const int registers = 68 + 16 * x->steps + 4 * y->steps * (1 + x->steps);
  const int resident = baked ? 512 / registers * situation.device.compute_units : 0;
  const int for_one_wave = divide_up(blocks.height, std::max(resident / divide_up(blocks.width, warps), 1));
  const int tiles = !baked ? 1 : for_one_wave <= (x->steps > 1 ? 12 : 4) ? for_one_wave : 4;
  const bool stacked = tiles == 1;
  return kernel::Variant{.name = "tensor",
                         .code = product_code(embedded::resize_tensor, x, y, 8,
                                              {{"STEPS", baked ? x->steps : 0}, {"DEPTH", baked ? y->steps : 0}},
                                              {{"tiles", tiles}, {"stacked", stacked}}),
                         .threads = 32 * warps,
                         .block = {32 * (stacked ? 1 : warps), 16 * (stacked ? warps : tiles)},
                         .span = 8};
}

std::optional<kernel::Variant> tensor_strips(const Banded& x, const Banded& y, const kernel::Situation& situation) {
  const int span = situation.inputs[0].span();
  const int warps = situation.output.span() == 12 ? 3 : 4;
  const int corner = std::lcm(span, 8);
  const int spans = divide_up(x->longest_reach(warps, corner), span);
  if (spans > 32 * warps) return {};

  const int pitch = common::fragment_pitch(spans * span / 4);
  const int overhang = std::max(x->longest_reach(warps, corner, 32) / 4 - pitch, 0);
  const int copy_words = round_up(y->longest_reach(1, 1) * pitch + overhang, 4);
  int shared_words = 2 * 16 * common::fragment_pitch(warps * 8) + 2 * copy_words;
  // OpenCL bakes the size in, and a folder of photos must not compile a kernel for each ratio.
  const int room = static_cast<int>(situation.device.max_shared_bytes / 4);
  if (shared_words > room) return {};
  if (!situation.device.sizes_shared_at_launch()) shared_words = std::min(round_up(shared_words, 4096), room);

  const Size blocks{divide_up(static_cast<int>(x->starts.size()), warps), static_cast<int>(y->starts.size())};
  constexpr int most_groups_per_unit = 16;
  constexpr int max_held_steps = 8;
  // Many matrices leave registers for two groups, which do best in one wave.
  const int groups_per_unit =
      x->steps > 4 ? std::min(room / shared_words, 2) : std::min(room / shared_words * 3, most_groups_per_unit);
  const int tiles =
      divide_up(blocks.height, std::max(groups_per_unit * situation.device.compute_units / blocks.width, 1));
  const int held = static_cast<int>(std::bit_ceil(static_cast<unsigned>(x->steps)));
  return kernel::Variant{
      .name = "tensor_strips",
      .code = product_code(embedded::resize_tensor_strips, x, y, span,
                           {{"STEPS", held <= max_held_steps ? held : 0}, {"CORNER", corner}},
                           {{"tiles", tiles}, {"spans", spans}, {"pitch", pitch}, {"copy_words", copy_words}}),
      .threads = 32 * warps,
      .block = {32 * warps, 16 * tiles},
      .shared_words = shared_words,
      .span = situation.output.span()};
}

std::optional<kernel::Variant> tensor_teams(const Axis& across, const Banded& y, const kernel::Situation& situation) {
  constexpr int most_warps = 16;
  constexpr int pitch = 36;  // Of a warp's sums. Four idle words keep their rows in different banks.
  const int span = situation.inputs[0].span();
  const int block = situation.output.span(4) == 12 ? 24 : 32;
  const auto x = std::make_shared<const BandedAxis>(across, situation.output.channels(), block, 4 * span, span);
  const bool rows_only = copies_axis(&y->axis);
  const int warps = !rows_only ? divide_up(y->steps, 2) : x->steps > 16 ? 8 : 4;
  if (warps > most_warps) return {};
  const int rows = rows_only ? 32 : 16;
  return kernel::Variant{.name = "tensor_teams",
                         .code = product_code(embedded::resize_tensor_teams, x, y, span,
                                              {{"BLOCK", block}, {"ROWS_ONLY", rows_only}, {"PART_PITCH", pitch}}, {}),
                         .threads = 32 * warps,
                         .block = {block, rows},
                         .shared_words = warps * rows * pitch,
                         .span = situation.output.span(4)};
}

}  // namespace

bool may_use_tensor_cores(const Axes& axes, const kernel::Situation& situation) {
  // The matrices take 64 bytes or more for each sample of a row, which a flat or narrow image does not repay.
  constexpr int longest_side = 1 << 15;
  return situation.device.has_integer_mma() && !situation.reproducible && situation.inputs[0].depth() == Depth::u8 &&
         std::max({axes.x.source, axes.x.target, axes.y.source, axes.y.target}) <= longest_side;
}

std::vector<kernel::Variant> tensor_variants(const Axes& axes, const kernel::Situation& situation) {
  const kernel::Operand& input = situation.inputs[0];
  if (!may_use_tensor_cores(axes, situation)) return {};
  // Rows and columns that no tap reaches would be loaded all the same.
  if (axes.x.step > 2 * axes.x.taps || axes.y.step > 2 * axes.y.taps) return {};
  // Short weights round about 1% of the sums along rows otherwise than Pillow does, and enlarging can turn that into
  // two levels. Among few sums, that may be more samples than the tolerance allows.
  constexpr int fewest_sums = 4096;
  const bool spreads_roundings = axes.y.opencv == 0 && axes.y.target > axes.y.source;
  const bool keeps_roundings = copies_axis(&axes.y);
  if ((spreads_roundings || keeps_roundings) && axes.y.source * axes.x.target < fewest_sums) return {};

  const auto x = std::make_shared<const BandedAxis>(axes.x, input.channels(), 32, 32, 8);
  const auto y = std::make_shared<const BandedAxis>(axes.y, 1, 16, 16, 1);
  std::vector<kernel::Variant> variants;
  if (auto warps = tensor_warps(x, y, situation)) variants.push_back(std::move(*warps));
  // A copy in shared memory pays where wide kernels read each sample several times and the matrices stay in registers.
  const bool strips_first = !has_few_steps(*x, *y) && x->steps <= 8;
  if (auto strips = tensor_strips(x, y, situation)) {
    variants.insert(strips_first ? variants.begin() : variants.end(), std::move(*strips));
  }
  if (auto teams = tensor_teams(axes.x, y, situation)) {
    variants.insert(suits_teams(axes) ? variants.begin() : variants.end(), std::move(*teams));
  }
  return variants;
}

}  // namespace texflow::resize
