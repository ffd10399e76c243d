#include <texflow/lookup.hpp>

#include "filters/catalog/declaration.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Lut3d::Method> = "linear|tetrahedral";

void declare_lookup(std::vector<StageDeclaration>& stages) {
  Declare<Lut> lut(stages, "lut", Role::colour, "Passes each channel through a curve. Give table or file.");
  stages.back().defaults = Lut::Options{.keep_alpha = true};  // One pipeline meets files with and without alpha.
  lut.key("table", &Lut::Options::table,
          "Entries from black to white, joined by straight lines: one curve, or one for each channel.", Units::pixel)
      .key("file", &Lut::Options::file, "A .cube file with a 1D table.")
      .key("keep_alpha", &Lut::Options::keep_alpha, "A single curve leaves alpha alone. In C++ the default is false.")
      .channels_apart([](const Lut::Options& options) { return options.table.size() == 1; })
      .example("lut table=0,48,128,208,255")
      .reference(
          "cv::LUT, identical for 256 entries on 8 bits; otherwise a double-precision model, within 1 level. Values "
          "beyond the table take its ends, and a NaN takes its first entry.");
  Declare<Lut3d>(stages, "lut3d", Role::colour,
                 "Grades red, green and blue through a 3D table, and leaves alpha alone.")
      .key("file", &Lut3d::Options::file, "A .cube file. A 1D table in it runs first, as a shaper. Required.")
      .key("method", &Lut3d::Options::method, "Between a cell's 8 corners, or between 4, which keeps greys grey.")
      .example("color to=rgb | lut3d file=data/luts/warm.cube method=tetrahedral")
      .reference(
          "a double-precision model, within 1 level. Values beyond the table take its ends, and a NaN takes the lower "
          "one.");
}

}  // namespace texflow::text
