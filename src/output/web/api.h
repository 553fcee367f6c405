#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "output/web/answers.h"
#include "output/web/api_request.h"
#include "output/web/recent_results.h"
#include "session/session.h"

namespace ridge::output {

/// The API passes the page's requests to a session and gives its answers as JSON, for the server
/// and for the one-file report alike.
class Api {
 public:
  /// The session must be loaded. `start` has the filters and the tables with which the page begins.
  /// Throws a UsageError if it selects nothing.
  Api(session::Session session, Query start);

  /// Any thread may ask. Throws a UsageError for a request that makes no sense.
  std::string answer(const ApiRequest& request) const;

  /// Lists all that the page may ask about a "kernels" or "comparison" request and its top kernels.
  std::vector<ApiRequest> requests_around(const ApiRequest& request) const;

  /// No filter changes the answers to these, which are the listings, waves and events.
  struct Unfiltered {
    std::vector<ApiRequest> essential;
    /// These are large, and the page is of use without them.
    std::vector<ApiRequest> further;
  };
  Unfiltered unfiltered_requests(size_t workload) const;

  const session::Session& session() const { return session_; }
  const Query& start() const { return start_; }

 private:
  Query query_of(const ApiRequest& request) const;
  WorkloadReport with_dispatches(const ApiRequest& request, Query query) const;
  size_t workload_in(const ApiRequest& request, std::string_view name = "workload") const;
  Both<size_t> workloads_in(const ApiRequest& request) const;
  bool has_timeline(Both<size_t> workloads) const;
  SourceReport source(const ApiRequest& request) const;
  RooflineAnswer roofline(const ApiRequest& request, Query query) const;
  std::shared_ptr<const WorkloadReport> overview(const ApiRequest& request, Query query) const;
  std::shared_ptr<const Comparison> compare(const ApiRequest& request, Query query) const;

  session::Session session_;
  Query start_;
  std::vector<IndexedWorkload> index_;
  mutable RecentResults<WorkloadReport> overviews_;
  mutable RecentResults<WorkloadPair> measured_pairs_;
  mutable RecentResults<Comparison> comparisons_;
};

/// These are all the answers of a page that shows only the rooflines of `report`.
std::vector<std::pair<ApiRequest, std::string>> roofline_answers(const Report& report,
                                                                 const Query& query);

}  // namespace ridge::output
