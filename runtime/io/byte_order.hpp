// Numbers in untrusted bytes.
#pragma once

#include <bit>

#include "runtime/io/bytes.hpp"

namespace texflow::io {

static_assert(std::endian::native == std::endian::little, "the codecs ask their libraries for little-endian samples");

/// Whether `count` bytes at `offset` lie inside.
inline bool holds(ByteSpan bytes, std::uint64_t offset, std::uint64_t count) {
  return offset <= bytes.size() && count <= bytes.size() - offset;
}

inline bool has_text(ByteSpan bytes, std::size_t offset, std::string_view text) {
  return holds(bytes, offset, text.size()) && as_text(bytes.subspan(offset, text.size())) == text;
}

/// An unsigned number of 1 to 4 bytes; 0 if it lies outside.
inline std::uint32_t number_at(ByteSpan bytes, std::uint64_t offset, int width, std::endian order) {
  if (!holds(bytes, offset, width)) return 0;
  std::uint32_t value = 0;
  for (int i = 0; i < width; ++i) value = value << 8 | bytes[offset + (order == std::endian::big ? i : width - 1 - i)];
  return value;
}

inline void put_number(Bytes& bytes, std::size_t offset, int width, std::endian order, std::size_t value) {
  for (int i = 0; i < width; ++i, value >>= 8) {
    bytes[offset + (order == std::endian::big ? width - 1 - i : i)] = static_cast<std::uint8_t>(value);
  }
}

inline void append(Bytes& bytes, ByteSpan more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

}  // namespace texflow::io
