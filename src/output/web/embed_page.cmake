# Run in the folder of the bundle. Writes the definitions that page.h declares.
file(READ main.js script)
file(READ main.css style)
# Users pass exported pages on, and Preact's licence asks that its notice go with each copy.
file(READ node_modules/preact/LICENSE notice)
string(PREPEND script "/* This script includes Preact.\n\n${notice}*/\n")
file(WRITE page_assets.cpp
  "#include \"output/web/page.h\"\n"
  "const std::string_view ridge::output::kPageScript = R\"ridge(${script})ridge\";\n"
  "const std::string_view ridge::output::kPageStyle = R\"ridge(${style})ridge\";\n")
