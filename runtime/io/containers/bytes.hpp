// Numbers and text in untrusted bytes.
#pragma once

#include <algorithm>
#include <bit>
#include <charconv>
#include <initializer_list>
#include <texflow/files.hpp>

namespace texflow::io {

using std::string_view_literals::operator""sv;

static_assert(std::endian::native == std::endian::little, "the codecs ask their libraries for little-endian samples");

/// Whether `count` bytes at `offset` lie inside.
inline bool holds(ByteSpan bytes, std::uint64_t offset, std::uint64_t count) {
  return offset <= bytes.size() && count <= bytes.size() - offset;
}

/// As much of the range as lies inside.
inline ByteSpan slice(ByteSpan bytes, std::uint64_t offset, std::uint64_t count = ~std::uint64_t{0}) {
  offset = std::min<std::uint64_t>(offset, bytes.size());
  return bytes.subspan(offset, std::min<std::uint64_t>(count, bytes.size() - offset));
}

inline bool has_text(ByteSpan bytes, std::size_t offset, std::string_view text) {
  return as_text(slice(bytes, offset, text.size())) == text;
}

inline bool mentions(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// Up to the first zero.
inline std::string_view terminated(ByteSpan bytes) { return as_text(bytes).substr(0, as_text(bytes).find('\0')); }

/// An unsigned number of 1 to 8 bytes; 0 if it lies outside.
inline std::uint64_t number_at(ByteSpan bytes, std::uint64_t offset, int width, std::endian order) {
  if (!holds(bytes, offset, width)) return 0;
  std::uint64_t value = 0;
  for (int i = 0; i < width; ++i) value = value << 8 | bytes[offset + (order == std::endian::big ? i : width - 1 - i)];
  return value;
}
inline std::uint64_t big_at(ByteSpan bytes, std::uint64_t offset, int width) {
  return number_at(bytes, offset, width, std::endian::big);
}
inline std::uint64_t little_at(ByteSpan bytes, std::uint64_t offset, int width) {
  return number_at(bytes, offset, width, std::endian::little);
}

inline void put_number(Bytes& bytes, std::size_t offset, int width, std::endian order, std::uint64_t value) {
  for (int i = 0; i < width; ++i, value >>= 8) {
    bytes[offset + (order == std::endian::big ? width - 1 - i : i)] = static_cast<std::uint8_t>(value);
  }
}

inline void append(Bytes& bytes, ByteSpan more) { bytes.insert(bytes.end(), more.begin(), more.end()); }
inline void append(Bytes& bytes, std::string_view more) { append(bytes, as_bytes(more)); }
inline void append_number(Bytes& bytes, int width, std::uint64_t value, std::endian order = std::endian::big) {
  for (int i = 0; i < width; ++i) {
    bytes.push_back(static_cast<std::uint8_t>(value >> 8 * (order == std::endian::big ? width - 1 - i : i)));
  }
}

/// For a file that is written from its start to its end.
struct Appender {
  const ByteSink& sink;
  std::uint64_t size = 0;

  void append(ByteSpan piece) {
    sink(size, piece);
    size += piece.size();
  }
};

inline Bytes copy_of(ByteSpan bytes) { return {bytes.begin(), bytes.end()}; }

/// The decimal number that the text starts with, after any blanks.
inline std::optional<double> decimal_in(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n+"), text.size()));
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) return std::nullopt;
  return value;
}

inline bool is_among(std::uint64_t value, std::initializer_list<std::uint64_t> values) {
  return std::find(values.begin(), values.end(), value) != values.end();
}
inline bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

}  // namespace texflow::io
