#include "tests/runtime/failing_device.hpp"

#include "runtime/backend/backend.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/internals.hpp"

namespace texflow::test {
namespace {

void strike_if_due(PlannedFault& fault, std::string_view call) {
  const std::lock_guard lock(fault.mutex);
  if ((fault.call.empty() || call == fault.call) && fault.calls_before-- == 0) {
    fault.struck = call;
    fail(call.starts_with("allocate") ? ErrorKind::out_of_memory : ErrorKind::device, "a planned fault in {}", call);
  }
  // Borrowing takes no more than a reference, and is the way to wait for a stream.
  if (fault.lasts && !fault.struck.empty() && call != "borrow_queue")
    fail(ErrorKind::device, "a later fault in {}", call);
}

/// The same object, counted for as long as it lives.
template <class Object>
std::shared_ptr<Object> counted(std::shared_ptr<Object> object, const std::shared_ptr<PlannedFault>& fault) {
  if (!object) return object;
  ++fault->live_objects;
  return {object.get(), [object, fault](Object* /*owned*/) { --fault->live_objects; }};
}

class FailingQueue : public backend::Queue {
 public:
  FailingQueue(std::shared_ptr<backend::Queue> real, std::shared_ptr<PlannedFault> fault)
      : real_(std::move(real)), fault_(std::move(fault)) {}

  [[nodiscard]] void* handle() const override { return real_->handle(); }
  void copy(const View& from, const View& to) override {
    const bool uploads = from.memory() == Memory::host;
    const bool downloads = to.memory() == Memory::host;
    real(uploads ? "upload" : downloads ? "download" : "copy").copy(from, to);
    if (uploads || downloads) fault_->using_host_pixels.insert(handle());
    is_all_marked_ = false;
  }
  void write(void* buffer, std::size_t offset, std::span<const std::byte> bytes) override {
    real("write").write(buffer, offset, bytes);
  }
  void launch(const backend::Kernel& kernel, const backend::Grid& grid, std::span<const std::byte> arguments,
              std::span<const std::uint64_t> handles) override {
    real("launch").launch(kernel, grid, arguments, handles);
  }
  void mark() override {
    real("mark").mark();
    is_all_marked_ = true;
  }
  // A wait reports the failure of work that has ended.
  void wait_for_mark() override {
    real_->wait_for_mark();
    if (is_all_marked_) fault_->using_host_pixels.erase(handle());
    strike_if_due(*fault_, "wait_for_mark");
  }
  void wait() override {
    real_->wait();
    fault_->using_host_pixels.erase(handle());
    strike_if_due(*fault_, "wait");
  }
  bool capturing() override { return real("capturing").capturing(); }
  // So long that tuning takes one round of each kernel, and makes the same calls every time.
  double time(const std::function<void()>& work) override {
    strike_if_due(*fault_, "time");
    work();
    return 1e6;
  }

 private:
  backend::Queue& real(std::string_view call) {
    strike_if_due(*fault_, call);
    return *real_;
  }

  std::shared_ptr<backend::Queue> real_;
  std::shared_ptr<PlannedFault> fault_;
  bool is_all_marked_ = false;
};

backend::Abilities claimed_abilities(const Device& real, const PlannedFault& fault) {
  backend::Abilities abilities = Internals::context(real).abilities();
  if (fault.memory_bytes > 0) abilities.info.memory_bytes = abilities.max_allocation = fault.memory_bytes;
  return abilities;
}

class FailingContext : public backend::Context {
 public:
  FailingContext(Device real, std::shared_ptr<PlannedFault> fault)
      : Context(claimed_abilities(real, *fault)), real_(std::move(real)), fault_(std::move(fault)) {}
  ~FailingContext() override { kernels().clear(); }

  backend::Allocation allocate_linear(std::size_t bytes) override {
    return counted(real("allocate_linear").allocate_linear(bytes), fault_);
  }
  backend::Allocation allocate_tiled(Size texels, Format texel) override {
    return counted(real("allocate_tiled").allocate_tiled(texels, texel), fault_);
  }
  std::shared_ptr<std::byte> allocate_pinned(std::size_t bytes) override {
    return counted(real("allocate_pinned").allocate_pinned(bytes), fault_);
  }
  backend::Inspection inspect(const View& view, bool written) override {
    return real("inspect").inspect(view, written);
  }
  backend::Bound bind(const View& view, Storage storage, backend::Access access) override {
    return with_counted_object(real("bind").bind(view, storage, access));
  }
  backend::Bound bind_volume(const Volume& volume) override {
    return with_counted_object(real("bind_volume").bind_volume(volume));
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
    return std::make_shared<FailingQueue>(counted(real("create_queue").create_queue(ordering), fault_), fault_);
  }
  std::shared_ptr<backend::Queue> borrow_queue(void* handle) override {
    return std::make_shared<FailingQueue>(counted(real("borrow_queue").borrow_queue(handle), fault_), fault_);
  }

 private:
  backend::Bound with_counted_object(backend::Bound bound) {
    bound.object = counted(bound.object, fault_);
    return bound;
  }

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
