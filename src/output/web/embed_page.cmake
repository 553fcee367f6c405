# Run in the folder of the bundle. Writes the definitions that page.h declares.
file(READ main.js script)
file(READ main.css style)
file(WRITE page_assets.cpp
  "#include \"output/web/page.h\"\n"
  "const std::string_view ridge::kPageScript = R\"ridge(${script})ridge\";\n"
  "const std::string_view ridge::kPageStyle = R\"ridge(${style})ridge\";\n")
