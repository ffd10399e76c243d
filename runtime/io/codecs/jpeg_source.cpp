#include "runtime/io/codecs/jpeg_source.hpp"

#include <jerror.h>

#include <algorithm>

#include "runtime/io/codecs/codec.hpp"

namespace texflow::io {
namespace {

[[noreturn]] void fail_reading_jpeg(j_common_ptr info) {
  switch (info->err->msg_code) {
    case JWRN_JPEG_EOF: fail_truncated(FileFormat::jpeg);
    case JERR_OUT_OF_MEMORY: fail(ErrorKind::out_of_memory, "no host memory to decode the JPEG");
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED: fail(ErrorKind::unsupported, "{}", jpeg_message(info));
    default: fail_damaged(FileFormat::jpeg, jpeg_message(info));
  }
}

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

JpegSource::JpegSource(ByteSpan file) : file_(file) {
  info.err = jpeg_std_error(&errors_);
  info.client_data = this;
  errors_.error_exit = fail_reading_jpeg;
  errors_.emit_message = [](j_common_ptr common, int level) {
    if (level < 0) static_cast<JpegSource*>(common->client_data)->on_warning();
  };
  progress_.progress_monitor = limit_jpeg_scans;
  try {
    jpeg_create_decompress(&info);
    info.progress = &progress_;
    jpeg_mem_src(&info, file.data(), file.size());
    for (const int app : {1, 2, 13}) jpeg_save_markers(&info, JPEG_APP0 + app, 0xffff);
    jpeg_read_header(&info, TRUE);
  } catch (...) {
    jpeg_destroy_decompress(&info);
    throw;
  }
}

void JpegSource::on_warning() {
  auto* common = reinterpret_cast<j_common_ptr>(&info);
  const int code = errors_.msg_code;
  bool harmless =
      code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL || code == JWRN_BOGUS_ICC;
  if (code == JWRN_EXTRANEOUS_DATA) {
    // Bytes left over after a scan mean that the decoder lost its place, unless they are a camera's padding.
    const ByteSpan read = file_.first(file_.size() - rest().size());
    const ByteSpan left_over = read.last(std::min<std::size_t>(errors_.msg_parm.i[0], read.size()));
    harmless = info.input_scan_number == 0 ||
               std::all_of(left_over.begin(), left_over.end(), [](std::uint8_t byte) { return byte == 0; });
  }
  if (!harmless) fail_reading_jpeg(common);
  if (warning.empty()) warning = jpeg_message(common);
}

}  // namespace texflow::io
