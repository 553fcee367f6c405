#include "cli/numerics.h"

#include <CLI/CLI.hpp>
#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "cli/destination.h"
#include "import/discovery.h"
#include "numerics/dump.h"
#include "numerics/record.h"
#include "numerics/validate.h"
#include "output/text/validation_text.h"

namespace ridge {
namespace {

constexpr const char* kFooter =
    "A tensor T is FILE.npy, FILE.safetensors:NAME, or raw data as FILE:FORMAT:SHAPE "
    "(x.bin:fp32:128x64).\n"
    "Formats: fp8-e4m3 and fp8-e5m2 (with -ocp, -fnuz or --arch), fp6-e2m3, fp6-e3m2, fp4-e2m1,\n"
    "e8m0, fp16, bf16, fp32, fp64. Status 1 means that a check failed.";

std::string one_of(std::string_view flag, const std::string& text,
                   const std::vector<std::string>& choices) {
  std::string word = to_lower(text);
  if (word.empty() || std::ranges::count(choices, word) > 0) return word;
  throw UsageError("{} takes one of {}, not '{}'", flag, join(choices, ", "), text);
}

Rounding parse_rounding(std::string_view flag, const std::string& text) {
  const std::string word = one_of(flag, text, {"nearest", "truncate", "stochastic"});
  if (word == "truncate") return Rounding::kTruncate;
  return word == "stochastic" ? Rounding::kStochastic : Rounding::kNearest;
}

std::optional<double> parse_tolerance(std::string_view flag, const std::string& text) {
  const auto number = to_double(text);
  if (text.empty() || number >= 0) return number;
  throw UsageError("{} takes a number from 0 up, not '{}'", flag, text);
}

fs::path workload_folder(const std::string& path) {
  const std::vector<Job> jobs = find_jobs(path);
  if (jobs.size() > 1) {
    throw UsageError("{} holds {} workloads; name the folder of one", path, jobs.size());
  }
  if (!fs::is_directory(jobs.front().path)) {
    throw UsageError("a record is stored in a workload's folder, and {} is a file", path);
  }
  return jobs.front().path;
}

class NumericsCommand {
 public:
  void add_to(CLI::App& command);
  void run() const;

 private:
  ValidationRequest request() const;
  std::vector<fs::path> inputs() const;

  ValidationRequest request_;
  std::string rounding_;
  std::string result_rounding_;
  std::string reduction_;
  std::string relative_tolerance_;
  std::string absolute_tolerance_;
  std::string workload_;
  std::string format_;
  std::string output_file_;
};

void NumericsCommand::add_to(CLI::App& command) {
  const char* group = nullptr;
  const auto add = [&](const char* names, std::string& value, const char* type, const char* help) {
    // An unset variable in a script must not quietly drop a check.
    const auto refuse_empty = [](const std::string& text) {
      return text.empty() ? "is empty" : "";
    };
    return command.add_option(names, value, help)
        ->type_name(type)
        ->group(group)
        ->check(refuse_empty);
  };
  group = "Conversion and scales, of a tensor or of a GEMM's A";
  OperandRequest& a = request_.a;
  auto* packed = add("--packed", a.codes, "T", "The low-precision tensor");
  add("--format", a.format, "F", "Its format");
  add("--arch", request_.arch, "ARCH", "The chip, which settles FP8's encoding and accumulator");
  add("--source", a.source, "T", "What it was converted from")->needs(packed);
  auto* scale = add("--scale", a.scale, "T", "Scales, or a number: source = packed * scale");
  scale->needs(packed);
  add("--granularity", a.granularity, "G", "tensor, row, column, mx or a block (by the shapes)")
      ->needs(scale);
  add("--scale-format", request_.scale_format, "F", "Of scales dumped as bits (e8m0)");
  add("--rounding", rounding_, "R", "nearest (default), truncate or stochastic");
  command.add_flag("--static-scales", request_.static_scales, "Scales need not suit this data")
      ->group(group);

  group = "A GEMM's B";
  OperandRequest& b = request_.b;
  auto* packed_b = add("--packed-b", b.codes, "T", "The second input")->needs(packed);
  add("--format-b", b.format, "F", "Its format (its file's, else A's)");
  add("--source-b", b.source, "T", "As --source")->needs(packed_b);
  auto* scale_b = add("--scale-b", b.scale, "T", "As --scale")->needs(packed_b);
  add("--granularity-b", b.granularity, "G", "As --granularity")->needs(scale_b);
  add("--layout-b", request_.layout_b, "L", "kn for A @ B, nk for A @ B.T (by the shapes)")
      ->needs(packed_b);

  group = "Math";
  auto* result = add("--result", request_.result.codes, "T", "The kernel's output");
  for (CLI::Option* option : {
           add("--result-format", request_.result.format, "F", "Its format (its file's)"),
           add("--result-scale", request_.result.scale, "T", "Its scales"),
           add("--result-rounding", result_rounding_, "R", "As --rounding"),
           add("--reference", request_.reference, "T", "What it should be (A times B in FP64)"),
           add("--accumulator", request_.accumulator, "F",
               "fp32, fp22-promoted, fp22, fp16 or bf16"),
           add("--rtol", relative_tolerance_, "X",
               "Allow atol + rtol * |reference|, not the derived tolerance"),
           add("--atol", absolute_tolerance_, "X", "See --rtol"),
       }) {
    option->needs(result);
  }
  add("--reduction", reduction_, "K", "Terms in each sum of a given reference")
      ->needs("--reference");

  group = "Output";
  add("-p,--path", workload_, "DIR", "Also store the record with this workload");
  add("-n,--name", request_.name, "NAME", "A label, to store several records");
  add("--output-format", format_, "FORMAT", "txt (default) or json");
  add("-o,--output", output_file_, "PATH", "Write the record to this file");
  command.footer(kFooter);
}

ValidationRequest NumericsCommand::request() const {
  ValidationRequest request = request_;
  if (request.result.codes.empty() && request.a.source.empty() && request.b.source.empty()) {
    throw UsageError("there is nothing to check: give --source with --packed, or a --result");
  }
  if (!request.result.codes.empty() && request.reference.empty() && request.b.codes.empty()) {
    throw UsageError("--result needs a --reference, or a GEMM's inputs as --packed and --packed-b");
  }
  request.layout_b = one_of("--layout-b", request.layout_b, {"kn", "nk"});
  request.rounding = parse_rounding("--rounding", rounding_);
  request.result_rounding = parse_rounding("--result-rounding", result_rounding_);
  request.relative_tolerance = parse_tolerance("--rtol", relative_tolerance_);
  request.absolute_tolerance = parse_tolerance("--atol", absolute_tolerance_);
  if (!reduction_.empty()) {
    const auto length = to_integer(reduction_);
    if (!(length >= 1))
      throw UsageError("--reduction takes a count from 1 up, not '{}'", reduction_);
    request.reduction = static_cast<size_t>(*length);
  }
  return request;
}

std::vector<fs::path> NumericsCommand::inputs() const {
  std::vector<std::string> arguments = {request_.reference};
  for (const OperandRequest* operand : {&request_.a, &request_.b, &request_.result}) {
    arguments.insert(arguments.end(), {operand->codes, operand->source, operand->scale});
  }
  std::vector<fs::path> files;
  for (const std::string& argument : arguments) {
    if (const auto file = file_of_dump(argument)) files.emplace_back(*file);
  }
  return files;
}

void NumericsCommand::run() const {
  const ValidationRequest wanted = request();
  const std::string format = one_of("--output-format", format_, {"txt", "json", "stdout"});
  const std::string extension = to_lower(fs::path(output_file_).extension().native());
  if (extension == ".npy" || extension == ".safetensors") {
    throw UsageError("--output is where the record goes; the kernel's output is --result");
  }
  std::vector<fs::path> kept = inputs();
  if (!workload_.empty()) kept.push_back(workload_folder(workload_));

  const Validation validation = validate(wanted);
  if (!workload_.empty()) store_validation(kept.back(), validation);
  Terminal terminal = output_file_.empty() ? Terminal::of_standard_output() : Terminal();
  if (format == "txt") terminal.color = false;
  write_to(output_file_, kept, [&](File& out) {
    out.write(format == "json" ? validation_json(validation) + '\n'
                               : validation_text(validation, terminal));
  });
  if (const ValidationCheck* failure = validation.failure()) {
    throw Error(Status::kCheckFailed,
                fmt::format("the {} check of {} failed", failure->stage, failure->tensor));
  }
}

}  // namespace

void add_numerics_command(CLI::App& app) {
  const auto command = std::make_shared<NumericsCommand>();
  CLI::App* parser = app.add_subcommand(
      "numerics", "Validate FP8, FP6, FP4 and MX tensors, and a kernel's results");
  command->add_to(*parser);
  parser->callback([command] { command->run(); });
}

}  // namespace ridge
