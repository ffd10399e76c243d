// What every part of the extension module `texflow._native` shares.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <texflow/device.hpp>

#include "runtime/core/errors.hpp"

namespace texflow::python {

namespace nb = nanobind;

/// Raises what the library has logged as Python warnings. Its own threads must never wait for the GIL.
void raise_warnings();

/// Releases the GIL. What the library logs on this thread meanwhile is kept for this thread.
class ReleasedGil {
 public:
  ReleasedGil();
  ~ReleasedGil();
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;

 private:
  PyThreadState* state_;
};

template <class Work>
void without_gil(const Work& work) {
  {
    const ReleasedGil released;
    work();
  }
  raise_warnings();
}

/// The best one for an empty name.
Device device_named(const std::string& name);

/// Text that may quote a file's bytes.
nb::str lenient_text(std::string_view text);

void bind_graphs(nb::module_& module);
void bind_pipelines(nb::module_& module);
void bind_calls(nb::module_& module);
void bind_files(nb::module_& module);
void bind_strips(nb::module_& module);

}  // namespace texflow::python
