// Brings contents to what a file format holds, and names what that costs.
#pragma once

#include <cmath>
#include <texflow/io/codecs.hpp>

#include "runtime/io/containers/account.hpp"

namespace texflow::io {

/// Gives a frame the size and the format of the pixels that will be written, where `follow` has not.
void adopt_pixels(Contents& contents, std::size_t index, Size size, Format format);

/// All that needs no pixels: it goes by each frame's `size`, `format` and `band_count`. Throws if they are refused.
void fit_header(Contents& contents, const EncodeOptions& options, Losses& losses);
void fit_metadata(Contents& contents, std::size_t index, FileFormat format, Losses& losses);

/// Leaves a label that the format holds: a profile for its channels, or code points in PNG and AVIF.
void fit_label(Frame& frame, FileFormat format);
bool is_tone_mapped(const Frame& frame, const FormatFacts& facts);

/// The samples of a frame that no unsigned format holds.
class Clipping {
 public:
  /// Of some or all of its rows, which go into this format.
  void add(const Frame& rows, Format format);
  /// Throws if they are all that the picture shows.
  void name(Losses& losses) const;

 private:
  double white_ = 1;
  float slack_ = 0;
  bool any_ = false;
  std::array<float, 3> least_{INFINITY, INFINITY, INFINITY};
  std::array<float, 3> most_{-INFINITY, -INFINITY, -INFINITY};
};

/// What `fit_pixels` does to the pixels, for some or all of a frame's rows.
void fit_samples(Frame& frame, const EncodeOptions& options, bool animated, Clipping& clipping, Losses& losses);
/// After `fit_header`. It gives the frame new pixels, and never changes those it had.
void fit_pixels(Frame& frame, const EncodeOptions& options, bool animated, Losses& losses);

/// `options.subsampling`, with `automatic` decided.
Subsampling chosen_subsampling(const EncodeOptions& options);
/// Of a sample in an AVIF file.
int avif_bits(const Frame& frame, const EncodeOptions& options);

}  // namespace texflow::io
