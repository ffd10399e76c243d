// Samples as files store them: few bits, palettes, and numbers wider than any pixel format.
#pragma once

#include <texflow/io/contents.hpp>

namespace texflow::io {

/// As the format itself has them.
StoredSamples natural_samples(Format format);

/// Whether each sample is spread over the channels of a pixel.
inline bool is_wide(const Frame& frame) { return frame.exact && frame.stored.bits > 16; }
/// 1 or 3: of the samples of a pixel, those that are its colour.
int colour_samples(const Frame& frame);
/// With alpha and bands.
inline int samples_of_pixel(const Frame& frame) {
  return (is_wide(frame) ? 1 : channels_of(frame.format)) + frame.band_count;
}

/// A sample of 8 to 64 bits, little-endian.
double load_sample(const std::byte* from, StoredSamples as);
/// False if it does not hold the value.
bool store_sample(double value, StoredSamples as, std::byte* to);

/// Whether its samples were of a TIFF's type that no pixel format has, and were read by value.
bool was_widened(const Frame& frame);
/// A float that stands for the no-data value gives that back.
inline double with_all_digits(double sample, const Frame& frame) {
  return frame.no_data && sample == static_cast<float>(*frame.no_data) ? *frame.no_data : sample;
}
/// Forgets that type unless it still holds every sample.
void check_widened_samples(Frame& frame);

/// Whether that, or one of the next two, may decide by the pixels how the frame is stored.
bool storage_follows_pixels(const Frame& frame, FileFormat format);
/// Makes the frame `exact`, with its palette or its few bits, if they and the file format still hold every pixel.
void restore_indices(Frame& frame, FileFormat format);
/// Gives an `exact` frame as many bits, and its palette as many colours, as its samples need.
void cover_indices(Frame& frame);

}  // namespace texflow::io
