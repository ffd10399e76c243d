// Resizing on tensor cores: the banded matrices, and when they apply.
#include <algorithm>

#include "filters/common/embedded.hpp"
#include "filters/common/mma.hpp"
#include "filters/resize/embedded.hpp"
#include "filters/resize/variants.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::resize {
namespace {

/// An axis cut into blocks of outputs, each of which reads `steps` runs of source samples.
struct BandedAxis {
  /// A block and a run are `side` samples long. Runs start at multiples of `alignment`.
  BandedAxis(const Axis& of, int channel_count, int side, int alignment) : axis(of), channels(channel_count) {
    const int samples = axis.target * channels;
    for (int first = 0; first < samples; first += side) {
      const Axis::Window last = axis.window((std::min(first + side, samples) - 1) / channels);
      starts.push_back(axis.window(first / channels).first * channels / alignment * alignment);
      steps = std::max(steps, divide_up((last.first + last.count) * channels - starts.back(), side));
    }
    const int latest = std::max(round_up(axis.source * channels, alignment) - steps * side, 0);
    for (int& start : starts) start = std::min(start, latest);
  }

  /// `place(block, output, input)` gives where the weight between two samples, counted within the block, belongs.
  template <class Place>
  [[nodiscard]] std::vector<std::uint32_t> matrices(int side, int per_step, double scale, Place place) const {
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
              (std::size_t{1} * block * steps + input / side) * per_step * 256 + place(sample % side, input % side);
          table[at / 2] |= half << at % 2 * 16;
        }
        ++pixel;
      }
    }
    return table;
  }

  Axis axis;
  int channels;
  std::vector<int> starts;
  int steps = 1;
};

// Source bytes count 2^-24 each, and these scales make up for that.
void set_matrices(const BandedAxis& x, const BandedAxis& y, kernel::Arguments& arguments) {
  arguments.set_int("steps", x.steps);
  arguments.set_int("depth", y.steps);
  arguments.set_table("lefts", x.starts);
  arguments.set_table("tops", y.starts);
  arguments.set_table("across", x.matrices(32, 4, 0x1p14, [](int output, int input) {
    const int row = output / 2 % 2 * 8 + output / 8 * 2 + output % 2;  // The inverse of common::sample_of_row.
    return (input / 4 % 2 * 2 + output / 4 % 2) * 256 + common::half_index({row, input / 8, input / 2 % 2, input % 2});
  }));
  arguments.set_table("down", y.matrices(16, 1, 0x1p10, [](int output, int input) {
    return common::half_index({output, input / 2 % 4, input / 8, input % 2});
  }));
}

}  // namespace

std::vector<kernel::Variant> tensor_variants(const Axes& axes, const kernel::Situation& situation) {
  const kernel::Operand& input = situation.inputs[0];
  const kernel::Operand& output = situation.output;
  if (!situation.device.has_integer_mma() || situation.reproducible || input.depth() != Depth::u8) return {};
  if (input.span(8) != 8 || output.span(8) != 8) return {};
  // The matrices take 64 bytes or more for each sample of a row, which a flat or narrow image does not repay.
  constexpr int longest_side = 1 << 15;
  if (std::max({axes.x.source, axes.x.target, axes.y.source, axes.y.target}) > longest_side) return {};
  // Rows and columns that no tap reaches would be loaded all the same.
  if (axes.x.step > 2 * axes.x.taps() || axes.y.step > 2 * axes.y.taps()) return {};

  const auto x = std::make_shared<const BandedAxis>(axes.x, input.channels(), 32, 8);
  const auto y = std::make_shared<const BandedAxis>(axes.y, 1, 16, 1);
  const bool rounds = is_fixed_point(axes, Depth::u8);
  // Pillow's kernels widen with the ratio, and a folder of photos must not compile one for each.
  const bool baked = std::max(x->steps, y->steps) <= (rounds ? 2 : 4);
  const auto variant = [&](Size warps, int tiles) {
    return kernel::Variant{
        .name = fmt::format("tensor_{}x{}", to_string(warps), tiles),
        .code = {.source = embedded::resize_tensor,
                 .uses = {embedded::mma},
                 .defines = {{"STEPS", baked ? x->steps : 0},
                             {"DEPTH", baked ? y->steps : 0},
                             {"ROUNDS", rounds},
                             {"ACROSS", warps.width},
                             {"TILES", tiles}},
                 .ports = {{.span = 8}},
                 .arguments = [x, y](kernel::Arguments& arguments) { set_matrices(*x, *y, arguments); }},
        .threads = 32 * warps.width * warps.height,
        .groups = {divide_up(output.row_samples(), 32 * warps.width),
                   divide_up(output.size.height, 16 * warps.height * tiles)},
        .span = 8};
  };
  return {variant({4, 1}, baked ? 4 : 1),
          variant({4, 1}, 2),
          variant({8, 1}, 1),
          variant({4, 2}, 1),
          variant({4, 1}, 8),
          variant({1, 4}, 1)};
}

}  // namespace texflow::resize
