// Between a picture's samples and linear light, by sRGB's curve or by a table of another.
#pragma once

#include <texflow/graph.hpp>

namespace texflow::text {

class Light {
 public:
  /// See `Treatment::curve`. Throws if the curve falls, or is flat.
  explicit Light(std::vector<double> curve);

  /// Floats on which white is 1.
  [[nodiscard]] Filter decoding() const;
  [[nodiscard]] Filter encoding(Depth to) const;
  /// The light of one sample on which white is 1.
  [[nodiscard]] double of(double sample) const;

 private:
  [[nodiscard]] double sample_for(double light) const;

  std::vector<double> curve_;  // Ends at 1.
};

}  // namespace texflow::text
