#include "harness.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "analysis/job_analysis.h"
#include "base/error.h"
#include "base/io/compression.h"
#include "base/text.h"

namespace ridge {
namespace {

constexpr std::string_view kBeforeName = "\n==> ";
constexpr std::string_view kAfterName = " <==\n";

/// A folder that lasts as long as the program.
class Scratch {
 public:
  Scratch() { require(mkdtemp(path_.data()) != nullptr, "the temporary folder can be written"); }
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  fs::path emptied() const {
    for (const fs::path& entry : list_folder(path_)) fs::remove_all(entry);
    return path_;
  }

 private:
  std::string path_ = fs::temp_directory_path() / "ridge-fuzz-XXXXXX";
};

fs::path empty_folder() {
  static const Scratch kScratch;
  return kScratch.emptied();
}

bool stays_in_folder(std::string_view name) {
  constexpr size_t kLongestName = 100;
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  return name.size() <= kLongestName &&
         std::ranges::all_of(split(name, '/'), [&](std::string_view part) {
           return !part.empty() && !part.starts_with('.') && std::ranges::all_of(part, is_plain);
         });
}

}  // namespace

void require(bool holds, std::string_view promise) {
  if (holds) return;
  fmt::print(stderr, "broken promise: {}\n", promise);
  std::abort();
}

fs::path as_file(std::string_view input, const fs::path& name) {
  fs::path path = empty_folder() / name;
  write_file(path, input);
  return path;
}

fs::path as_folder(std::string_view input) {
  fs::path folder = empty_folder();
  for (size_t start = input.find(kBeforeName); start != std::string_view::npos;) {
    const size_t name_start = start + kBeforeName.size();
    start = input.find(kBeforeName, name_start);
    const std::string_view part = input.substr(name_start, start - name_start);
    const std::string_view name = part.substr(0, part.find(kAfterName));
    if (name == part || !stays_in_folder(name)) continue;
    const std::string_view content = part.substr(name.size() + kAfterName.size());
    std::error_code is_a_file;  // Writing will say so.
    fs::create_directories((folder / name).parent_path(), is_a_file);
    write_file(folder / name, name.ends_with(".zst") ? zstd_frame(content) : content);
  }
  return folder;
}

const Catalog& builtin_catalog() {
  static const Catalog kCatalog;
  return kCatalog;
}

void analyze_path(const fs::path& path, std::string_view input) {
  // Analysis takes far longer than reading, so most inputs are only read.
  constexpr size_t kInputsPerAnalysis = 16;
  const bool is_analyzed = StringHash()(input) % kInputsPerAnalysis == 0;
  const Query query{.details = {.verdicts = true, .listed_dispatches = kNoLimit}};
  for (const import::Job& job : import::find_jobs(path)) {
    for (const import::Source& source : job.sources) source.read({});
    if (is_analyzed) analysis::analyze_job(job, query, {}, builtin_catalog(), {});
  }
}

}  // namespace ridge

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    ridge::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const ridge::Error& refusal) {
    ridge::require(*refusal.what() != '\0', "a refusal gives its reason");
  }
  return 0;
}
