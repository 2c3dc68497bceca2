#include "io/files/csv.h"

#include "tests/support/files.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using testing::HasSubstr;

const std::vector<std::string> names{"time", "speed"};

TEST(Csv, EveryWayOfSavingGivesTheSameNumbers) {
  std::string wide = "\xFF\xFE";
  for (const char c : std::string("time\tspeed\r\n0\t1.5\r\n0.5\t-2\r\n")) wide += {c, '\0'};
  for (const std::string& text :
       {wide,
        {"time,speed\n0,1.5\n0.5,-2"},
        {"\xEF\xBB\xBFTime;Speed\r\n0;1,5\r\n0,5;-2\r\n"},
        {"Recorded on level 3,,\n\nspeed, note, time\n1.5,\"a, b\",0\n,,\n-2,,.5\n\n"},
        {"sep=;\r\"time\";\"speed\";\r0;+1,5;\r5E-1;-2;"},
        {"time,speed\n0,\"1,5\"\n\"0,5\",-2"}}) {
    EXPECT_EQ(io::read_columns(text, names),
              (std::vector<std::vector<double>>{{0, 1.5}, {0.5, -2}}))
        << text;
  }
}

TEST(Csv, WhatCouldBeMisreadIsRefused) {
  const auto error = [](const char* text) {
    return error_of([&] { return io::read_columns(text, names); });
  };
  EXPECT_THAT(error("time,speed\n0,1\n#N/A,2\n"), HasSubstr("line 3"));
  EXPECT_THAT(error("time,speed\n0,1,5\n"), HasSubstr("decimal commas"));
  EXPECT_THAT(error("time;speed\n0.5;1,200\n"), HasSubstr("both points and commas"));
  EXPECT_THAT(error("time,speed\n0,1\nTotal,3\n"), HasSubstr("line 3: time is \"Total\""));
  EXPECT_THAT(error("time,speed\n0,\n"), HasSubstr("line 2: speed"));
  EXPECT_THAT(error("time,sped\n0,1\n"), HasSubstr("Did you mean \"sped\""));
  EXPECT_THAT(error("time,speed\n"), HasSubstr("no numbers"));
}

}  // namespace
}  // namespace vatbake::test
