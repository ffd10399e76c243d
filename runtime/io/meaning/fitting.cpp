#include "runtime/io/meaning/fitting.hpp"

#include "runtime/core/numbers.hpp"
#include "runtime/io/meaning/colour.hpp"
#include "runtime/io/meaning/exact.hpp"
#include "runtime/io/meaning/pixels.hpp"
#include "runtime/io/meaning/profiles.hpp"

namespace texflow::io {
namespace {

/// The `white` that counts, or 0.
double stated_white(const Frame& frame) { return is_unsigned(frame.format) ? 0 : frame.white; }

Format written_format(const Frame& frame, const EncodeOptions& options) {
  const double white = stated_white(frame);
  const bool from_8_bits = white > 1 && white <= 255 && options.format != FileFormat::tiff;
  const Format format =
      stored_format(options.format, from_8_bits ? make_format(Depth::u8, channels_of(frame.format)) : frame.format);
  const auto [red, green, blue] = options.background;
  const bool flattens_grey = format == Format::u8x1 && has_alpha(frame.format);
  return flattens_grey && (red != green || red != blue) ? Format::u8x3 : format;
}

void check_exact(const Frame& frame, const FormatFacts& facts) {
  const bool fits_png =
      !is_wide(frame) && is_unsigned(frame.format) && (frame.palette.empty() || frame.format == Format::u8x1);
  require(facts.format == FileFormat::tiff || (facts.labels && fits_png), "{} would change {} labels; write them as {}",
          facts.name, is_wide(frame) ? fmt::format("{}-bit", frame.stored.bits) : std::string(to_string(frame.format)),
          fits_png ? "PNG or TIFF" : "TIFF");
  const bool indexed = frame.format == Format::u8x1 || frame.format == Format::u16x1;
  require(frame.palette.empty() || (indexed && frame.palette.size() <= std::size_t{1} << 8 * pixel_bytes(frame.format)),
          "a palette needs u8x1 or u16x1 indices, and no more colours than they can name");
  require(!is_wide(frame) || (depth_of(frame.format) == Depth::u16 &&
                              8 * pixel_bytes(frame.format) == frame.stored.bits && frame.stored.bits != 48),
          "exact samples of {} bits cannot be {} pixels", frame.stored.bits, to_string(frame.format));
}

void check_frame(const Frame& frame, const FormatFacts& facts) {
  require(frame.size.width > 0 && frame.size.height > 0, "the image is empty");
  if (std::max(frame.size.width, frame.size.height) > facts.longest_side) {
    fail(ErrorKind::limit, "{} is beyond {}'s limit of {} pixels a side", to_string(frame.size), facts.name,
         facts.longest_side);
  }
  require(frame.band_count == 0 || facts.bands,
          "{} cannot hold its {} bands, of which {} not colour or alpha; write TIFF", facts.name,
          samples_of_pixel(frame), frame.band_count == 1 ? "1 is" : fmt::format("{} are", frame.band_count));
  require(samples_of_pixel(frame) <= 0xffff, "TIFF holds at most 65535 bands");
  require(frame.seconds >= 0 && frame.seconds < 1e9, "a frame cannot last {} seconds", frame.seconds);
  if (frame.exact) check_exact(frame, facts);
}

void name_lost_depth(const Frame& frame, const EncodeOptions& options, Losses& losses) {
  const FormatFacts& facts = facts_of(options.format);
  const Format format = written_format(frame, options);
  const int kept = options.format == FileFormat::avif && depth_of(format) == Depth::u16 ? avif_bits(frame, options)
                                                                                        : natural_samples(format).bits;
  const double white = stated_white(frame);
  if (frame.exact && is_hdr(frame.colour) && !facts.hdr) lose(losses, Loss::Kind::content, "its label as HDR");
  if (is_tone_mapped(frame, facts)) {
    lose(losses, Loss::Kind::depth, "its HDR range, which is tone-mapped");
  } else if (is_float(depth_of(frame.format)) && !is_float(depth_of(format)) && white <= 1) {
    lose(losses, Loss::Kind::depth, fmt::format("its float samples, which become {} bits", kept));
  } else if (options.format != FileFormat::tiff && depth_of(frame.format) != Depth::u8 && (white == 0 || white > 255)) {
    const int had = frame.stored.bits > 8 && frame.stored.bits < 16      ? frame.stored.bits
                    : depth_of(frame.format) == Depth::s32 && white == 0 ? 32
                                                                         : 16;
    if (had > kept) lose(losses, Loss::Kind::depth, fmt::format("{} of its {} bits a sample", had - kept, had));
  }
}

void check_tiff_options(const EncodeOptions& options) {
  require(options.compression <= Compression::jpeg, "{} is no compression", static_cast<int>(options.compression));
  require(options.tile >= 0 && options.tile <= 4096 && options.tile % 16 == 0,
          "a tile's side must be a multiple of 16, up to 4096, not {}", options.tile);
  require(!options.lossless || options.compression != Compression::jpeg, "JPEG compression cannot be lossless");
}

void fit_to_jpeg_compression(Frame& frame, const EncodeOptions& options) {
  require((frame.format == Format::u8x1 || frame.format == Format::u8x3) && frame.band_count == 0 && !frame.exact &&
              !frame.no_data,
          "JPEG compression takes 8-bit grey or RGB, without alpha, further bands, labels or a no-data value");
  const int widest = facts_of(FileFormat::jpeg).longest_side;
  require(frame.size.width <= widest || options.tile > 0 || options.pyramid,
          "JPEG compression takes strips of up to {} pixels; write tiles", widest);
  frame.palette.clear();
  frame.stored = {};
}

bool is_opaque(const Image& image, double opaque) {
  const std::size_t channels = channels_of(image.format());
  std::vector<float> row;
  for (int y = 0; y < image.size().height; ++y) {
    read_unit_row(image, y, row, opaque);
    for (std::size_t i = channels - 1; i < row.size(); i += channels) {
      if (row[i] < 1) return false;
    }
  }
  return true;
}

}  // namespace

bool is_tone_mapped(const Frame& frame, const FormatFacts& facts) {
  return !frame.exact &&
         (is_hdr(frame.colour) ? !facts.hdr : facts.format != FileFormat::tiff && is_linear_light(frame));
}

void Clipping::add(const Frame& rows, Format format) {
  white_ = stated_white(rows) != 0 ? stated_white(rows) : full_scale(depth_of(rows.format));
  slack_ = static_cast<float>(0.5 / full_scale(depth_of(format)));
  const float hole = rows.no_data ? static_cast<float>(*rows.no_data) / static_cast<float>(white_) : NAN;
  const std::size_t channels = channels_of(rows.format);
  std::vector<float> row;
  for (int y = 0; y < rows.image.size().height; ++y) {
    read_unit_row(rows.image, y, row, white_);
    for (std::size_t first = 0; first < row.size(); first += channels) {
      for (int c = 0; c < colour_channels(rows.format); ++c) {
        const float sample = row[first + c];
        if (sample == hole || (rows.no_data && std::isnan(sample))) continue;
        any_ |= !(sample >= -slack_ && sample <= 1 + slack_);
        least_[c] = std::min(least_[c], sample);
        most_[c] = std::max(most_[c], sample);
      }
    }
  }
}

void Clipping::name(Losses& losses) const {
  if (!any_) return;
  bool varies = false;
  bool shows = false;
  for (int c = 0; c < 3; ++c) {
    varies |= most_[c] > least_[c];
    shows |= std::clamp(most_[c], 0.0F, 1.0F) - std::clamp(least_[c], 0.0F, 1.0F) > slack_;
  }
  require(shows || !varies,
          "its values, {:.6g} to {:.6g}, would be clipped flat to the range of 0 to {:g}; write TIFF, or scale them",
          std::ranges::min(least_) * white_, std::ranges::max(most_) * white_, white_);
  lose(losses, Loss::Kind::content, fmt::format("its values outside 0 to {:g}, which are clipped", white_));
}

Subsampling chosen_subsampling(const EncodeOptions& options) {
  if (options.subsampling != Subsampling::automatic) return options.subsampling;
  return options.quality > 90 ? Subsampling::s444 : Subsampling::s420;
}

// More decoders take 10 bits than 12.
int avif_bits(const Frame& frame, const EncodeOptions& options) {
  return frame.stored.bits == 12 || (options.lossless && frame.stored.bits != 10) ? 12 : 10;
}

void adopt_pixels(Contents& contents, std::size_t index, Size size, Format format) {
  Frame& frame = contents.frames[index];
  frame.format = format;
  if (size == frame.size) return;
  const int shrink = std::max(frame.shrink, 1);
  const bool only_shrunk = size == Size{divide_up(frame.size.width, shrink), divide_up(frame.size.height, shrink)};
  follow(contents, index, {size, only_shrunk ? std::optional(scaling(frame.size, size)) : std::nullopt});
}

void fit_header(Contents& contents, const EncodeOptions& options, Losses& losses) {
  const FormatFacts& facts = facts_of(options.format);
  if (!facts.writable) fail(ErrorKind::unsupported, "{} is only read; write JPEG, PNG, TIFF, WebP or AVIF", facts.name);
  require(options.quality >= 1 && options.quality <= 100, "quality must be 1 to 100, not {}", options.quality);
  require(!options.lossless || facts.lossless, "{} cannot be lossless; write PNG, TIFF, WebP or AVIF", facts.name);
  require(!contents.frames.empty(), "there is no frame to write");
  if (options.format == FileFormat::tiff) check_tiff_options(options);
  const bool animation = contents.sequence == Sequence::animation;
  require(holds_frames(options.format, contents), "{} cannot hold its {} {}; write {}", facts.name,
          contents.frames.size(), animation ? "frames" : "pages", animation ? "WebP, PNG, AVIF or TIFF" : "TIFF");
  const bool animated = contents.frames.size() > 1 && options.format != FileFormat::tiff;
  if (contents.frames.size() > 1 && animation && !animated) lose_metadata(losses, "the timing of its frames");
  require(contents.plays >= 0, "an animation cannot play {} times", contents.plays);

  for (std::size_t i = 0; i < contents.frames.size(); ++i) {
    const Frame& frame = contents.frames[i];
    const Frame& first = contents.frames.front();
    check_frame(frame, facts);
    if (options.format == FileFormat::tiff && options.compression == Compression::jpeg)
      fit_to_jpeg_compression(contents.frames[i], options);
    require(
        !animated || (frame.size == first.size && written_format(frame, options) == written_format(first, options) &&
                      (!frame.exact || frame.palette.empty())),
        "the frames of an animation must be colours of one size and format");
    name_lost_depth(frame, options, losses);
    fit_metadata(contents, i, options.format, losses);
  }
}

void fit_label(Frame& frame, FileFormat format) {
  ColourSpace& colour = frame.colour;
  const int channels = frame.exact && !frame.palette.empty() ? 3 : colour_samples(frame);
  if (is_hdr(colour) || (format == FileFormat::avif && colour.code_points)) {
    if (!is_hdr(colour) || profile_channels(colour.icc) != channels) colour.icc.clear();
  } else {
    colour.icc = profile_for(colour, channels);
  }
}

void fit_samples(Frame& frame, const EncodeOptions& options, bool animated, Clipping& clipping, Losses& losses) {
  if (!frame.exact) {
    const Format format = written_format(frame, options);
    const bool to_tiff = options.format == FileFormat::tiff;
    if (is_tone_mapped(frame, facts_of(options.format))) convert_to_srgb(frame);
    const double white = to_tiff ? 0 : stated_white(frame);
    const double opaque = white != 0 && frame.opaque != 0 ? frame.opaque : white;
    if (!to_tiff && !is_unsigned(frame.format)) clipping.add(frame, format);
    if (has_alpha(frame.format) && !has_alpha(format) && !is_opaque(frame.image, opaque)) {
      lose(losses, Loss::Kind::depth, "its transparency");
    }
    frame.image = adapt(frame.image, format, options.background, white, opaque);
    for (Image& band : frame.bands) band = adapt(band, make_format(depth_of(format), 1));
    frame.format = format;
    if (!to_tiff) frame.no_data.reset();
    if (!animated) restore_indices(frame, options.format);
  }
  if (frame.exact) cover_indices(frame);
  if (animated && options.format == FileFormat::png) frame.stored.bits = 0;
  if (options.format == FileFormat::tiff) check_widened_samples(frame);
}

void fit_pixels(Frame& frame, const EncodeOptions& options, bool animated, Losses& losses) {
  Clipping clipping;
  fit_samples(frame, options, animated, clipping, losses);
  clipping.name(losses);
  fit_label(frame, options.format);
}

}  // namespace texflow::io
