// A lease keeps two programs from changing the same workload in MongoDB at once.
#pragma once

#include <string>

#include "base/json.h"
#include "store/mongo/connection.h"

namespace ridge::store {

/// The database in which rocprof-compute lists the workloads.
inline constexpr const char* kNamesDatabase = "workload_names";

/// A command's name must come first.
using MongoCommand = json::object;

/// Runs a command, and returns its reply. Throws an InputError if it fails, even in part.
MongoCommand run_command(MongoConnection& connection, const std::string& database,
                         const MongoCommand& command);

/// The sole right to change one workload, which a server without transactions cannot give. A killed
/// program's lease runs out by the server's clock.
class WorkloadLease {
 public:
  /// Waits until no other program holds it.
  WorkloadLease(MongoConnection& connection, std::string workload);
  ~WorkloadLease();
  WorkloadLease(const WorkloadLease&) = delete;
  WorkloadLease& operator=(const WorkloadLease&) = delete;

  /// Call it before each change. Throws an InputError if the lease ran out and was taken.
  void renew();

 private:
  bool try_to_take();
  MongoCommand own_entry() const { return {{"_id", workload_}, {"holder", holder_}}; }

  MongoConnection& connection_;
  std::string workload_;
  std::string holder_;
};

}  // namespace ridge::store
