#include "collect/plan/strategy.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/error.h"
#include "base/ranges.h"
#include "collect/plan/counted_resources.h"
#include "collect/plan/schedule.h"
#include "collect/plan/trace_targets.h"
#include "collect/profile_notes.h"
#include "import/runs/pass_merging.h"

namespace ridge::collect {
namespace {

/// The share of the time for whose kernels further runs are made.
constexpr double kUsualGoal = 0.95;
/// A survey records every call of the runtime, and replay saves all memory for every dispatch, so
/// neither suits a program with more.
constexpr size_t kMostReplayedDispatches = 500;

bool has_counters(const import::Run& run) {
  return std::ranges::any_of(run.tables,
                             [](const import::SampleTable& t) { return !t.counters.empty(); });
}

class Profile {
 public:
  Profile(Collector& collector, const Chip& chip, const Command& application,
          const Request& request, Recording recording, const Observer& observer)
      : collector_(collector),
        chip_(chip),
        application_(application),
        request_(request),
        observer_(observer),
        plan_(plan_counters(chip, request.formulas,
                            [&](std::string_view name) { return collector.has_counter(name); })),
        recording_(std::move(recording)) {}

  Recording measure() && {
    RunPlan whole{plan_.groups,      request_.replay,   request_.filter,
                  request_.timeline, request_.sampling, request_.attachment};
    if (request_.thread_trace) whole.thread_trace.emplace();
    collector_.check(whole);
    if (must_replay_kernels() && request_.one_run && !request_.attachment) {
      throw UsageError(
          "the profiler cannot replay the kernels of a job's ranks; leave out --replay");
    }
    if (knows_dispatches() && request_.timeline &&
        (!recording_.timeline || recording_.timeline->calls.empty())) {
      throw UsageError("--timeline belongs to a profile's first run, so --resume cannot add it");
    }
    forget_lost_counters(recording_);
    if (!knows_dispatches() && needs_trace()) trace();
    if (!plan_.groups.empty()) count();
    if (request_.sampling && recording_.listings.samples() == 0 && may_run()) sample();
    if (request_.thread_trace && knows_dispatches()) trace_threads();
    // The other ranks wait for this one, even if it has nothing left to measure.
    if (request_.one_run && runs_ == 0) {
      execute({}, "nothing is left to measure here, but the other ranks need this one to run", 0);
      ending_.require_success();
    }
    if (stopped()) note_stopped_program(ending_, loss_, recording_);
    update_notes();
    return std::move(recording_);
  }

 private:
  bool knows_dispatches() const { return !recording_.dispatches.empty(); }
  bool stopped() const { return !ending_.is_success(); }
  bool is_automatic() const { return collector_.multiplexing() == Multiplexing::kAutomatic; }

  /// Dispatches that the user picked are each to have every counter.
  bool may_rotate() const {
    return collector_.multiplexing() == Multiplexing::kRotation &&
           (request_.replay == Replay::kRotation ||
            (request_.replay != Replay::kApplication && request_.filter.dispatches.empty()));
  }

  bool must_replay_kernels() const { return request_.replay == Replay::kKernel && !is_automatic(); }

  /// The profiler's replay is new, and must not cost a profile that plain runs could make.
  bool is_unasked_replay(Replay replay) const {
    return replay == Replay::kKernel && request_.replay == Replay::kAuto;
  }

  bool may_replay_kernels(const DispatchStatistics& statistics) const {
    return request_.replay == Replay::kAuto && !request_.one_run && statistics.lanes() == 1 &&
           statistics.entries().size() <= kMostReplayedDispatches && collector_.replays_kernels();
  }

  bool needs_trace() const {
    if (request_.attachment) return plan_.groups.empty() && !request_.sampling;
    if (request_.timeline || plan_.groups.empty()) return true;
    if (is_automatic() || request_.replay == Replay::kRotation || must_replay_kernels()) {
      return false;
    }
    return !request_.one_run || !(may_rotate() || plan_.groups.size() == 1);
  }

  double goal() const {
    const bool wants_all = request_.replay == Replay::kApplication ||
                           !request_.filter.kernels.empty() || !request_.filter.dispatches.empty();
    return wants_all ? 1 : kUsualGoal;
  }

  /// They are gathered once, since later runs add counters and no dispatches.
  const DispatchStatistics& first_run_statistics() {
    return statistics_ ? *statistics_ : statistics_.emplace(recording_, request_.filter);
  }

  bool may_run() {
    postponed_ = stopped() || (request_.one_run && runs_ > 0);
    return !postponed_;
  }

  /// An unasked replay that leaves nothing to read is one more way for it to fail.
  Collected run_collector(const RunPlan& plan) try {
    return collector_.run(application_, plan);
  } catch (const InputError& error) {
    if (!is_unasked_replay(plan.replay)) throw;
    return {.ending = {.failure = error.what()}};
  }

  std::vector<import::Run> execute(RunPlan plan, std::string purpose,
                                   std::optional<size_t> counting_runs_after) {
    if (runs_ > 0) {
      update_notes(/*unfinished=*/true);
      observer_.keep(recording_);
    }
    RunNotice notice{.number = ++runs_, .purpose = std::move(purpose), .plan = plan};
    if (request_.one_run) {
      notice.runs = runs_;
    } else if (counting_runs_after) {
      const bool samples_later = request_.sampling && !plan.sampling && !plan.listings;
      notice.runs =
          runs_ + *counting_runs_after + (samples_later ? 1 : 0) + (request_.thread_trace ? 1 : 0);
      if (plan.thread_trace) notice.runs = runs_;
    }
    observer_.before_run(notice);
    plan.attachment = request_.attachment;
    plan.warn = observer_.warn;
    plan.show_progress = observer_.show_progress;
    auto [runs, ending, replay_pass_cost] = run_collector(plan);
    replay_pass_cost_ = replay_pass_cost;
    if (is_unasked_replay(plan.replay) && !ending.is_success() && !ending.interrupted) {
      observer_.warn(ending.failure + " while its kernels were replayed, so it runs without that");
      return {};
    }
    ending_ = std::move(ending);
    if (!stopped()) return std::move(runs);
    if (runs.empty() && !knows_dispatches()) ending_.require_success();
    observer_.stopped(ending_);
    const bool has_samples = std::ranges::any_of(
        runs, [](const import::Run& run) { return run.listings.samples() > 0; });
    loss_ = !knows_dispatches() || has_samples ? Loss::kLasting : Loss::kCounters;
    postponed_ = loss_ == Loss::kCounters;
    return std::move(runs);
  }

  /// The first run says which dispatches there are. Returns its passes, or a later run's.
  std::vector<Pass> absorb(std::vector<import::Run> runs) {
    if (!knows_dispatches()) {
      Notes notes = std::move(recording_.notes);
      recording_ = import::build_recording(std::move(recording_.device), std::move(runs));
      add_new_notes(recording_.notes, std::move(notes));
      if (!stopped()) require_wanted_dispatches(recording_, request_.filter);
      return std::exchange(recording_.passes, {});
    }
    std::vector<Pass> passes;
    for (import::Run& run : runs) {
      recording_.listings.add(std::move(run.listings));
      Notes notes;
      std::ranges::move(import::match_run(recording_, std::move(run), request_.join_by, notes),
                        std::back_inserter(passes));
      add_new_notes(recording_.notes, std::move(notes));
    }
    return passes;
  }

  void trace() {
    const auto after = plan_.groups.empty() ? std::optional<size_t>(0) : std::nullopt;
    absorb(execute({.timeline = request_.timeline}, "timing every dispatch", after));
  }

  void sample() {
    RunPlan plan{.sampling = request_.sampling};
    // Such a collector samples chosen dispatches, and not all that runs.
    if (is_automatic()) plan.filter = request_.filter;
    absorb(execute(std::move(plan), "sampling program counters", 0));
  }

  void trace_threads() {
    using enum ThreadTracing::Reach;
    Notes notes;
    std::vector<TraceTarget> targets = choose_trace_targets(recording_, request_.filter, notes);
    for (const auto& [reach, where] : {std::pair(kOneEngine, "one shader engine"),
                                       {kAllEngines, "every shader engine"},
                                       {kFirstUnits, "other compute units"}}) {
      // With no second attempt to come, the first must be the likeliest.
      if (request_.one_run && reach != kAllEngines) continue;
      if (targets.empty()) break;
      if (!may_run()) return;
      std::erase_if(recording_.notes, [](const Note& note) {
        return note.code == NoteCode::thread_trace_empty ||
               note.code == NoteCode::thread_trace_unreadable;
      });
      const std::string purpose =
          fmt::format("tracing the waves of {} on {}", count_of(targets.size(), "kernel"), where);
      for (import::Run& run :
           execute({.thread_trace = ThreadTracing{targets, reach}}, purpose, 0)) {
        recording_.listings.add(std::move(run.listings));
        move_to_end(recording_.notes, std::move(run.notes));
      }
      std::erase_if(targets,
                    [&](const auto& one) { return is_traced(recording_.listings, one.kernel); });
      // More engines would not mend that.
      if (stopped() || has_note(recording_.notes, NoteCode::thread_trace_unreadable)) return;
    }
    add_new_notes(recording_.notes, std::move(notes));
    note_untraced_kernels(mapped(targets, &TraceTarget::kernel), recording_);
  }

  void count() {
    if (is_automatic()) {
      if (!may_run()) return;
      RunPlan plan{plan_.groups, request_.replay, request_.filter};
      // The other ways promise that no dispatch runs twice.
      plan.listings = request_.listings && recording_.listings.kernels.empty() &&
                      (request_.replay == Replay::kAuto || request_.replay == Replay::kKernel);
      plan.has_times = knows_dispatches();
      plan.libraries = chip_.definitions().rules.libraries;
      if (!request_.one_run && request_.replay != Replay::kRotation) {
        plan.before_running_again = [&](std::string purpose) {
          observer_.before_run(
              {.number = ++runs_, .purpose = std::move(purpose), .plan = RunPlan()});
        };
      }
      std::vector<import::Run> runs = execute(std::move(plan), "counting", 0);
      if (!runs.empty()) {
        recording_.shapes = with_counted_resources(recording_.shapes, runs.front().shapes);
      }
      for (Pass& pass : absorb(std::move(runs))) {
        import::merge_pass(std::move(pass), recording_);
      }
    } else if (knows_dispatches()) {
      count_as_scheduled(must_replay_kernels());
    } else if (must_replay_kernels()) {
      count_round(kernel_replay(~GroupSet() >> (GroupSet().size() - plan_.groups.size())), 0);
      // The profiler declines to replay some dispatches, such as those of a graph.
      count_as_scheduled(/*replays_first=*/false);
    } else {
      count_round(blind_rotation(plan_.groups.size(), request_.filter), 0);
    }
  }

  /// Plans anew after each run, from what really came back. No plan takes more runs than replay.
  void count_as_scheduled(bool replays_first) {
    const DispatchStatistics& statistics = first_run_statistics();
    const Scheduler scheduler(statistics, recording_.shapes, request_.filter, goal());
    const bool counts_all = request_.replay == Replay::kApplication;
    const auto current = [&] {
      return Coverage(statistics, plan_.groups, recording_, chip_,
                      counts_all ? &DispatchStatistics::is_whole : &DispatchStatistics::stands_for);
    };
    bool trusts_rotation = may_rotate();
    bool surveys = may_replay_kernels(statistics);
    GroupSet replayed;
    for (size_t left = plan_.groups.size(); left > 0;) {
      const Coverage coverage = current();
      const GroupSet needed = coverage.needed_groups(goal()) & ~replayed;
      if (needed.none() || !may_run()) return;
      const auto rotation = trusts_rotation ? scheduler.rotation(coverage) : std::nullopt;
      const size_t runs = std::min(rotation ? rotation->runs : needed.count(), left);
      if (std::exchange(replays_first, false) || is_kernel_replay_quicker(needed.count(), runs)) {
        count_round(kernel_replay(needed), 0);
        continue;
      }
      --left;
      // The survey counts too, and is of use only if more than one run would follow it.
      const bool is_survey = runs > 2 && std::exchange(surveys, false);
      if (rotation) {
        const double expected_gain =
            coverage.deficit() - scheduler.forecast(coverage, rotation->first).deficit();
        count_round(rotation->first, runs - 1, is_survey);
        // A program that launches otherwise each time would spoil the next plan too.
        trusts_rotation = coverage.deficit() - current().deficit() >= expected_gain / 2;
      } else {
        const size_t group = members(needed).front();
        count_round(
            counts_all ? Round{{group}, request_.filter} : scheduler.replay(coverage, group),
            runs - 1, is_survey);
        replayed.set(group);
      }
    }
  }

  bool is_kernel_replay_quicker(size_t groups, size_t runs) const {
    return replay_pass_cost_ &&
           1 + *replay_pass_cost_ * static_cast<double>(groups) < static_cast<double>(runs);
  }

  Round kernel_replay(const GroupSet& groups) const {
    return {.cycle = members(groups), .filter = request_.filter, .replays_kernels = true};
  }

  void count_round(const Round& round, size_t rounds_after, bool is_survey = false) {
    const bool is_partial =
        round.rotates() || round.filter.dispatches != request_.filter.dispatches;
    RunPlan plan{.replay = round.replays_kernels ? Replay::kKernel : Replay::kAuto,
                 .filter = round.filter,
                 .surveys_replay = is_survey};
    // The profiler numbers the dispatches of two kernels with one name apart, so the user's are
    // picked from among all up to the last.
    if (const auto& chosen = request_.filter.dispatches; !chosen.empty()) {
      plan.filter.dispatches = {{1, std::ranges::max(chosen, {}, &IdRange::last).last}};
    }
    for (const size_t group : round.cycle) plan.groups.push_back(plan_.groups[group]);
    const bool is_optional = is_unasked_replay(plan.replay);
    std::vector<import::Run> runs = execute(std::move(plan), purpose_of(round), rounds_after);
    const bool counted = std::ranges::any_of(runs, has_counters);
    if (is_optional && !counted) return;
    std::vector<Pass> passes = absorb(std::move(runs));
    const DispatchStatistics& statistics = first_run_statistics();
    if (!counted && !stopped() && statistics.total_time() > 0) {
      throw InputError(
          "the profiler timed the kernels, and returned no counters. 'ridge doctor --self-test' "
          "tries it on known kernels");
    }

    std::ranges::stable_sort(passes, std::greater(),
                             [](const Pass& pass) { return pass.counters.size(); });
    GroupSet returned;
    for (Pass& pass : passes) {
      const size_t group = group_of(pass, round);
      // A group's lesser pass holds dispatches whose rows are partly lost.
      if (returned[group]) continue;
      returned.set(group);
      pass.name = fmt::format("group {}", group + 1);
      // Counters that a cut file lacks are not unknown to the profiler.
      if (!stopped()) drop_absent_counters(pass, plan_.groups[group]);
      if (is_partial) {
        statistics.drop_unrepresentative(pass);
      } else {
        statistics.drop_unwanted(pass);
      }
      import::merge_pass(std::move(pass), recording_);
    }
  }

  std::string purpose_of(const Round& round) const {
    const std::set groups(round.cycle.begin(), round.cycle.end());
    if (round.replays_kernels) {
      return fmt::format("replaying each kernel for {}", count_of(groups.size(), "counter group"));
    }
    if (groups.size() > 1) return fmt::format("{} counter groups take turns", groups.size());
    return fmt::format("counter group {} of {}", *groups.begin() + 1, plan_.groups.size());
  }

  /// Rows do not name their group.
  size_t group_of(const Pass& pass, const Round& round) const {
    return std::ranges::max(round.cycle, {}, [&](size_t group) {
      return plan_.groups[group].size() - absent_counters(plan_.groups[group], pass, chip_).size();
    });
  }

  /// A counter that the profiler does not know costs only a warning, and asking again is no use.
  void drop_absent_counters(const Pass& pass, CounterGroup& group) {
    for (const std::string& name : absent_counters(group, pass, chip_)) {
      plan_.unavailable.emplace(event_of(name));
      std::erase(group, name);
    }
  }

  void update_notes(bool unfinished = false) {
    restate_profile_notes({.plan = plan_,
                           .filter = request_.filter,
                           .planned_by_ridge = !is_automatic(),
                           .unfinished = unfinished || postponed_},
                          chip_, recording_);
  }

  Collector& collector_;
  const Chip& chip_;
  const Command& application_;
  const Request& request_;
  const Observer& observer_;
  CounterPlan plan_;
  Recording recording_;
  std::optional<DispatchStatistics> statistics_;
  size_t runs_ = 0;
  /// These two are of the latest run.
  Ending ending_;
  std::optional<double> replay_pass_cost_;
  Loss loss_ = Loss::kLasting;
  /// A run was wanted that only a later call can make.
  bool postponed_ = false;
};

}  // namespace

Recording measure(Collector& collector, const Chip& chip, const Command& application,
                  const Request& request, Recording recording, const Observer& observer) {
  return Profile(collector, chip, application, request, std::move(recording), observer).measure();
}

}  // namespace ridge::collect
