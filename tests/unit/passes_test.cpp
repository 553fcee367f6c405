#include "collect/plan/passes.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <map>
#include <set>

namespace ridge {
namespace {

const std::vector<SlotPool> kPools = {{{"SQ", "SQC"}, 8}, {{"TCC"}, 4}, {{"TA"}, 2}};

std::string any_counter() {
  const auto block = *rc::gen::element<std::string>("SQ", "SQC", "TCC", "TA");
  std::string event = block + '_' + std::to_string(*rc::gen::inRange(0, 24));
  const bool is_special = *rc::gen::inRange(0, 8) == 7;
  if (!is_special || block == "TA") return event;
  return event + (block == "TCC" ? "[]" : "_ACCUM");
}

std::vector<collect::Term> any_terms() {
  std::vector<collect::Term> terms(*rc::gen::inRange<size_t>(1, 40));
  for (collect::Term& term : terms) {
    term.counters.resize(*rc::gen::inRange<size_t>(1, 6));
    std::ranges::generate(term.counters, any_counter);
  }
  return terms;
}

/// Slots by the first two letters of a block, which SQ and SQC share.
std::map<std::string, size_t> slots_used(const std::set<std::string>& counters) {
  std::map<std::string, size_t> used;
  for (const std::string& name : counters) {
    if (!name.ends_with("[]")) used[name.substr(0, 2)] += name.ends_with("_ACCUM") ? 2 : 1;
  }
  return used;
}

TEST(Passes, HoldEveryCounterAndBreakNoLimit) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<collect::Term> terms = any_terms();
    std::set<std::string> placed;
    for (const collect::CounterGroup& group : collect::pack_passes(terms, kPools)) {
      const std::set<std::string> pass(group.begin(), group.end());
      auto used = slots_used(pass);
      RC_ASSERT(used["SQ"] <= 8U && used["TC"] <= 4U && used["TA"] <= 2U);
      size_t accumulators = 0;
      for (const std::string& name : pass) {
        if (name.ends_with("[]")) RC_ASSERT(pass.contains(name.substr(0, name.size() - 2)));
        if (!name.ends_with("_ACCUM")) continue;
        ++accumulators;
        RC_ASSERT(!pass.contains(name.substr(0, name.size() - 6)));
      }
      RC_ASSERT(accumulators <= 1U);
      placed.insert(pass.begin(), pass.end());
    }
    for (const collect::Term& term : terms) {
      for (const std::string& name : term.counters) RC_ASSERT(placed.contains(name));
    }
  }));
}

TEST(Passes, AreAsFewAsTheFullestPoolAllows) {
  EXPECT_TRUE(rc::check([] {
    std::vector<collect::Term> terms = any_terms();
    std::set<std::string> events;
    for (collect::Term& term : terms) {
      std::erase_if(term.counters,
                    [](const std::string& name) { return name.ends_with("_ACCUM"); });
      for (const std::string& name : term.counters) events.emplace(collect::event_of(name));
    }
    auto used = slots_used(events);
    RC_ASSERT(collect::pack_passes(terms, kPools).size() ==
              std::max({(used["SQ"] + 7) / 8, (used["TC"] + 3) / 4, (used["TA"] + 1) / 2}));
  }));
}

TEST(Passes, SplitTheLightestTermWhereOneMustGo) {
  const std::vector<collect::Term> terms = {
      {{"TA_a", "TA_b"}, 1}, {{"TA_b", "TA_c"}, 9}, {{"TA_a", "TA_d"}, 5}};
  EXPECT_EQ(collect::pack_passes(terms, kPools),
            (std::vector<collect::CounterGroup>{{"TA_b", "TA_c"}, {"TA_a", "TA_d"}}));
}

}  // namespace
}  // namespace ridge
