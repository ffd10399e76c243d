#include "runtime/planner/reach.hpp"

#include <algorithm>

#include "runtime/core/limits.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::planner {

Likeness Likeness::of_one(std::span<const Size> sizes, bool follow_parameters) {
  constexpr std::uint64_t large_pixels = 370'728;  // Where the size class of 2^19 begins.
  Likeness likeness{.follows_parameters = follow_parameters};
  Size longest;
  std::uint64_t most_pixels = 0;
  for (const Size size : sizes) {
    longest = {std::max(longest.width, size.width), std::max(longest.height, size.height)};
    most_pixels = std::max(most_pixels, pixel_count(size));
    likeness.large = likeness.large || pixel_count(size) >= large_pixels;
    likeness.outsized = likeness.outsized || std::max(size.width, size.height) > limits::usual_side ||
                        pixel_count(size) > limits::usual_pixels;
  }
  // From a flat image to a tall one or back, a kernel for any sizes may take the product of their long sides.
  constexpr std::uint64_t harmless_product = 1 << 22;
  likeness.outsized = likeness.outsized || pixel_count(longest) > std::max(harmless_product, 16 * most_pixels);
  return likeness;
}

ReachRule::ReachRule(const graph::Description& graph, const Settings& settings) : settings_(settings) {
  for (const graph::Vertex& vertex : graph.vertices) {
    if (!vertex.stage) continue;
    gains_from_sizes_ = gains_from_sizes_ || vertex.stage->gains_from_sizes();
    splits_by_sizes_ = splits_by_sizes_ || vertex.stage->splits_by_sizes();
  }
}

void ReachRule::settle(Request& request, const Likeness& likeness) const {
  using enum Reach;
  const bool is_prepared = !settings_.prepared.empty();
  // Whether a plan is fitted must not change a byte under `reproducible`, and it does change the arithmetic.
  const bool may_fit = likeness.same_sizes && !likeness.follows_parameters && !settings_.reproducible && !is_prepared;
  const bool repays = splits_by_sizes_ || (gains_from_sizes_ && settings_.fit.value_or(likeness.large));
  request.fitted = likeness.outsized || (may_fit && repays);
  request.reach = request.fitted                                        ? exact
                  : is_prepared || (request.batched && !likeness.large) ? any
                  : likeness.same_classes                               ? size_class
                                                                        : large;
  if (!is_prepared || request.fitted) return;
  const auto serves = [&](const Request& built) { return built.serves_views(request); };
  request.forgo_textures();
  if (std::ranges::none_of(settings_.prepared, serves)) request.forgo_alignment();
}

}  // namespace texflow::planner
