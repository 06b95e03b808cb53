// Text in any script: its words, and its spelling whatever the letter case.
#include <unicode/brkiter.h>

#include <algorithm>
#include <memory>

#include "data/cells/cells.hpp"
#include "support/text/encoding.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

icu::UnicodeString folded_unicode(std::string_view text) {
  return icu::UnicodeString::fromUTF8(composed(std::string(text)))
      .toLower(icu::Locale::getRoot())
      .findAndReplace(u'\u00A0', u' ');
}

}  // namespace

std::string folded(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; })) {
    return lowercase(text);
  }
  std::string result;
  return folded_unicode(text).toUTF8String(result);
}

std::vector<std::vector<Index>> split_words(std::span<const std::string> texts,
                                            Dictionary& vocabulary, const Context& context) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  if (U_FAILURE(status)) {
    throw std::runtime_error(std::string("ICU cannot find words: ") + u_errorName(status));
  }
  std::vector<std::vector<Index>> result;
  std::string word;
  for (const std::string& text : texts) {
    context.check_cancelled();
    std::vector<Index>& words = result.emplace_back();
    icu::UnicodeString unicode = folded_unicode(text);
    unicode.findAndReplace(u'’', u'\'');
    breaks->setText(unicode);
    for (int start = 0, end = 0; (end = breaks->next()) != icu::BreakIterator::DONE; start = end) {
      if (breaks->getRuleStatus() >= UBRK_WORD_NONE_LIMIT) {
        word.clear();
        words.push_back(
            vocabulary.add(unicode.tempSubStringBetween(start, end).toUTF8String(word)));
      }
    }
  }
  return result;
}

}  // namespace hgl
