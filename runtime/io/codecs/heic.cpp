#include <libheif/heif.h>

#include <algorithm>

#include "runtime/io/byte_order.hpp"
#include "runtime/io/codecs/codec.hpp"

namespace texflow::io {
namespace {

void check_heif(const heif_error& error) {
  if (error.code == heif_error_Ok) return;
  if (error.subcode == heif_suberror_Unsupported_codec || error.code == heif_error_Plugin_loading_error) {
    fail(ErrorKind::unsupported, "libheif lacks a decoder for this file; for HEVC, install libheif-plugin-libde265");
  }
  fail_damaged(FileFormat::heic, error.message);
}

/// libheif takes a last box that is cut short, and its decoder then invents the rest.
void check_heif_boxes(ByteSpan file) {
  for (std::uint64_t at = 0; holds(file, at, 8);) {
    const auto word = [&](std::uint64_t offset) -> std::uint64_t {
      return number_at(file, at + offset, 4, std::endian::big);
    };
    const std::uint64_t size = word(0) == 1 ? word(8) << 32 | word(12) : word(0);
    if (!holds(file, at, size)) fail_truncated(FileFormat::heic);
    if (size < 8 || has_text(file, at + 4, "mdat")) return;  // Phones append data that is no box.
    at += size;
  }
}

class HeicReader final : public Reader {
 public:
  explicit HeicReader(ByteSpan file) {
    static const heif_error started = heif_init(nullptr);  // Loads the plugins; a missing one shows when decoding.
    static_cast<void>(started);
    check_heif_boxes(file);
    context_.reset(heif_context_alloc());
    check_heif(heif_context_read_from_memory_without_copy(context_.get(), file.data(), file.size(), nullptr));
    heif_image_handle* handle = nullptr;
    check_heif(heif_context_get_primary_image_handle(context_.get(), &handle));
    handle_.reset(handle);

    header.size =
        checked_size(FileFormat::heic, heif_image_handle_get_width(handle), heif_image_handle_get_height(handle));
    header.format = make_format(heif_image_handle_get_luma_bits_per_pixel(handle) > 8 ? Depth::u16 : Depth::u8,
                                heif_image_handle_has_alpha_channel(handle) != 0 ? 4 : 3);
    header.frames = heif_context_get_number_of_top_level_images(context_.get());
    header.lossy = true;
    orientation = 1;  // libheif applies the container's, and EXIF's only repeats it.
    read_metadata();
  }

  void read(const DecodeOptions& /*options*/, Decoded& decoded) override {
    const bool deep = depth_of(header.format) == Depth::u16;
    const heif_chroma layout =
        deep ? (header.has_alpha() ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE)
             : (header.has_alpha() ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB);
    const Owned<heif_decoding_options, heif_decoding_options_free> decoding(heif_decoding_options_alloc());
    decoding->strict_decoding = 1;
    heif_image* frame = nullptr;
    check_heif(heif_decode_image(handle_.get(), &frame, heif_colorspace_RGB, layout, decoding.get()));
    const Owned<heif_image, heif_image_release> owner(frame);

    int pitch = 0;
    const std::uint8_t* pixels = heif_image_get_plane_readonly(frame, heif_channel_interleaved, &pitch);
    const Size size{heif_image_get_width(frame, heif_channel_interleaved),
                    heif_image_get_height(frame, heif_channel_interleaved)};
    if (pixels == nullptr || size != header.size)
      fail_damaged(FileFormat::heic, "its frame and its header differ in size");
    Image& image = decoded.image = Image(size, header.format);
    for (int y = 0; y < size.height; ++y, pixels += pitch)
      std::copy_n(pixels, image.pitch(), image.row<std::uint8_t>(y));
    if (deep) {
      const int bits = std::clamp(heif_image_get_bits_per_pixel_range(frame, heif_channel_interleaved), 8, 16);
      std::for_each(image.row<std::uint16_t>(0), image.row<std::uint16_t>(size.height), [&](std::uint16_t& sample) {
        sample = static_cast<std::uint16_t>(rescaled(sample, (1U << bits) - 1, 65535));
      });
    }
    if (heif_image_handle_is_premultiplied_alpha(handle_.get()) != 0) {
      warnings.emplace_back("its alpha is premultiplied, so translucent pixels come out darker");
    }
  }

 private:
  void read_metadata() {
    Metadata& metadata = header.metadata;
    const heif_image_handle* handle = handle_.get();
    metadata.icc.resize(heif_image_handle_get_raw_color_profile_size(handle));
    if (!metadata.icc.empty()) check_heif(heif_image_handle_get_raw_color_profile(handle, metadata.icc.data()));
    heif_color_profile_nclx* code_points = nullptr;
    if (heif_image_handle_get_nclx_color_profile(handle, &code_points).code == heif_error_Ok) {
      const Owned<heif_color_profile_nclx, heif_nclx_color_profile_free> owner(code_points);
      warn_of_code_points(*this, code_points->color_primaries, code_points->transfer_characteristics);
    }

    std::vector<heif_item_id> blocks(heif_image_handle_get_number_of_metadata_blocks(handle, nullptr));
    heif_image_handle_get_list_of_metadata_block_IDs(handle, nullptr, blocks.data(), static_cast<int>(blocks.size()));
    for (const heif_item_id id : blocks) {
      Bytes block(heif_image_handle_get_metadata_size(handle, id));
      if (block.empty()) continue;
      check_heif(heif_image_handle_get_metadata(handle, id, block.data()));
      const std::size_t exif_start = std::size_t{4} + number_at(block, 0, 4, std::endian::big);
      if (std::string_view(heif_image_handle_get_metadata_type(handle, id)) == "Exif" && exif_start < block.size()) {
        metadata.exif.assign(&block[exif_start], block.data() + block.size());
      } else if (std::string_view(heif_image_handle_get_metadata_content_type(handle, id)) == "application/rdf+xml") {
        metadata.xmp = as_text(block);
      }
    }
  }

  Owned<heif_context, heif_context_free> context_;
  Owned<heif_image_handle, heif_image_handle_release> handle_;
};

}  // namespace

std::unique_ptr<Reader> open_heic(ByteSpan file) { return std::make_unique<HeicReader>(file); }

}  // namespace texflow::io
