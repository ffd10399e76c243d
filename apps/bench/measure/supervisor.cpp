#include "apps/bench/measure/supervisor.hpp"

#include <fmt/format.h>

#include <atomic>
#include <texflow/error.hpp>

#include "apps/bench/measure/child.hpp"
#include "apps/bench/measure/clock.hpp"
#include "apps/bench/results/printing.hpp"

namespace texflow::bench {
namespace {

/// Shared between the supervisor and its child. The texts end in a zero.
struct Progress {
  bool finished;
  std::array<char, 256> next_label;
  std::array<char, 4096> error;
  std::array<char, std::size_t{32} << 20> results;
};

std::shared_ptr<Progress> progress;
std::atomic<bool> device_failed = false;

/// OpenCL drivers compile one program at a time in a process. What fails here fails again in the suite, which says so.
void compile_in_children(const Suite& suite, const Options& options) {
  const int shares = options.device.starts_with("opencl") || options.device == "cpu" ? options.jobs : 1;
  const double time = wall_time([&] {
    std::vector<pid_t> children(shares);
    for (int share = 0; share < shares; ++share) {
      children[share] = start_child([&] { failure_of([&] { suite.compile(options, share, shares); }); });
    }
    for (const pid_t child : children) waitpid(child, nullptr, 0);
  });
  fmt::print(stderr, "texflow-bench: compiled the kernels in {:.1f} s\n", time / 1e6);
}

}  // namespace

Results run_supervised(const Suite& suite, Options options) {
  if (suite.compile) compile_in_children(suite, options);
  progress = share_with_children<Progress>();
  Results results{.suite = suite.name, .title = suite.title};
  for (;;) {
    const std::size_t rows_before = results.rows.size();
    save_progress(results, "");
    std::string ending = run_in_child([&] {
      store_text(failure_of([&] { suite.run(options, results); }), progress->error);
      save_progress(results, "");
      progress->finished = true;
    });
    if (ending.empty()) ending = "a driver call failed";
    if (progress->error.front() != '\0') throw std::runtime_error(progress->error.data());
    results = from_json(progress->results.data(), "the suite's progress");
    if (progress->finished) return results;

    const std::string label = progress->next_label.data();
    if (label.empty() && results.rows.size() == rows_before) throw std::runtime_error(ending);
    if (options.jobs > 1) {
      fmt::print(stderr, "texflow-bench: {}; going on one row at a time\n", ending);
    } else if (!label.empty()) {
      results.add({.label = label, .measurements = {{.column = results.columns.front(), .error = ending}}});
    }
    options.jobs = 1;
  }
}

void save_progress(const Results& results, const std::string& next_label) {
  if (!progress) return;
  store_text(to_json(results), progress->results);
  store_text(next_label, progress->next_label);
}

std::string failure_of(const std::function<void()>& work) {
  try {
    work();
    return "";
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::device) device_failed = true;
    return error.what();
  } catch (const std::exception& error) {
    return error.what();
  }
}

void restart_if_device_failed() {
  if (progress && device_failed) end_child();
}

}  // namespace texflow::bench
