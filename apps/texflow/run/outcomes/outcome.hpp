// What became of one input.
#pragma once

#include <string>
#include <string_view>
#include <texflow/types.hpp>
#include <vector>

namespace texflow::command {

enum class Status : std::uint8_t { ok, up_to_date, planned, skipped, failed, interrupted };

struct WrittenFile {
  std::string path;
  Status status = Status::ok;
  Size size;  ///< Unknown if it is up to date.
  std::string_view encoder;
  std::string error;
  std::vector<std::string> losses;  ///< What the input has and this file lacks.
  bool streamed = false;
};

struct Outcome {
  Status status = Status::ok;
  std::string reason;  ///< For failing or being skipped.
  std::string_view decoder;
  int shrink = 1;
  std::vector<WrittenFile> outputs;
  std::vector<std::string> warnings;
  std::string_view device;  ///< Empty if it came to none.

  /// The input then fails too, though its other outputs are made.
  void fail_output(std::size_t pair, const std::string& why);
  /// Those that it does not have yet.
  void add_warnings(const std::vector<std::string>& more);
};

}  // namespace texflow::command
