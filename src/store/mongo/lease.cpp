#include "store/mongo/lease.h"

#include <chrono>
#include <random>
#include <thread>

#include "base/error.h"

namespace ridge::store {
namespace {

constexpr const char* kLeases = "ridge_leases";
constexpr int kLeaseMilliseconds = 20'000;
constexpr std::chrono::milliseconds kLeaseRetry(50);
constexpr int kDuplicateKey = 11000;

MongoCommand stamp_command(const MongoCommand& entry, bool may_create) {
  const MongoCommand stamp = {
      {"q", entry}, {"u", {{"$currentDate", {{"renewed", true}}}}}, {"upsert", may_create}};
  return {{"update", kLeases}, {"updates", json::array(1, stamp)}};
}

MongoCommand release_command(const MongoCommand& entry) {
  return {{"delete", kLeases}, {"deletes", json::array(1, {{"q", entry}, {"limit", 1}})}};
}

MongoCommand reply_to(const MongoCommand& command, MongoConnection& connection,
                      const std::string& database) {
  return parse_json(connection.run(database, json_text(command)), "MongoDB's reply").as_object();
}

MongoCommand checked_reply(MongoCommand reply) {
  if (!reply.contains("writeErrors")) return reply;
  throw InputError("MongoDB: {}", reply["writeErrors"].at(0).at("errmsg").as_string().c_str());
}

}  // namespace

MongoCommand run_command(MongoConnection& connection, const std::string& database,
                         const MongoCommand& command) {
  return checked_reply(reply_to(command, connection, database));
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
  const MongoCommand age = {{"$subtract", json::array{"$$NOW", "$renewed"}}};
  const MongoCommand ran_out = {{"$gt", json::array{age, kLeaseMilliseconds}}};
  run_command(connection_, kNamesDatabase,
              release_command({{"_id", workload_}, {"$expr", ran_out}}));

  const MongoCommand reply =
      reply_to(stamp_command(own_entry(), /*may_create=*/true), connection_, kNamesDatabase);
  const json::value* errors = reply.if_contains("writeErrors");
  if (errors != nullptr && errors->at(0).at("code") == kDuplicateKey) return false;
  checked_reply(reply);
  return true;
}

void WorkloadLease::renew() {
  const MongoCommand reply =
      run_command(connection_, kNamesDatabase, stamp_command(own_entry(), /*may_create=*/false));
  if (reply.at("n") == 0) {
    throw InputError("this program stalled, and another took over {}; try again", workload_);
  }
}

}  // namespace ridge::store
