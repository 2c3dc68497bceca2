#include "bake/job/file_codecs.h"

#include <algorithm>

#include "io/os/paths.h"
#include "sim/core/names.h"

namespace vatbake::codec {

Codec<std::string> file_name() {
  return such_that(text(), "with none of / \\ : * ? \" < > |", [](const std::string& name) {
    return !name.empty() && std::ranges::none_of(name, io::is_forbidden_in_name);
  });
}

Codec<io::Path> path() {
  return {"a path",
          [read = text().read](const Value& value) -> std::optional<io::Path> {
            std::optional<std::string> given = read(value);
            if (!given || given->empty()) return std::nullopt;
            if (std::ranges::any_of(*given, [](unsigned char c) { return c < ' '; }))
              throw Error(Fault::usage,
                          "{}: a backslash in {} made a control character. Write paths with /, or "
                          "in single quotes.",
                          value.where, to_toml(value));
            if (matches("?:\\*", *given) && !io::Path(*given).has_root_name())
              throw Error(Fault::usage,
                          "{}: {} is on a Windows drive. Write it relative to the job.",
                          value.where, *given);
            std::ranges::replace(*given, '\\', '/');  // a job written on Windows must run anywhere
            if (const std::string fault = io::fault_of_path(*given); !fault.empty())
              throw Error(Fault::usage, "{}: {}: {}", value.where, *given, fault);
            return io::Path(value.folder) / *given;
          },
          [](const io::Path& value) { return Value{.text = value.generic_string()}; }};
}

}  // namespace vatbake::codec
