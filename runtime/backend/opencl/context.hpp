#pragma once

#include "runtime/backend/backend.hpp"
#include "runtime/backend/opencl/launch_order.hpp"

namespace texflow::backend::opencl {

struct OpenclKernel final : Kernel {
  Owned<cl_program> program;
  Owned<cl_kernel> kernel;
  mutable std::mutex launching;              ///< Arguments live in the kernel object from being set until it is queued.
  mutable std::optional<LaunchOrder> order;  ///< On PoCL. Guarded by `launching`.
};

class OpenclContext final : public Context {
 public:
  OpenclContext(Abilities abilities, cl_device_id device, Owned<cl_context> context)
      : Context(std::move(abilities)), device_(device), context_(std::move(context)) {}
  OpenclContext(const OpenclContext&) = delete;
  OpenclContext& operator=(const OpenclContext&) = delete;
  ~OpenclContext() override { kernels().clear(); }

  Allocation allocate_linear(std::size_t bytes) override;
  Allocation allocate_tiled(Size texels, Format texel) override;
  std::shared_ptr<std::byte> allocate_pinned(std::size_t bytes) override;
  Inspection inspect(const View& view, bool written) override;
  Bound bind(const View& view, Storage storage, Access access) override;
  std::string compiler_identity() override;
  std::unique_ptr<Kernel> compile(const std::string& name, const std::string& source, std::string& binary) override;
  std::unique_ptr<Kernel> load(const std::string& name, const std::string& binary) override;
  std::shared_ptr<Queue> create_queue(Ordering ordering) override;
  std::shared_ptr<Queue> borrow_queue(void* handle) override;

 private:
  Allocation own(cl_mem memory, std::size_t bytes);
  Allocation create_buffer(cl_mem_flags flags, std::size_t bytes);
  std::unique_ptr<OpenclKernel> build(const std::string& name, Owned<cl_program> program);

  cl_device_id device_;
  Owned<cl_context> context_;
};

}  // namespace texflow::backend::opencl
