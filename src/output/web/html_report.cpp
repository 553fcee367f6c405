#include "output/web/html_report.h"

#include <algorithm>
#include <array>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <iterator>

#include "base/error.h"
#include "base/io/compression.h"
#include "base/parallel.h"
#include "base/ranges.h"
#include "base/text.h"
#include "output/web/page.h"

namespace ridge::output {
namespace {

/// Waves, single GPUs, further ranks and further baselines are added only while the file stays
/// small enough to mail.
constexpr size_t kMailableBytes = 4'500'000;

constexpr auto kTopicsOfListedKernels =
    std::to_array<std::string_view>({"kernels", "roofline", "rates"});

/// A member of the object that page_html takes.
std::string packed(const ApiRequest& request, std::string_view answer) {
  namespace iterators = boost::archive::iterators;
  using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  const std::string bytes = gzip(answer);
  return fmt::format("\n\"{}\":\"{}\",", request.url(),
                     std::string(Base64(bytes.data()), Base64(bytes.data() + bytes.size())));
}

void write_page(std::string members, File& out) {
  members.back() = '}';
  out.write(page_html('{' + members));
}

ApiRequest about(std::string topic, size_t workload) {
  return {std::move(topic), {{"workload", std::to_string(workload)}}};
}

std::string packed_answers(const Api& api, const std::vector<ApiRequest>& requests) {
  std::string members;
  const auto answer = [&](size_t i) {
    // The page itself cuts the list of kernels short.
    const bool lists_all = contains(kTopicsOfListedKernels, requests[i].topic);
    const ApiRequest asked =
        lists_all ? requests[i].with("top", std::to_string(INT64_MAX)) : requests[i];
    return packed(requests[i], api.answer(asked));
  };
  parallel_in_order(requests.size(), answer, [&](const std::string& one) { members += one; });
  return members;
}

std::vector<ApiRequest> comparisons_with(size_t baseline, size_t workloads) {
  std::vector<ApiRequest> requests;
  for (size_t i = 0; i < workloads; ++i) {
    if (i == baseline) continue;
    requests.push_back(about("comparison", i).with("baseline", std::to_string(baseline)));
  }
  return requests;
}

std::vector<ApiRequest> essential_requests(const session::Session& session) {
  std::vector<ApiRequest> requests = comparisons_with(0, session.size());
  for (size_t i = 0; i < session.size(); ++i) requests.push_back(about("kernels", i));
  return requests;
}

std::vector<ApiRequest> further_requests(const Api& api) {
  const session::Session& session = api.session();
  std::vector<ApiRequest> requests;
  for (size_t i = 0; i < session.size(); ++i) {
    const std::vector<int64_t>& chosen = api.start().selection.gpus;
    const std::vector<int64_t> gpus = chosen.empty() ? session.gpu_ids(i) : chosen;
    if (gpus.size() == 1) continue;
    for (const int64_t gpu : gpus) {
      requests.push_back(about("kernels", i).with("gpu", std::to_string(gpu)));
    }
  }
  for (size_t i = 1; i < session.size(); ++i) {
    std::ranges::move(comparisons_with(i, session.size()), std::back_inserter(requests));
  }
  return requests;
}

}  // namespace

void write_html_report(const Api& api, File& out) {
  const ApiRequest index{"index"};
  std::string members = packed(index, api.answer(index));
  for (const ApiRequest& request : essential_requests(api.session())) {
    members += packed_answers(api, api.requests_around(request));
  }
  std::vector<ApiRequest> lanes;
  for (size_t i = 0; i < api.session().size(); ++i) {
    Api::Unfiltered requests = api.unfiltered_requests(i);
    members += packed_answers(api, requests.essential);
    move_to_end(lanes, std::move(requests.further));
  }
  const auto add_if_room = [&](const std::vector<ApiRequest>& requests) {
    const std::string more = packed_answers(api, requests);
    const bool fits = members.size() + more.size() <= kMailableBytes;
    if (fits) members += more;
    return fits;
  };
  for (const ApiRequest& request : lanes) {
    if (!add_if_room({request})) break;
  }
  for (const ApiRequest& request : further_requests(api)) {
    try {
      if (!add_if_room(api.requests_around(request))) break;
    } catch (const UsageError&) {
      continue;  // The command line's filters leave nothing on this GPU.
    }
  }
  write_page(std::move(members), out);
}

void write_html_roofline(const Report& report, const Query& query, File& out) {
  std::string members;
  for (const auto& [request, answer] : roofline_answers(report, query)) {
    members += packed(request, answer);
  }
  write_page(std::move(members), out);
}

}  // namespace ridge::output
