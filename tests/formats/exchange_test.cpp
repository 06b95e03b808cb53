// What lies between hgl and the world: bytes, packed files, YAML, outputs and other programs.
#include <csignal>
#include <hgl/exchange.hpp>

#include "support/catch.hpp"
#include "support/places.hpp"
#include "support/system/archive.hpp"
#include "support/text/read_text.hpp"
#include "support/text/yaml.hpp"

namespace hgl::test {
namespace {

using namespace std::string_literals;

std::string packed_by(const std::string& program, const std::string& bytes) {
  const Scratch folder;
  folder.write("plain", bytes);
  REQUIRE(shell(program + " < plain > packed", folder.path()).status == 0);
  return folder.read("packed");
}

TEST_CASE("text in the usual encodings needs no setting") {
  for (const std::string& bytes :
       {"é,€\n"s, "\xEF\xBB\xBFé,\xEF\xBB\xBF€\r\n"s, "\xE9,\x80\n"s, "\xE9,\x80\r"s,
        "e\u0301,€\n"s, "\xFF\xFE\xE9\0,\0\xAC\x20\n\0"s, "\xFE\xFF\0\xE9\0,\x20\xAC\0\n"s,
        "\xE9\0,\0\xAC\x20\n\0"s, "\0\xE9\0,\x20\xAC\0\n"s}) {
    INFO(bytes);
    CHECK(decode_text(bytes, "t") == "é,€\n");
  }
  CHECK(decode_text("a\0\x18\x04\x3C\x04"s, "t") == "aИм");
  CHECK(decode_text("a\0\n\0"s, "t") == "a\n");
  CHECK(decode_text("caf\xE9", "t") == "café");
  CHECK(decode_text("na\xEFve gr\xF6\xDFt \xE9t\xE9", "t") == "naïve größt été");
  CHECK(decode_text(std::string(200000, '\x80'), "t", "cp1252").size() == 600000);
  CHECK_THROWS_WITH(decode_text("a,b\n1\0,2\n"s, "t"), says("zero bytes"));
}

TEST_CASE("any other encoding is named, and a byte order mark overrides the name") {
  CHECK(decode_text("\xC8\xEC\xFF", "t", "cp1251") == "Имя");
  CHECK(decode_text("\x93\xFA\x96\x7B", "t", "shift_jis") == "日本");
  CHECK(decode_text("\xEF\xBB\xBFИмя", "t", "cp1251") == "Имя");
  CHECK_THROWS_WITH(decode_text("a\nb\xE9,c\n", "t", "utf-8"), says("t:2: this line is not utf-8"));
  CHECK_THROWS_WITH(decode_text(std::string(99, '\n') + "\x93,\n", "t", "shift_jis"),
                    says("t:100:"));
}

TEST_CASE("the names of encodings mean what they mean in Python") {
  CHECK(decode_text("\x8C\x63", "t", "cp949") == "똠");
  CHECK(decode_text("\xA1\x96", "t", "cp874") == "ก–");
  CHECK(decode_text("é", "t", "utf-8-sig") == "é");
}

TEST_CASE("gzip, bzip2 and xz are unpacked up to a limit, and refused if damaged") {
  const std::string program = GENERATE("gzip", "bzip2", "xz");
  const std::string text(300000, '0');
  const std::string packed = packed_by(program, text);
  CHECK(unpack(packed, "t", 300000) == text);
  CHECK(unpack(packed + packed_by(program, "1"), "t") == text + "1");
  CHECK_THROWS_WITH(unpack(packed, "t", 299999), says("unpacks to more than the limit"));
  CHECK_THROWS_WITH(unpack(packed.substr(0, packed.size() - 5), "t"),
                    says(program + " data is damaged or cut off"));
  CHECK_THROWS_WITH(unpack(packed + packed.substr(0, 6), "t"), says("cut off"));
  CHECK(unpack(packed + std::string(8, '\0'), "t") == text);
  std::string altered = packed;
  altered[altered.size() - 6] ^= 1;
  CHECK_THROWS_WITH(unpack(altered, "t"), says("damaged"));
  CHECK_THROWS_WITH(unpack(altered + packed, "t"), says("damaged"));
}

TEST_CASE("a merge key takes a list of maps, of which the first wins") {
  const Value file =
      parse_yaml("p: &p {a: 1, b: 2}\nq: &q {b: 3, c: 4}\nr: {<<: [*p, *q], a: 0}\n", "f");
  CHECK(file.at("r").str() == "{a: 0, b: 2, c: 4}");
}

TEST_CASE("a quote that is never closed is an error at its line") {
  for (const char* rest : {"name: \"ward\nsplit: {folds: 2}\n", "name: 'ward\r\n\r\n  ",
                           "name: \"ward\nsplit: 2", "name: [a, \"ward]\nsplit: 2\n"}) {
    INFO(rest);
    CHECK_THROWS_WITH(parse_yaml("hgl: 1\nid: \"p\"\n"s + rest, "f"),
                      says("f:3: a quote is opened here and never closed"));
  }
  CHECK(parse_yaml("a: |\n  text\n", "f").at("a").text() == "text\n");
}

TEST_CASE("an output has no name until it is whole, and parts that a dead run left are removed") {
  const Scratch folder;
  const auto files = [&] { return shell("ls -A", folder.path()).out; };
  const std::string ended = shell("printf $$", folder.path()).out;
  folder.write(".hgl-" + ended + "-0.part", "left by a killed run");
  const Path live = folder.write(".hgl-1-0.part", "still being written");
  prepare_folder(folder.path());
  CHECK(files() == ".hgl-1-0.part\n");
  std::filesystem::remove(live);

  OutputFile file(folder / "scores.csv");
  file.write("1,2\n");
  file.close();
  prepare_folder(folder.path());
  file.commit();
  CHECK(files() == "scores.csv\n");
  CHECK(folder.read("scores.csv") == "1,2\n");
}

TEST_CASE("a plugin reads records in any encoding") {
  const Scratch folder;
  std::string seen;
  read_records(folder.write("r.gz", packed_by("gzip", "# a, \"b\" c\n\n\xE9;\"x;y\"\n")),
               [&](auto cells, const Location& where) {
                 seen += std::to_string(where.line).append(cells[0]).append(cells[1]);
               });
  CHECK(seen == "3éx;y");
}

TEST_CASE("a program gets its arguments as they are, and its end is reported") {
  using Cause = ProgramEnd::Cause;
  const ProgramEnd failed =
      run_program({"sh", "-c", "printf '[%s]' \"$@\"; exit 3", "sh", "a \"b\"", "", "$c"});
  CHECK(failed.cause == Cause::exited);
  CHECK(failed.code == 3);
  CHECK(failed.output == "[a \"b\"][][$c]");
  const ProgramEnd killed = run_program({"/bin/sh", "-c", "kill -TERM $$"});
  CHECK(killed.cause == Cause::signalled);
  CHECK(killed.code == SIGTERM);
  CHECK(run_program({"sleep", "600"}, [] { return false; }).cause == Cause::stopped);
  CHECK(run_program({"no-such-program"}).cause == Cause::not_started);
  const Scratch folder;
  const ProgramEnd refused = run_program({folder.write("plain.txt", "")});
  CHECK(refused.cause == Cause::not_started);
  CHECK(refused.output == "Permission denied");
}

}  // namespace
}  // namespace hgl::test
