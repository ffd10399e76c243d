// One side of a reprojection: how its image lays out directions.
#pragma once

#include <array>
#include <texflow/warp.hpp>

#include "filters/families/warp/camera.hpp"
#include "runtime/kernel/arguments.hpp"

namespace texflow::warp {

constexpr bool is_camera(Projection projection) {
  return projection == Projection::perspective || projection == Projection::fisheye;
}

class ProjectedImage {
 public:
  enum class Side : std::uint8_t { input, result };

  /// Checks the options that describe this side.
  ProjectedImage(const Reproject::Options& options, Side side);

  /// Throws if the projection cannot have this size.
  void check(Size size) const;
  /// The pixels in a quarter turn at this size, and the size that has so many.
  [[nodiscard]] double quarter_turn(Size size) const;
  [[nodiscard]] Size size_with(double quarter_turn) const;

  /// Gives what reproject_landing.cl needs of an input, or reproject_beam.cl of a result.
  void write(kernel::Arguments& arguments, Size size) const;

 private:
  [[nodiscard]] const char* name(const char* of_input, const char* of_result) const {
    return side_ == Side::input ? of_input : of_result;
  }
  [[nodiscard]] Camera plane(const kernel::Arguments& arguments, Size size) const;
  [[nodiscard]] std::array<double, 4> terms(const kernel::Arguments& arguments) const;
  [[nodiscard]] double checked_fov(double degrees) const;

  Side side_;
  Projection projection_;
  Number fov_;
  Numbers camera_;
  Numbers distortion_;
};

}  // namespace texflow::warp
