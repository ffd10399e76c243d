// Runs in strips, with Python's functions as the sources and the sinks.
#include <cstring>
#include <texflow/strips.hpp>

#include "apps/python/native/host_pixels.hpp"
#include "apps/python/native/pipelines.hpp"
#include "runtime/core/host_rows.hpp"

namespace texflow::python {
namespace {

class StripJob {
 public:
  /// An input is an HWC array with its dtype and channels, its width, and its height.
  StripJob(Programs& programs, const nb::list& inputs, const nb::tuple& values, std::uint64_t max_memory, int rows)
      : settings_(settings_of(values)), options_{.max_memory = max_memory, .rows = rows} {
    std::vector<PixelType> types;
    for (const nb::handle input : inputs) {
      types.push_back(Images::to_read(nb::object(input[0]), Layout::hwc).extent().type);
      sizes_.push_back({nb::cast<int>(input[1]), nb::cast<int>(input[2])});
    }
    program_ = programs.program(types, {});
    for (std::size_t index = 0; const Setting& setting : settings_) {
      const Parameter& parameter = program_->parameters()[index++];
      require(!setting.on_device && !setting.rows, "parameter {}: in strips it takes one value, on the host",
              parameter.name());
      if (!setting.values.empty()) options_.parameters.emplace_back(parameter, setting.values);
    }
  }

  /// The report's fields, and then each output's HWC shape and dtype.
  nb::tuple explain() {
    StripReport report;
    without_gil([&] { report = explain_strips(program_->pipeline(), sizes_, options_); });
    std::vector<Size> sizes = sizes_;
    program_->find_sizes(sizes, settings_, 0);
    nb::list outputs;
    for (const Program::Output& output : program_->outputs()) {
      const Size size = sizes[outputs.size()];
      outputs.append(
          nb::make_tuple(nb::make_tuple(size.height, size.width, output.type.channels), name_of(output.type.sample)));
    }
    return nb::make_tuple(report.passes, report.strips, report.memory, report.whole_filter, outputs);
  }

  /// `read` takes an input's index, a top row and a count, and gives their bytes. `write` takes an output's index, a
  /// top row, and what `handed_over` makes of the rows.
  void run(const nb::callable& read, const nb::callable& write) const {
    std::vector<RowSource> sources;
    for (const Size size : sizes_) {
      sources.push_back({size, [&read, index = sources.size()](int top, const View& rows) {
                           const nb::gil_scoped_acquire acquired;
                           fill(rows, nb::cast<Bytes>(read(index, top, rows.size().height)));
                         }});
    }
    std::vector<RowSink> sinks;
    while (sinks.size() < program_->outputs().size()) {
      sinks.emplace_back([&write, index = sinks.size()](int top, const View& rows) {
        const Image kept = packed_copy(rows);
        const nb::gil_scoped_acquire acquired;
        write(index, top, *handed_over(kept));
      });
    }
    without_gil([&] { run_in_strips(program_->pipeline(), sources, sinks, options_); });
  }

 private:
  static void fill(const View& rows, const Bytes& bytes) {
    require(bytes.size() == rows.pitch() * rows.size().height, "a source gave the wrong number of bytes");
    const ReleasedGil released;  // A mapped file is read now.
    std::memcpy(host_row(rows, 0), bytes.data(), bytes.size());
  }

  std::vector<Setting> settings_;
  StripOptions options_;
  std::vector<Size> sizes_;
  std::shared_ptr<Program> program_;
};

}  // namespace

void bind_strips(nb::module_& module) {
  nb::class_<StripJob>(module, "StripJob")
      .def(nb::init<Programs&, const nb::list&, const nb::tuple&, std::uint64_t, int>())
      .def("explain", &StripJob::explain)
      .def("run", &StripJob::run);
}

}  // namespace texflow::python
