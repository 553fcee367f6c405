#include "output/web/html_report.h"

#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <iterator>

#include "base/compression.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "output/web/answer_json.h"
#include "output/web/page.h"

namespace ridge {
namespace {

/// Single GPUs and further baselines are added only while the file stays small enough to mail.
constexpr size_t kMailableBytes = 4'500'000;

/// A member of the object that page_html takes.
std::string packed(const Question& question, std::string_view answer) {
  namespace iterators = boost::archive::iterators;
  using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  const std::string bytes = gzip(answer);
  return fmt::format("\n\"{}\":\"{}\",", question.url(),
                     std::string(Base64(bytes.data()), Base64(bytes.data() + bytes.size())));
}

void write_page(std::string members, File& out) {
  members.back() = '}';
  out.write(page_html('{' + members));
}

Question about(std::string topic, size_t workload) {
  return {std::move(topic), {{"workload", std::to_string(workload)}}};
}

/// The answer to a "kernels" or "comparison" question, and to all that follow from it.
std::string packed_with_details(const Answers& answers, const Question& question) {
  std::vector<Question> questions = {question};
  for (const Question& detail : answers.details_of(question)) {
    for (const Normalization& normalization : kNormalizations) {
      questions.push_back(detail.with("norm", std::string(normalization.name)));
    }
  }
  std::string members;
  const auto answer = [&](size_t i) {
    // The page itself cuts the list of kernels short.
    const bool lists_all = questions[i].topic == "kernels";
    const Question asked =
        lists_all ? question.with("top", std::to_string(INT64_MAX)) : questions[i];
    return packed(questions[i], answers.answer(asked));
  };
  parallel_in_order(questions.size(), answer, [&](const std::string& one) { members += one; });
  return members;
}

std::vector<Question> comparisons_with(size_t baseline, size_t workloads) {
  std::vector<Question> questions;
  for (size_t i = 0; i < workloads; ++i) {
    if (i == baseline) continue;
    questions.push_back(about("comparison", i).with("baseline", std::to_string(baseline)));
  }
  return questions;
}

std::vector<Question> essential_questions(const LoadedWorkloads& workloads) {
  std::vector<Question> questions = comparisons_with(0, workloads.size());
  for (size_t i = 0; i < workloads.size(); ++i) questions.push_back(about("kernels", i));
  return questions;
}

std::vector<Question> further_questions(const Answers& answers) {
  const LoadedWorkloads& workloads = answers.workloads();
  std::vector<Question> questions;
  for (size_t i = 0; i < workloads.size(); ++i) {
    const std::vector<int64_t>& chosen = answers.start().gpus;
    const std::vector<int64_t> gpus = chosen.empty() ? workloads.gpus(i) : chosen;
    if (gpus.size() == 1) continue;
    for (const int64_t gpu : gpus) {
      questions.push_back(about("kernels", i).with("gpu", std::to_string(gpu)));
    }
  }
  for (size_t i = 1; i < workloads.size(); ++i) {
    std::ranges::move(comparisons_with(i, workloads.size()), std::back_inserter(questions));
  }
  return questions;
}

}  // namespace

void write_html_report(const Answers& answers, File& out) {
  const Question index{"index"};
  std::string members = packed(index, answers.answer(index));
  for (const Question& question : essential_questions(answers.workloads())) {
    members += packed_with_details(answers, question);
  }
  for (const Question& question : further_questions(answers)) {
    try {
      const std::string more = packed_with_details(answers, question);
      if (members.size() + more.size() > kMailableBytes) break;
      members += more;
    } catch (const UsageError&) {
      continue;  // The command line's filters leave nothing on this GPU.
    }
  }
  write_page(std::move(members), out);
}

void write_html_roofline(const Report& report, const Query& query, File& out) {
  std::vector<IndexEntry> index;
  std::string members;
  for (const WorkloadReport& workload : report.workloads) {
    members +=
        packed(about("kernels", index.size()), kernels_answer(workload, query.measured_entries));
    index.push_back({workload});
  }
  members += packed({"index"}, index_answer(index, query, Scope::kRoofline));
  write_page(std::move(members), out);
}

}  // namespace ridge
