// 4:2:0 frames whose planes lie one below the other in a u8x1 image, as encoders and OpenCV have them.
#pragma once

#include <array>
#include <texflow/video.hpp>

namespace texflow::video {

enum class Plane : std::uint8_t { luma, both_chromas, first_chroma, second_chroma };

/// One plane of such a frame. `stage` begins any error.
Filter plane_of_frame(const std::string& stage, Plane plane);

/// The shares of red and blue in luma, in the order of `FromNv12::Standard`.
inline constexpr std::array<std::pair<double, double>, 3> luma_shares{
    {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}}};

/// Throws for options that name no matrix.
void check_matrix(std::string_view stage, FromNv12::Standard standard, FromNv12::Range range, FromNv12::Like like);

}  // namespace texflow::video
