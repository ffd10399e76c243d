#include "runtime/io/codecs/jpeg_source.hpp"

#include <jerror.h>

#include <algorithm>

#include "runtime/io/codecs/codec.hpp"

namespace texflow::io {
namespace {

/// Each scan is a pass over the whole image, so a small file of many could take hours.
void limit_jpeg_scans(j_common_ptr info) {
  constexpr int most = 500;
  if (reinterpret_cast<j_decompress_ptr>(info)->input_scan_number > most) {
    fail(ErrorKind::limit, "the JPEG is beyond the limit of {} scans", most);
  }
}

}  // namespace

std::string jpeg_message(j_common_ptr info) {
  std::array<char, JMSG_LENGTH_MAX> text{};
  info->err->format_message(info, text.data());
  return text.data();
}

JpegSource::JpegSource(ByteSpan file, bool judges) : file_(file), judges_(judges) {
  info.err = jpeg_std_error(&errors_);
  info.client_data = this;
  errors_.error_exit = [](j_common_ptr common) { static_cast<JpegSource*>(common->client_data)->raise(); };
  errors_.emit_message = [](j_common_ptr common, int level) {
    if (level < 0) static_cast<JpegSource*>(common->client_data)->on_warning();
  };
  progress_.progress_monitor = limit_jpeg_scans;
  try {
    jpeg_create_decompress(&info);
    info.progress = &progress_;
    jpeg_mem_src(&info, file.data(), file.size());
    jpeg_read_header(&info, TRUE);
  } catch (...) {
    jpeg_destroy_decompress(&info);
    throw;
  }
}

void JpegSource::raise() {
  const std::string message = jpeg_message(reinterpret_cast<j_common_ptr>(&info));
  if (ended_) fail_truncated(FileFormat::jpeg);
  switch (errors_.msg_code) {
    case JERR_OUT_OF_MEMORY: fail(ErrorKind::out_of_memory, "no host memory to decode the JPEG");
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED: fail(ErrorKind::unsupported, "{}", message);
    default: fail_damaged(FileFormat::jpeg, message);
  }
}

// Bytes left over after a scan are a camera's padding, or mean that the decoder lost its place.
bool JpegSource::only_spare_bytes() {
  const ByteSpan read = file_.first(file_.size() - rest().size());
  const ByteSpan spare = read.last(std::min<std::size_t>(errors_.msg_parm.i[0], read.size()));
  if (info.input_scan_number == 0 || std::ranges::count(spare, 0) == std::ssize(spare)) return true;
  if (info.progressive_mode != 0) return spare.size() <= 16;
  if (!padded_) padded_ = judges_ && is_whole_baseline_jpeg(file_, true);
  return *padded_;
}

void JpegSource::on_warning() {
  const int code = errors_.msg_code;
  std::string message = jpeg_message(reinterpret_cast<j_common_ptr>(&info));
  bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
  if (code == JWRN_JPEG_EOF) {
    // Huffman codes that are missing draw a warning of their own; arithmetic ones would not.
    ended_ = true;
    harmless = info.input_scan_number > 0 && info.arith_code == 0;
    message = "its end marker is missing";
  } else if (code == JWRN_EXTRANEOUS_DATA) {
    harmless = !ended_ && only_spare_bytes();
    message = "it has spare bytes before a marker";
  }
  if (!harmless) raise();
  if (warning.empty()) warning = message;
}

void JpegSource::finish() {
  for (int c = 0; c < info.num_components; ++c) {
    const auto is_refined = [](int bits) { return bits == 0; };
    const bool coarse = info.coef_bits != nullptr && !std::ranges::all_of(info.coef_bits[c], is_refined);
    if (info.comp_info[c].quant_table == nullptr || (ended_ && coarse)) fail_truncated(FileFormat::jpeg);
  }
  jpeg_finish_decompress(&info);
}

}  // namespace texflow::io
