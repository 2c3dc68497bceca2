#include "bake/job/job.h"

#include <charconv>

#include "bake/job/file_codecs.h"
#include "io/os/system.h"
#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

constexpr std::array<std::string_view, 3> output_blanks{"{model}", "{folder}", "{seed}"};

std::optional<double> parse_size(const std::string& text, double bare_unit) {
  double number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  std::string unit = lower_case(end);
  std::erase_if(unit, [](char c) { return c == ' ' || c == 'i' || c == 'b'; });
  const size_t power = std::string_view("kmgt").find(unit);
  if (failure != std::errc() || !(number > 0) || unit.size() > 1 || power == std::string_view::npos)
    return std::nullopt;
  return unit.empty() ? number * (*end == '\0' ? bare_unit : 1)
                      : std::ldexp(number, 10 * static_cast<int>(power + 1));
}

}  // namespace

Codec<double> byte_size(double unit, std::string_view unit_name) {
  return {fmt::format(R"(a size such as "512K", "64M" or "8G"; a bare number is {})", unit_name),
          [unit](const Value& value) {
            return parse_size(value.type == Value::Type::number ? to_toml(value) : value.text,
                              unit);
          },
          [](double bytes) { return Value{.text = fmt::format("{:g}M", bytes / mebibyte)}; }};
}

Codec<double> memory_size() {
  return byte_size(mebibyte, "MiB");
}

Codec<double> time_limit() {
  return codec::number(0.01, 1e6, codec::seconds);
}

Settings settings_of(ImportSettings& import) {
  using namespace codec;
  return {
      {"import.scale", "--scale", import.read.scale, number(1e-6, 1e6),
       "Multiplies the model's size, after any unit that its file states. Use 0.01 for a model in "
       "centimetres whose file states no unit."},
      {"import.up", "--up", import.read.up, choice<io::UpAxis>({"auto", "y", "z"}),
       "The axis that points up in the model's file. By default the one that the file states, or "
       "else y."},
      {"import.include", "--include", import.include, patterns(),
       "Uses only the meshes of these nodes and of the nodes below them. By default every mesh."},
      {"import.exclude", "--exclude", import.exclude, patterns(),
       "Leaves out the meshes of these nodes and of the nodes below them."},
      {"import.keep_helpers", import.keep_helpers, boolean(),
       "Keeps the meshes that are hidden, or are named as collision hulls or as LODs after the "
       "first. By default they are left out."},
  };
}

Settings job_settings(Job& job, const std::string& output_help) {
  using namespace codec;
  const Settings own{
      Setting("input", "MODEL", job.input, path(),
              "The model file to read: glTF, glb, FBX, OBJ and more.")
          .unrecorded(),
      Setting("output", "-o,--output", job.output, path(), output_help).unrecorded(),
      {"seed", "--seed", job.seed, whole<uint64_t>(0, 4'294'967'295),
       "Chooses all that is random in the bake. The same seed always gives the same result, and "
       "another seed gives a variation."},
      Setting(
          "threads", "--threads", job.threads, whole<int>(0, 1024),
          "How many threads to use. 0 is one for each core. The result is the same for any number.")
          .unrecorded(),
      Setting("max_memory", "--max-memory", job.max_memory, or_auto(memory_size()),
              "Refuses a job that is estimated to need more memory than this. By default the "
              "machine's memory.")
          .unrecorded(),
      Setting("seeds", job.seeds, list_of(whole<uint64_t>(0, 4'294'967'295)),
              "Makes `vatbake run` bake this job once with each of these seeds. Put {seed} in the "
              "output, so that each has its own name.")
          .unrecorded(),
      Setting("timeout", job.timeout, or_auto(time_limit()),
              "How long `vatbake run` lets this job run before it stops it. By default the batch's "
              "--timeout.")
          .unrecorded(),
  };
  return joined({own, settings_of(job.import)});
}

bool has_blanks(std::string_view text) {
  return std::ranges::any_of(output_blanks, [&](std::string_view blank) {
    return text.find(blank) != std::string_view::npos;
  });
}

std::string with_blanks_filled(std::string text, const std::string& model,
                               const std::string& folder, uint64_t seed) {
  const std::array fillings{model, folder, std::to_string(seed)};
  for (size_t i = 0; i < output_blanks.size(); ++i) {
    for (size_t at = 0; (at = text.find(output_blanks[i], at)) != std::string::npos;
         at += fillings[i].size())
      text.replace(at, output_blanks[i].size(), fillings[i]);
  }
  return text;
}

void check_paths(const Job& job) {
  if (!job.seeds.empty() || has_blanks(job.output.string()))
    throw Error(Fault::usage,
                "This job has seeds, or a blank in its output. Give it to vatbake run.");
  if (job.input.empty())
    throw Error(Fault::usage, "No model given. Name one, or set input in the job file.");
  if (job.output.empty())
    throw Error(Fault::usage, "No output given. Add -o, or set output in the job file.");
}

void check_memory(const std::optional<double>& max_memory, double bytes) {
  const double limit = max_memory.value_or(static_cast<double>(io::physical_memory()));
  if (bytes <= limit) return;
  throw Error(Fault::input,
              "this needs about {:.0f} MiB of memory, over the limit of {:.0f} MiB. Use fewer "
              "pieces or frames, or raise --max-memory.",
              bytes / mebibyte, limit / mebibyte);
}

}  // namespace vatbake::bake
