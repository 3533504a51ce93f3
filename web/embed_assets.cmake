# Writes the files of FOLDER to OUTPUT as the C table that assets.h declares. Run with cmake -P.

set(media_type.css "text/css; charset=utf-8")
set(media_type.js "text/javascript; charset=utf-8")
set(media_type.svg "image/svg+xml")

file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*.css ${FOLDER}/*.js ${FOLDER}/*.svg)
foreach(name IN LISTS names)
  string(MAKE_C_IDENTIFIER ${name} array)
  cmake_path(GET name EXTENSION LAST_ONLY extension)
  file(READ ${FOLDER}/${name} hex HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes "${hex}")
  string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}};\n")
  string(APPEND rows "    {\"${name}\", \"${media_type${extension}}\", ${array}, sizeof ${array}},\n")
endforeach()

string(SHA256 digest "${arrays}")
string(SUBSTRING ${digest} 0 12 version)
file(WRITE ${OUTPUT} "#include \"web/http/assets.h\"

${arrays}
const struct asset assets[] = {
${rows}    {0},
};
const char assets_version[] = \"${version}\";
")
