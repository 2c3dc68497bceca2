// The one error type. A message says where, what, and what to do about it.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>

namespace vatbake {

/// Whose fault it is. The values are the program's exit codes.
enum class Fault { check = 1, usage = 2, input = 3, output = 4, cancelled = 130 };

class Error : public std::runtime_error {
 public:
  template <class... Args>
  Error(Fault fault, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), fault_(fault) {}

  [[nodiscard]] Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

/// Runs `work`, and puts "where: " before its errors. Stages never learn file names this way.
template <class Work>
auto blaming(const std::string& where, Work&& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(error.fault(), "{}: {}", where, error.what());
  }
}

}  // namespace vatbake
