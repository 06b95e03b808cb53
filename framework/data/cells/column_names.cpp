// What a column's name says of its cells. It only ever adds to the evidence of the cells.
#include <algorithm>
#include <string_view>
#include <vector>

#include "data/cells/cells.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// "patient" and "id", for `PatientID` or `patient_id`.
std::vector<std::string> words_of_name(const std::string& name) {
  const auto is_part = [](unsigned char one) { return std::isalnum(one) != 0 || one >= 0x80; };
  std::vector<std::string> words;
  unsigned char before = ' ';
  for (const unsigned char letter : name) {
    if (is_part(letter)) {
      if (!is_part(before) || (std::islower(before) != 0 && std::isupper(letter) != 0)) {
        words.emplace_back();
      }
      words.back() += lowercase(std::string(1, static_cast<char>(letter)));
    }
    before = letter;
  }
  return words;
}

/// `words` has a space on both sides of each.
bool is_one_of(const std::string& word, std::string_view words) {
  return words.find(" " + word + " ") != std::string_view::npos;
}

/// Whether the name is a noun and a word for its number, in either order or run together.
bool numbers_a_noun(const std::vector<std::string>& words, std::string_view nouns) {
  constexpr std::string_view marks = " id no nr nbr num number code key name ";
  if (words.size() > 1) {
    return (is_one_of(words.back(), marks) && is_one_of(words[words.size() - 2], nouns)) ||
           (words.size() == 2 && words[0] == "id" && is_one_of(words[1], nouns));
  }
  const std::string& word = words.front();
  return word.size() > 3 && is_one_of(word.substr(word.size() - 2), marks) &&
         is_one_of(word.substr(0, word.size() - 2), nouns);
}

/// As `pmid` does, and `lipid`, `acid` or `thyroid` do not.
bool ends_as_id(const std::string& word) {
  return word.size() > 2 && word.ends_with("id") &&
         std::string_view("aclopu").find(word[word.size() - 3]) == std::string_view::npos;
}

}  // namespace

NameHint hint_in_name(const std::string& name) {
  const std::vector<std::string> words = words_of_name(name);
  if (words.empty() || std::isdigit(static_cast<unsigned char>(words.front().front())) != 0) {
    return NameHint::none;
  }
  const std::string& last = words.back();
  const auto is_just = [&](std::string_view nouns) {
    return words.size() == 1 && is_one_of(last, nouns);
  };
  constexpr std::string_view individuals =
      " patient subject subj participant proband respondent volunteer person individual donor "
      "animal mouse rat user customer speaker ";
  if (is_just(individuals) || numbers_a_noun(words, individuals) ||
      numbers_a_noun(words, " pat pt case household family author ") ||
      is_one_of(last, " pid mrn usubjid ")) {
    return NameHint::individual;
  }
  if (is_one_of(last, " id ids uid uuid ") || words.front() == "id" ||
      numbers_a_noun(words, " sample code record study accession serial row chart hospital ")) {
    return NameHint::id;
  }
  if (is_just(" no nr number index idx row rownames obs case record sample serial seqn ") ||
      ends_as_id(last)) {
    return NameHint::serial;
  }
  if (is_just(" ward site region centre center hospital district batch icd ") ||
      is_one_of(last, " code zip zipcode postcode type category ")) {
    return NameHint::code;
  }
  return is_one_of(last, " date dob dt datum timestamp ") || words.front() == "date"
             ? NameHint::date
             : NameHint::none;
}

}  // namespace hgl
