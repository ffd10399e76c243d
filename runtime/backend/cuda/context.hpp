#pragma once

#include "runtime/backend/backend.hpp"
#include "runtime/backend/cuda/driver.hpp"
#include "runtime/backend/staging/staging.hpp"

namespace texflow::backend::cuda {

struct CudaKernel final : Kernel {
  CudaKernel(CUcontext owner, const std::string& name, const std::string& cubin, std::size_t max_shared_bytes);
  CudaKernel(const CudaKernel&) = delete;
  CudaKernel& operator=(const CudaKernel&) = delete;
  ~CudaKernel() override;

  CUcontext context;
  CUmodule module = nullptr;
  CUfunction function = nullptr;
};

class CudaContext final : public Context {
 public:
  /// A null `borrowed` retains the device's primary context.
  CudaContext(Abilities abilities, CUdevice device, CUcontext borrowed);
  CudaContext(const CudaContext&) = delete;
  CudaContext& operator=(const CudaContext&) = delete;
  ~CudaContext() override;

  [[nodiscard]] CUcontext handle() const { return context_; }
  [[nodiscard]] Staging& staging() { return staging_; }

  Allocation allocate_linear(std::size_t bytes) override;
  Allocation allocate_tiled(Size texels, Format texel) override;
  std::shared_ptr<std::byte> allocate_pinned(std::size_t bytes) override;
  Inspection inspect(const View& view, bool written) override;
  Bound bind(const View& view, Storage storage, Access access) override;
  Bound bind_volume(const Volume& volume) override;
  std::string compiler_identity() override;
  std::unique_ptr<Kernel> compile(const std::string& name, const std::string& source, std::string& binary) override;
  std::unique_ptr<Kernel> load(const std::string& name, const std::string& binary) override;
  std::shared_ptr<Queue> create_queue(Ordering ordering) override;
  std::shared_ptr<Queue> borrow_queue(void* handle) override;

 private:
  /// Owns `handle`, which `release` is later given with this context current.
  template <class Release>
  std::shared_ptr<void> own(void* handle, std::size_t bytes, Release release);
  /// The context itself owns this, so it does not keep the context alive.
  std::shared_ptr<std::byte> pin_for_staging(std::size_t bytes);

  CUdevice device_;
  CUcontext context_;
  bool retained_;
  Staging staging_{std::bind_front(&CudaContext::pin_for_staging, this)};
};

}  // namespace texflow::backend::cuda
