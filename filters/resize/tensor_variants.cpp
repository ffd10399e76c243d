// Resizing on tensor cores: the banded matrices, and when they apply.
#include <algorithm>
#include <bit>
#include <numeric>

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
      ends.push_back((last.first + last.count) * channels);
      steps = std::max(steps, divide_up(ends.back() - starts.back(), side));
    }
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
  arguments.set_table("across", x.matrices(32, 4, 0x1p14, [](int output, int input) {
    const int row = output / 2 % 2 * 8 + output / 8 * 2 + output % 2;  // The inverse of common::sample_of_row.
    return (input / 4 % 2 * 2 + output / 4 % 2) * 256 + common::half_index({row, input / 8, input / 2 % 2, input % 2});
  }));
  arguments.set_table("down", y.matrices(16, 1, 0x1p10, [](int output, int input) {
    return common::half_index({output, input / 2 % 4, input / 8, input % 2});
  }));
}

struct TensorShape {
  int warps = 4;
  int kibibytes = 24;  ///< Of shared memory that a group aims at. 0 copies nothing.
  int max_held_steps = 4;
};

std::optional<kernel::Variant> tensor_variant(const std::shared_ptr<const BandedAxis>& x,
                                              const std::shared_ptr<const BandedAxis>& y,
                                              const kernel::Situation& situation, TensorShape shape) {
  const bool copies = shape.kibibytes > 0;
  const int span = situation.inputs[0].span(copies ? 16 : 8);
  const int warps = situation.output.span() == 12 ? shape.warps / 4 * 3 : shape.warps;
  const int corner = std::lcm(span, 8);
  const int spans = divide_up(x->longest_reach(warps, corner), span);
  if (copies ? spans > 32 * warps : span != 8) return {};

  // Four rows of 32 bytes are moved at once, and must lie in different banks.
  const auto spread = [](int words) { return round_up(words - 8, 16) + 8; };
  const int pitch = spread(spans * span / 4);
  const int overhang = std::max(x->longest_reach(warps, corner, 32) / 4 - pitch, 0);
  const auto words_for = [&](int tiles) {
    return tiles * 16 * spread(warps * 8) + (copies ? y->longest_reach(tiles, 1) * pitch + overhang : 0);
  };
  const Size blocks{static_cast<int>(x->starts.size()), static_cast<int>(y->starts.size())};
  const auto groups_for = [&](int tiles) {
    return Size{divide_up(blocks.width, warps), divide_up(blocks.height, tiles)};
  };
  int tiles = 1;
  while (tiles < 8 && words_for(tiles + 1) <= 256 * shape.kibibytes &&
         pixel_count(groups_for(tiles + 1)) >= 4U * situation.device.compute_units) {
    ++tiles;
  }

  // A folder of photos must not compile a kernel for each ratio, and OpenCL bakes the shared memory's size in.
  const int held = static_cast<int>(std::bit_ceil(std::max<unsigned>(x->steps, 2)));
  const int granule = situation.device.info.api == Api::cuda ? 1 : 256 * std::max(shape.kibibytes, 4);
  const int rounded =
      std::min<int>(round_up(words_for(tiles), granule), static_cast<int>(situation.device.max_shared_bytes / 4));
  const auto arguments = [=](kernel::Arguments& values) {
    values.set_int("tiles", tiles);
    values.set_int("spans", spans);
    values.set_int("pitch", pitch);
    set_matrices(*x, *y, values);
  };
  return kernel::Variant{.name = fmt::format("tensor_{}_{}k_{}", shape.warps, shape.kibibytes, shape.max_held_steps),
                         .code = {.source = embedded::resize_tensor,
                                  .uses = {embedded::mma},
                                  .defines = {{"STEPS", x->steps == 1                  ? 1
                                                        : held <= shape.max_held_steps ? held
                                                                                       : 0},
                                              {"ROUNDS", x->axis.like == Resize::Like::pillow},
                                              {"COPIES", copies},
                                              {"CORNER", corner}},
                                  .ports = {{.span = span}},
                                  .arguments = arguments},
                         .threads = 32 * warps,
                         .groups = groups_for(tiles),
                         .shared_words = std::max(rounded, words_for(tiles)),
                         .span = situation.output.span()};
}

}  // namespace

std::vector<kernel::Variant> tensor_variants(const Axes& axes, const kernel::Situation& situation) {
  const kernel::Operand& input = situation.inputs[0];
  if (!situation.device.has_integer_mma() || situation.reproducible || input.depth() != Depth::u8) return {};
  // The matrices take 64 bytes or more for each sample of a row, which a flat or narrow image does not repay.
  constexpr int longest_side = 1 << 15;
  if (std::max({axes.x.source, axes.x.target, axes.y.source, axes.y.target}) > longest_side) return {};
  // Rows and columns that no tap reaches would be loaded all the same.
  if (axes.x.step > 2 * axes.x.taps() || axes.y.step > 2 * axes.y.taps()) return {};

  const auto x = std::make_shared<const BandedAxis>(axes.x, input.channels(), 32, 8);
  const auto y = std::make_shared<const BandedAxis>(axes.y, 1, 16, 1);
  std::vector<kernel::Variant> variants;
  for (const TensorShape shape :
       {TensorShape{4, 24, 4}, {4, 16, 4}, {4, 40, 8}, {8, 32, 4}, {8, 56, 4}, {4, 100, 8}, {4, 0, 0}}) {
    if (auto variant = tensor_variant(x, y, situation, shape)) variants.push_back(std::move(*variant));
  }
  return variants;
}

}  // namespace texflow::resize
