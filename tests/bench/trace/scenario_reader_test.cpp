#include "trace/scenario_reader.hpp"

#include <gtest/gtest.h>

#include "trace/limits.hpp"

namespace tickbench::trace {
namespace {

std::string complaint(const std::string& text) {
  try {
    read_scenario({"s.json", text});
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "accepted";
}

std::string nested(std::size_t depth) {
  std::string opening, closing;
  for (std::size_t level = 0; level < depth; ++level) {
    opening += R"({"nextTick": [)";
    closing += "]}";
  }
  return R"({"main": [)" + opening + closing + "]}";
}

TEST(ScenarioReader, NamesTheLineColumnAndPathOfAFault) {
  EXPECT_EQ(complaint("{\"title\": \"a \\\" [ { ,\",\n \"main\": [{\"log\": \"x\"},\n"
                      "  {\"io\": [{\"log\": \"y\"}, {\"busy\": \"3\"}]}]}"),
            "s.json: line 3, column 26: main[1].io[1].busy: "
            "expected a whole number from 0 to 1000000000000, found string");
}

TEST(ScenarioReader, RefusesEachMisusedStep) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {R"(3)", "main[0]: expected a step"},
      {R"({})", "main[0]: a step needs an op"},
      {R"({"setTimeOut": [], "ms": 1})",
       R"(main[0]: unknown op among the keys "ms", "setTimeOut")"},
      {R"({"log": "a", "busy": 1})", R"(has both "busy" and "log")"},
      {R"({"log": "a", "log": "b"})", "column 24: this key appears twice"},
      {R"({"io": [], "ms": 1})", R"("io" has no option "ms")"},
      {R"({"log": 1})", "main[0].log: expected text, found 1"},
      {R"({"busy": 1.5})", "main[0].busy: expected a whole number"},
      {R"({"busy": 1e300})", "main[0].busy: expected a whole number"},
      {R"({"repeat": -1, "do": []})", "main[0].repeat: expected a whole number"},
      {R"({"repeat": 2})", R"(main[0]: "do" is missing)"},
      {R"({"io": {"log": "a"}})", "main[0].io: expected a list of steps, found object"},
      {R"({"setTimeout": [], "ms": "5"})", "main[0].ms: expected a number"},
      {R"({"setTimeout": [], "name": ""})", "main[0].name: a name cannot be empty"},
      {R"({"setInterval": []})", R"("times" is missing)"},
      {R"({"setInterval": [], "times": 0})", "main[0].times: expected a whole number from 1"},
      {R"({"observe": []})", R"("name" is missing)"},
      {R"({"again": true})", "again needs an enclosing recurse"},
      {R"({"recurse": 2, "do": [{"again": false}]})", "main[0].do[0].again: expected true"},
      {R"({"log": "{i}"})", "{i} needs an enclosing"},
      {R"({"finally": [{"log": "{v}"}]})", "{v} needs an earlier await"},
      {R"({"await": null})", "await must stand directly in an async body"},
      {R"({"async": [{"repeat": 1, "do": [{"await": null}]}]})", "main[0].async[0].do[0]: await"},
      {R"({"return": null})", "return must be the last step"},
      {R"({"then": [{"return": null}, {"log": ""}]})", "main[0].then[0]: return must be"},
      {R"({"then": [], "on": "text"})", "main[0].on: expected a promise"},
      {R"({"then": []}, {"log": ""}, {"then": [], "on": "^"})", R"(main[2].on: "^" needs)"},
      {R"({"then": []}, {"io": [{"then": [], "on": "^"}]})", R"(main[1].io[0].on: "^" needs)"},
      {R"({"all": [null, "$p"]})", "main[0].all[1]: unbound name"},
      {R"({"all": ["$p", "$q", "$q"]}, {"promise": "p"})", "main[0].all[1]: unbound name"},
      {R"({"all": [7]})", "main[0].all[0]: expected null, text"},
      {R"({"race": [{"rejected": null}]})", "main[0].race[0].rejected: expected text"},
  };
  for (const auto& [steps, message] : faults) {
    const std::string found = complaint(R"({"main": [)" + steps + "]}");
    EXPECT_NE(found.find(message), std::string::npos) << steps << " gave: " << found;
  }
}

TEST(ScenarioReader, RefusesAFileThatIsNoScenario) {
  EXPECT_EQ(complaint("[]"), R"(s.json: expected a scenario: an object with "main", found array)");
  EXPECT_EQ(complaint("{}"), R"(s.json: "main" is missing)");
  EXPECT_EQ(complaint(R"({"main": [], "module": 1})"),
            "s.json: line 1, column 14: module: expected true or false, found 1");
}

TEST(ScenarioReader, RefusesTextThatHidesBehindAZeroByte) {
  EXPECT_EQ(complaint(std::string(R"({"main": []})") + '\0' + "]]"),
            "s.json: line 1, column 13: not valid JSON: a zero byte");
}

TEST(ScenarioReader, TakesNestingUpToTheLimit) {
  EXPECT_EQ(complaint(nested(limits::nesting)), "accepted");
  EXPECT_NE(complaint(nested(limits::nesting + 1)).find("limit of 200 bodies"), std::string::npos);
  EXPECT_NE(complaint(nested(100'000)).find("nested deeper than the limit"), std::string::npos);
}

TEST(ScenarioReader, LooksAtExpectOnlyWhenAsked) {
  const Source source{"s.json", R"({"main": [], "expect": {"node": [1]}})"};
  EXPECT_NO_THROW(read_scenario(source));
  EXPECT_THROW(read_expectations(source), std::runtime_error);
}

TEST(ScenarioReader, ListsUnknownFieldsInsteadOfRefusingThem) {
  EXPECT_EQ(read_scenario({"s.json", R"({"main": [], "modul": true})"}).ignored_fields,
            std::vector<std::string>{"\"modul\""});
}

TEST(ScenarioReader, KeepsControlCharactersOutOfMessages) {
  EXPECT_NE(complaint(R"({"main": [{"\u001b[2J": 1}]})").find("\\x1b[2J"), std::string::npos);
}

}  // namespace
}  // namespace tickbench::trace
