#include "runtime/io/containers/account.hpp"

namespace texflow::io {
namespace {

/// A crafted file could fill a list. Beyond this, one more of a kind changes no decision.
constexpr std::ptrdiff_t longest_list = 32;
/// A mapped file may have terabytes that nothing refers to.
constexpr std::size_t most_searched = 64 << 20;

}  // namespace

void lose(Losses& losses, Loss::Kind kind, std::string what) {
  Loss loss{kind, std::move(what)};
  if (std::ranges::count(losses, kind, &Loss::kind) >= longest_list) loss.what = "more besides";
  if (std::ranges::find(losses, loss) == losses.end()) losses.push_back(std::move(loss));
}

void lose_metadata(Losses& losses, std::string what) { lose(losses, Loss::Kind::metadata, std::move(what)); }

void note_quirk(Contents& contents, std::string warning) {
  std::vector<std::string>& warnings = contents.warnings;
  if (std::ssize(warnings) < longest_list && std::ranges::find(warnings, warning) == warnings.end()) {
    warnings.push_back(std::move(warning));
  }
}

void attach(Contents& contents, Attachment::Kind kind, std::string name, ByteSpan file, ByteSpan part) {
  const std::size_t offset = part.empty() ? 0 : part.data() - file.data();
  contents.attachments.push_back({kind, std::move(name), offset, part.size()});
}

void attach_preview(Contents& contents, ByteSpan file, ByteSpan part) {
  attach(contents, Attachment::Kind::preview, "its preview", file, part);
}

void attach_gain_map(Contents& contents, ByteSpan file, ByteSpan part) {
  attach(contents, Attachment::Kind::gain_map, "its HDR gain map", file, part);
}

void account_for_trailer(Contents& contents, ByteSpan file, ByteSpan trailer) {
  if (is_padding(trailer)) return;
  const std::string_view text = as_text(slice(trailer, 0, most_searched));
  if (mentions(text, "ftyp") && (mentions(text, "moov") || mentions(text, "ftypmp4") || mentions(text, "ftypisom"))) {
    attach(contents, Attachment::Kind::video, "its video", file, trailer);
  } else if (text.starts_with("\xff\xd8\xff")) {
    attach(contents, Attachment::Kind::picture, "an attached picture", file, trailer);
  } else {
    attach(contents, Attachment::Kind::unknown, fmt::format("{} bytes that follow its picture", trailer.size()), file,
           trailer);
  }
}

Losses all_losses(const Contents& contents) {
  Losses losses = contents.losses;
  for (const Attachment& attachment : contents.attachments) {
    if (attachment.kind != Attachment::Kind::preview) lose(losses, Loss::Kind::attachment, attachment.name);
  }
  return losses;
}

bool is_padding(ByteSpan bytes) {
  const auto only = [&](std::string_view set) { return as_text(bytes).find_first_not_of(set) == std::string::npos; };
  return bytes.size() <= most_searched && (only("\0 \t\r\n"sv) || only("\xff"));
}

std::string printable(std::string_view text, std::size_t longest) {
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(
      shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return shown;
}

void fail_damaged(FileFormat format, std::string_view cause) {
  fail(ErrorKind::file, "damaged {}: {}", facts_of(format).name, printable(cause, 200));
}

void fail_truncated(FileFormat format) { fail_damaged(format, "the file is truncated"); }

}  // namespace texflow::io
