#include "filters/families/warp/camera.hpp"

#include "filters/common/options.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::warp {

void check_camera(std::string_view stage, std::string_view option, const Numbers& camera) {
  const std::vector<double>& v = camera.initial();
  require(v.size() == 4 || v.size() == 9, "{}: {} takes fx,fy,cx,cy or a 3x3 matrix, not {} numbers", stage, option,
          v.size());
  common::check_finite(stage, option, v);
  if (camera.parameter()) return;
  require(v.size() == 4 || (v[3] == 0 && v[6] == 0 && v[7] == 0 && v[8] == 1),
          "{}: {} as a matrix must be fx,skew,cx;0,fy,cy;0,0,1", stage, option);
  require(camera_of(v).fx != 0 && camera_of(v).fy != 0, "{}: the focal lengths of {} must not be 0", stage, option);
}

}  // namespace texflow::warp
