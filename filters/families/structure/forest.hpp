// The union-find that Canny's edges and components share. forest.cl describes its memory.
#pragma once

#include "filters/common/collective.hpp"

namespace texflow::structure {

/// Of the image with a bit for each pixel, 32 in a word.
Size bits_size(std::span<const kernel::Operand> inputs);

/// Joins the set bits into trees. If the bits have a second channel, that marks seeds, and a root says whether its tree
/// has one. Otherwise the roots are numbered.
Node grow_forest(const Node& bits, bool diagonal);

/// A pass with a thread for each word of its first input, the bits, that reads their forest as its second.
kernel::Variant forest_reader(std::string name, Source source);

}  // namespace texflow::structure
