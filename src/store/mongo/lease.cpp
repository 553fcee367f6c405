#include "store/mongo/lease.h"

#include <chrono>
#include <random>
#include <thread>

#include "base/error.h"

namespace ridge {
namespace {

constexpr const char* kLeases = "ridge_leases";
constexpr int kLeaseMilliseconds = 20'000;
constexpr std::chrono::milliseconds kLeaseRetry(50);
constexpr int kDuplicateKey = 11000;

MongoCommand stamp_command(const MongoCommand& entry, bool may_create) {
  const MongoCommand stamp = {
      {"q", entry}, {"u", {{"$currentDate", {{"renewed", true}}}}}, {"upsert", may_create}};
  return {{"update", kLeases}, {"updates", MongoCommand::array({stamp})}};
}

MongoCommand release_command(const MongoCommand& entry) {
  return {{"delete", kLeases}, {"deletes", MongoCommand::array({{{"q", entry}, {"limit", 1}}})}};
}

MongoCommand checked_reply(MongoCommand reply) {
  if (!reply.contains("writeErrors")) return reply;
  throw InputError("MongoDB: {}", reply["writeErrors"][0].value("errmsg", "a write failed"));
}

}  // namespace

MongoCommand run_command(MongoConnection& connection, const std::string& database,
                         const MongoCommand& command) {
  return checked_reply(MongoCommand::parse(connection.run(database, command.dump())));
}

WorkloadLease::WorkloadLease(MongoConnection& connection, std::string workload)
    : connection_(connection), workload_(std::move(workload)) {
  std::random_device random;
  holder_ = fmt::format("{:08x}{:08x}", random(), random());
  while (!try_to_take()) std::this_thread::sleep_for(kLeaseRetry);
}

WorkloadLease::~WorkloadLease() {
  try {
    run_command(connection_, kNamesDatabase, release_command(own_entry()));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it then runs out by itself.
  }
}

bool WorkloadLease::try_to_take() {
  const MongoCommand age = {{"$subtract", MongoCommand::array({"$$NOW", "$renewed"})}};
  const MongoCommand ran_out = {{"$gt", MongoCommand::array({age, kLeaseMilliseconds})}};
  run_command(connection_, kNamesDatabase,
              release_command({{"_id", workload_}, {"$expr", ran_out}}));

  const MongoCommand reply = MongoCommand::parse(
      connection_.run(kNamesDatabase, stamp_command(own_entry(), /*may_create=*/true).dump()));
  if (reply.value("/writeErrors/0/code"_json_pointer, 0) == kDuplicateKey) return false;
  checked_reply(reply);
  return true;
}

void WorkloadLease::renew() {
  const MongoCommand reply =
      run_command(connection_, kNamesDatabase, stamp_command(own_entry(), /*may_create=*/false));
  if (reply.value("n", 0) == 0) {
    throw InputError("this program stalled, and another took over {}; try again", workload_);
  }
}

}  // namespace ridge
