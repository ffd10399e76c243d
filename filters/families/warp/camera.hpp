// A camera's intrinsics, as options give them: fx,fy,cx,cy or a 3x3 matrix.
#pragma once

#include <string_view>
#include <texflow/parameter.hpp>

namespace texflow::warp {

struct Camera {
  double fx, fy, cx, cy, skew;
};

inline Camera camera_of(const std::vector<double>& v) {
  return v.size() == 4 ? Camera{v[0], v[1], v[2], v[3], 0} : Camera{v[0], v[4], v[2], v[5], v[1]};
}

void check_camera(std::string_view stage, std::string_view option, const Numbers& camera);

}  // namespace texflow::warp
