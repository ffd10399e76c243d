// What an image file holds. A reader accounts for all of it: each part is here, was dropped by a rule that
// docs/formats.md states, or is among the `losses`.
#pragma once

#include <array>
#include <texflow/image.hpp>
#include <texflow/io/formats.hpp>
#include <texflow/io/metadata.hpp>

namespace texflow::io {

/// Primaries and a transfer curve, by their numbers in ITU-T H.273, as in PNG's cICP and HEIF's nclx.
struct CodePoints {
  int primaries = 1;  ///< 1 is sRGB's, 9 BT.2020 and 12 Display P3.
  int transfer = 13;  ///< 13 is sRGB's, 8 linear, 16 PQ and 18 HLG.
  friend bool operator==(const CodePoints&, const CodePoints&) = default;
};

/// What the samples mean as colours. With neither part, they are sRGB. PNG's gamma and chromaticities become a profile.
struct ColourSpace {
  Bytes icc;
  std::optional<CodePoints> code_points;  ///< They count before the profile.
  friend bool operator==(const ColourSpace&, const ColourSpace&) = default;
};

/// Red, green, blue and alpha for each index, of 16 bits each: 257 times an 8-bit value.
using Palette = std::vector<std::array<std::uint16_t, 4>>;

/// How a file stored each sample.
struct StoredSamples {
  enum class Kind : std::uint8_t { unsigned_integer, signed_integer, floating };
  Kind kind = Kind::unsigned_integer;
  int bits = 0;         ///< 0 means as the frame's format does.
  bool planar = false;  ///< Whether a TIFF had each channel apart.
  bool fax = false;     ///< Whether a 1-bit TIFF had a fax's compression.
  /// What the first samples of an `exact` frame of 32 or 64 bits mean, since its `format` cannot say.
  bool rgb = false;
  bool alpha = false;  ///< After `Frame::bands_before_alpha` further samples.
  friend bool operator==(const StoredSamples&, const StoredSamples&) = default;
};

/// One picture, page or slice. `probe` gives all but the pixels.
struct Frame {
  /// Upright. The channels are grey, grey and alpha, RGB or RGBA: a second or fourth is there only if the file marks it
  /// as alpha, and it is not premultiplied. 32-bit integers and 64-bit floats are `f32` of the same values.
  Image image;
  /// Further channels, such as infrared: `band_count` images of one channel each, of `image`'s size and depth.
  std::vector<Image> bands;

  Size size;  ///< Upright, and before any `shrink`. The metadata describes this size.
  Format format = Format::u8x3;
  int band_count = 0;
  int bands_before_alpha = 0;  ///< Where the alpha was among the bands, for writing it there again.
  int orientation = 1;         ///< How the file's pixels were stored, as in EXIF. `decode` has applied it.
  int shrink = 1;              ///< 1, 2, 4 or 8: `decode` divided each side by this, and rounded up.
  double seconds = 0;          ///< How long an animation shows it.

  /// The samples are the file's own numbers (`DecodeOptions::exact`), and may be moved but not computed with. They are
  /// indices if there is a `palette`. One sample of 32 bits is the two channels of `u16x2`, low half first, and one of
  /// 64 bits is `u16x4`; further samples are then `bands` of that same format.
  bool exact = false;
  /// `encode` uses these two again if the format has them and they still hold every pixel. So a 1-bit or palette image
  /// that is only moved stays so, and 32-bit integers are written as such.
  StoredSamples stored;
  Palette palette;
  bool white_is_zero = false;  ///< A float, signed or `exact` TIFF's wish to be shown inverted. It changes no sample.

  /// Samples of this value, which may be NaN, are holes. A filter must not mix them with their neighbours.
  std::optional<double> no_data;
  /// The sample that is white, for writing signed or float pixels to a format that has neither; 0 means the depth's
  /// own. After a Sobel filter of 8-bit pixels it is 255, and the file then has 8 bits.
  double white = 0;
  double opaque = 0;  ///< Likewise the alpha that is opaque; 0 means that it equals white.

  ColourSpace colour;
  Metadata metadata;

  /// Whether the last channel of `image` is alpha.
  [[nodiscard]] bool has_alpha() const { return channels_of(format) % 2 == 0 && !(exact && stored.bits > 16); }
};

/// Something besides the frames that travels in a file. None is written again.
struct Attachment {
  /// A `preview` is a thumbnail or a reduced copy, and holds nothing that the frames lack. The others are losses.
  enum class Kind : std::uint8_t { preview, gain_map, picture, video, unknown };
  Kind kind = Kind::unknown;
  std::string name;  ///< Reads after "it would lose": `its HDR gain map`.
  /// Where it lies in the file. The size is 0 if it cannot be cut out as one piece.
  std::size_t offset = 0;
  std::size_t size = 0;
};

/// Something that a file made from these contents lacks.
struct Loss {
  enum class Kind : std::uint8_t {
    metadata,    ///< `Strip::all` takes it off the list.
    attachment,  ///< Likewise.
    content,     ///< Layers, frames, inks, clipped or rounded values.
    depth,       ///< Bits, range or alpha that the chosen format does not have.
  };
  Kind kind = Kind::content;
  std::string what;  ///< Reads after "it would lose": `its Photoshop layers`. Text from the file is printable ASCII.
  friend bool operator==(const Loss&, const Loss&) = default;
};

/// A whole file. Copies share the pixels.
struct Contents {
  FileFormat file_format = FileFormat::png;
  bool lossy = false;  ///< Whether the pixels were compressed with loss.
  Sequence sequence = Sequence::still;
  std::vector<Frame> frames;  ///< At least one. An animation's colour and metadata are those of its first.
  int frames_in_file = 1;     ///< More than `frames` after `DecodeOptions::first_frame`.
  int plays = 0;              ///< How often an animation is shown; 0 is for ever.
  std::vector<Attachment> attachments;
  std::vector<Loss> losses;           ///< So far. `Encoded::losses` is the whole list.
  std::vector<std::string> warnings;  ///< Quirks that cost nothing, such as a missing end marker.
};

/// One sRGB frame that shares the pixels, with no metadata.
TEXFLOW_API Contents contents_of(const Image& image);

}  // namespace texflow::io
