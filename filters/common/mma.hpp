// Lays matrices out as tensor cores take them. mma.cl has the kernels' side.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/core/numbers.hpp"

namespace texflow::common {

/// One value of a lane's part of a 16-row matrix. It meets value `place` of word `word` in the `b` of the lanes with
/// the same `quad_lane`, so a kernel may give the depths any meaning.
struct MatrixSlot {
  int row = 0;
  int quad_lane = 0;  ///< lane % 4
  int word = 0;       ///< 0 or 1
  int place = 0;      ///< 0 to 3 for bytes; 0 or 1 for halves.
};

/// Appends one matrix of `Value`s, which are bytes or halves' bits.
template <class Value, class ValueAt>
void append_matrix(std::vector<std::uint32_t>& table, ValueAt value_at) {
  constexpr int bits = 8 * sizeof(Value);
  for (int lane = 0; lane < 32; ++lane) {
    for (int reg = 0; reg < 4; ++reg) {
      std::uint32_t packed = 0;
      for (int place = 0; place < 32 / bits; ++place) {
        const Value value = value_at(MatrixSlot{lane / 4 + reg % 2 * 8, lane % 4, reg / 2, place});
        packed |= std::uint32_t{value} << place * bits;
      }
      table.push_back(packed);
    }
  }
}

/// The pitch in shared memory for rows of this many words. A warp moves four rows of 32 bytes at once, and they must
/// lie in different banks.
constexpr int fragment_pitch(int words) { return round_up(words - 8, 16) + 8; }

/// Where a slot lies among the 256 halves of a matrix.
constexpr int half_index(MatrixSlot slot) {
  return (slot.row % 8 * 4 + slot.quad_lane) * 8 + (slot.word * 2 + slot.row / 8) * 2 + slot.place;
}

/// A pass along rows followed by one down columns gives 32 samples from two matrices. This order of their rows leaves
/// each lane with 8 samples in a row at the end.
constexpr int sample_of_row(int matrix, int row) { return row % 8 / 2 * 8 + (2 * matrix + row / 8) * 2 + row % 2; }

}  // namespace texflow::common
