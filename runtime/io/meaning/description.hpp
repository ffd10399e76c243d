// TIFF's description, in which ImageJ, tifffile and OME state the shape and the scale of a stack.
#pragma once

#include "runtime/io/containers/account.hpp"
#include "runtime/io/meaning/mapping.hpp"

namespace texflow::io {

/// How many slices it claims for a file that has one directory, of this width, height and samples a pixel.
std::uint64_t slices_in_one_directory(std::string_view description, std::uint64_t width, std::uint64_t height,
                                      std::uint64_t samples);

/// Whether it gives the resolution a unit, so that the resolution measures the subject.
bool names_a_unit(std::string_view description);

void move_description(Fields& image, const Movement& movement, Losses& losses);
/// Drops a range of values.
void revalue_description(Fields& image);
/// Takes all the fields of a page that is being written, and states its type of sample.
void retype_description(Fields& page);
/// Removes what is not true of the frame at `index`, as it will be written.
void fit_description(Contents& contents, std::size_t index, FileFormat format, Losses& losses);

}  // namespace texflow::io
