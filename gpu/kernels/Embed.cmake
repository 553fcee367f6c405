# Writes built_images.cpp from TARGET.image for each target in BUILT, and lists those LACKING.
# The bytes are spelt out because a compiler cache does not notice changes behind an .incbin.

foreach(target IN LISTS BUILT)
  file(READ ${target}.image digits HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" escaped ${digits})
  string(APPEND arrays "alignas(64) static const char ${target}[] = \"${escaped}\";\n")
  string(APPEND entries "{\"${target}\", ${target}}, ")
endforeach()
foreach(target IN LISTS LACKING)
  string(APPEND entries "{\"${target}\", nullptr}, ")
endforeach()

file(WRITE built_images.cpp "#include \"kernels/host/images.h\"

${arrays}
std::span<const ridge::kernels::Image> ridge::kernels::built_images() {
  static constexpr Image kImages[] = {${entries}};
  return kImages;
}
")
