#include "filters/families/rank/rank_stage.hpp"

#include <algorithm>

#include "filters/families/rank/embedded.hpp"

namespace texflow::rank {

kernel::Variant RankStage::key_variant(std::string_view name, Source source, const kernel::Situation& situation,
                                       int thread_rows) const {
  const int words = common::common_span(situation) % 3 == 0 ? key_words * 3 / 4 : key_words;
  const kernel::Block block{words * 4 / sample_bytes(situation.output.depth()), key_bands * thread_rows};
  kernel::Variant variant = block_variant(fmt::format("{}_{}", name, thread_rows), source, situation, block);
  variant.threads = words * key_bands;
  variant.code.uses.push_back(embedded::rank_keys);
  return variant;
}

std::vector<int> RankStage::column_heights(const kernel::Situation& situation, std::vector<int> heights) {
  // A CPU's compiler is slow on long unrolled columns, and they gain it little.
  if (situation.device.is_cpu()) return {std::ranges::min(heights)};
  return heights;
}

}  // namespace texflow::rank
