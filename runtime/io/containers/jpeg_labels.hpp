// The markers of JPEG's segments, and the labels that tell application segments apart.
#pragma once

#include "runtime/io/containers/bytes.hpp"

namespace texflow::io::jpeg {

inline constexpr int start = 0xd8, end = 0xd9, scan = 0xda, app = 0xe0, comment = 0xfe;

inline constexpr std::string_view jfif_label = "JFIF\0"sv, xmp_label = "http://ns.adobe.com/xap/1.0/\0"sv,
                                  extended_xmp_label = "http://ns.adobe.com/xmp/extension/\0"sv,
                                  icc_label = "ICC_PROFILE\0"sv, index_label = "MPF\0"sv,
                                  resources_label = "Photoshop 3.0\0"sv, adobe_label = "Adobe";

/// Whether a decoder has no use for it. Adobe's segment says how the channels are coded.
inline bool is_metadata(int marker, ByteSpan data) {
  return marker == comment || (marker >> 4 == app >> 4 && !(marker == app + 14 && has_text(data, 0, adobe_label)));
}

}  // namespace texflow::io::jpeg
