// Table lookups. Values beyond a table's ends take those ends, and NaN takes the lower one.
#pragma once

#include <filesystem>
#include <texflow/graph.hpp>

namespace texflow {

/// Passes each channel through a curve. A curve's entries lie evenly from black to white, with straight lines between
/// them, so 256 entries on an 8-bit image are `cv::LUT`. Give `table` or `file`.
class TEXFLOW_API Lut : public Filter {
 public:
  struct Options {
    /// In the result's own units: one curve for all channels, or one for each, all of one length. Alpha needs none.
    std::vector<std::vector<double>> table{};
    std::filesystem::path file{};  ///< A .cube file with a 1D table, for red, green and blue.
    bool keep_alpha = false;       ///< A single curve skips the last of 2 or 4 channels. Text has it on.
    std::optional<Depth> to{};     ///< The result's depth. Default: the input's.
  };
  explicit Lut(const Options& options);
};

/// Passes red, green and blue through a colour cube, and leaves alpha alone. Give `table` or `file`.
class TEXFLOW_API Lut3d : public Filter {
 public:
  /// How a colour between nodes is interpolated.
  enum class Method : std::uint8_t {
    linear,       ///< Between the 8 corners of a cell.
    tetrahedral,  ///< Between 4 of them. Greys depend on grey nodes alone.
  };
  struct Options {
    std::vector<float> table{};    ///< N^3 triples on a scale of 0 to 1; red changes fastest and blue slowest.
    std::filesystem::path file{};  ///< A .cube file. A 1D table in it runs first, as a shaper.
    Method method = Method::linear;
  };
  explicit Lut3d(const Options& options);
};

}  // namespace texflow
