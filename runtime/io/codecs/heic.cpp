#include <libheif/heif.h>

#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/containers/directories.hpp"
#include "runtime/io/containers/heif_boxes.hpp"
#include "runtime/io/containers/owned.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

class HeicReader final : public Reader {
 public:
  HeicReader(ByteSpan file, const DecodeOptions& options) : Reader(FileFormat::heic, options) {
    const HeifSummary summary = account_for_boxes(file, contents);
    if (!summary.tone_maps.empty()) file = simplified_ = without_tone_maps(file, summary);
    static const heif_error started = heif_init(nullptr);  // Loads the plugins; a missing one shows when decoding.
    static_cast<void>(started);
    context_.reset(heif_context_alloc());
    check(heif_context_read_from_memory_without_copy(context_.get(), file.data(), file.size(), nullptr));
    contents.lossy = true;
    if (summary.has_tracks) lose(contents.losses, Loss::Kind::content, "its sequence of images");

    heif_item_id primary = 0;
    check(heif_context_get_primary_image_ID(context_.get(), &primary));
    std::vector<heif_item_id> others(heif_context_get_number_of_top_level_images(context_.get()));
    heif_context_get_list_of_top_level_image_IDs(context_.get(), others.data(), static_cast<int>(others.size()));
    // libheif counts a gain map among them.
    std::erase_if(others, [&](heif_item_id id) { return id == primary || !summary.other_pictures.contains(id); });
    if (others.size() < summary.other_pictures.size())
      lose(contents.losses, Loss::Kind::content, "its hidden pictures");
    add_picture(primary);
    for (const heif_item_id id : others) add_picture(id);
    if (!others.empty()) contents.sequence = Sequence::pages;
  }

  void read(std::size_t index, Frame& frame) override {
    const heif_image_handle* handle = handles_[index].get();
    const bool deep = depth_of(frame.format) == Depth::u16;
    const heif_chroma layout =
        deep ? (frame.has_alpha() ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE)
             : (frame.has_alpha() ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB);
    const Owned<heif_decoding_options, heif_decoding_options_free> decoding(heif_decoding_options_alloc());
    decoding->strict_decoding = 1;
    heif_image* decoded = nullptr;
    check(heif_decode_image(handle, &decoded, heif_colorspace_RGB, layout, decoding.get()));
    const Owned<heif_image, heif_image_release> owner(decoded);

    int pitch = 0;
    const std::uint8_t* pixels = heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &pitch);
    const Size size{heif_image_get_width(decoded, heif_channel_interleaved),
                    heif_image_get_height(decoded, heif_channel_interleaved)};
    Image& image = frame.image;
    if (pixels == nullptr || size != image.size())
      fail_damaged(FileFormat::heic, "its frame and its header differ in size");
    for (int y = 0; y < size.height; ++y, pixels += pitch)
      std::copy_n(pixels, image.pitch(), image.row<std::uint8_t>(y));
    if (deep) {
      const int bits = std::clamp(heif_image_get_bits_per_pixel_range(decoded, heif_channel_interleaved), 8, 16);
      for (std::uint16_t& sample : samples_in<std::uint16_t>(image)) {
        sample = static_cast<std::uint16_t>(rescaled(sample, (1U << bits) - 1, 65535));
      }
    }
    if (frame.has_alpha() && heif_image_handle_is_premultiplied_alpha(handle) != 0) unpremultiply(image);
  }

 private:
  static void check(const heif_error& error) {
    if (error.code == heif_error_Ok) return;
    if (error.subcode == heif_suberror_Unsupported_codec || error.code == heif_error_Plugin_loading_error) {
      fail(ErrorKind::unsupported, "libheif lacks a decoder for this file; for HEVC, install libheif-plugin-libde265");
    }
    const std::string message = printable(error.message, 200);
    if (error.subcode == heif_suberror_Security_limit_exceeded)
      fail(ErrorKind::limit, "it is beyond libheif's limits: {}", message);
    if (error.code == heif_error_Unsupported_feature)
      fail(ErrorKind::unsupported, "libheif {}: {}", heif_get_version(), message);
    fail_damaged(FileFormat::heic, message);
  }

  void add_picture(heif_item_id id) {
    heif_image_handle* handle = nullptr;
    check(heif_context_get_image_handle(context_.get(), id, &handle));
    handles_.emplace_back(handle);
    const int bits = heif_image_handle_get_luma_bits_per_pixel(handle);
    const Format format =
        make_format(bits > 8 ? Depth::u16 : Depth::u8, heif_image_handle_has_alpha_channel(handle) != 0 ? 4 : 3);
    Frame* frame = add_frame(heif_image_handle_get_width(handle), heif_image_handle_get_height(handle), format);
    if (frame == nullptr) return;
    frame->stored.bits = bits > 8 && bits < 16 ? bits : 0;
    frame->orientation = 1;  // libheif applies the container's, and EXIF's only repeats it.
    read_colour(handle, *frame);
    read_blocks(handle, *frame);
  }

  static void read_colour(const heif_image_handle* handle, Frame& frame) {
    Bytes icc(heif_image_handle_get_raw_color_profile_size(handle));
    if (!icc.empty()) check(heif_image_handle_get_raw_color_profile(handle, icc.data()));
    heif_color_profile_nclx* found = nullptr;
    std::optional<CodePoints> points;
    if (heif_image_handle_get_nclx_color_profile(handle, &found).code == heif_error_Ok) {
      const Owned<heif_color_profile_nclx, heif_nclx_color_profile_free> owner(found);
      points = {found->color_primaries, found->transfer_characteristics};
    }
    set_heif_colour(frame, icc, points);
  }

  void read_blocks(const heif_image_handle* handle, Frame& frame) {
    std::vector<heif_item_id> blocks(heif_image_handle_get_number_of_metadata_blocks(handle, nullptr));
    heif_image_handle_get_list_of_metadata_block_IDs(handle, nullptr, blocks.data(), static_cast<int>(blocks.size()));
    for (const heif_item_id id : blocks) {
      Bytes block(heif_image_handle_get_metadata_size(handle, id));
      if (block.empty()) continue;
      check(heif_image_handle_get_metadata(handle, id, block.data()));
      if (heif_image_handle_get_metadata_type(handle, id) == "Exif"sv) {
        read_exif_block(slice(block, 4 + big_at(block, 0, 4)), frame, contents);
      } else if (heif_image_handle_get_metadata_content_type(handle, id) == "application/rdf+xml"sv) {
        if (!frame.metadata.xmp.empty()) lose_metadata(contents.losses, "its second packet of XMP");
        if (frame.metadata.xmp.empty()) frame.metadata.xmp = as_text(block);
      }
    }
  }

  Bytes simplified_;
  Owned<heif_context, heif_context_free> context_;
  std::vector<Owned<heif_image_handle, heif_image_handle_release>> handles_;
};

}  // namespace

std::unique_ptr<Reader> open_heic(ByteSpan file, const DecodeOptions& options) {
  return std::make_unique<HeicReader>(file, options);
}

}  // namespace texflow::io
