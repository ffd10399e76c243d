// The module, with errors, warnings and devices. The package `texflow` is its only user.
#include <nanobind/stl/filesystem.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <texflow/drivers.hpp>
#include <texflow/image_reader.hpp>
#include <texflow/io.hpp>
#include <texflow/version.hpp>

#include "apps/python/native/binding.hpp"

namespace texflow::python {
namespace {

struct LoggedWarnings {
  std::mutex mutex;
  std::vector<std::string> messages;
  std::atomic<bool> any = false;
};

LoggedWarnings& logged_warnings() {
  static auto& logged = *new LoggedWarnings;  // The library's threads may outlive static objects.
  return logged;
}

thread_local int released_gils = 0;
thread_local std::vector<std::string> own_warnings;

void keep_warning(LogLevel level, std::string_view message) {
  if (level < LogLevel::warning) return;
  if (released_gils > 0) return void(own_warnings.emplace_back(message));
  LoggedWarnings& logged = logged_warnings();
  const std::lock_guard lock(logged.mutex);
  logged.messages.emplace_back(message);
  logged.any = true;
}

nb::object from_errors(const char* name) { return nb::module_::import_("texflow._errors").attr(name); }

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object type = from_errors("BY_KIND")[static_cast<int>(error.kind())];
    PyErr_SetObject(type.ptr(), lenient_text(error.what()).ptr());
  }
}

nb::list listed_devices() {
  std::vector<DeviceInfo> all;
  without_gil([&] { all = Device::list(); });
  constexpr std::array kinds{"discrete_gpu", "integrated_gpu", "cpu"};
  nb::list devices;
  for (const DeviceInfo& info : all) {
    devices.append(nb::make_tuple(info.id, lenient_text(info.name), lenient_text(info.driver),
                                  kinds.at(static_cast<std::size_t>(info.kind)), info.memory_bytes,
                                  lenient_text(info.problem)));
  }
  return devices;
}

nb::tuple counters_of(const std::string& device) {
  const Counters all = device_named(device).counters();
  return nb::make_tuple(all.launches, all.uploads, all.downloads, all.copies, all.allocations, all.bytes_held,
                        all.compilations, all.waits);
}

}  // namespace

ReleasedGil::ReleasedGil() : state_(PyEval_SaveThread()) { ++released_gils; }

// Before 3.14, an exiting Python ends a daemon thread here by unwinding it, which a destructor would answer with an
// abort. The thread waits for the process to end instead, as in later releases.
ReleasedGil::~ReleasedGil() {
  --released_gils;
  struct WaitIfEnded {
    bool ended = true;
    ~WaitIfEnded() {
      while (ended) pause();
    }
  };
  const auto take_gil = [](PyThreadState * state) __attribute__((noinline)) {
    WaitIfEnded guard;
    PyEval_RestoreThread(state);
    guard.ended = false;
  };
  take_gil(state_);
}

void raise_warnings() {
  LoggedWarnings& logged = logged_warnings();
  std::vector<std::string> messages = std::exchange(own_warnings, {});
  if (logged.any.exchange(false)) {
    const std::lock_guard lock(logged.mutex);
    messages.insert(messages.end(), logged.messages.begin(), logged.messages.end());
    logged.messages.clear();
  }
  for (const std::string& message : messages) from_errors("warn")(lenient_text(message));
}

Device device_named(const std::string& name) {
  std::optional<Device> device;
  without_gil([&] { device = name.empty() ? Device::best() : Device::open(name); });
  return *device;
}

nb::str lenient_text(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

}  // namespace texflow::python

NB_MODULE(_native, module) {
  using namespace texflow;
  using namespace texflow::python;
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_error);
  set_log_handler(keep_warning);
  set_image_reader([](const std::filesystem::path& file) { return load(file); });

  module.def("version", [] { return std::string(version()); });
  module.def("add_cuda_folder", add_cuda_folder);
  module.def("cuda_folders", cuda_folders);
  module.def("devices", listed_devices);
  module.def("device_id", [](const std::string& name) { return device_named(name).info().id; });
  module.def("counters", counters_of);
  bind_graphs(module);
  bind_pipelines(module);
  bind_calls(module);
  bind_files(module);
  bind_strips(module);
}
