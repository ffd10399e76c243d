#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace texflow::backend {

class Context;
class Kernel;

/// A context's kernels by source, in memory and on disk. Different kernels compile at the same time.
class KernelCache {
 public:
  explicit KernelCache(Context& context);
  ~KernelCache();

  /// The kernel lives as long as the context.
  const Kernel& get(const std::string& name, const std::string& source);
  [[nodiscard]] bool is_loaded(const std::string& source);
  void clear();

 private:
  struct Entry;
  std::unique_ptr<Kernel> load_or_compile(const std::string& name, const std::string& source);

  Context& context_;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<Entry>> entries_;
  std::atomic<bool> warned_of_unwritable_ = false;
};

}  // namespace texflow::backend
