#include <libpq-fe.h>
#include <poll.h>

#include <cstdlib>
#include <memory>
#include <utility>

#include "base/error.h"
#include "base/ranges.h"
#include "store/postgres/connection.h"

namespace ridge::store {
namespace {

using ConnectionHandle = std::unique_ptr<PGconn, decltype(&PQfinish)>;
using ResultHandle = std::unique_ptr<PGresult, decltype(&PQclear)>;

/// The milliseconds for which a server may be silent, or 0 for ever. The kernel applies this to a
/// host that vanishes, and wait_for_result() to a server that freezes on a sound host.
constexpr const char* kSilenceOption = "tcp_user_timeout";
constexpr int kPollMilliseconds = 50;

int64_t allowed_silence(PGconn* connection) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(PQconninfo(connection),
                                                                             PQconninfoFree);
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->keyword == std::string_view(kSilenceOption) && option->val != nullptr) {
      return std::strtol(option->val, nullptr, 10);
    }
  }
  return 0;
}

/// libpq tells of each address that it tried, and adds hints. The last attempt got furthest.
std::string_view last_complaint(const PGconn* connection) {
  std::string_view text = PQerrorMessage(connection);
  if (const size_t last = text.rfind("\nconnection to server"); last != std::string_view::npos) {
    text.remove_prefix(last + 1);
  }
  return text.substr(0, text.find('\n'));
}

/// libpq's own message would repeat the URL.
void check_url(const std::string& url) {
  PQconninfoOption* options = PQconninfoParse(url.c_str(), nullptr);
  if (options == nullptr) {
    throw UsageError(
        "the URL is not of the form postgresql://USER@HOST:PORT/DATABASE?OPTION=VALUE, or has an "
        "unknown option");
  }
  PQconninfoFree(options);
}

ConnectionHandle try_to_connect(const DatabaseServer& server, const std::string& password) {
  const std::string patience = std::to_string(kConnectSeconds);
  // The URL overrides what comes before it. Empty values are ignored.
  const std::vector<std::pair<const char*, const char*>> settings = {
      {"application_name", "ridge"},  {"connect_timeout", patience.c_str()},
      {kSilenceOption, "120000"},     {"dbname", server.url.c_str()},
      {"client_encoding", "UTF8"},    {"user", server.user.c_str()},
      {"password", password.c_str()}, {nullptr, nullptr}};
  const auto keywords = mapped(settings, [](const auto& setting) { return setting.first; });
  const auto values = mapped(settings, [](const auto& setting) { return setting.second; });
  return {PQconnectdbParams(keywords.data(), values.data(), /*expand_dbname=*/1), PQfinish};
}

ConnectionHandle connect_or_throw(const DatabaseServer& server) {
  check_url(server.url);
  ConnectionHandle connection = try_to_connect(server, server.password);
  if (PQconnectionNeedsPassword(connection.get()) != 0) {
    connection = try_to_connect(server, server.ask_password());
  }
  if (PQstatus(connection.get()) != CONNECTION_OK) {
    throw InputError("PostgreSQL: {}", last_complaint(connection.get()));
  }
  PQsetNoticeProcessor(connection.get(), [](void*, const char*) {}, nullptr);
  return connection;
}

class LibpqConnection final : public PostgresConnection {
 public:
  explicit LibpqConnection(const DatabaseServer& server)
      : connection_(connect_or_throw(server)),
        allowed_silence_(allowed_silence(connection_.get())) {}

  void run(const std::string& sql) override {
    answer_to(PQsendQuery(connection_.get(), sql.c_str()));
  }

  Rows query(const std::string& sql, const std::vector<std::string>& parameters,
             Format results) override {
    const auto values = mapped(parameters, &std::string::c_str);
    const ResultHandle result = answer_to(
        PQsendQueryParams(connection_.get(), sql.c_str(), static_cast<int>(values.size()), nullptr,
                          values.data(), nullptr, nullptr, static_cast<int>(results)));
    Rows rows(PQntuples(result.get()));
    for (int row = 0; row < std::ssize(rows); ++row) {
      for (int column = 0; column < PQnfields(result.get()); ++column) {
        rows[row].emplace_back(PQgetvalue(result.get(), row, column),
                               PQgetlength(result.get(), row, column));
      }
    }
    return rows;
  }

  void copy(std::string_view bytes) override {
    if (PQputCopyData(connection_.get(), bytes.data(), static_cast<int>(bytes.size())) != 1) fail();
  }

  void end_copy() override { answer_to(PQputCopyEnd(connection_.get(), nullptr)); }

 private:
  [[noreturn]] void fail(const char* cause = nullptr) const {
    throw InputError("PostgreSQL at {}, port {}: {}", PQhost(connection_.get()),
                     PQport(connection_.get()),
                     cause != nullptr ? cause : last_complaint(connection_.get()));
  }

  /// Polls in slices, as TLS may hold bytes that the socket no longer shows.
  void wait_for_result() const {
    for (int64_t silence = 0; PQisBusy(connection_.get()) != 0;) {
      if (allowed_silence_ > 0 && silence >= allowed_silence_) {
        fail(fmt::format("no answer for {} ms; to wait longer, raise the URL's option {}",
                         allowed_silence_, kSilenceOption)
                 .c_str());
      }
      pollfd socket{PQsocket(connection_.get()), POLLIN};
      silence = poll(&socket, 1, kPollMilliseconds) > 0 ? 0 : silence + kPollMilliseconds;
      if (PQconsumeInput(connection_.get()) != 1) fail();
    }
  }

  /// The result of the last statement. `sent` is what the function that sent them returned.
  ResultHandle answer_to(int sent) const {
    if (sent != 1) fail();
    ResultHandle last(nullptr, PQclear);
    while (true) {
      wait_for_result();
      ResultHandle result(PQgetResult(connection_.get()), PQclear);
      if (!result) return last;
      const ExecStatusType status = PQresultStatus(result.get());
      if (status == PGRES_COPY_IN) return result;
      if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
        fail(PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY));
      }
      last = std::move(result);
    }
  }

  ConnectionHandle connection_;
  int64_t allowed_silence_;
};

}  // namespace
}  // namespace ridge::store

ridge::store::PostgresConnection* ridge_connect_to_postgres(
    const ridge::store::DatabaseServer& server) {
  return new ridge::store::LibpqConnection(server);
}
