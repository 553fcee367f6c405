#include "cli/commands/commands.h"

#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "cli/destination.h"
#include "cli/flags/flag_group.h"
#include "cli/flags/result_flags.h"
#include "import/discovery.h"
#include "numerics/files/dump.h"
#include "numerics/record.h"
#include "numerics/validate.h"
#include "output/json/documents.h"
#include "output/text/layout.h"
#include "view/validation.h"

namespace ridge::cli {
namespace {

constexpr const char* kFooter =
    "A TENSOR is FILE.npy, FILE.safetensors:NAME, or raw data as FILE:FORMAT:SHAPE "
    "(x.bin:fp32:128x64).\n"
    "Formats: fp8-e4m3 and fp8-e5m2 (with -ocp, -fnuz or --arch), fp6-e2m3, fp6-e3m2, fp4-e2m1, "
    "e8m0, fp16, bf16, fp32, fp64.\nExit status 1 means that a check failed.";

numerics::Rounding rounding_named(std::string_view word) {
  if (word == "truncate") return numerics::Rounding::kTruncate;
  return word == "stochastic" ? numerics::Rounding::kStochastic : numerics::Rounding::kNearest;
}

std::optional<double> parse_tolerance(std::string_view flag, const std::string& text) {
  const auto number = to_double(text);
  if (text.empty() || number >= 0) return number;
  throw UsageError("{} takes a number from 0 up, not '{}'", flag, text);
}

fs::path workload_folder(const std::string& path) {
  const std::vector<import::Job> jobs = import::find_jobs(path);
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
  numerics::ValidationRequest request() const;
  std::vector<fs::path> inputs() const;

  numerics::ValidationRequest request_;
  std::string rounding_;
  std::string result_rounding_;
  std::string reduction_;
  std::string relative_tolerance_;
  std::string absolute_tolerance_;
  std::string workload_;
  ResultFlags output_;
};

void NumericsCommand::add_to(CLI::App& command) {
  FlagGroup group{command};
  const auto add = [&](const char* names, std::string& value, const char* type, const char* help) {
    // An unset variable in a script must not quietly drop a check.
    const auto refuse_empty = [](const std::string& text) {
      return text.empty() ? "is empty" : "";
    };
    return group.option(names, value, type, help)->check(refuse_empty);
  };
  const CLI::Validator roundings = one_of({"nearest", "truncate", "stochastic"});
  group.title = "Conversion and scales, of a tensor or of a GEMM's A";
  numerics::OperandRequest& a = request_.a;
  auto* packed = add("--packed", a.codes, "TENSOR", "The low-precision tensor");
  add("--format", a.format, "FORMAT", "Its format");
  add("--arch", request_.arch, "ARCH", "The chip, which settles FP8's encoding and accumulator");
  add("--source", a.source, "TENSOR", "What it was converted from")->needs(packed);
  auto* scale = add("--scale", a.scale, "TENSOR", "Scales, or a number: source = packed * scale");
  scale->needs(packed);
  add("--granularity", a.granularity, "HOW",
      "What one scale covers: tensor, row, column, mx or a block such as 128x128 (default: what "
      "the shapes imply)")
      ->needs(scale);
  add("--scale-format", request_.scale_format, "FORMAT",
      "The format of scales that were dumped as bits (default e8m0)");
  add("--rounding", rounding_, "HOW",
      "How the conversion rounds: nearest (default), truncate or stochastic")
      ->transform(roundings);
  group.flag("--static-scales", request_.static_scales,
             "The scales were fixed beforehand, so they need not suit this data");

  group.title = "A GEMM's B";
  numerics::OperandRequest& b = request_.b;
  auto* packed_b = add("--packed-b", b.codes, "TENSOR", "The second input")->needs(packed);
  add("--format-b", b.format, "FORMAT", "Its format (default: its file's, else A's)");
  add("--source-b", b.source, "TENSOR", "As --source")->needs(packed_b);
  auto* scale_b = add("--scale-b", b.scale, "TENSOR", "As --scale")->needs(packed_b);
  add("--granularity-b", b.granularity, "HOW", "As --granularity")->needs(scale_b);
  add("--layout-b", request_.layout_b, "LAYOUT",
      "kn for A @ B, nk for A @ B.T (default: what the shapes imply)")
      ->transform(one_of({"kn", "nk"}))
      ->needs(packed_b);

  group.title = "Math";
  auto* result = add("--result", request_.result.codes, "TENSOR", "The kernel's output");
  for (CLI::Option* option : {
           add("--result-format", request_.result.format, "FORMAT",
               "Its format (default: its file's)"),
           add("--result-scale", request_.result.scale, "TENSOR", "Its scales"),
           add("--result-rounding", result_rounding_, "HOW", "As --rounding")->transform(roundings),
           add("--reference", request_.reference, "TENSOR",
               "What it should be (default: A times B in FP64)"),
           add("--accumulator", request_.accumulator, "FORMAT",
               "What the kernel sums in: fp32, fp22-promoted, fp22, fp16 or bf16"),
           add("--rtol", relative_tolerance_, "X",
               "Allow atol + rtol * |reference|, not the derived tolerance"),
           add("--atol", absolute_tolerance_, "X", "The absolute part of that tolerance"),
       }) {
    option->needs(result);
  }
  add("--reduction", reduction_, "N", "How many terms each sum of a given --reference has")
      ->needs("--reference");

  group.title = "Output";
  add("-p,--path", workload_, "DIR", "Also store the record with this workload");
  add("-n,--name", request_.name, "NAME", "A label, to store several records");
  output_.add_to(command);
  command.footer(kFooter);
}

numerics::ValidationRequest NumericsCommand::request() const {
  numerics::ValidationRequest request = request_;
  if (request.result.codes.empty() && request.a.source.empty() && request.b.source.empty()) {
    throw UsageError("there is nothing to check: give --source with --packed, or a --result");
  }
  if (!request.result.codes.empty() && request.reference.empty() && request.b.codes.empty()) {
    throw UsageError("--result needs a --reference, or a GEMM's inputs as --packed and --packed-b");
  }
  request.rounding = rounding_named(rounding_);
  request.result_rounding = rounding_named(result_rounding_);
  request.relative_tolerance = parse_tolerance("--rtol", relative_tolerance_);
  request.absolute_tolerance = parse_tolerance("--atol", absolute_tolerance_);
  if (!reduction_.empty()) {
    const auto length = to_integer(reduction_);
    if (!(length >= 1)) {
      throw UsageError("--reduction takes a count from 1 up, not '{}'", reduction_);
    }
    request.reduction = static_cast<size_t>(*length);
  }
  return request;
}

std::vector<fs::path> NumericsCommand::inputs() const {
  std::vector<std::string> arguments = {request_.reference};
  for (const numerics::OperandRequest* operand : {&request_.a, &request_.b, &request_.result}) {
    arguments.insert(arguments.end(), {operand->codes, operand->source, operand->scale});
  }
  std::vector<fs::path> files;
  for (const std::string& argument : arguments) {
    if (const auto file = numerics::file_of_dump(argument)) files.emplace_back(*file);
  }
  return files;
}

void NumericsCommand::run() const {
  const numerics::ValidationRequest wanted = request();
  const std::string extension = to_lower(output_.path().extension().native());
  if (extension == ".npy" || extension == ".safetensors") {
    throw UsageError("--output is where the record goes; the kernel's output is --result");
  }
  std::vector<fs::path> kept = inputs();
  if (!workload_.empty()) kept.push_back(workload_folder(workload_));

  const Validation validation = numerics::validate(wanted);
  if (!workload_.empty()) numerics::store_validation(kept.back(), validation);
  write_to(output_.path(), kept, [&](File& out) {
    out.write(output_.is_json() ? output::json_document(validation)
                                : output::to_text(view::validation_record(validation),
                                                  output_.terminal().for_prose()));
  });
  if (validation.is_undecided()) {
    throw Error(Status::kInconclusive,
                "say how the kernel accumulates: --accumulator fp22 if fast, else fp22-promoted");
  }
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

}  // namespace ridge::cli
