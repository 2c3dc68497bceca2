# Writes OUTPUT, a source file that holds each of FILES under its path from ROOT.
set(entries "")
foreach(path IN LISTS FILES)
  file(READ ${ROOT}/${path} hex HEX)
  string(LENGTH "${hex}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE ".." "\\\\x\\0" text "${hex}")
  string(APPEND entries "      {\"${path}\", {\"${text}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"bake/embedded/embedded.h\"
const vatbake::bake::EmbeddedFiles& vatbake::bake::embedded_files() {
  static const EmbeddedFiles files{\n${entries}  };
  return files;
}
")
