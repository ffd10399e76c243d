// OpenCV's common arguments in texflow's terms. Each conversion throws if texflow has no such thing.
#pragma once

#include "filters/faces/calls/functions.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::calls {

inline constexpr int border_isolated = 16;

/// Ignores `BORDER_ISOLATED`.
Border border_of(int border_type);
/// Up to `pixels` into a ROI's parent, unless the border is isolated.
Margin reach_of(int border_type, double pixels);
/// The same for a filter with this window.
Margin window_reach(int border_type, double width, double height);
Point anchor_in(Size window, Point anchor);

/// What `Call::build` must give for `Call::depth`, or nothing to keep the source's.
std::optional<Depth> depth_for(int code);
/// The same for a filter that refuses s32.
Depth float_depth_for(int code, const Given& given);

/// One for each channel of the source.
Numbers channel_values(const Scalar& scalar, const Given& given);

/// Throws unless it has numbers, in one channel. `what` names it.
void check_matrix(const Matrix& matrix, std::string_view what);
std::vector<std::vector<double>> rows_of(const Matrix& matrix);

}  // namespace texflow::calls
