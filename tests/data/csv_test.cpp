// CSV as people save it.

#include <charconv>

#include "data/helpers.h"

namespace data_test {
namespace {

class Csv : public WithFiles {
 protected:
  Item load(std::string_view text, const tr::CsvOptions& options = {}) {
    return data::load_csv(file(text), options);
  }

  /// The number in a cell, in a file that has nothing else to tell its marks by.
  double number(const std::string& cell, DType dtype = DType::float64) {
    const Item table = load("x\ty\n" + cell + "\t0\n", {.columns = {{"x", dtype}}});
    return tr::cast(table[0], DType::float64).item<double>();
  }
};

testing::AssertionResult same_table(const Item& actual, const Item& expected) {
  if (actual.names() != expected.names()) {
    return testing::AssertionFailure() << testing::PrintToString(actual.names());
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (auto result = same(actual[i], expected[i]); !result) return result;
  }
  return testing::AssertionSuccess();
}

TEST_F(Csv, GivesTheNumbersThatNumPySaved) {
  const Dataset rows =
      data::from_csv(sample("numpy.csv.gz"),
                     {.columns = {{"y", DType::int32}}, .other_columns = true, .label = "y"});
  EXPECT_EQ(rows.names(), (Strings{"features", "y"}));
  EXPECT_EQ(rows.spec()[0].shape, tr::Shape{3});
  const auto [features, labels] = *rows.batch(3000).begin();
  EXPECT_TRUE(same(features, answer("csv_features")));
  EXPECT_TRUE(same(labels, answer("csv_labels")));
  const Item exact = data::load_csv(sample("numpy.csv.gz"), {.columns = {{"c", DType::float64}}});
  EXPECT_TRUE(same(exact.at("c"), answer("csv_numbers")(":, 2")));
}

TEST_F(Csv, EveryWayToSaveATableGivesTheSameTensors) {
  const Item expected({tr::tensor({"a, b", "5\" é"}), tr::tensor({1234.5F, -0.25F}),
                       tr::tensor({3L, 12000L}), tr::tensor({true, false})},
                      {"item", "unit_price", "count", "sold"});
  const tr::CsvOptions named{.columns = {{"item", DType::string},
                                         {"unit_price"},
                                         {"count", DType::int64},
                                         {"sold", DType::boolean}}};
  for (const char* text : {
           "item,unit_price,count,sold\n\"a, b\",1234.5,3,true\n\"5\"\" é\",-0.25,12000,false\n",
           "\uFEFFitem,unit_price,count,sold\r\n\"a, b\",1234.5,3,TRUE\r\n5\" é,-.25,12000,FALSE",
           "Item;Unit Price;Count;Sold\ra, b;1.234,5;3;true\r5\" é;-0,25;12.000;false\r",
           "ITEM\t unit  price \tcount\tsold\na, b\t1 234,5\t+3\ttrue\n5\" "
           "é\t\u22120,25\t12000\tfalse\n",
           "sep=|\nitem|unit_price|count|sold|\na, b|1.2345e3|3|true|\n5\" é|-0.25|12000|false|\n",
           "\"Sales\", 2024\n\nitem, unit_price, count, sold\n\n \"a, b\" , \"1,234.50\", 3, true\n"
           ",,,\n5\" é , -0.25, \"12,000\", false\n\n\n",
           ",Sales,,,\n,Made on,5 May,,\n,,,,\n,item,unit_price,count,sold\n"
           ",\"a, b\",\"1234,5\",3,true\n,5\" é,\"-0,25\",12000,false\n",
           "item,unit_price,count,sold\n\"a, b\",1234.5,3,true\n"
           "\uFEFFitem,unit_price,count,sold\n5\" é,-0.25,12000,false\n",
       }) {
    EXPECT_TRUE(same_table(load(text), expected)) << text;
    EXPECT_TRUE(same_table(load(text, named), expected)) << text;
  }
}

TEST_F(Csv, RandomTablesComeBackInRandomDialects) {
  std::mt19937 random(3);
  const Strings pieces{"a", "ü", ",", ";", "\t", "|", "\"", "\n", " ", "1"};
  for (int trial = 0; trial < 150; ++trial) {
    const std::string delimiter(1, ",;\t|"[random() % 4]);
    const char mark = ".,"[random() % 2];
    const std::string end = Strings{"\n", "\r\n", "\r"}[random() % 3];
    const auto quoted = [&](const std::string& cell) {
      if (random() % 2 == 0 && cell.find_first_of(delimiter + "\"\n\t ") == cell.npos) return cell;
      std::string text = "\"";
      for (const char c : cell) text += c == '"' ? "\"\"" : c == '\n' ? end : std::string(1, c);
      return text + '"';
    };
    std::string text = Strings{"", "\uFEFF", "A title" + end + end}[random() % 3];
    text += quoted("Note") + delimiter + quoted("Value") + end;
    Strings notes(1 + random() % 6);
    std::vector<double> values;
    for (std::string& note : notes) {
      for (auto length = random() % 5; length > 0; --length)
        note += pieces[random() % pieces.size()];
      values.push_back(
          std::ldexp(static_cast<double>(random()) - 2e9, static_cast<int>(random() % 90) - 70));
      std::string digits(32, ' ');
      digits.resize(static_cast<std::size_t>(
          std::to_chars(digits.data(), &digits.back(), values.back()).ptr - digits.data()));
      std::ranges::replace(digits, '.', mark);
      text += quoted(note) + delimiter + quoted(digits) + end + (random() % 4 == 0 ? end : "");
    }
    const Item table =
        load(text, {.columns = {{"note", DType::string}, {"value", DType::float64}}});
    ASSERT_EQ(table[0].to_vector<std::string>(), notes) << text;
    ASSERT_EQ(table[1].to_vector<double>(), values) << text;
  }
}

TEST_F(Csv, RandomDamageGivesATableOrAnError) {
  std::mt19937 random(4);
  const std::string_view marks = ",;\t\"\n\r .-e9\xC2\xA0";
  for (int trial = 0; trial < 500; ++trial) {
    std::string text = "t\na,b,c\n1,\"x\",2.5\n3,y,4\n";
    for (int i = 0; i < 4; ++i) text[random() % text.size()] = marks[random() % marks.size()];
    try {
      const Item table = load(text, {.header = trial % 4 != 0});
      for (const Tensor& column : table.tensors()) EXPECT_EQ(column.shape(), table[0].shape());
    } catch (const tr::Error& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("line ")) << text;
    }
  }
}

TEST_F(Csv, ReadsNumbersExactlyOrNotAtAll) {
  EXPECT_EQ(number("1'234'567.5"), 1234567.5);
  EXPECT_EQ(number("1.234.567"), 1234567);
  EXPECT_EQ(number("0,125"), 0.125);
  EXPECT_EQ(number("1.125"), 1.125);
  EXPECT_EQ(number("-Inf"), -INFINITY);
  EXPECT_TRUE(std::isnan(number("NaN")));
  EXPECT_EQ(number("1e-60", DType::float32), 0);
  EXPECT_EQ(number("3.00", DType::int32), 3);
  EXPECT_EQ(load("x\n9007199254740993\n")[0].item<long>(), 9007199254740993);
  for (const char* text : {"1,23,4", "12 %", "0x10", "1e", "--1", "1.5.2", "e5", "."}) {
    EXPECT_ERROR(number(text), "line 2, column 1 (\"x\")", "is not a number");
  }
  EXPECT_ERROR(number("1e39", DType::float32), "too large for float32");
  EXPECT_ERROR(number("2147483648", DType::int32), "not exactly a value of int32");
  EXPECT_ERROR(number("1.23457E+11", DType::int64), "not exactly a value of int64");
  EXPECT_ERROR(number("2", DType::boolean), "not exactly a value of bool");
}

TEST_F(Csv, DoesNotGuessAtAnAmbiguousMark) {
  EXPECT_ERROR(number("1,234"), "line 2, column 1", "could be 1234 or 1.234", ".decimal");
  EXPECT_ERROR(load("x;y\n1.234;1\n"), "could be 1.234 or 1234");
  EXPECT_EQ(load("x;y\n1.234;1\n", {.decimal = ','})[0].item<long>(), 1234);
  EXPECT_EQ(load("x;y\n1.250;0.5\n")[0].item<float>(), 1.25F);
  EXPECT_ERROR(load("x;y\n1.5;2.5\n1,5;2\n"), "line 3, column 1", "with '.' as the decimal mark");
}

TEST_F(Csv, AMissingNumberIsAnErrorUnlessItIsFilledIn) {
  const char* text = "a,b,c\n1,,x\nNA,2.5,\n";
  EXPECT_ERROR(load(text), "line 2, column 2 (\"b\")", "empty", ".missing");
  const Item filled =
      load(text, {.columns = {{.name = "b", .missing = 7}}, .other_columns = true, .missing = -1});
  EXPECT_TRUE(same_table(
      filled,
      {{tr::tensor({1L, -1L}), tr::tensor({7.F, 2.5F}), tr::tensor({"x", ""})}, {"a", "b", "c"}}));
  EXPECT_TRUE(std::isnan(load(text, {.missing = NAN})[0].to_vector<float>()[1]));
  EXPECT_ERROR(load(text, {.columns = {{"a", DType::int64}}, .missing = NAN}), "line 3",
               "missing value nan");
}

TEST_F(Csv, ErrorsGiveTheLineAndColumn) {
  EXPECT_ERROR(load("Title\n\na,b\n\"x\ny\",1\n\nz,2\nw,3 kg\n"), "data::load_csv", "données",
               "line 8, column 2 (\"b\")", "'3 kg' is not a number");
  EXPECT_ERROR(load("a,b\n1,2\n3\n4,5\n"), "line 3, column 2", "ends after 1 of 2");
  EXPECT_ERROR(load("a,b\n1,2\n3,4,5\n6,7\n"), "line 3, column 3", "3 cells");
  EXPECT_ERROR(load("a,b\n1,\"x\n2,y\n"), "line 2, column 2", "never closed");
  EXPECT_ERROR(load("a,b\n1,\"x\"y\n"), "line 2, column 2", "follows the closing quote");
  EXPECT_ERROR(load("a,b\n1,caf\xE9\n"), "line 2, column 2", "not UTF-8");
  EXPECT_ERROR(load("a,b\n1,5,2,5\n3,5,4,5\n"), "line 2, column 1", "line 1 has only 2 of 4");
  EXPECT_ERROR(load("a,b,a\n1,2,3\n"), "line 1, column 3", "also fits column 1");
  EXPECT_ERROR(load("a,b\n1,2\n", {.columns = {{"c"}}}), "no column \"c\"", R"("a", "b")");
  EXPECT_ERROR(load("a,b\nx,2\n", {.label = "b"}), "line 2, column 1", "not a number");
  EXPECT_ERROR(load("a,b\n1,2\n", {.label = "c"}), "no column \"c\"");
  EXPECT_ERROR(load("a\n1\n", {.columns = {{"a", DType::complex64}}}), "complex64");
  EXPECT_ERROR(load("PK\x03\x04"), "spreadsheet");
  EXPECT_ERROR(load("\n,,\n"), "no rows");
}

TEST_F(Csv, TooManyCellsAreNotTakenForOne) {
  for (const char* cell : {"a,", "a;", "a\t"}) {
    std::string row;
    for (std::size_t i = 0; i < tr::limits::max_csv_columns; ++i) row += cell;
    EXPECT_ERROR(load(row + "a\n" + row + "a\n"), "line 1 has more than 65536 cells");
  }
}

TEST_F(Csv, AShortHeaderIsNotTakenForATitle) {
  for (const char* text :
       {"review\nGreat, loved it\nDull, too long\n", "text,label\na, b,yes\nc, d,no\n",
        "name,city,\nAnn,Oslo,vip\nBob,Rome,\nCy,Bern,new\n", "name,age,\nAnn,,vip\nBob,3,new\n",
        "name,paid,\nAnn,true,vip\nBob,false,new\n"}) {
    EXPECT_ERROR(load(text), "line 1 has only", ".skip_lines = 1") << text;
  }
  for (const std::string title : {"Our guests\n", "Guests,,\n", "Guests\n\n", "By,me\n\n"})
    EXPECT_EQ(load(title + "a,b,c\nx,y,z\n").names(), (Strings{"a", "b", "c"})) << title;
  EXPECT_EQ(load("By,me\na,b,c\nx,y,3\n").names(), (Strings{"a", "b", "c"}));
}

TEST_F(Csv, NanAmongWholeNumbersIsANumber) {
  EXPECT_TRUE(std::isnan(load("a\n1\nNaN\n3\n")[0].to_vector<float>()[1]));
  EXPECT_EQ(load("a\n1\nNaN\n3\n", {.missing = -1})[0].to_vector<long>(), (Longs{1, -1, 3}));
}

TEST_F(Csv, EmptyQuotesAreARowOfOneColumn) {
  EXPECT_EQ(load("a\n1\n\"\"\n\n3\n", {.missing = -1})[0].to_vector<long>(), (Longs{1, -1, 3}));
  EXPECT_EQ(load("a,b\n1,2\n\"\"\n3,4\n")[0].to_vector<long>(), (Longs{1, 3}));
}

TEST_F(Csv, DataIsNotTakenForAHeader) {
  EXPECT_ERROR(load("x,1\ny,2\n"), "line 1, column 2", ".header = false", ".skip_lines = 0");
  EXPECT_EQ(load("x,1\ny,2\n", {.skip_lines = 0}).names(), (Strings{"x", "1"}));
  EXPECT_EQ(load("x,1\ny,2\n", {.header = false}).at("column_2").to_vector<long>(), (Longs{1, 2}));
  const Item named =
      load("# notes\n1,5;2\n", {.columns = {{"a"}, {"b"}}, .header = false, .skip_lines = 1});
  EXPECT_EQ(named.at("a").item<float>(), 1.5F);
  EXPECT_EQ(load(",value\n0,5\n1,6\n").names(), (Strings{"column_1", "value"}));
  EXPECT_EQ(load("Sales,\nmonth,sales\nMay,4\n", {.columns = {{"sales"}}})[0].item<float>(), 4);
  EXPECT_EQ(load("By,me\nmonth,sales\nMay,4\n", {.columns = {{"sales"}}})[0].item<float>(), 4);
  EXPECT_EQ(load("X,x\n1,2\n").at("x").item<long>(), 2);
  EXPECT_EQ(load("a,b\n", {.columns = {{"b"}}})[0].shape(), tr::Shape{0});
}

TEST_F(Csv, FilesCanDifferInLayout) {
  const Dataset rows = data::from_csv({file("a,b\n1,0.5\n"), file("Title\nB;extra;A\n1,5;x;2\n")});
  const auto [a, b] = *rows.batch(9).begin();
  EXPECT_TRUE(same(a, tr::tensor({1L, 2L})));
  EXPECT_TRUE(same(b, tr::tensor({0.5F, 1.5F})));
}

TEST_F(Csv, ALateRowThatDoesNotFitIsAnErrorAfterTheOthers) {
  std::string text = "n,m\n";
  for (int i = 0; i < 1500; ++i) text += std::to_string(i) + ",1\n";
  const Dataset rows = data::from_csv(file(text + "7,1.5\n"));
  EXPECT_EQ(elements(rows.take(1500).batch(100)), up_to(1500));
  EXPECT_ERROR(elements(rows.batch(100)), "data::from_csv", "line 1502, column 2", ".columns");
}

}  // namespace
}  // namespace data_test
