// How a reader accounts for what it does not carry.
#pragma once

#include <texflow/io/contents.hpp>

#include "runtime/core/errors.hpp"
#include "runtime/io/containers/bytes.hpp"

namespace texflow::io {

using Losses = std::vector<Loss>;

/// Each of these lists a thing once, however often it is met.
void lose(Losses& losses, Loss::Kind kind, std::string what);
void lose_metadata(Losses& losses, std::string what);
void note_quirk(Contents& contents, std::string warning);

/// `part` lies within `file`, or is empty.
void attach(Contents& contents, Attachment::Kind kind, std::string name, ByteSpan file = {}, ByteSpan part = {});
void attach_preview(Contents& contents, ByteSpan file = {}, ByteSpan part = {});
void attach_gain_map(Contents& contents, ByteSpan file = {}, ByteSpan part = {});
/// Bytes of `file` that its format has no place for. Padding is dropped, and the rest is an attachment.
void account_for_trailer(Contents& contents, ByteSpan file, ByteSpan trailer);

/// The contents' own losses, and their attachments.
Losses all_losses(const Contents& contents);

/// Whether it is all zeros, all ones or all blanks, and at most 64 MiB.
bool is_padding(ByteSpan bytes);
/// The start of a file's text, safe to show.
std::string printable(std::string_view text, std::size_t longest = 40);

[[noreturn]] void fail_damaged(FileFormat format, std::string_view cause);
[[noreturn]] void fail_truncated(FileFormat format);

}  // namespace texflow::io
