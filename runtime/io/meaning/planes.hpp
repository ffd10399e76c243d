// Runs of a frame's rows.
#pragma once

#include <texflow/io/contents.hpp>

namespace texflow::io {

/// Of the image, and then of each band.
using Planes = std::vector<Image>;

Format band_format(const Frame& frame);
Planes new_planes(const Frame& frame, Size size);
Planes planes_of(const Frame& frame);
void set_planes(Frame& frame, const Planes& planes);

/// These share pixels, and do not keep them alive.
Image borrowed_rows(const Image& image, int top, int count);
Planes borrowed_rows(const Planes& planes, int top, int count);
/// Throws unless the view is packed host memory of this width and format.
Image borrowed(const View& rows, int width, Format format);

/// All that says what the samples are, which is cheap to copy: no pixels, no colour space and no metadata.
Frame without_labels(const Frame& frame);

}  // namespace texflow::io
