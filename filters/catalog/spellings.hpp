// What OpenCV and Pillow call texflow's stages, keys and choices.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace texflow::text {

enum class NameKind : std::uint8_t { stage, key, choice };

/// The place among `names` of the one that `typed` is, or is another spelling of: `cv2.INTER_CUBIC` or `bicubic` for
/// `cubic`. Letter case, `_` and `-` do not count.
std::optional<std::size_t> find_spelled(NameKind kind, std::string_view typed, const std::vector<std::string>& names);

/// Whether only OpenCV calls a method so. Whoever does expects its arithmetic.
bool is_opencv_method(std::string_view typed);

}  // namespace texflow::text
