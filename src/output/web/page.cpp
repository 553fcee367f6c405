#include "output/web/page.h"

#include <fmt/core.h>

#include <fstream>

namespace ridge::output {

std::string page_html(std::string_view answers) {
  return fmt::format(R"html(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; connect-src 'self'; img-src data:">
<link rel="icon" href="data:,">
<title>Ridge</title>
<style>{}</style>
</head>
<body>
<noscript>This report is drawn by a script. Allow scripts, or open it in a browser.</noscript>
<script type="application/json" id="answers">{}</script>
<script>{}</script>
</body>
</html>
)html",
                     kPageStyle, answers, kPageScript);
}

bool is_page(const std::filesystem::path& file) {
  // Not through File, since the page is no input and is about to be replaced.
  std::string head(1024, '\0');
  std::ifstream(file).read(head.data(), std::ssize(head));
  return head.find("<title>Ridge</title>") != std::string::npos;
}

}  // namespace ridge::output
