#include "report/description/private_text.h"

#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <vector>

namespace ridge {
namespace {

struct UndescribedPart {
  std::string text;
};

struct ResultWithNewFields {
  std::string code;
  std::string message;
  std::string listed;
  std::optional<std::string> unlisted;
  std::map<std::string, std::string> by_name;
  std::vector<UndescribedPart> parts;
};
RIDGE_DESCRIBE(ResultWithNewFields, (code, kPublic), (message, kSentence), listed,
               (parts, kPublic));

TEST(PrivateText, AFieldIsPrivateUntilItIsDeclaredOtherwise) {
  ResultWithNewFields result{"public",   "sentence",          "listed",
                             "unlisted", {{"name", "value"}}, {{"part"}}};
  for_each_private_text(result, [](std::string& text, TextKind kind) {
    text = kind == TextKind::kUsers ? "redacted" : "checked";
  });
  EXPECT_EQ(result.code, "public");
  EXPECT_EQ(result.message, "checked");
  EXPECT_EQ(result.listed, "redacted");
  EXPECT_EQ(result.unlisted, "redacted");
  EXPECT_EQ(result.by_name, (decltype(result.by_name){{"redacted", "redacted"}}));
  EXPECT_EQ(result.parts.front().text, "redacted");
}

}  // namespace
}  // namespace ridge
