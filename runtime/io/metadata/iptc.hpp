// IPTC's records (IIM), and the Photoshop resources that hold them in a JPEG.
#pragma once

#include <optional>

#include "runtime/io/bytes.hpp"

namespace texflow::io {

/// Takes a field of the application record, such as 116 for the copyright.
using IptcFilter = bool (*)(int field);

/// The records less the fields that `unwanted` picks. Nothing if they are damaged.
std::optional<Bytes> iptc_without(ByteSpan iptc, IptcFilter unwanted);

/// Empty if there are no records among the resources.
ByteSpan iptc_in_resources(ByteSpan resources);
Bytes resources_of_iptc(ByteSpan iptc);

}  // namespace texflow::io
