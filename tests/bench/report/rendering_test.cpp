#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "report/layout.hpp"
#include "report/render/chart_svg.hpp"
#include "report/render/exports.hpp"
#include "report/render/figures.hpp"
#include "report/render/markdown.hpp"
#include "report/sections/sections.hpp"
#include "result_text.hpp"
#include "run/build_info.hpp"
#include "support/escape.hpp"
#include "support/terminal.hpp"

namespace tickbench::test {
namespace {

using namespace report;

// Markdown keeps each row on one line with one space between cells, which is easy to assert on.
std::string markdown(const std::vector<std::string>& rows) {
  return render_markdown(run_document(results(rows)));
}

TEST(Escaping, NamesStayTextInEveryMedium) {
  EXPECT_EQ(escape_terminal("a\x1b[2J\n\xFFµ\xC2\x9B"), R"(a\x1b[2J\n\xffµ\u009b)");
  EXPECT_EQ(escape_html("<a href='x'>&"), "&lt;a href=&#39;x&#39;&gt;&amp;");
  EXPECT_EQ(escape_json_in_script(R"("</script>")"), R"("\u003c/script>")");
  EXPECT_EQ(escape_markdown("a|b <i> _x_ next_tick"), R"(a\|b \<i\> \_x\_ next_tick)");
  EXPECT_EQ(escape_csv("=1+1"), "'=1+1");
  EXPECT_EQ(escape_csv(R"(BM<a, "b">)"), R"("BM<a, ""b"">")");
  EXPECT_EQ(escape_shell("it's $x"), R"('it'\''s $x')");
}

TEST(Formatting, FiguresKeepThreeDigitsAcrossUnits) {
  EXPECT_EQ(format_time(1.8), "1.80 ns");
  EXPECT_EQ(format_time(999.7), "1.00 µs");
  EXPECT_EQ(format_time(-41'500), "-41.5 µs");
  EXPECT_EQ(format_count(-1234567), "-1,234,567");
  EXPECT_EQ(format_spread(0.0), "±0%");
  EXPECT_EQ(format_change(1.222), "+22.2%");
}

TEST(Text, FitsAnyTerminalAndLosesNoCharacter) {
  const std::string name(150, 'Q');
  const Document document =
      run_document(results({row(name, 1234, R"("hits": 7, "label": "a note")")}));
  for (const std::size_t width : {20U, 40U, 80U, 120U}) {
    const std::string text = render_text(document, {.width = width});
    // A table that goes on below repeats its first column, and with it the heading.
    std::size_t parts = 0;
    for (std::size_t at = 0; (at = text.find("\nname", at + 1)) != text.npos;) ++parts;
    EXPECT_GE(parts, 1U);
    EXPECT_EQ(static_cast<std::size_t>(std::ranges::count(text, 'Q')), parts * name.size());
    EXPECT_CONTAINS(text, "1.23 µs");
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      const auto columns = std::ranges::count_if(line, [](char c) { return (c & 0xC0) != 0x80; });
      EXPECT_LE(static_cast<std::size_t>(columns), width) << line;
    }
  }
}

TEST(Text, HasColourOnlyWhenAsked) {
  const Document document = run_document(results({row(R"(a\u001b[31m)", 1)}));
  EXPECT_LACKS(render_text(document, {}), "\x1b");
  EXPECT_CONTAINS(render_text(document, {.colour = true}), "\x1b[");
}

TEST(Summary, TheBestPeerGivesTheSameGuaranteesAndDidNotFail) {
  EXPECT_CONTAINS(markdown({row("w/tick.node.ring/100", 200, R"("ops": 100)"),
                            row("w/libuv/100", 800, R"("ops": 100)"),
                            row("w/libev/100", 100, R"("ops": 100, "label": "weaker: no order")"),
                            row("w/asio/100", 0, R"("error_occurred": true)")}),
                  "| w | 100 | node.ring | 2.00 | libuv | 8.00 | 4.00x faster |");
}

TEST(Summary, ANarrowTerminalKeepsTheRatioBesideThePick) {
  const auto file = results({row("w/tick.node.ring/1000000", 2), row("w/libuv/1000000", 8)});
  EXPECT_CONTAINS(render_text(run_document(file), {.width = 54}),
                  "w         node.ring   2.00  libuv      4.00x faster");
}

TEST(Summary, ALossIsCalledOne) {
  EXPECT_CONTAINS(markdown({row("w/tick.node.ring/1", 3), row("w/libuv/1", 2)}), "1.50x slower");
}

TEST(Summary, ALossAtASizeThatIsNotShownIsNamed) {
  const auto file = results({row("w/tick.node.ring/10000", 1), row("w/libuv/10000", 3),
                             row("w/tick.node.ring/1", 4), row("w/libuv/1", 2)});
  EXPECT_CONTAINS(render_markdown(run_document(file)),
                  "| w/1 | 4.00 ns | libuv | 2.00 ns | **2.00x slower** |");
  EXPECT_CONTAINS(headline_svg(file), ">w/1, to libuv<");
}

TEST(Summary, ThePickLeavesTheDefaultOnlyForAClearLead) {
  const auto with_intrusive_at = [](double time) {
    return markdown({row("w/tick.node.ring/1", 100), row("w/tick.node.intrusive/1", time),
                     row("w/tick.queue.ring/1", 1)});
  };
  EXPECT_CONTAINS(with_intrusive_at(98), "| w | 1 | node.ring |");
  EXPECT_CONTAINS(with_intrusive_at(70), "| w | 1 | node.intrusive |");
}

TEST(Summary, AQueueOrLoopThatOnlyTheRowsNameIsAChoice) {
  const std::string text = markdown(
      {row("next_tick_burst/tick.node.list/1", 1), row("next_tick_burst/tick.node.ring/1", 2),
       row("next_tick_burst/libuv/1", 4), row("message_burst/tick.worker.ring/1", 3)});
  EXPECT_CONTAINS(text, "| next_tick_burst | 1 | node.list | 1.00 | libuv | 4.00 | 4.00x faster |");
  EXPECT_CONTAINS(text, "| workload | ring | list | libuv |");
  EXPECT_CONTAINS(text, "| message_burst (worker) | 3.00 |");
}

TEST(Summary, EachApiHasItsOwnChoices) {
  const std::string text =
      markdown({row("then_chain/tick.node.ring/1", 5), row("then_chain/tick.jobs.deque/1", 9),
                row("timer_fire/tick.node.ring/1", 20), row("timer_fire/tick.timers.wheel/1", 10),
                row("post/tick.node.ring/1", 3), row("post/tick.inbox.intrusive/1", 7)});
  EXPECT_CONTAINS(
      text, "| workload | default | jobs.deque |\n|---|--:|--:|\n| then_chain | 5.00 | 9.00 |");
  EXPECT_CONTAINS(text, "| workload | default | timers.wheel |");
  EXPECT_CONTAINS(text, "| workload | default | inbox.intrusive |");
  EXPECT_CONTAINS(text, "| timer_fire | 1 | timers.wheel |");
}

TEST(Summary, AnOldFilesRepeatedRowsAreListedButWinNothing) {
  const std::string text =
      markdown({row("then_chain/tick.node.lockfree/1", 1), row("then_chain/tick.node.ring/1", 5)});
  EXPECT_CONTAINS(text, "| then_chain | 1 | node.ring |");
  EXPECT_LACKS(text, "| lockfree |");
  EXPECT_CONTAINS(text, "| tick.node.ring | 5.00 |\n| tick.node.lockfree | 1.00 |");
}

TEST(Summary, ShowsWhereTheClampStartsAndWhatItCosts) {
  const std::string text =
      markdown({row("timer_clamp/tick.delay.html/2", 1,
                    R"("level_1_ns": 50, "level_2_ns": 4e6, "timers_per_s": 250)"),
                row("timer_clamp/tick.delay.none/2", 1,
                    R"("level_1_ns": 50, "level_2_ns": 50, "timers_per_s": 5e6)")});
  EXPECT_CONTAINS(text, "| tick.delay.html | 50.0 ns | 4.00 ms | level 2 | 250 | 20,000x |");
  EXPECT_CONTAINS(text, "| never | 5,000,000 | 1.00x |");
}

TEST(Summary, ARunEndsOnOneScreenWithEveryApi) {
  const ResultFile file = read_results(REFERENCE);
  for (const std::size_t width : {0U, 40U, 80U, 200U}) {
    const std::string text = run_summary(file, {.width = width});
    EXPECT_LT(std::ranges::count(text, '\n'), 50) << text;
    for (const char* api : {"nextTick", "then", "setImmediate", "timers", "posts"}) {
      EXPECT_CONTAINS(text, std::string("\n") + api);
    }
  }
}

TEST(Summary, NoBundledPeerIsTakenForAUsersOwn) {
  for (const auto& peer : run::native_peers) {
    EXPECT_EQ(std::ranges::count(peer_providers, peer.name), 1) << peer.name;
  }
}

TEST(SideBySide, ShowsEachFileAndItsChange) {
  const std::array files = {results({row("a", 10), row("b", 1)}),
                            results({row("c", 2), row("a", 15)})};
  const Document document = history_sections(history_of(files, {}, {}));
  EXPECT_CONTAINS(
      render_markdown(document),
      "| a | 10.0 ns | 15.0 ns | +50.0% |\n| b | 1.00 ns |  |  |\n| c |  | 2.00 ns |  |");
}

TEST(Exports, AFailedBenchmarkHasNoTime) {
  const std::array files = {
      results({row("=a,b", 0, R"("error_occurred": true)"), row("c", 2, R"("hits": 7)")})};
  EXPECT_CONTAINS(results_json(files), R"("median_ns":null)");
  EXPECT_EQ(results_csv(files),
            "name,file,median_ns,cpu_ns,ns_per_op,spread,repetitions,problem,label,hits\n"
            "\"'=a,b\",in.json,,,,,1,failed,,\nc,in.json,2,2,,,1,,,7\n");
}

TEST(Headline, DrawsOursBesideThePeerOrSaysWhatIsMissing) {
  const std::string svg =
      headline_svg(results({row("<w>/tick.node.ring/1", 2), row("<w>/libuv/1", 8)}));
  EXPECT_CONTAINS(svg, "&lt;w&gt;");
  EXPECT_CONTAINS(
      headline_svg(results({row("w/tick.node.ring/1", 2), row("w/libuv/1", 8), row("w/bun/1", 4)})),
      ">bun (JS)<");
  EXPECT_CONTAINS(svg, R"(width="75.0")");
  EXPECT_CONTAINS(svg, R"(width="300.0")");
  EXPECT_CONTAINS(error_of([] { headline_svg(results({row("a", 1)})); }), "and a peer");
}

}  // namespace
}  // namespace tickbench::test
