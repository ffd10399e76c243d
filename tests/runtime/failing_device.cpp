#include "tests/runtime/failing_device.hpp"

#include "runtime/backend/backend.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/report.hpp"

namespace texflow::test {
namespace {

void strike_if_due(PlannedFault& fault, std::string_view call) {
  if (call == fault.call && fault.calls_before-- == 0) fail(ErrorKind::device, "a planned fault in {}", call);
}

class FailingQueue : public backend::Queue {
 public:
  FailingQueue(std::shared_ptr<backend::Queue> real, std::shared_ptr<PlannedFault> fault)
      : real_(std::move(real)), fault_(std::move(fault)) {}

  [[nodiscard]] void* handle() const override { return real_->handle(); }
  void copy(const View& from, const View& to) override { real("copy").copy(from, to); }
  void write(void* buffer, std::shared_ptr<const std::vector<std::byte>> bytes) override {
    real("write").write(buffer, std::move(bytes));
  }
  void launch(const backend::Kernel& kernel, const backend::Grid& grid, std::span<const std::byte> arguments,
              std::span<const std::uint64_t> handles) override {
    real("launch").launch(kernel, grid, arguments, handles);
  }
  void mark() override { real("mark").mark(); }
  void wait_for_mark() override { real_->wait_for_mark(); }
  // A wait reports the failure of work that has ended.
  void wait() override {
    real_->wait();
    strike_if_due(*fault_, "wait");
  }
  bool capturing() override { return real("capturing").capturing(); }
  double time(const std::function<void()>& work) override { return real_->time(work); }

 private:
  backend::Queue& real(std::string_view call) {
    strike_if_due(*fault_, call);
    return *real_;
  }

  std::shared_ptr<backend::Queue> real_;
  std::shared_ptr<PlannedFault> fault_;
};

class FailingContext : public backend::Context {
 public:
  FailingContext(Device real, std::shared_ptr<PlannedFault> fault)
      : Context(Internals::context(real).abilities()), real_(std::move(real)), fault_(std::move(fault)) {}
  ~FailingContext() override { kernels().clear(); }

  backend::Allocation allocate_linear(std::size_t bytes) override { return real("allocate").allocate_linear(bytes); }
  backend::Allocation allocate_tiled(Size texels, Format texel) override {
    return real("allocate").allocate_tiled(texels, texel);
  }
  std::shared_ptr<std::byte> allocate_pinned(std::size_t bytes) override {
    return real("allocate").allocate_pinned(bytes);
  }
  backend::Inspection inspect(const View& view, bool written) override {
    return real("inspect").inspect(view, written);
  }
  backend::Bound bind(const View& view, Storage storage, backend::Access access) override {
    return real("bind").bind(view, storage, access);
  }
  std::string compiler_identity() override { return Internals::context(real_).compiler_identity(); }
  std::unique_ptr<backend::Kernel> compile(const std::string& name, const std::string& source,
                                           std::string& binary) override {
    return real("compile").compile(name, source, binary);
  }
  std::unique_ptr<backend::Kernel> load(const std::string& name, const std::string& binary) override {
    return real("load").load(name, binary);
  }
  std::shared_ptr<backend::Queue> create_queue(backend::Ordering ordering) override {
    return std::make_shared<FailingQueue>(real("create_queue").create_queue(ordering), fault_);
  }
  std::shared_ptr<backend::Queue> borrow_queue(void* handle) override {
    return std::make_shared<FailingQueue>(real("borrow_queue").borrow_queue(handle), fault_);
  }

 private:
  backend::Context& real(std::string_view call) {
    strike_if_due(*fault_, call);
    return Internals::context(real_);
  }

  Device real_;
  std::shared_ptr<PlannedFault> fault_;
};

}  // namespace

Device failing_device(const Device& real, std::shared_ptr<PlannedFault> fault) {
  return Internals::device(std::make_shared<FailingContext>(real, std::move(fault)));
}

}  // namespace texflow::test
