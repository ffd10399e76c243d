#include "filters/families/warp/projection.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "filters/common/options.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::warp {
namespace {

using std::numbers::pi;

/// Each face's column and row are a hexadecimal digit, with the first face's lowest.
struct CubeLayout {
  Size cells;
  int columns, rows;
};
constexpr std::array cube_layouts{CubeLayout{{3, 2}, 0x210210, 0x111000}, CubeLayout{{6, 1}, 0x543210, 0},
                                  CubeLayout{{2, 3}, 0x101010, 0x221100}, CubeLayout{{1, 6}, 0, 0x543210},
                                  CubeLayout{{4, 3}, 0x311102, 0x112011}};

const CubeLayout& cube_layout(Size size) {
  for (const CubeLayout& layout : cube_layouts) {
    const int side = size.width / layout.cells.width;
    if (size == Size{side * layout.cells.width, side * layout.cells.height}) return layout;
  }
  fail(ErrorKind::invalid_argument,
       "reproject: a cubemap is square faces, 3 by 2, 6 by 1, 2 by 3, 1 by 6 or a cross of 4 by 3, and {} is not",
       to_string(size));
}

int cube_side(Size size) { return size.width / cube_layout(size).cells.width; }

double fisheye_radius(const std::array<double, 4>& k, double angle) {
  const double s = angle * angle;
  return angle * (1 + s * (k[0] + s * (k[1] + s * (k[2] + s * k[3]))));
}

/// Beyond this angle the model folds back over the picture.
double widest_angle(const std::array<double, 4>& k) {
  constexpr int steps = 360;
  int step = k == std::array<double, 4>{} ? steps : 1;
  while (step < steps && fisheye_radius(k, pi * (step + 1) / steps) > fisheye_radius(k, pi * step / steps)) ++step;
  return pi * step / steps;
}

}  // namespace

ProjectedImage::ProjectedImage(const Reproject::Options& options, Side side)
    : side_(side),
      projection_(side == Side::input ? options.from : options.to),
      fov_(projection_ == Projection::fisheye ? 180 : 90),
      camera_(side == Side::input ? options.camera : options.new_camera),
      distortion_(side == Side::input ? options.distortion : options.new_distortion) {
  const char* image = name("input", "result");
  const char* camera = name("camera", "new_camera");
  const char* distortion = name("distortion", "new_distortion");
  require(projection_ <= Projection::fisheye, "reproject: {} must be perspective, equirect, cubemap or fisheye",
          name("from", "to"));

  std::optional<Number> fov = is_camera(options.to) == (side == Side::result) ? options.fov : std::nullopt;
  if (side == Side::input && options.from_fov) {
    require(!fov, "reproject: fov and from_fov both describe the input here; give one");
    fov = options.from_fov;
  }
  const bool has_camera = !camera_.initial().empty();
  require(is_camera(projection_) || !(fov || has_camera),
          "reproject: the {} sees all around, so it has no {}; only a perspective or a fisheye has", image,
          fov ? "field of view" : camera);
  require(!(fov && has_camera), "reproject: the {} takes a field of view or {}, not both", image, camera);
  if (has_camera) check_camera("reproject", camera, camera_);
  if (fov) common::check_number("reproject", "fov", *fov);
  if (fov) fov_ = fov->parameter() ? *fov : Number(checked_fov(fov->initial()));

  const std::size_t terms = distortion_.initial().size();
  require(terms == 0 || projection_ == Projection::fisheye,
          "reproject: {} is for a fisheye {}; undistort corrects a perspective", distortion, image);
  require(terms <= 4, "reproject: {} takes at most 4 numbers, not {}", distortion, terms);
  common::check_finite("reproject", distortion, distortion_.initial());
}

double ProjectedImage::checked_fov(double degrees) const {
  if (projection_ == Projection::fisheye) {
    require(degrees > 0 && degrees <= 360, "reproject: a fisheye's fov must be above 0 and at most 360, not {}",
            degrees);
  } else {
    require(degrees > 0 && degrees < 180, "reproject: a perspective's fov must be between 0 and 180, not {}", degrees);
  }
  return degrees;
}

void ProjectedImage::check(Size size) const {
  if (projection_ == Projection::cubemap) cube_layout(size);
}

double ProjectedImage::quarter_turn(Size size) const {
  switch (projection_) {
    case Projection::equirect: return size.width / 4.0;
    case Projection::cubemap: return cube_side(size);
    case Projection::fisheye: return size.width / 2.0;
    default: return size.width;
  }
}

Size ProjectedImage::size_with(double quarter_turn) const {
  const int side = static_cast<int>(std::ceil(quarter_turn));
  switch (projection_) {
    case Projection::equirect: return {4 * side, 2 * side};
    case Projection::cubemap: return {3 * side, 2 * side};
    case Projection::fisheye: return {2 * side, 2 * side};
    default: return {side, side};
  }
}

std::array<double, 4> ProjectedImage::terms(const kernel::Arguments& arguments) const {
  std::array<double, 4> all{};
  std::ranges::copy(arguments.values(distortion_), all.begin());
  return all;
}

Camera ProjectedImage::plane(const kernel::Arguments& arguments, Size size) const {
  if (!camera_.initial().empty()) return camera_of(arguments.values(camera_));
  if (projection_ == Projection::cubemap) size.width = size.height = cube_side(size);
  const double cx = (size.width - 1) / 2.0, cy = (size.height - 1) / 2.0;
  if (projection_ == Projection::equirect) return {size.width / (2 * pi), size.height / pi, cx, cy, 0};
  const double half = checked_fov(arguments.value(fov_)) * pi / 360;
  const double edge = projection_ == Projection::fisheye ? fisheye_radius(terms(arguments), half) : std::tan(half);
  return {size.width / (2 * edge), size.width / (2 * edge), cx, cy, 0};
}

void ProjectedImage::write(kernel::Arguments& arguments, Size size) const {
  const auto [fx, fy, cx, cy, skew] = plane(arguments, size);
  if (side_ == Side::input) {
    arguments.set_array("from_plane", std::array{fx, fy, cx, cy, skew});
  } else {
    arguments.set_array("to_plane", std::array{1 / fx, 1 / fy, cx, cy, -skew / fx});
  }
  if (projection_ == Projection::fisheye) {
    arguments.set_array(name("from_terms", "to_terms"), terms(arguments));
    arguments.set_float(name("from_widest", "to_widest"), widest_angle(terms(arguments)));
  } else if (projection_ == Projection::cubemap) {
    arguments.set_int(name("from_side", "to_side"), cube_side(size));
    arguments.set_int(name("from_columns", "to_columns"), cube_layout(size).columns);
    arguments.set_int(name("from_rows", "to_rows"), cube_layout(size).rows);
  }
}

}  // namespace texflow::warp
