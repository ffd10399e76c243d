// Stages whose groups measure or connect a whole image, and the values that they make.
#pragma once

#include "runtime/graph/description.hpp"
#include "runtime/kernel/footprint.hpp"

namespace texflow::common {

/// Of every collective kernel; collective.cl counts on it.
inline constexpr int group_threads = 256;
/// The shared memory that the `group_` functions of collective.cl take.
inline constexpr int group_words = 2 * (group_threads + 16);
/// A number of a value is the sum of a column of floats, the nearest first.
inline constexpr int value_rows = 3;

/// The result's size, from the inputs'.
using SizeRule = std::function<Size(std::span<const kernel::Operand>)>;
SizeRule always(Size size);
SizeRule like_input(std::size_t input);

/// For a statistic that can be gathered strip by strip.
using FootprintRule = std::function<std::optional<kernel::Footprint>(const kernel::Situation&)>;

/// Adds a stage whose passes are launched in turn on one result. A pass is named as a stage would be, and needs no
/// ports for the last inputs if it does not read them. Its text gets collective.cl.
Node add_collective(const std::vector<Node>& inputs, Format result, const SizeRule& size,
                    std::vector<kernel::Variant> passes, FootprintRule footprint = {});

/// The pass that sets an s32x1 result to 0.
kernel::Variant clearing_pass();
/// The arguments of a pass that is one group.
void one_group(kernel::Arguments& arguments);
/// Throws if 32 bits cannot number the pixels.
void check_countable(std::string_view stage, Size size);

}  // namespace texflow::common
