// Keeps the cores busy while a GPU's driver starts, which takes as long as decoding dozens of photos.
#pragma once

#include <atomic>
#include <future>
#include <map>
#include <optional>
#include <thread>
#include <vector>

#include "apps/texflow/run/files/inputs.hpp"
#include "apps/texflow/run/files/source.hpp"

namespace texflow::command {

/// Decodes the first inputs until it is stopped, or has used its part of the memory. It reports nothing: a file that
/// fails here does so again in its turn.
class HeadStart {
 public:
  struct Decoded {
    Stamp stamp;
    io::Contents contents;
  };

  HeadStart(const RunOptions& options, const std::vector<const Input*>& inputs);
  ~HeadStart() { stop(); }
  HeadStart(const HeadStart&) = delete;
  HeadStart& operator=(const HeadStart&) = delete;

  /// Starts on no more files.
  void stop();
  /// Waits until it has ended by itself.
  void wait() { threads_.clear(); }
  /// After `stop`, and once for each input. It waits if the file is being decoded.
  std::optional<Decoded> take(const Input& input);

 private:
  void work();
  std::optional<Decoded> decode(const Input& input);

  const RunOptions& options_;
  const std::vector<const Input*> inputs_;
  std::atomic<std::int64_t> room_;
  std::mutex mutex_;
  bool stopped_ = false;
  std::map<const Input*, std::future<std::optional<Decoded>>> started_;
  std::vector<std::jthread> threads_;
};

}  // namespace texflow::command
