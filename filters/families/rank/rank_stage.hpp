#pragma once

#include "filters/common/sliding_window.hpp"

namespace texflow::rank {

class RankStage : public common::SlidingStage {
 public:
  [[nodiscard]] bool is_exact(const kernel::Situation& /*situation*/) const override { return true; }

 protected:
  using SlidingStage::SlidingStage;

  /// A variant that works on the keys of rank_keys.cl, in which each thread takes a column of words.
  [[nodiscard]] kernel::Variant key_variant(std::string_view name, Source source, const kernel::Situation& situation,
                                            int thread_rows) const;

  /// Those of these heights for such columns, given the best first, that are worth trying on the device.
  static std::vector<int> column_heights(const kernel::Situation& situation, std::vector<int> heights);

  static constexpr int key_words = 64;
  static constexpr int key_bands = 4;
};

}  // namespace texflow::rank
