// Photoshop's image resources, and the IPTC records (IIM) that travel among them.
#pragma once

#include "runtime/io/containers/account.hpp"

namespace texflow::io {

/// Takes a field of the application record, such as 116 for the copyright.
using IptcFilter = bool (*)(int field);

/// The records less the fields that `unwanted` picks. Nothing if they are damaged.
std::optional<Bytes> iptc_without(ByteSpan iptc, IptcFilter unwanted);

/// Gives the frame its resources. Those that repeat other metadata go where that belongs.
void read_resources(ByteSpan block, Frame& frame, Contents& contents);
Bytes serialize_resources(const std::vector<Resource>& resources, ByteSpan iptc = {});

/// The work path, or a saved one.
constexpr bool is_path_resource(int id) { return id == 1025 || (id >= 2000 && id <= 2997); }

}  // namespace texflow::io
