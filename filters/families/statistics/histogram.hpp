#pragma once

#include <texflow/statistics.hpp>

namespace texflow::statistics {

/// 256 or 65,536. Throws for other depths than u8 and u16.
int levels_of(std::string_view stage, Format format);

/// OpenCV's tiles. Unless they divide both sides, they are a pixel larger than they must be along a side that they do.
Size tile_size(Size image, Size tiles);

/// A row with the count of each level, for each of the first `channels` channels of each tile. Tiles that pass the
/// image's edge count its reflection.
Node level_counts(const char* stage, const Node& image, int channels, Size tiles = {1, 1});

}  // namespace texflow::statistics
